package debugger

import (
	"context"
	"fmt"
	"slices"
	"time"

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

// stepPatience is how long V8 may single-step, at some 300,000 instructions a second, before the step
// switches to breakpoints. They run at full speed, but cost a compilation each, and miss what a library
// calls back.
const stepPatience = 400 * time.Millisecond

// step is a step in progress. V8 moves by instructions; at each of its pauses the step decides whether it
// has arrived. To spare round trips, V8 is told to pass over the ranges where the answer is known to be no.
type step struct {
	kind     StepKind
	skip     skipList
	began    time.Time
	depth    int     // of the stack, in the call being stepped
	origin   *origin // nil once that call has returned, or for JavaScript
	returned bool
	passing  map[string][]span // by script

	// The session's mutex guards the rest.
	singleStepping bool
	exits          map[*script][]objfile.CodeOffset // the breakpoints that stand in for single-stepping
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
		kind: kind, skip: stop.Thread.session.SkipList(), began: time.Now(),
		depth: len(p.CallFrames), passing: map[string][]span{},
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
	method, params := st.command(p, true)
	st.watch(stop.Thread)
	return stop.leave(ctx, st.after(p, method), method, params)
}

const (
	resumeMethod   = "Debugger.resume"
	stepIntoMethod = "Debugger.stepInto"
	stepOverMethod = "Debugger.stepOver"
	stepOutMethod  = "Debugger.stepOut"
)

// watch interrupts the step if it is still going when patience runs out.
func (st *step) watch(t *Thread) {
	time.AfterFunc(stepPatience, func() {
		t.session.mu.Lock()
		interrupt := t.step == st && t.pause == nil && t.pausing == notPausing && st.singleStepping
		if interrupt {
			t.pausing = pauseUnwanted
		}
		t.session.mu.Unlock()
		if interrupt {
			t.start("Debugger.pause", nil)
		}
	})
}

// advance returns the stop at which the step has arrived, or moves on and returns nil.
func (st *step) advance(p *pause, threw bool) *Stop {
	if !threw {
		if hidden, arrived := st.arrived(p); arrived {
			return &Stop{Reason: ReasonStep, hidden: hidden}
		}
	}
	method, params := stepIntoMethod, any(nil) // After a throw, this goes to the handler.
	if !threw {
		method, params = st.command(p, false)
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
	case depth > st.depth && (st.kind != StepInto || st.impatient()):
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

func (st *step) impatient() bool { return time.Since(st.began) >= stepPatience }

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
	if here.Line != 0 && (here.Line != from.Line || here.File != from.File) {
		return level, true // Even in a library: the user has chosen to be there.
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
func (st *step) command(p *pause, first bool) (method string, params any) {
	top, depth := p.CallFrames[0], len(p.CallFrames)
	into := st.kind == StepInto && !st.impatient()
	own := depth == st.depth && (st.origin != nil || first)
	st.setSingleStepping(p, false)
	switch {
	case st.kind == StepInstruction:
		return stepIntoMethod, nil
	case own && st.kind == StepOut && (st.origin == nil || len(st.origin.calls) == 1),
		!own && !into && (depth > st.depth || st.skipsCall(top) || st.kind == StepOut && !st.returned):
		return stepOutMethod, nil
	}
	if sc, offset, ok := top.wasmPlace(); ok {
		st.passWasm(p, sc, offset)
		if st.impatient() && st.armExits(p, sc, offset) {
			return resumeMethod, nil
		}
	} else if !first {
		st.passJavaScript(top)
	}
	ranges := st.skipRanges(p)
	st.setSingleStepping(p, len(ranges) > 0)
	if into || st.kind == StepInto && own {
		return stepIntoMethod, cdp.Params{"skipList": ranges}
	}
	return stepOverMethod, cdp.Params{"skipList": ranges}
}

func (st *step) setSingleStepping(p *pause, on bool) {
	s := p.thread.session
	s.mu.Lock()
	defer s.mu.Unlock()
	st.singleStepping = on
}
