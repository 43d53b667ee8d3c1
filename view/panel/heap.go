package panel

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/inspect"
	"github.com/wasmscope/wasmscope/view"
)

const (
	// listedStacks is how many allocating stacks are listed, the largest first.
	listedStacks = 100
	// namedCallers is how many calls name a stack while it is folded.
	namedCallers = 3
)

// The snapshots that the last one can be compared with.
const (
	sincePrevious = "previous"
	sinceFirst    = "first"
)

func (p *page) heapHTML() g.Node {
	chosen, running := p.Checks.Chosen, p.Checks.Running
	option := func(action, label, tip string, on bool) g.Node {
		return h.Label(h.Class("ws-line"), h.Title(tip),
			h.Input(h.Type("checkbox"), h.Class("ws-checkbox"), h.Data("action", action), g.If(on, h.Checked())), g.Text(label))
	}
	body := view.Empty("With memory checks, the program stops at a bad access or free, and its leaks and live blocks are listed.")
	if running.Memory || p.Heap.Last.Number > 0 {
		body = p.snapshotsHTML()
	} else if p.Checks.Lacking.Memory {
		body = p.restartHTML()
	}
	return g.Group{
		h.Div(h.Class("ws-line ws-options"),
			option("checks.memory", "Check memory", "Rewrite each module as it loads, to check its accesses and frees", chosen.Memory),
			option("checks.watch", "Keep ready for watchpoints", "Rewrite each module as it loads, so that a first watchpoint needs no restart", chosen.Watch)),
		g.If(running.Memory && !chosen.Memory, h.P(h.Class("ws-status"), g.Text("This run stays checked until it restarts."))),
		body,
	}
}

func (p *page) snapshotsHTML() g.Node {
	heap := p.Heap
	since := map[string]inspect.HeapSnapshot{sincePrevious: heap.Previous, sinceFirst: heap.First}[p.forms.growthSince]
	if since.Number == heap.Last.Number {
		since = inspect.HeapSnapshot{}
	}
	choice := func(id, label string, number int) g.Node {
		return button("ws-choice", "heap.compare", h.Data("id", id), view.AriaFlag("pressed", number == since.Number), g.Text(label))
	}
	growthChoice := func(id string, number int) g.Node { return choice(id, "growth since "+strconv.Itoa(number), number) }
	tools := h.Div(h.Class("ws-line ws-options"),
		button("ws-button", "heap.snapshot", view.AriaFlag("busy", heap.Reading), g.Text("Take a snapshot")),
		g.If(heap.Previous.Number > 0, h.Span(h.Class("ws-choices"), h.Role("group"), h.Aria("label", "What to list"),
			choice("", "live", 0), growthChoice(sincePrevious, heap.Previous.Number),
			g.If(heap.Previous.Number > 1, growthChoice(sinceFirst, 1)))),
		g.If(heap.Last.Number > 0, button("ws-link", "heap.clear", g.Text("Clear"))))
	if heap.Last.Number == 0 {
		return g.Group{tools, problem(heap.Err), view.Empty("A snapshot lists the live blocks by who allocated them. A second one shows what has grown.")}
	}
	blocks, isGrowth := heap.Last.Blocks, since.Number > 0
	summary := p.snapshotName(heap.Last) + " has " + totalText(blocks, false) + "."
	if isGrowth {
		blocks = debugger.Growth(since.Blocks, blocks)
		summary += fmt.Sprintf(" Since snapshot %d: %s.", since.Number, totalText(blocks, true))
	}
	return g.Group{tools, problem(heap.Err), h.Div(h.Class("ws-status"), h.Role("status"), g.Text(summary)), p.allocationsHTML("Blocks", blocks, isGrowth)}
}

func (p *page) snapshotName(s inspect.HeapSnapshot) string {
	name := "Snapshot " + strconv.Itoa(s.Number)
	if len(p.Threads) > 1 {
		name += " of " + p.Heap.Thread.Name
	}
	if s.At != nil {
		name += ", at " + cmp.Or(view.Frame(*s.At).Place(), s.At.Function) + ","
	}
	return name
}

func totalText(all []debugger.Allocations, signed bool) string {
	var total debugger.Allocations
	for _, a := range all {
		total.Bytes, total.Count = total.Bytes+a.Bytes, total.Count+a.Count
	}
	return amountText(total, signed)
}

// amountText gives a size and a number of blocks, or with signed their change, such as "+24 bytes, +1 block".
func amountText(a debugger.Allocations, signed bool) string {
	if !signed {
		return view.BlocksTotal(a)
	}
	change := func(n int64, noun string) string {
		if n < 0 {
			return "-" + view.Count(int(-n), noun)
		}
		return "+" + view.Count(int(n), noun)
	}
	return change(a.Bytes, "byte") + ", " + change(a.Count, "block")
}

// allocationsHTML gives each allocating stack one row, which opens to all of its calls.
func (p *page) allocationsHTML(label string, all []debugger.Allocations, signed bool) g.Node {
	shown := all[:min(len(all), listedStacks)]
	rest := all[len(shown):]
	return h.Ul(h.Class("ws-rows"), h.Aria("label", label),
		g.Map(shown, func(a debugger.Allocations) g.Node {
			id := inspect.RowID(label, fmt.Sprint(a.Frames))
			callers, at := callersOf(a.Frames)
			return h.Li(h.Data("id", id),
				h.Div(h.Class("ws-row ws-allocations"),
					button("ws-row ws-grow", "heap.toggle", view.AriaFlag("expanded", id == p.forms.openStack), h.Span(h.Class("ws-twisty")),
						h.Span(h.Class("ws-amount"), g.Text(amountText(a, signed))), clipped("ws-function ws-grow", callers)),
					placeButton(at)),
				g.Iff(id == p.forms.openStack, func() g.Node { return recordedStackHTML(a.Frames) }))
		}),
		g.If(len(rest) > 0, h.Li(h.Class("ws-detail"), g.Text(view.Count(len(rest), "more stack")+": "+totalText(rest, signed)))))
}

// callersOf names a stack by its innermost calls in the program's own source, and returns the first of those.
// It adds the library function that this called, since one line can allocate through several.
func callersOf(stack []debugger.Position) (names string, first view.Frame) {
	through := ""
	if own := view.FirstOwn(stack); own > 0 {
		through = " (" + view.Frame(stack[own-1]).Brief().Function + ")"
	}
	if own := slices.DeleteFunc(slices.Clone(stack), func(at debugger.Position) bool { return !view.Frame(at).IsOwn() }); len(own) > 0 {
		stack = own
	}
	if len(stack) == 0 {
		return view.OwnFrame(stack).Function, first
	}
	var functions []string
	for i, at := range stack[:min(len(stack), namedCallers)] {
		// Two stacks may differ only in the line of a call. The first call's line is shown beside the names.
		if functions = append(functions, view.Frame(at).Brief().Function); i > 0 && at.Line > 0 {
			functions[i] += ":" + strconv.Itoa(at.Line)
		}
	}
	return strings.Join(functions, " ← ") + through, view.Frame(stack[0])
}
