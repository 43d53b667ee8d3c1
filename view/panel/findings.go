package panel

import (
	"errors"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/view"
)

// findingsHTML draws what needs the user's attention now: why the program stopped, what it leaked, or that
// it must be restarted for a watchpoint. It is empty most of the time.
func (p *page) findingsHTML() g.Node {
	return g.Group{
		p.restartHTML(),
		problem(p.forms.watchErr),
		g.Iff(p.Stop != nil, func() g.Node { return p.stopHTML(p.Stop) }),
		g.Iff(len(p.Heap.Leaks) > 0, func() g.Node {
			return g.Group{
				problem(errors.New("The program exited, and leaked " + totalText(p.Heap.Leaks, false) + ".")),
				p.allocationsHTML("Leaks", p.Heap.Leaks, false),
			}
		}),
	}
}

// restartHTML offers the one action that gets the checks which the running modules lack.
func (p *page) restartHTML() g.Node {
	var lacking []string
	if p.Checks.Lacking.Watch {
		lacking = append(lacking, "watchpoints")
	}
	if p.Checks.Lacking.Memory {
		lacking = append(lacking, "memory checks")
	}
	what := strings.Join(lacking, " and ")
	return g.If(what != "", h.Div(h.Class("ws-offer"), h.Role("status"),
		h.Span(g.Text("This run began without "+what+". They are added to a module as it loads.")),
		g.If(p.canRestart, button("ws-button", "checks.restart", g.Text("Restart with "+what)))))
}

func (p *page) stopHTML(stop *debugger.Stop) g.Node {
	// The description repeats the writes, and may add why a condition failed.
	description := stop.Description
	for _, write := range stop.Writes {
		description = strings.Trim(strings.Replace(description, write.String(), "", 1), "; ")
	}
	return g.Group{
		g.Map(stop.Writes, writeHTML),
		g.If(description != "", problem(errors.New(description))),
		g.Iff(stop.Block != nil, func() g.Node {
			return g.Group{blockStackHTML("Freed by", stop.Block.Freed), blockStackHTML("Allocated by", stop.Block.Allocated)}
		}),
	}
}

func writeHTML(w debugger.Write) g.Node {
	what, how := w.Expression, " changed"
	if w.Part != "" {
		what += " (" + w.Part + ")"
	}
	if w.ByJavaScript {
		how = " was changed by JavaScript"
	}
	return h.Div(h.Class("ws-write"), h.Role("status"),
		h.Div(h.Span(h.Class("ws-name ws-mono"), g.Text(what)), g.Text(how)),
		h.Span(h.Class("ws-dim"), g.Text("from")), h.Span(h.Class("ws-mono ws-code"), g.Text(w.Old)),
		h.Span(h.Class("ws-dim"), g.Text("to")), h.Span(h.Class("ws-mono ws-code"), h.Span(h.Class("ws-changed"), g.Text(w.New))))
}

func blockStackHTML(title string, stack []debugger.Position) g.Node {
	return g.If(len(stack) > 0, h.Div(h.Class("ws-block"), h.Role("group"), h.Aria("label", title),
		h.Div(h.Class("ws-status"), g.Text(title)), recordedStackHTML(stack)))
}

// recordedStackHTML lists calls that have returned, so each has a source line to open and no variables. Of a
// library's calls at the inner end, it keeps only the one that the program made.
func recordedStackHTML(stack []debugger.Position) g.Node {
	stack = stack[max(0, view.FirstOwn(stack)-1):]
	return h.Div(h.Class("ws-list ws-recorded"), g.Map(stack, func(at debugger.Position) g.Node {
		frame := view.Frame(at)
		return h.Div(h.Class("ws-row"), callHTML(frame), h.Span(h.Class("ws-grow")), placeButton(frame))
	}))
}
