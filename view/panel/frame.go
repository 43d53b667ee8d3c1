package panel

import (
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/wasmscope/wasmscope/inspect"
	"github.com/wasmscope/wasmscope/view"
)

func (p *page) frameHTML() g.Node {
	if len(p.Frames) == 0 {
		return view.Empty("Not paused. Stop in WebAssembly to see its variables.")
	}
	frame := view.Frame(p.Frames[p.Frame].Position)
	return h.Div(h.Class("ws-inset"),
		h.Div(h.Class("ws-line"),
			nameHTML(frame, "ws-strong"),
			h.Span(h.Class("ws-grow")),
			placeButton(frame)),
		sourceLineHTML(p.Source, frame.Line))
}

// placeButton shows a frame's file and line, and opens them.
func placeButton(f view.Frame) g.Node {
	return g.If(f.File != "", button("ws-link ws-ellipsis ws-place", "stack.place",
		h.Data("id", strconv.Itoa(f.Line)+" "+f.File), h.Title(f.File), g.Text(f.Place())))
}

func sourceLineHTML(source inspect.SourceLine, number int) g.Node {
	if source.Err != nil {
		return h.Details(h.Class("ws-missing"), h.Summary(g.Text("Source not found")), g.Text(source.Err.Error()))
	}
	line, ok := view.SourceLine(source.Text, 1)
	return g.Group{
		g.If(ok, h.Div(h.Class("ws-source ws-line ws-mono"),
			h.Span(h.Class("ws-dim"), g.Text(strconv.Itoa(number))), clipped("", strings.TrimSpace(line)))),
		g.If(source.Changed, view.Warning("This file has changed since the build, so its lines may not match.")),
	}
}
