package debugger

import (
	"context"
	"sync"

	"github.com/wasmscope/wasmscope/debugger/internal/backend"
	"github.com/wasmscope/wasmscope/debugger/internal/step"
)

// ErrResumed is the error of using a stop, or a frame of it, after its thread has moved on.
var ErrResumed = backend.ErrResumed

// pause is a thread standing still, for any reason. Only those that the user should see become a [Stop].
// The functions here decide that. They may wait for the program, so they never run on the thread's loop.
type pause struct {
	backend.Cause
	thread *Thread
	engine backend.Pause
	ctx    context.Context // ends with the pause
	// calls returns the engine's stack, innermost first, once its modules are loaded.
	calls func() []*call
	// withdrawn says that the pause is judged a second time, because the request that made it a stop has gone.
	withdrawn bool
}

func newPause(t *Thread, paused backend.Pause) *pause {
	p := &pause{Cause: paused.Cause(), thread: t, engine: paused, ctx: paused.Context()}
	p.calls = sync.OnceValue(func() []*call {
		resolve := t.resolve
		if p.Holding {
			resolve = t.resolveHeld
		}
		calls := resolve(p.ctx, paused.Stack(p.ctx))
		for _, c := range calls {
			c.pause = p
		}
		return calls
	})
	return p
}

// forStep returns the pause as package step sees it.
func (p *pause) forStep() step.Pause {
	stack := make([]step.Frame, len(p.calls()))
	for i, c := range p.calls() {
		stack[i] = c.forStep()
	}
	seen := step.Pause{Stack: stack, Threw: p.Thrown != nil}
	if top := p.topInWasm(); top != nil {
		seen.Top = machine{top.reads(), p.ctx, p.ctx}
	}
	return seen
}

// topInWasm returns the innermost call if it is in a module whose code can be read, and otherwise nil.
func (p *pause) topInWasm() *call {
	if calls := p.calls(); len(calls) > 0 && calls[0].module != nil && calls[0].module.wasm != nil {
		return calls[0]
	}
	return nil
}

// judge decides what becomes of the pause, and sets the breakpoints or fills in the stop that this needs.
func (p *pause) judge(current journey, request pauseRequest) verdict {
	if p.Holding {
		p.startChecked()
		return p.hold(current)
	}
	p.placeStaticWatchpoints()
	p.endWatchpoints()
	v := p.collectReturns(current, func() verdict { return p.decide(current, request) })
	p.thread.setStepBreakpoints(p.ctx, v.breakpoints)
	if v.stop != nil {
		v.stop.prepare(p)
		v.stop.placeWatchpoints()
	}
	return v
}

func (p *pause) decide(current journey, request pauseRequest) verdict {
	s := p.thread.session
	if s.isOver() || len(p.calls()) == 0 && request == noRequest && p.Findings == nil {
		return p.pass()
	}
	var stop *Stop
	switch {
	case p.withdrawn:
	case p.Findings != nil:
		stop = p.judgeFindings()
	case p.Thrown != nil:
		stop = p.judgeThrow()
	case p.Breakpoint || p.Stepped || current != nil && !s.options.Guest: // Older versions of Node do not name steps.
		if stop = p.judgeSanitizer(); stop == nil {
			stop = p.judgeBreakpoints()
		}
	}
	switch {
	case stop != nil:
		return verdict{stop: stop}
	case request != noRequest:
		return verdict{stop: &Stop{Reason: ReasonPause, requested: true}}
	case current != nil && len(p.calls()) > 0:
		return current.advance(p)
	case p.Breakpoint || p.Findings != nil || p.withdrawn || p.engine.Expected(p.ctx):
		return p.pass()
	case p.Stepped: // The remaining pauses are another client's, or a debugger statement's.
		return verdict{stop: &Stop{Reason: ReasonStep}}
	}
	return verdict{stop: &Stop{Reason: ReasonPause}}
}

// pass lets the thread run on from a pause that is not to be seen.
func (p *pause) pass() verdict {
	if hook, top := p.thread.session.options.BeforePassing, p.topInWasm(); hook != nil && top != nil {
		hook(p.ctx, top.module)
	}
	return verdict{}
}

// hold keeps a script from starting until it has its breakpoints and [Options.BeforeStart] has returned.
func (p *pause) hold(current journey) verdict {
	options := p.thread.session.options
	if options.Guest {
		return p.holdAsGuest(current)
	}
	if sc := p.thread.script(p.Held); sc != nil {
		if m := sc.await(p.ctx); m != nil && options.BeforeStart != nil {
			options.BeforeStart(p.ctx, m)
		}
		p.pauseToConfirm(sc)
	}
	return verdict{journey: current}
}
