package step

import (
	"slices"

	"github.com/wasmscope/wasmscope/debugger/internal/backend"
	"github.com/wasmscope/wasmscope/objfile"
)

// Beside DevTools, a step ends by the same rules but takes another route. The engine passes code only if every
// client's last step named it, so outside DevTools' own ranges each instruction costs a pause, for which
// DevTools draws the stack. So after one single step, a guest's step runs to breakpoints.

// maxGuestPauses is how many pauses a guest's step may take before it stops wherever it is.
const maxGuestPauses = 300

func (st *Step) nextAsGuest(p Pause) Action {
	top := p.Stack[0]
	// DevTools lets its user step through the disassembly of a module without lines.
	if st.pauses >= maxGuestPauses || top.Code != nil && (top.Code.symbols == nil || top.Code.symbols.Info == nil) {
		return Action{Arrived: true}
	}
	return st.move(p, st.chooseAsGuest(p.Stack))
}

func (st *Step) chooseAsGuest(stack []Frame) backend.Motion {
	top, depth := stack[0], len(stack)
	own, isWasm := depth == st.depth && st.origin != nil, top.Code != nil
	switch {
	case !own && (isWasm && st.isLibrary(top) || st.kind != Into && depth > st.depth),
		st.kind == Out && !st.returned && (st.origin == nil || len(st.origin.calls) == 1):
		return backend.Motion{Kind: backend.StepOut}
	case !isWasm:
		return st.stepPassing(stack)
	case !own && st.runToPrologueEnd(top):
		return backend.Motion{}
	case st.pauses > 0:
		st.route.passed[top.Script] = []backend.Span{st.stretchFrom(top, depth)}
		if st.route.runToExits(top, st.descends(), nil) {
			return backend.Motion{}
		}
	}
	// Passing everything leaves the choice to DevTools' list, now and in its next steps.
	st.route.passed[top.Script] = []backend.Span{{End: objfile.CodeOffset(top.Code.wasm.Code().Size())}}
	return st.stepPassing(stack)
}

// showsInlined decides whether the step ends on a line that begins with inlined calls. DevTools cannot hide
// them, so it does not where they are a library's, or are being stepped over.
func (st *Step) showsInlined(calls []Call, depth int) bool {
	if st.skip.Skips(calls[0].Position) {
		return false
	}
	o := st.origin
	return st.kind == Into || o == nil || depth != st.depth ||
		!slices.ContainsFunc(calls, func(c Call) bool { return c.instance == o.calls[0].instance })
}

// runToPrologueEnd puts a breakpoint after the prologue that a frame stands in, if it stands in one.
func (st *Step) runToPrologueEnd(f Frame) bool {
	end, marked := f.Code.symbols.PrologueEnd(f.Offset)
	end, ok := f.Code.Breakable(end)
	if !marked || !ok || f.Offset >= end {
		return false
	}
	st.route.exits[f.Script] = []objfile.CodeOffset{end}
	return true
}
