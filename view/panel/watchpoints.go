package panel

import (
	"context"
	"fmt"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/inspect"
	"github.com/wasmscope/wasmscope/layout"
	"github.com/wasmscope/wasmscope/view"
)

// pickable lets the user pick a cell of the byte map or the dump that is inside the element.
func (p *page) pickable() g.Node { return g.If(p.Stop != nil, h.Data("pick", "watchpoint.cell")) }

// cellHTML offers watchpoints on the picked cell, if that lies within some bytes of memory.
func (p *page) cellHTML(address uint64, size int64) g.Node {
	cell := p.Cell
	var choices g.Group
	for i, expression := range cell.Expressions {
		choices = append(choices, g.If(i > 0, h.Span(h.Class("ws-dim"), g.Text("or"))),
			button("ws-link ws-mono", "watchpoint.add", h.Data("id", expression), g.Text(expression)))
	}
	return g.If(cell.Bits.Overlaps(layout.Span{BitOffset: int64(address) * 8, BitSize: size * 8}),
		h.Div(h.Class("ws-cell-offer ws-line"), h.Role("group"), h.Aria("label", "Watchpoints for this byte"),
			h.Span(h.Class("ws-dim"), g.Text("Stop at a change of")), choices))
}

// watchpointDetail says which bytes a watchpoint is on, or why it is on none.
func watchpointDetail(b inspect.Breakpoint) g.Node {
	switch {
	case b.Watching != nil:
		return h.Div(h.Class("ws-detail"), g.Textf("on %d B at %s", b.Watching.Size, view.Hex(b.Watching.Address)))
	case b.Problem == "" || b.Disabled:
		return nil
	case b.Ended:
		return h.Div(h.Class("ws-detail"), g.Text(b.Problem))
	}
	return h.Div(h.Class("ws-detail ws-unbound"), g.Text("Not watching: "+b.Problem))
}

func (p *Panel) doWatchpoint(ctx context.Context, verb string, a Action) {
	var err error
	switch verb {
	case "cell":
		var from, to int64
		var space string
		if _, _ = fmt.Sscan(a.field("bits"), &from, &to, &space); space == inspect.MemorySpace {
			p.model.PickCell(layout.Between(from, to))
		}
	case "add":
		_, err = p.model.AddBreakpoint(ctx, debugger.BreakpointSpec{Location: debugger.WatchLocation(a.ID)})
		p.model.PickCell(layout.Span{})
	case "row":
		err = p.model.ToggleWatchpoint(ctx, a.ID)
	}
	p.update(inspect.Breakpoints, func() { p.forms.watchErr = err })
}

func (p *Panel) doChecks(ctx context.Context, verb string) {
	var err error
	switch checks := p.model.Checks().Chosen; verb {
	case "memory":
		checks.Memory = !checks.Memory
		err = p.model.SetChecks(ctx, checks)
	case "watch":
		checks.Watch = !checks.Watch
		err = p.model.SetChecks(ctx, checks)
	case "restart":
		if err = p.model.PrepareRestart(ctx); err == nil && p.hooks.Restart != nil {
			err = p.hooks.Restart(ctx)
		}
	}
	p.update(inspect.Breakpoints, func() { p.forms.watchErr = err })
}

func (p *Panel) doHeap(ctx context.Context, verb string, a Action) {
	switch verb {
	case "snapshot":
		// A second snapshot is taken to see what has grown.
		if p.model.SnapshotHeap(ctx).Last.Number == 2 {
			p.update(inspect.Heap, func() { p.forms.growthSince = sincePrevious })
		}
	case "clear":
		p.model.ClearSnapshots()
	case "compare":
		p.update(inspect.Heap, func() { p.forms.growthSince = a.ID })
	case "toggle":
		p.update(inspect.Heap, func() {
			if p.forms.openStack == a.ID {
				p.forms.openStack = ""
			} else {
				p.forms.openStack = a.ID
			}
		})
	}
}
