package view

import (
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/wasmscope/wasmscope/layout"
)

// maxTypeMapBytes bounds the byte map of a type. The declaration covers all of it.
const maxTypeMapBytes = 1024

// LayoutHTML renders a type's totals, annotated declaration and byte map, and a smaller order
// if there is one. Unless space is empty, hovering a member lights its bytes: see [Link].
func LayoutHTML(l *layout.Layout, space string) g.Node {
	link, object := Link{Space: space}, Object{Layout: l}
	return h.Div(h.Class("ws-layout"),
		object.Totals(),
		h.Div(h.Class("ws-layout-parts"),
			declarationHTML(declare(l), link),
			h.Div(h.Class("ws-layout-map"),
				g.If(l.Size > 0, ByteMap{Object: object, Window: layout.Span{BitSize: maxTypeMapBytes * 8}, Link: link}.HTML()),
				g.If(l.Size > maxTypeMapBytes, h.P(h.Class("ws-dim"), g.Textf("and %d B more", l.Size-maxTypeMapBytes))))),
		object.Warnings(),
		reorderingHTML(l))
}

func declarationHTML(lines []declarationLine, link Link) g.Node {
	return h.Table(h.Class("ws-declaration"),
		h.THead(h.Tr(h.Th(g.Text("Offset")), h.Th(g.Text("Size")), h.Th(g.Text("Declaration")))),
		h.TBody(g.Map(lines, func(line declarationLine) g.Node {
			offset, size := "", ""
			if line.placed {
				offset, size = offsetText(line.BitOffset), sizeText(line.BitSize)
			}
			return h.Tr(g.If(line.placed, link.Attrs(line.Span)), g.If(line.padding, h.Class("ws-hole")),
				h.Td(g.Text(offset)), h.Td(g.Text(size)),
				h.Td(g.Text(strings.Repeat("  ", line.depth)),
					g.If(line.padding, h.Span(h.Class("ws-swatch ws-padding"))), g.Text(line.text),
					g.If(line.note != "", h.Span(h.Class("ws-dim"), g.Text("  // "+line.note)))))
		})))
}

func reorderingHTML(l *layout.Layout) g.Node {
	r := l.Reorder()
	if r == nil {
		return nil
	}
	lines := make([]string, len(r.Members))
	for i := range r.Members {
		lines[i] = r.Members[i].Declaration()
	}
	return h.Div(h.Class("ws-advice"), h.P(g.Text(savingText(r)+":")), h.Pre(g.Text(strings.Join(lines, "\n"))))
}

// TypeSummary renders a type's name, size and padding as one line of a list.
func TypeSummary(l *layout.Layout) g.Node {
	return g.Group{
		h.Span(h.Class("ws-type-name"), h.Title(title(l)), g.Text(l.Name)),
		PaddingBadge(l),
		h.Span(h.Class("ws-type-size"), g.Textf("%d B", l.Size)),
	}
}

// PaddingBadge renders a type's padding total, or nothing if it has none.
func PaddingBadge(l *layout.Layout) g.Node {
	if l.PaddingBits == 0 {
		return nil
	}
	return h.Span(h.Class("ws-badge ws-badge-padding"), h.Span(h.Class("ws-swatch ws-padding")), g.Text(PaddingTotal(l)))
}
