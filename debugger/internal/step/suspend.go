package step

import (
	"slices"

	"github.com/wasmscope/wasmscope/debugger/internal/backend"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

// The call being stepped may be suspended: its frame then leaves the stack, and a new one carries on later.
// The step follows it there, and meanwhile lets the program run.

// sleep is a suspension by Asyncify, which takes the whole stack.
type sleep struct {
	data  uint64 // the address of the saved stack
	above int    // how many WebAssembly frames lie between Asyncify's export and the call being stepped
}

// await is a suspension of a coroutine, which takes only its own frame.
type await struct {
	address uint64 // of the task's state
	state   uint8
	left    bool // the frame has gone
}

// isSuspended follows the call being stepped through a suspension, and reports whether it is off the stack.
func (st *Step) isSuspended(p Pause) bool {
	if st.mode == Guest || p.Threw {
		return st.sleep != nil || st.await != nil && st.await.left
	}
	return st.followSleep(p) || st.followAwait(p)
}

func (st *Step) followSleep(p Pause) (asleep bool) {
	top := p.Stack[0]
	asyncify := top.Code.Asyncify()
	switch {
	case asyncify == nil:
	case st.sleep == nil && top.Offset == asyncify.StartUnwind:
		data, err := p.Top.Local(0)
		own := max(1, len(p.Stack)-st.depth)
		// JavaScript is not unwound, so a step in the code that sleeps goes on in its caller.
		if below := slices.IndexFunc(p.Stack[own:], isWasm); below >= 0 && err == nil {
			st.sleep = &sleep{data: data.Lo, above: len(wasmFrames(p.Stack[1 : own+below]))}
			st.returned = st.returned || below > 0
		}
	case st.sleep != nil && top.Offset == asyncify.StopRewind:
		state, stateErr := p.Top.Global(asyncify.State)
		data, dataErr := p.Top.Global(asyncify.Data)
		frames := wasmFrames(p.Stack[1:])
		if stateErr == nil && dataErr == nil && state.Lo == symbols.AsyncifyRewinding && data.Lo == st.sleep.data && st.sleep.above < len(frames) {
			st.depth, st.sleep = len(p.Stack)-1-frames[st.sleep.above], nil
		}
	}
	return st.sleep != nil
}

// followStackSwitch allows for JSPI, which resumes a suspended stack without the JavaScript that first called it.
func (st *Step) followStackSwitch(stack []Frame) {
	bottom := stack[len(stack)-1]
	if bottom.Code == nil || st.sleep != nil {
		return
	}
	body, _ := bottom.Code.wasm.BodyAt(bottom.Offset)
	for i, f := range slices.Backward(st.first) {
		if f.Script == bottom.Script && body.Start <= f.Offset && f.Offset < body.End {
			st.depth, st.first = st.depth-(len(st.first)-1-i), st.first[:i+1]
			return
		}
	}
}

func isWasm(f Frame) bool { return f.Script != nil }

// wasmFrames returns the indices of a stack's WebAssembly frames.
func wasmFrames(stack []Frame) (indices []int) {
	for i, f := range stack {
		if isWasm(f) {
			indices = append(indices, i)
		}
	}
	return indices
}

func (st *Step) followAwait(p Pause) (waiting bool) {
	o, top, depth := st.origin, p.Stack[0], len(p.Stack)
	if o == nil || o.coroutine == nil {
		return false
	}
	atDispatch := top.Script == o.script && top.Offset == o.coroutine.Dispatch
	switch own := depth == st.depth && o.holds(top); {
	case st.await != nil && atDispatch && st.await.isResumedAt(p):
		st.resumeIn(top, depth)
		st.Depart(p)
	case st.await != nil && (st.await.left || depth < st.depth || depth == st.depth && (!own || atDispatch)):
		st.await.left = true
		return true
	case own && slices.Contains(o.coroutine.Suspends, top.Offset):
		// The store's address and value are on the operand stack.
		if operands := operandsOf(p); len(operands) >= 2 && uint8(operands[len(operands)-1]) >= o.coroutine.FirstSuspended {
			st.await = &await{address: operands[len(operands)-2] + o.coroutine.StateOffset, state: uint8(operands[len(operands)-1])}
		}
	}
	return false
}

// isResumedAt reports whether a resumer that is about to read a task's state has been called for this one. The
// state tells it from a later task at the same address.
func (a *await) isResumedAt(p Pause) bool {
	top, operands, state := p.Stack[0], operandsOf(p), []byte{0}
	coroutine := top.Code.functionAt(top.Offset).coroutine
	return coroutine != nil && len(operands) > 0 && operands[len(operands)-1]+coroutine.StateOffset == a.address &&
		p.Top.ReadMemory(a.address, state) == nil && state[0] == a.state
}

func operandsOf(p Pause) (operands []uint64) {
	for {
		slot, err := p.Top.Operand(uint32(len(operands)))
		if err != nil {
			return operands
		}
		operands = append(operands, slot.Lo)
	}
}

// resumeIn makes a frame of the resumer the call being stepped, still from the same line.
func (st *Step) resumeIn(top Frame, depth int) {
	from := st.origin.calls[len(st.origin.calls)-1].Position
	st.depth, st.await = depth, nil
	st.route.passNothing()
	if st.origin = st.originAt(top, 0); st.origin != nil {
		st.origin.calls = []Call{{from, st.origin.calls[len(st.origin.calls)-1].instance}}
	}
}

// suspensionBreakpoints lists the instructions that tell of a suspension, or of its end, from any depth.
func (st *Step) suspensionBreakpoints(stack []Frame) Breakpoints {
	wanted := Breakpoints{}
	if st.mode == Guest || st.kind == Instruction {
		return wanted
	}
	if i := slices.IndexFunc(stack, func(f Frame) bool { return f.Code.Asyncify() != nil }); i >= 0 {
		st.sleeper = stack[i]
	}
	if asyncify := st.sleeper.Code.Asyncify(); asyncify != nil {
		wanted[st.sleeper.Script] = []objfile.CodeOffset{asyncify.StartUnwind, asyncify.StopRewind}
	}
	if st.await != nil && st.origin != nil {
		wanted[st.origin.script] = append(wanted[st.origin.script], st.origin.coroutine.Dispatch)
	}
	return wanted
}

// suspends lists the instructions at which the function being stepped may be about to suspend.
func (st *Step) suspends() []objfile.CodeOffset {
	if st.origin == nil || st.origin.coroutine == nil {
		return nil
	}
	return st.origin.coroutine.Suspends
}

// wait lets the program run until the suspended call carries on.
func (st *Step) wait(p Pause) Action {
	clear(st.route.exits)
	return st.move(p, backend.Motion{})
}
