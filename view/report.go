//go:build !js

package view

import (
	"bufio"
	_ "embed"
	"io"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/wasmscope/wasmscope/layout"
)

var (
	//go:embed view.css
	viewCSS string
	//go:embed report.css
	reportCSS string
)

// maxOpenTypes is how many types of a report start out expanded.
const maxOpenTypes = 5

// WriteReport writes a page that shows layouts, chosen from total types, and needs no other file.
func WriteReport(w io.Writer, file string, layouts []*layout.Layout, total int) error {
	// A report can hold many thousands of types, so each is rendered as it is written.
	body := g.NodeFunc(func(w io.Writer) error {
		for i, l := range layouts {
			entry := h.Details(g.If(i < maxOpenTypes, g.Attr("open")), h.Summary(TypeSummary(l)), LayoutHTML(l, ""))
			if err := entry.Render(w); err != nil {
				return err
			}
		}
		return nil
	})
	return writePage(w, "Layouts in "+file, rankingSummary(len(Wasteful(layouts)), total), body)
}

// WriteDiffReport writes a page that shows the types that differ, and needs no other file.
func WriteDiffReport(w io.Writer, c Comparison) error {
	body := g.Map(c.Differences, func(d layout.Difference) g.Node {
		rows := g.Map(d.Members, func(pair layout.MemberPair) g.Node {
			return h.Tr(g.If(pair.Differs(), h.Class("ws-differs")),
				h.Td(g.Text(placeText(pair.Left))), h.Td(g.Text(placeText(pair.Right))), h.Td(g.Text(pairText(pair))))
		})
		return h.Details(g.Attr("open"),
			h.Summary(h.Span(h.Class("ws-type-name"), g.Text(d.Name)), h.Span(g.Text(differenceSummary(d)))),
			h.Table(h.Class("ws-declaration"),
				h.THead(h.Tr(h.Th(g.Text(c.Left)), h.Th(g.Text(c.Right)), h.Th(g.Text("Member (offset +size)")))),
				h.TBody(rows)))
	})
	return writePage(w, c.Left+" against "+c.Right, c.summary(), body)
}

func writePage(w io.Writer, title, summary string, body g.Node) error {
	buffered := bufio.NewWriter(w)
	page := h.Doctype(h.HTML(h.Lang("en"),
		h.Head(
			h.Meta(h.Charset("utf-8")),
			h.Meta(h.Name("viewport"), h.Content("width=device-width, initial-scale=1")),
			h.Meta(g.Attr("http-equiv", "Content-Security-Policy"), h.Content("default-src 'none'; img-src data:; style-src 'unsafe-inline'")),
			h.TitleEl(g.Text(title)),
			h.StyleEl(g.Raw(viewCSS+reportCSS))),
		h.Body(h.Main(h.H1(g.Text(title)), h.P(h.Class("ws-dim"), g.Text(summary)), body))))
	if err := page.Render(buffered); err != nil {
		return err
	}
	return buffered.Flush()
}
