package debugger

import (
	"context"
	"fmt"
	"slices"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/objfile"
)

// StepKind is a way to step.
type StepKind string

// The kinds of step. All but StepInstruction pass through code without lines and code on the skip list.
const (
	StepOver        StepKind = "over"        // to the next line of this call, or back to its caller
	StepInto        StepKind = "into"        // the same, but stopping in any function that is called
	StepOut         StepKind = "out"         // back to the caller
	StepInstruction StepKind = "instruction" // one instruction, into calls
)

// maxPausesInto is how many pauses a step into a library spends on looking for a call back into the program,
// about a second's worth. After that it runs to the library's return.
const maxPausesInto = 1000

// step is a step in progress. V8 moves by instructions; at each of its pauses the step decides whether it
// has arrived. To spare round trips, V8 is told to pass over the ranges where the answer is known to be no.
// It passes only some 300,000 instructions a second and cannot be interrupted there, so each loop is made to
// pause, and one that repeats is run at full speed up to breakpoints on its exits.
type step struct {
	kind     StepKind
	skip     skipList
	depth    int     // of the stack, in the call being stepped or the one that it has returned to
	origin   *origin // nil once that call has returned, or for JavaScript
	returned bool
	pauses   int
	visits   map[location]int
	passing  map[string][]span                  // by script
	loops    map[*script][]objfile.CodeOffset   // the heads of those in the code that is passed
	guest    interface{ advance(*pause) *Stop } // takes over in a guest session

	exits map[*script][]objfile.CodeOffset // guarded by the session's mutex
}

// origin is the source line at which a step began.
type origin struct {
	script *script
	code   *code
	body   objfile.Body
	calls  []call // innermost first, from the frame that the user saw on top
}

// Step moves the thread on. A [Stopped] event follows, unless the program ends or returns to the event loop
// first. Breakpoints on the way still hit.
func (stop *Stop) Step(ctx context.Context, kind StepKind) error {
	if !slices.Contains([]StepKind{StepOver, StepInto, StepOut, StepInstruction}, kind) {
		return fmt.Errorf("%q is no kind of step: use over, into, out or instruction", kind)
	}
	p := stop.pause
	if len(p.CallFrames) == 0 {
		return stop.Resume(ctx)
	}
	st := &step{
		kind: kind, skip: stop.Thread.session.SkipList(), depth: len(p.CallFrames),
		visits: map[location]int{}, passing: map[string][]span{},
		loops: map[*script][]objfile.CodeOffset{}, exits: map[*script][]objfile.CodeOffset{},
	}
	if sc, offset, ok := p.CallFrames[0].wasmPlace(); ok && kind != StepInstruction {
		code := stop.Frames[0].code
		calls := code.calls(offset)
		if kind == StepInto && stop.hidden > 0 && !st.skip.skips(calls[stop.hidden-1].Position) {
			return stop.replace(&Stop{Thread: stop.Thread, Reason: ReasonStep, pause: p, hidden: stop.hidden - 1})
		}
		if body, ok := sc.module.wasm.BodyAt(offset); ok && len(calls) > stop.hidden {
			st.origin = &origin{sc, code, body, calls[stop.hidden:]}
		}
	}
	method, params := st.command(p)
	return stop.leave(ctx, st.after(p, method), method, params)
}

const (
	resumeMethod   = "Debugger.resume"
	stepIntoMethod = "Debugger.stepInto"
	stepOverMethod = "Debugger.stepOver"
	stepOutMethod  = "Debugger.stepOut"
)

// advance returns the stop at which the step has arrived, or moves on and returns nil.
func (st *step) advance(p *pause, threw bool) *Stop {
	if st.guest != nil {
		return st.guest.advance(p)
	}
	if !threw {
		if hidden, arrived := st.arrived(p); arrived {
			return &Stop{Reason: ReasonStep, hidden: hidden}
		}
	}
	method, params := stepIntoMethod, any(nil) // After a throw, this goes to the handler.
	if !threw {
		method, params = st.command(p)
	}
	_, _ = p.leave(st.after(p, method), method, params)
	return nil
}

// after returns the step, or nil if the command leaves the last frame, and so has nowhere to stop.
func (st *step) after(p *pause, method string) *step {
	if method == stepOutMethod && len(p.CallFrames) == 1 {
		return nil
	}
	return st
}

// arrived notes how the stack has changed, and decides whether the step ends here.
func (st *step) arrived(p *pause) (hidden int, arrived bool) {
	if st.kind == StepInstruction {
		return 0, true
	}
	top, depth := p.CallFrames[0], len(p.CallFrames)
	sc, offset, isWasm := top.wasmPlace()
	if o := st.origin; depth < st.depth || o != nil && depth == st.depth && (sc != o.script || offset < o.body.Start || offset >= o.body.End) {
		st.returned, st.origin = st.returned || depth < st.depth, nil
		st.depth = depth
		clear(st.passing)
	} else if o != nil && depth > st.depth && sc == o.script && offset >= o.body.Start && offset < o.body.End {
		clear(st.passing) // What holds for the call being stepped does not hold for a recursive one.
	}
	switch {
	case depth > st.depth && !st.descends():
		return 0, false
	case st.kind == StepOut && !st.returned && st.origin == nil:
		return 0, false
	case isWasm:
		return st.endsAt(sc.module.code.Load(), offset, depth)
	}
	// JavaScript that a library calls is as uninteresting as the library.
	frame := top.frames()[0]
	return 0, depth <= st.depth+1 && (depth <= st.depth || !st.skipsCall(p.CallFrames[1])) && !st.skip.skips(frame.Position)
}

// descends reports whether the step looks into calls.
func (st *step) descends() bool { return st.kind == StepInto && st.pauses < maxPausesInto }

// skipsCall reports whether a frame of V8's is skipped, with all that is inlined at its instruction.
func (st *step) skipsCall(c *callFrame) bool {
	return !slices.ContainsFunc(c.frames(), func(f *Frame) bool { return !st.skip.skips(f.Position) })
}

// endsAt decides for an instruction, in a call at some depth of the stack, whether the step ends there, and
// how many inlined calls the stop then hides.
func (st *step) endsAt(code *code, offset objfile.CodeOffset, depth int) (hidden int, ends bool) {
	statement, ok := code.lineAt(offset)
	if !ok {
		return 0, false
	}
	calls := code.calls(offset)
	o := st.origin
	if o == nil || depth != st.depth {
		// A library function inlined into the program's line counts as that line.
		hidden = slices.IndexFunc(calls, func(c call) bool { return !st.skip.skips(c.Position) })
		return hidden, hidden >= 0 && (statement || st.returned && depth == st.depth)
	}
	shared := 0 // the calls, from the outermost, that the instruction has in common with the origin
	for shared < min(len(calls), len(o.calls)) && calls[len(calls)-1-shared].instance == o.calls[len(o.calls)-1-shared].instance {
		shared++
	}
	if shared == 0 {
		return 0, statement
	}
	level := len(calls) - shared
	here, from := calls[level], o.calls[len(o.calls)-shared]
	if shared < len(o.calls) { // An inlined call has returned.
		hidden = slices.IndexFunc(calls[level:], func(c call) bool { return !st.skip.skips(c.Position) })
		return level + hidden, hidden >= 0
	}
	if st.kind == StepOut || !statement {
		return 0, false
	}
	// A library's macro is passed like its functions, unless the user has chosen to stand in a library.
	moved := here.Line != 0 && (here.Line != from.Line || here.File != from.File)
	if moved && (!st.skip.skips(here.Position) || st.skip.skips(from.Position)) {
		return level, true
	}
	if st.kind == StepInto {
		for inner := level - 1; inner >= 0; inner-- {
			if !st.skip.skips(calls[inner].Position) {
				return inner, true
			}
		}
	}
	return 0, false
}

// command chooses what V8 does next.
func (st *step) command(p *pause) (method string, params any) {
	top, depth := p.CallFrames[0], len(p.CallFrames)
	first := st.pauses == 0
	own := depth == st.depth && (st.origin != nil || first) // in the call being stepped
	st.pauses++
	st.visits[top.Location]++
	switch {
	case st.kind == StepInstruction:
		return stepIntoMethod, nil
	case own && st.kind == StepOut && (st.origin == nil || len(st.origin.calls) == 1),
		!own && !st.descends() && (depth > st.depth || st.skipsCall(top) || st.kind == StepOut && !st.returned):
		st.disarmExits(p)
		// V8 applies the last skip list to a return from JavaScript, and only another step replaces it.
		if p.thread.script(top.Location.ScriptID) == nil && p.thread.hasSkipList.Swap(false) {
			return stepOverMethod, nil
		}
		return stepOutMethod, nil
	}
	switch sc, offset, isWasm := top.wasmPlace(); {
	case p.thread.session.plainSteps.Load():
	case isWasm:
		st.passWasm(p, sc, offset)
		if st.visits[top.Location] > 1 && st.armExits(p, sc, offset) {
			return resumeMethod, nil
		}
	case !first:
		st.passJavaScript(top)
	}
	p.thread.hasSkipList.Store(true)
	if params = (cdp.Params{"skipList": st.skipRanges(p)}); st.descends() {
		return stepIntoMethod, params
	}
	return stepOverMethod, params
}
