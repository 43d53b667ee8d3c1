package debugger

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/wasmscope/wasmscope/debugger/guest"
	"github.com/wasmscope/wasmscope/debugger/internal/backend"
	"github.com/wasmscope/wasmscope/debugger/internal/step"
	"github.com/wasmscope/wasmscope/objfile"
)

// DevTools knows a module only by its script's URL, so a guest session has to find it by that too.

// ModulesByURL returns the module of each WebAssembly script in each thread; nil for one still loading.
func (s *Session) ModulesByURL() map[string][]*Module {
	s.mu.Lock()
	defer s.mu.Unlock()
	modules := map[string][]*Module{}
	for _, t := range s.threads {
		for _, sc := range t.scripts {
			modules[sc.URL] = append(modules[sc.URL], sc.module)
		}
	}
	return modules
}

// AcquireModule waits for a script with a URL to load, and returns its module, which the caller must
// [Module.Release]. It returns nil if there is no such script, or if its bytes could not be had.
func (s *Session) AcquireModule(ctx context.Context, url string) *Module {
	for _, t := range s.Threads() {
		scripts := t.wasmScripts()
		if i := slices.IndexFunc(scripts, func(sc *script) bool { return sc.URL == url }); i >= 0 {
			module := scripts[i].await(ctx)
			return s.options.Modules.acquire(func(m *Module) bool { return m == module })
		}
	}
	return nil
}

// ConfirmedModule returns the module of a script with a URL, if it is known to be the one that runs. That of
// [Session.AcquireModule] may be a large file from that URL, which is checked only at the first pause in it.
func (s *Session) ConfirmedModule(ctx context.Context, url string) *Module {
	for _, t := range s.Threads() {
		for _, sc := range t.wasmScripts() {
			if sc.URL == url && sc.await(ctx) != nil && !sc.presumed.Load() {
				return sc.module
			}
		}
	}
	return nil
}

// IsAt reports whether a breakpoint that was set at an offset in the module would stop at the frame's instruction.
func (f *Frame) IsAt(offset objfile.FileOffset) bool {
	if f.JavaScript || f.code.problem() != nil {
		return false
	}
	requested, inCode := f.Module.wasm.CodeOffset(offset)
	actual, ok := f.code.flow.Breakable(requested)
	return inCode && ok && actual == f.Offset
}

// ExpectStep prepares the session to finish a step that DevTools may be about to begin from this stop. It does no harm
// if DevTools resumes instead. The result is nil unless the thread stands in WebAssembly.
func (stop *Stop) ExpectStep(kind StepKind) *guest.Step {
	p := stop.pause
	if p.topInWasm() == nil {
		return nil
	}
	from := p.forStep()
	steps := step.New(step.Kind(kind), step.Guest, p.thread.session.SkipList(), from.Stack, 0)
	steps.Depart(from)
	origin := guest.Origin{Place: p.place(), Left: p.ctx.Done(), CatchUp: func() { p.thread.engine.CatchUp(p.ctx) }}
	expected := guest.Expect(guest.SystemClock{}, step.Kind(kind), steps, origin)
	if stop.do(func(l *loop) error { l.setJourney(guestStep{expected, &returns{step: steps}}); return nil }) != nil {
		expected.End()
	}
	return expected
}

func (p *pause) place() guest.Place {
	if top := p.topInWasm(); top != nil {
		return guest.Place{Module: top.module, Offset: top.Offset}
	}
	return guest.Place{}
}

// guestStep is the journey of a step that DevTools began.
type guestStep struct {
	*guest.Step
	*returns
}

func (g guestStep) advance(p *pause) verdict {
	g.NotePause(p.ctx.Done())
	switch action, outcome := g.Next(p.forStep(), p.Cause, p.place()); outcome {
	case guest.Interrupted:
		return verdict{stop: &Stop{Reason: ReasonPause}}
	case guest.NeverBegun:
		return p.pass()
	default:
		return verdictOf(action, g)
	}
}

func (g guestStep) end() { g.End() }

// holdAsGuest keeps a module from starting until DevTools has set its breakpoints there.
func (p *pause) holdAsGuest(current journey) verdict {
	defer p.noteHold()()
	top := p.topInWasm()
	switch {
	case top == nil, p.thread.session.options.BeforeStart == nil:
	case current == nil && top.needsDevToolsAnswered():
		// Chrome answers only calls about breakpoints in this kind of pause. So the wait moves to a breakpoint
		// on the same instruction.
		p.thread.setStepBreakpoints(p.ctx, step.Breakpoints{top.Script: {top.Offset}})
		return verdict{motion: backend.Motion{ToBreakpoint: true}, journey: deferredHold{}}
	default:
		p.awaitDevTools(top)
	}
	return verdict{journey: current}
}

// needsDevToolsAnswered reports whether DevTools has more to do than set breakpoints before the call's module starts. It has
// to ask for a module that was compiled from bytes. With checks, it has to put their agent on its ignore list: done at
// the first stop instead, that would redraw the Call Stack with no frame selected.
func (c *call) needsDevToolsAnswered() bool {
	return strings.HasPrefix(c.Script.Info().URL, "wasm:") || c.twin() != nil
}

// SkipHold says whether the page's main thread may start the module at a URL without waiting for DevTools, until the
// page is left. DevTools sets its breakpoints by URL, so they are there already if the module is the same as before.
// The session's own breakpoints and checks need the wait all the same.
func (s *Session) SkipHold(ctx context.Context, url string, skip bool) error {
	s.mu.Lock()
	if skip {
		s.root.unheld = url
	} else if s.root.unheld == url {
		s.root.unheld = ""
	}
	s.mu.Unlock()
	return s.root.configure(ctx)
}

// noteHold makes the pause known to [Session.IsHeldAt] until end is called.
func (p *pause) noteHold() (end func()) {
	var at guest.Place
	if top := p.topInWasm(); top != nil { // This waits for the module and its breakpoints.
		at = guest.Place{Module: top.module.URL, Offset: top.Offset}
	}
	return p.thread.session.holds.Begin(guest.SystemClock{}, at)
}

// IsHeldAt reports whether a thread of a guest session waits at an instruction before its module starts. It may
// wait a moment to find out.
func (s *Session) IsHeldAt(module *Module, offset objfile.CodeOffset) bool {
	body, _ := module.wasm.BodyAt(offset)
	first, _ := module.code.Load().flow.Breakable(body.Start) // V8 passes any blocks that a function begins with.
	s.mu.Lock()
	holds := s.root.settings().Hold
	s.mu.Unlock()
	if offset > first || !holds {
		return false
	}
	// DevTools may have heard of a hold first. A thread reports its pause before it answers anything.
	ctx, cancel := context.WithTimeout(s.ctx, guest.HoldNotice)
	defer cancel()
	var answers sync.WaitGroup
	for _, t := range s.Threads() {
		answers.Go(func() { t.engine.CatchUp(ctx) })
	}
	answers.Wait()
	return s.holds.Covers(guest.SystemClock{}, guest.Place{Module: module.URL, Offset: offset}, s.heldThreads)
}

func (s *Session) heldThreads() (count int) {
	for _, t := range s.Threads() {
		deferred := false
		_ = t.do(func(l *loop) error { _, deferred = l.journey.(deferredHold); return nil }) // A thread that has ended is not held.
		if deferred || t.engine.IsHeld() {
			count++
		}
	}
	return count
}

// awaitDevTools runs [Options.BeforeStart], and reports whether the thread is to stay where it is.
func (p *pause) awaitDevTools(top *call) (stay bool) {
	hold := &guest.Hold{Offset: top.Offset, CatchUp: p.thread.engine.CatchUp}
	p.thread.session.options.BeforeStart(guest.WithHold(p.ctx, hold), top.module)
	return hold.Stay
}

// deferredHold is the journey from a hold to a breakpoint on the same instruction, where the wait for DevTools then happens.
type deferredHold struct{}

func (deferredHold) advance(p *pause) verdict {
	if top := p.topInWasm(); p.Breakpoint && top != nil {
		// Removing the breakpoint later would disarm one that DevTools sets on the same instruction.
		defer p.noteHold()()
		p.thread.setStepBreakpoints(p.ctx, nil)
		if !p.awaitDevTools(top) {
			return verdict{}
		}
	}
	return verdict{stop: &Stop{Reason: ReasonPause}}
}

func (deferredHold) end() {}
