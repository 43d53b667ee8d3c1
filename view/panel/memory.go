package panel

import (
	"errors"
	"fmt"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/wasmscope/wasmscope/inspect"
	"github.com/wasmscope/wasmscope/view"
)

func (p *page) memoryHTML() g.Node {
	m := p.Memory
	var body g.Node
	switch {
	case p.NoScope != nil:
		body = view.Empty("Pause in WebAssembly to read its memory")
	case errors.Is(m.Err, inspect.ErrNoAddress):
		body = view.Empty("Enter an address or an expression, or select a value that is in memory")
	case m.Rows == nil:
		body = problem(m.Err)
	default:
		dump := view.HexDump{Start: m.Start, Rows: m.Rows, Layout: m.Layout, At: m.At, Space: inspect.MemorySpace}
		body = g.Group{h.Div(h.Class("ws-inset ws-scroll"), p.pickable(), dump.HTML()), p.cellHTML(m.Start, int64(len(m.Rows))*inspect.MemoryRowSize)}
	}
	caption := ""
	if m.Layout != nil {
		caption = fmt.Sprintf("%s at %s, %s", m.Layout.Name, view.Hex(m.At), view.PaddingTotal(m.Layout))
	}
	// The fields are replaced when the view goes back to following the selection.
	id := inspect.RowID("memory", fmt.Sprint(m.Expression == "" && m.Type == ""))
	return g.Group{
		h.Form(h.ID(inspect.RowID("memory")), h.Class("ws-form ws-toolbar"), h.Data("submit", "memory.show"),
			iconButton("previous", "memory.previous", "Earlier memory", g.If(m.Rows == nil || m.Start == 0, h.Disabled())),
			iconButton("next", "memory.next", "Later memory", g.If(m.Rows == nil, h.Disabled())),
			textField(id+"-address", "address", "Address or expression", m.Expression, h.Placeholder("Address or expression")),
			textField(id+"-type", "type", "Type to lay over it", m.Type, h.Placeholder("Type to lay over it")),
			h.Button(h.Class("ws-button"), h.Type("submit"), g.Text("Show")),
			clipped("ws-dim ws-grow", caption)),
		body,
	}
}
