package panel

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/view"
)

// firstFrames is how much of a stack is listed until the user asks for the rest.
const firstFrames = 200

func (p *Panel) doStack(ctx context.Context, verb string, a Action) {
	number, _ := strconv.Atoi(a.ID)
	switch verb {
	case "frame":
		p.SelectFrame(ctx, number)
	case "thread":
		p.selectThread(ctx, number)
	case "all":
		p.update([]Section{StackSection}, func() { p.pause.allShown = true })
	case "reveal":
		p.update(nil, func() {
			if len(p.pause.frames) > 0 {
				frame := p.pause.frames[p.pause.selected]
				p.reveal(frame.File, frame.Line)
			}
		})
	}
}

func (p *Panel) reveal(file string, line int) {
	if p.hooks.Reveal != nil && file != "" {
		p.later(func() { p.hooks.Reveal(file, line) })
	}
}

func (p *Panel) threads() []*debugger.Thread {
	if p.session == nil {
		return nil
	}
	return p.session.Threads()
}

// selectThread shows a thread if it is paused.
func (p *Panel) selectThread(ctx context.Context, id int) {
	p.mu.Lock()
	threads := p.threads()
	p.mu.Unlock()
	if i := slices.IndexFunc(threads, func(t *debugger.Thread) bool { return t.ID == id }); i >= 0 {
		if stop := threads[i].Stop(); stop != nil {
			p.ShowStop(ctx, stop)
		}
	}
}

func option(action string, id int, selected, isTabStop bool, children ...g.Node) g.Node {
	return h.Div(h.Class("ws-row"), h.Role("option"), view.AriaFlag("selected", selected), view.TabStop(isTabStop),
		h.Data("action", action), h.Data("id", strconv.Itoa(id)), h.Span(h.Class("ws-marker")), g.Group(children))
}

func (f Frame) nameHTML(class string) g.Node {
	return g.Group{
		clipped(class, cmp.Or(f.Function, "(unknown function)")),
		g.If(f.Inlined, badge("", "inlined", "The compiler copied this function into its caller")),
	}
}

func (p *Panel) stackHTML() g.Node {
	frames := p.pause.frames
	if len(frames) == 0 {
		return view.Empty("Not paused")
	}
	if !p.pause.allShown {
		frames = frames[:min(len(frames), max(firstFrames, p.pause.selected+1))]
	}
	var rows g.Group
	for i, f := range frames {
		class := ""
		if f.Values == nil || f.File == "" {
			class = "ws-dim"
		}
		rows = append(rows, option("stack.frame", i, i == p.pause.selected, i == p.pause.selected,
			f.nameHTML(class),
			g.If(f.Values == nil, badge("", "JS", "A JavaScript frame")),
			h.Span(h.Class("ws-grow")),
			h.Span(h.Class("ws-ellipsis ws-place"), h.Title(f.File), g.Text(f.Place()))))
	}
	rest := len(p.pause.frames) - len(frames)
	return g.Group{
		h.Div(h.Class("ws-rows"), h.Role("listbox"), h.Aria("label", "Call stack"), rows),
		g.If(rest > 0, h.Div(h.Class("ws-detail"), button("ws-link", "stack.all", g.Text("Show "+view.Count(rest, "more frame"))))),
	}
}

func (p *Panel) threadsHTML() g.Node {
	threads := p.threads()
	if len(threads) == 0 {
		return view.Empty("No program is attached")
	}
	shown := slices.IndexFunc(threads, func(t *debugger.Thread) bool { return p.pause.stop != nil && p.pause.stop.Thread == t })
	var rows g.Group
	for i, t := range threads {
		state := string(t.State())
		if stop := t.Stop(); stop != nil && stop.Focus < len(stop.Frames) {
			state += " in " + stop.Frames[stop.Focus].Function
		}
		rows = append(rows, option("stack.thread", t.ID, i == shown, i == max(shown, 0),
			h.Span(h.Class("ws-ellipsis ws-grow"), h.Title(t.URL), g.Text(t.Name)), clipped("ws-place", state)))
	}
	return h.Div(h.Class("ws-rows"), h.Role("listbox"), h.Aria("label", "Threads"), rows)
}
