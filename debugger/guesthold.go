package debugger

import (
	"context"
	"strings"

	"github.com/wasmscope/wasmscope/objfile"
)

// Hold is a thread that waits for [Options.BeforeStart] in a guest session.
type Hold struct {
	// Offset is the instruction that it waits at.
	Offset objfile.CodeOffset

	// Nothing here may lead to the module: a timer keeps its context, and so the hold, even once it is stopped.
	thread *Thread
	stay   bool
}

type holdKey struct{}

// HoldOf returns the hold that a guest session's [Options.BeforeStart] was called for.
func HoldOf(ctx context.Context) *Hold {
	hold, _ := ctx.Value(holdKey{}).(*Hold)
	return hold
}

// CatchUp returns once the thread has answered what any client sent it earlier about breakpoints.
func (h *Hold) CatchUp(ctx context.Context) { h.thread.ping(ctx) }

// BreakHere says that another client has just set a breakpoint on the very instruction, which V8 may no
// longer stop at.
func (h *Hold) BreakHere() { h.stay = true }

// holdAsGuest keeps a script from starting until it has its breakpoints and [Options.BeforeStart] returns.
func (p *pause) holdAsGuest(st *step) {
	sc, offset, isWasm := (*script)(nil), objfile.CodeOffset(0), false
	if len(p.CallFrames) > 0 {
		sc, offset, isWasm = p.CallFrames[0].wasmPlace() // This waits for the breakpoints.
	}
	hold := &Hold{Offset: offset, thread: p.thread}
	switch {
	case !isWasm, p.thread.session.options.BeforeStart == nil:
	case st == nil && strings.HasPrefix(sc.URL, "wasm:"):
		// DevTools has to ask for the bytes of this module, and Chrome does not answer that in this kind of
		// pause. So the wait moves to a breakpoint on the same instruction.
		st = &step{guest: hold, exits: map[*script][]objfile.CodeOffset{sc: {offset}}}
		p.setStep(st)
	default:
		hold.wait(p)
	}
	_, _ = p.leave(st, resumeMethod, nil) // V8 keeps a step going through this kind of pause.
}

// setStep changes the thread's step, and with it the breakpoints that the step needs.
func (p *pause) setStep(st *step) {
	s := p.thread.session
	s.mu.Lock()
	p.thread.step = st
	s.mu.Unlock()
	p.thread.armScripts(p.ctx)
}

func (h *Hold) wait(p *pause) {
	if sc, _, isWasm := p.CallFrames[0].wasmPlace(); isWasm {
		p.thread.session.options.BeforeStart(context.WithValue(p.ctx, holdKey{}, h), sc.module)
	}
}

// advance waits at the breakpoint that holdAsGuest set.
func (h *Hold) advance(p *pause) *Stop {
	if len(p.HitBreakpoints) == 0 {
		return &Stop{Reason: ReasonPause}
	}
	p.setStep(nil)
	if h.wait(p); h.stay {
		return &Stop{Reason: ReasonPause}
	}
	_, _ = p.leave(nil, resumeMethod, nil)
	return nil
}
