package panel

import (
	"cmp"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/wasmscope/wasmscope/inspect"
	"github.com/wasmscope/wasmscope/layout"
	"github.com/wasmscope/wasmscope/view"
)

func (p *page) bytesHTML() g.Node {
	b := p.Bytes
	switch {
	case len(p.Frames) == 0:
		return view.Empty("Not paused")
	case b.Row == "":
		return view.Empty("Select a value to see its bytes")
	case b.Err != nil:
		return view.Empty(cmp.Or(b.Name, "This value") + " has no bytes to show: " + b.Err.Error())
	}
	object := view.Object{Layout: b.Layout, Data: b.Data, From: b.From, Missing: b.Missing}
	window := layout.Span{BitOffset: b.Page * inspect.BytesPerPage * 8, BitSize: inspect.BytesPerPage * 8}
	where, selected, offer := "not in memory", b.Member, g.Node(nil)
	if b.Address != nil {
		if where, offer = view.Hex(*b.Address), p.cellHTML(*b.Address, b.Layout.Size); offer != nil {
			selected = layout.Span{BitOffset: p.Cell.Bits.BitOffset - int64(*b.Address)*8, BitSize: p.Cell.Bits.BitSize}
		}
	}
	return h.Div(h.Class("ws-inset"), g.If(b.Address != nil, p.pickable()),
		h.Div(h.Class("ws-line ws-mono"),
			clipped("ws-name", b.Name), clipped("ws-grow", b.Layout.Name), h.Span(h.Class("ws-dim"), g.Text(where))),
		object.Totals(),
		g.If(b.LastPage() > 0, pagerHTML(b)),
		view.ByteMap{Object: object, Window: window, Link: linkOf(b.Place), Selected: selected}.HTML(),
		offer,
		object.Warnings())
}

func linkOf(place inspect.Place) view.Link { return view.Link{Space: place.Space, Base: place.Base} }

func pagerHTML(b inspect.BytePage) g.Node {
	turn := func(icon, label string, page int64) g.Node {
		return iconButton(icon, "bytes.page", label, h.Data("id", strconv.FormatInt(page, 10)), g.If(page < 0 || page > b.LastPage(), h.Disabled()))
	}
	from := b.Page * inspect.BytesPerPage
	return h.Div(h.Class("ws-line ws-dim"), turn("previous", "Previous bytes", b.Page-1), turn("next", "Next bytes", b.Page+1),
		g.Textf("Bytes %d to %d", from, min(from+inspect.BytesPerPage, b.Layout.Size)-1))
}
