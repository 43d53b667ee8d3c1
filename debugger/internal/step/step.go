// Package step decides, at each pause of a source-level step, what the engine does next. It only computes:
// from a stack, the lines and the control flow to an [Action].
//
// The engine moves by instructions. To spare round trips, it is told to pass over the code in which the step
// cannot end. It passes only some 300,000 instructions a second and cannot be interrupted there, so each loop
// is made to pause, and one that repeats is run at full speed up to breakpoints on its exits.
package step

import (
	"slices"

	"github.com/wasmscope/wasmscope/debugger/internal/backend"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

// Kind is a way to step.
type Kind string

// The kinds of step.
const (
	Over        Kind = "over"
	Into        Kind = "into"
	Out         Kind = "out"
	Instruction Kind = "instruction"
)

// Mode says which shortcuts a step may take.
type Mode int

const (
	// Fast passes code and runs to breakpoints wherever it can.
	Fast Mode = iota
	// Plain pauses at every instruction. Tests compare the other modes with it.
	Plain
	// Guest finishes a step that DevTools began. It cannot hide inlined calls, and each pause is drawn.
	Guest
)

// maxPausesInto is how many pauses a step into a library spends on looking for a call back into the program,
// about a second's worth. After that it runs to the library's return.
const maxPausesInto = 1000

// Pause is what a step is told when the thread pauses.
type Pause struct {
	Stack []Frame // innermost first; never empty
	Threw bool
	// Top reads the innermost frame, if that is WebAssembly. A step needs it only where a call is suspended.
	Top dwarfeval.Machine
}

// Breakpoints holds instructions by script.
type Breakpoints map[backend.Script][]objfile.CodeOffset

// Action is what follows a pause.
type Action struct {
	// Arrived says that the step ends here. Hidden then counts the inlined calls that begin at this very
	// instruction, and that the user has yet to enter.
	Arrived bool
	Hidden  int

	// Otherwise the thread moves, once it has exactly these breakpoints beside the user's.
	Motion      backend.Motion
	Breakpoints Breakpoints
	// Abandoned says that the motion leaves the last frame, so that the step has nowhere to end.
	Abandoned bool
	// SkipsCalls says that the motion runs through a loop at full speed, and so misses what its calls return.
	SkipsCalls bool
}

// Step is a step in progress. It is not safe for concurrent use.
type Step struct {
	kind Kind
	mode Mode
	skip SkipList

	first    []Frame // the stack on which the step began
	depth    int     // of the stack, in the call being stepped or the one that it has returned to
	origin   *origin // nil once that call has returned, or for JavaScript
	returned bool
	pauses   int
	route    route

	threw      bool      // no WebAssembly has run since an exception was thrown
	failedCall *Position // where the step's frame made a call that threw, so that the rest of the line will not run

	sleeper Frame // a frame whose module has Asyncify, if the step has seen any
	sleep   *sleep
	await   *await

	leaving *awaited // the call being stepped, if its value can be read
	called  *awaited // a call that it is making
}

// origin is the source line at which a step began.
type origin struct {
	script backend.Script
	code   *Code
	body   objfile.Body
	calls  []Call // innermost first, from the frame that the user saw on top
	// coroutine is set if the step is to follow the call when it awaits.
	coroutine *symbols.Coroutine
}

func (o *origin) holds(f Frame) bool {
	return f.Script == o.script && o.body.Start <= f.Offset && f.Offset < o.body.End
}

func (o *origin) tailCalls() []objfile.CodeOffset { return o.code.functionAt(o.body.Start).tailCalls }

// New prepares a step from a stop that hides some inlined calls.
func New(kind Kind, mode Mode, skip SkipList, stack []Frame, hidden int) *Step {
	st := &Step{kind: kind, mode: mode, skip: skip, first: stack, depth: len(stack), route: newRoute()}
	if kind != Instruction {
		st.origin = st.originAt(stack[0], hidden)
	}
	return st
}

// originAt returns nil unless the frame is in a function with a name or lines.
func (st *Step) originAt(top Frame, hidden int) *origin {
	calls := top.Code.calls(top.Offset)
	if len(calls) <= hidden {
		return nil
	}
	body, ok := top.Code.wasm.BodyAt(top.Offset)
	if !ok {
		return nil
	}
	o := &origin{script: top.Script, code: top.Code, body: body, calls: calls[hidden:]}
	if st.kind != Out && st.mode != Guest {
		o.coroutine = top.Code.functionAt(top.Offset).coroutine
	}
	return o
}

// Begin returns the first action. A step into a hidden call arrives without moving.
func (st *Step) Begin(p Pause, hidden int) Action {
	if calls := p.Stack[0].Calls(); st.kind == Into && 0 < hidden && hidden <= len(calls) && !st.skip.Skips(calls[hidden-1].Position) {
		return Action{Arrived: true, Hidden: hidden - 1}
	}
	st.Depart(p)
	return st.move(p, st.choose(p))
}

// Next returns what follows a pause on the way.
func (st *Step) Next(p Pause) Action {
	st.followStackSwitch(p.Stack)
	if st.kind != Instruction && st.isSuspended(p) {
		return st.wait(p)
	}
	if p.Threw {
		st.threw = true
		return st.move(p, backend.Motion{Kind: backend.StepInto}) // After a throw, this goes to the handler.
	}
	if st.kind == Instruction {
		return Action{Arrived: true}
	}
	st.follow(p.Stack)
	if hidden, arrived := st.arrived(p.Stack); arrived {
		return Action{Arrived: true, Hidden: hidden}
	}
	if st.mode == Guest {
		return st.nextAsGuest(p)
	}
	action := st.move(p, st.choose(p))
	if action.SkipsCalls = action.Motion.Kind == backend.Continue; action.SkipsCalls {
		st.called = nil
	}
	return action
}

func (st *Step) move(p Pause, motion backend.Motion) Action {
	st.pauses++
	if motion.Kind == backend.StepOut {
		clear(st.route.exits)
		st.guardReturn(p.Stack)
	}
	breakpoints := st.suspensionBreakpoints(p.Stack)
	for script, exits := range st.route.exits {
		breakpoints[script] = append(breakpoints[script], exits...)
	}
	return Action{Motion: motion, Breakpoints: breakpoints, Abandoned: motion.Kind == backend.StepOut && len(p.Stack) == 1}
}

// guardReturn puts a breakpoint where JavaScript will return to WebAssembly. V8 loses a step out of a
// JavaScript function that returns through a finally block.
func (st *Step) guardReturn(stack []Frame) {
	if i := slices.IndexFunc(stack, isWasm); i > 0 && stack[i].Code != nil && st.mode != Guest {
		if next, ok := stack[i].Code.Breakable(stack[i].Offset + 1); ok {
			st.route.exits[stack[i].Script] = []objfile.CodeOffset{next}
		}
	}
}

// follow notes whether the call being stepped has returned or been entered again, and whether a throw has landed in it.
func (st *Step) follow(stack []Frame) {
	top, depth := stack[0], len(stack)
	if st.threw && isWasm(top) {
		if st.threw = false; depth <= st.depth && top.Code.followsCall(top.Offset) {
			calls := top.Calls()
			st.failedCall = &calls[len(calls)-1].Position
		}
	}
	switch o := st.origin; {
	case depth < st.depth, o != nil && depth == st.depth && !o.holds(top):
		st.returned, st.origin, st.depth = st.returned || depth < st.depth, nil, depth
		st.route.passNothing()
	case o != nil && depth > st.depth && o.holds(top):
		st.route.passNothing() // What holds for the call being stepped does not hold for a recursive one.
	}
}

// descends reports whether the step looks into calls.
func (st *Step) descends() bool { return st.kind == Into && st.pauses < maxPausesInto }

// skipsFrame reports whether a frame is skipped, with all that is inlined at its instruction.
func (st *Step) skipsFrame(f Frame) bool {
	calls := f.Calls()
	return st.firstShown(calls) < 0 && (f.Code == nil || calls[len(calls)-1].Line != 0 || st.isLibrary(f))
}

// isLibrary judges a frame's function by its first line, since any instruction may have none.
func (st *Step) isLibrary(f Frame) bool {
	body, _ := f.Code.wasm.BodyAt(f.Offset)
	for _, line := range f.Code.linesFrom(body.Start) {
		if calls := f.Code.calls(line.Start); line.Line != 0 && len(calls) > 0 {
			return st.skip.Skips(calls[len(calls)-1].Position)
		}
	}
	return true
}

// firstShown returns the index of the innermost call that is not skipped, or -1.
func (st *Step) firstShown(calls []Call) int {
	return slices.IndexFunc(calls, func(c Call) bool { return !st.skip.Skips(c.Position) })
}

// choose picks the engine's next motion.
func (st *Step) choose(p Pause) backend.Motion {
	top, depth := p.Stack[0], len(p.Stack)
	first := st.pauses == 0
	own := depth == st.depth && (st.origin != nil || first) // in the call being stepped
	switch {
	case st.kind == Instruction:
		return backend.Motion{Kind: backend.StepInto}
	case own && st.kind == Out && (st.origin == nil || len(st.origin.calls) == 1),
		own && st.origin != nil && !st.descends() && slices.Contains(st.origin.tailCalls(), top.Offset),
		!own && !st.descends() && (depth > st.depth || st.skipsFrame(top) || st.kind == Out && !st.returned):
		return backend.Motion{Kind: backend.StepOut}
	case st.mode == Plain:
	case top.Code != nil:
		st.route.pass(top, st.stretchFrom(top, depth))
		if st.route.visit(top) > 1 && st.route.runToExits(top, st.descends(), st.suspends()) {
			return backend.Motion{}
		}
	case !first && top.Script == nil:
		st.route.passJavaScript(top.JavaScript)
	}
	return st.stepPassing(p.Stack)
}

// stepPassing returns an engine step that passes, without pausing, over the code that the route has collected.
func (st *Step) stepPassing(stack []Frame) backend.Motion {
	motion := st.route.motion(st.mustPause(stack))
	if motion.Kind = backend.StepOver; st.descends() {
		motion.Kind = backend.StepInto
	}
	return motion
}

// mustPause lists the places where a value can be read, and those where the function being stepped may change from
// one call to another: where it suspends or makes a tail call and, in case it is recursive, its first instruction and
// the one that the call returns to.
func (st *Step) mustPause(stack []Frame) Breakpoints {
	o := st.origin
	if o == nil {
		return nil
	}
	offsets := slices.Concat(st.suspends(), st.callPauses(), o.tailCalls())
	if entry, ok := o.code.Breakable(o.body.Start); ok {
		offsets = append(offsets, entry)
	}
	if caller := len(stack) - st.depth + 1; 0 <= caller && caller < len(stack) && stack[caller].Script == o.script {
		if next, ok := o.code.Breakable(stack[caller].Offset + 1); ok {
			offsets = append(offsets, next)
		}
	}
	return Breakpoints{o.script: offsets}
}
