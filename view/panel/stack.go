package panel

import (
	"cmp"
	"slices"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/wasmscope/wasmscope/inspect"
	"github.com/wasmscope/wasmscope/view"
)

// firstFrames is how much of a stack is listed until the user asks for the rest.
const firstFrames = 200

func option(action string, id int, selected, isTabStop bool, children ...g.Node) g.Node {
	return h.Div(h.Class("ws-row"), h.Role("option"), view.AriaFlag("selected", selected), view.TabStop(isTabStop),
		h.Data("action", action), h.Data("id", strconv.Itoa(id)), h.Span(h.Class("ws-marker")), g.Group(children))
}

func nameHTML(f view.Frame, class string) g.Node {
	return g.Group{
		clipped("ws-function "+class, cmp.Or(f.Function, "(unknown function)")),
		g.If(f.Inlined, badge("", "inlined", "The compiler copied this function into its caller")),
	}
}

// callHTML names a call in a stack. One outside the program's own source is dimmed and shortened.
func callHTML(f view.Frame) g.Node {
	if f.IsOwn() {
		return nameHTML(f, "")
	}
	return nameHTML(f.Brief(), "ws-dim")
}

func (p *page) stackHTML() g.Node {
	frames := p.Frames
	if len(frames) == 0 {
		return view.Empty("Not paused")
	}
	if !p.forms.wholeStack {
		frames = frames[:min(len(frames), max(firstFrames, p.Frame+1))]
	}
	var rows g.Group
	for i, f := range frames {
		rows = append(rows, option("stack.frame", i, i == p.Frame, i == p.Frame,
			callHTML(view.Frame(f.Position)),
			g.If(f.Values == nil, badge("", "JS", "A JavaScript frame")),
			h.Span(h.Class("ws-grow")),
			h.Span(h.Class("ws-ellipsis ws-place"), h.Title(f.File), g.Text(view.Frame(f.Position).Place()))))
	}
	rest := len(p.Frames) - len(frames)
	return h.Div(h.Class("ws-list"), h.Role("listbox"), h.Aria("label", "Call stack"), rows,
		g.If(rest > 0, h.Div(h.Class("ws-detail"), button("ws-link", "stack.all", g.Text("Show "+view.Count(rest, "more frame"))))))
}

func (p *page) threadsHTML() g.Node {
	if len(p.Threads) == 0 {
		return view.Empty("No program is attached")
	}
	selected := slices.IndexFunc(p.Threads, func(t inspect.Thread) bool { return t.Selected })
	var rows g.Group
	for i, t := range p.Threads {
		state := string(t.State)
		if stop := t.Stop; stop != nil && stop.Focus < len(stop.Frames) {
			state += " in " + stop.Frames[stop.Focus].Function
		} else if t.Stepping {
			state = "stepping"
		}
		rows = append(rows, option("stack.thread", t.ID, i == selected, i == max(selected, 0),
			h.Span(h.Class("ws-ellipsis ws-function"), h.Title(t.URL), g.Text(t.Name)), h.Span(h.Class("ws-grow")), clipped("ws-place", state)))
	}
	return h.Div(h.Class("ws-list"), h.Role("listbox"), h.Aria("label", "Threads"), rows)
}
