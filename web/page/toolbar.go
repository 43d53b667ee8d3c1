package page

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/inspect"
	"github.com/wasmscope/wasmscope/view"
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"
)

func toolButton(name, picture, label string, enabled bool) g.Node {
	// Unlike a disabled button, this one keeps the focus while a step runs.
	return h.Button(h.Type("button"), h.Class("tool"), command(name, ""), h.Aria("label", label), view.AriaFlag("disabled", !enabled),
		h.Title(fmt.Sprintf("%s (%s)", label, keyOf(name))), icon(picture))
}

func (w *workspace) renderControls() g.Node {
	target := h.Button(h.Type("button"), h.Class("target"), command("pick", ""), h.Title("Choose what to debug"),
		clipped(w.title), icon("chevron"))
	if w.target == nil {
		return target
	}
	paused, resume := w.place.stop != nil, toolButton("resume", "continue", "Run again", true)
	if paused {
		resume = toolButton("resume", "continue", "Continue", true)
	} else if w.link.isRunning() {
		resume = toolButton("resume", "pause", "Pause", w.link.session != nil)
	}
	return g.Group{target, h.Div(h.Class("steps"), h.Role("group"), h.Aria("label", "Execution"),
		resume,
		toolButton("step-over", "over", "Step over", paused),
		toolButton("step-into", "into", "Step into", paused),
		toolButton("step-out", "out", "Step out", paused),
		toolButton("step-instruction", "instruction", "Step one instruction", paused),
		toolButton("restart", "restart", "Restart", w.link.canRestart()),
	)}
}

func (w *workspace) renderStatus() g.Node {
	state, style, detail := w.status()
	return g.Group{
		g.If(state != "", h.Span(h.Class("state "+style), g.Text(state))),
		h.Span(h.Class("dim clip"), h.Title(detail), g.Text(" "+detail)),
		g.If(slices.ContainsFunc(w.model.Threads(), inspect.Thread.IsLeftPaused), button("Continue all", command("continue-all", ""))),
		g.If(w.place.stop == nil && w.link.isIdle() && w.link.canRestart(), button("Restart", command("restart", ""))),
	}
}

// steppingThread names the thread whose step has yet to end, if there is one.
func (w *workspace) steppingThread() string {
	for _, thread := range w.model.Threads() {
		if thread.Stepping {
			return thread.Name
		}
	}
	return ""
}

func (w *workspace) status() (state, style, detail string) {
	l, stop := &w.link, w.place.stop
	switch {
	case w.target == nil:
		return "", "", "These files stay in your browser."
	case stop != nil:
		state, style, detail = describeStop(stop)
		if len(w.model.Threads()) > 1 {
			detail += " on " + stop.Thread.Name
		}
		return state, style, detail
	case l.exit != nil && (l.exit.Code != 0 || l.exit.Failure != ""):
		return "Exited", "failed", l.exit.Error()
	case l.exit != nil:
		return "Exited", "", "Click a line's number to set a breakpoint, and press F8 to run it again."
	case l.awaited:
		return "Ended", "", ""
	case l.lost != nil:
		return "Disconnected", "failed", ""
	case l.session == nil:
		return "Connecting", "", ""
	case w.steppingThread() != "":
		return "Stepping", "running", "on " + w.steppingThread()
	case l.isIdle():
		return "Idle", "", "No code is running. It pauses when any does."
	case l.isPausing():
		return "Pausing", "running", "it stops when it next runs any code"
	case l.greeting.Description.Headless && !l.greeting.Description.Hosted:
		return "Running", "running", "without a window; --headed gives it one"
	}
	return "Running", "running", ""
}

func describeStop(stop *debugger.Stop) (state, style, detail string) {
	state, style = "Paused", "paused"
	switch stop.Reason {
	case debugger.ReasonBreakpoint:
		state = "Paused on breakpoint"
	case debugger.ReasonWatchpoint:
		state = "Paused on watchpoint"
	case debugger.ReasonTrap:
		state, style = "Paused on trap", "failed"
	default:
	}
	if stop.Description != "" {
		detail = stop.Description + " "
	}
	if stop.Focus < len(stop.Frames) {
		frame := stop.Frames[stop.Focus]
		if detail += "in " + frame.Function; frame.File != "" && frame.Line > 0 {
			detail += " at " + view.Frame(frame.Position).Place()
		}
	}
	return state, style, detail
}

func (p *Page) renderBanner() g.Node {
	var banners g.Group
	add := func(text string, action g.Node) {
		banners = append(banners, h.P(h.Class("banner"), h.Span(view.WithCode(text)), action))
	}
	if w := p.work; w != nil && !p.picker.open && w.link.lost != nil {
		switch l := &w.link; {
		case l.awaited:
			add(sentence(l.lost), button("Choose what to debug", command("pick", "")))
		case l.lost.Error() == errNewServer.Error():
			add(sentence(l.lost), nil)
		case l.retrying:
			add(fmt.Sprintf("Reconnecting: %v.", l.lost), button("Try now", command("restart", "")))
		case l.exit == nil:
			add(fmt.Sprintf("Disconnected: %v.", l.lost), button("Start again", command("restart", "")))
		}
	}
	if w := p.work; w != nil && !p.picker.open && w.model.Unsaved() != nil {
		add(w.model.Unsaved().Error()+".", nil)
	}
	if p.problem != "" {
		add(p.problem, button("Dismiss", command("dismiss", "")))
	}
	return banners
}

func sentence(err error) string {
	text := err.Error()
	return strings.ToUpper(text[:1]) + text[1:] + "."
}

// renderOptions offers to stop all threads together once there are several.
func (w *workspace) renderOptions() g.Node {
	if session := w.link.session; session == nil || len(session.Threads()) < 2 {
		return nil
	}
	return h.Label(h.Input(h.Type("checkbox"), h.Class("ws-checkbox"), command("stop-all", ""), g.If(w.model.StopsAll(), h.Checked())),
		g.Text("Pause all when one pauses"))
}

type tool struct {
	name, label string
	live        bool
}

// tools are the tabs under the source.
var tools = []tool{
	{"console", "Console", true},
	{"memory", "Memory", true},
	{"heap", "Heap", true},
	{"instructions", "Instructions", true},
	{"types", "Types", false},
	{"modules", "Doctor", false},
	{"trace", "Stack trace", false},
}

func (w *workspace) renderTools() g.Node {
	return h.Div(h.Class("tabs"), h.Role("tablist"), h.Aria("label", "Tools"), g.Map(tools, func(t tool) g.Node {
		selected := t.name == w.tool
		return g.If(!t.live || w.target != nil, h.Div(h.Role("tab"), command("tool", t.name), h.Aria("controls", "tool-"+t.name),
			view.AriaFlag("selected", selected), view.TabStop(selected), g.Text(t.label)))
	}))
}
