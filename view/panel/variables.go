package panel

import (
	"errors"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/wasmscope/wasmscope/inspect"
	"github.com/wasmscope/wasmscope/view"
)

func (p *page) variablesHTML() g.Node {
	switch err := p.NoScope; {
	case errors.Is(err, inspect.ErrNotPaused):
		return view.Empty("Not paused")
	case errors.Is(err, inspect.ErrJavaScript):
		return view.Empty("This frame is JavaScript. Choose a WebAssembly frame in the call stack.")
	case err != nil:
		return view.Empty("No variables: " + err.Error())
	case len(p.Variables) == 0:
		return view.Empty("No variables here")
	}
	return g.Group{
		p.treeHTML("Variables", p.Variables, valueRoots),
		reasonsHTML(p.Variables),
		h.Div(h.Class("ws-formats"), formatsHTML("all", "Show all integers as", p.Format)),
	}
}

func (p *page) watchesHTML() g.Node {
	return g.Group{
		g.If(len(p.Watches) > 0, p.treeHTML("Watch expressions", p.Watches, watchRoots)),
		reasonsHTML(p.Watches),
		addForm("watch.add", "Add a watch expression", "Add an expression, such as p->next or v[2..10]"),
	}
}

func (p *page) hoverHTML() g.Node {
	if len(p.Hover) == 0 {
		return nil
	}
	return g.Group{
		h.Div(h.Class("ws-hover-type ws-mono ws-dim ws-ellipsis"), g.Text(p.Hover[0].Type)),
		p.treeHTML("Value of "+p.Hover[0].Name, p.Hover, valueRoots),
	}
}
