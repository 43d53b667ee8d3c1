package panel

import (
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/wasmscope/wasmscope/inspect"
	"github.com/wasmscope/wasmscope/view"
)

func (*page) evaluateHTML() g.Node {
	return addForm("evaluate", "Evaluate once", "Evaluate once, such as dump(node) or count = 0")
}

func (p *page) consoleHTML() g.Node {
	return g.Group{
		g.If(p.Dropped > 0, h.Div(h.ID("ws-dropped"), h.Class("ws-entry ws-entry-note ws-dropped"),
			g.Textf("%s dropped: the console keeps the last %d.", view.Count(p.Dropped, "earlier message"), inspect.MaxEntries))),
		h.Div(h.ID("ws-log"), h.Role("log"), h.Aria("label", "Console"), g.Map(p.Console, func(e inspect.Entry) g.Node {
			return h.Div(h.ID("ws-entry"+strconv.Itoa(e.ID)), h.Class("ws-entry ws-entry-"+e.Kind), g.Text(e.Text),
				g.Iff(e.Result != nil, func() g.Node { return p.treeHTML("Result of "+e.Text, e.Result, resultRoots) }))
		})),
	}
}
