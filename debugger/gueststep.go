package debugger

import (
	"slices"
	"time"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/objfile"
)

const (
	// maxGuestPauses is where a guest step gives up and stops. Outside DevTools' own ranges each
	// instruction costs a pause.
	maxGuestPauses = 1000
	// verdictPatience bounds the wait of [GuestStep.Passed] for a pause that may never come.
	verdictPatience = time.Second
)

// GuestStep is a step that DevTools begins and a guest session finishes. V8 passes over a range only if
// every client asks it to, so with a guest attached DevTools' step would end at the next instruction.
// Finishing it here also takes it through prologues and the skip list.
type GuestStep struct {
	step   *step
	from   *pause
	origin place
	began  time.Time
	pauses int

	// The session's mutex guards the rest.
	passed  []place
	changed chan struct{} // closed and replaced when passed grows or the step ends
}

type place struct {
	module *Module
	offset objfile.CodeOffset
}

// ExpectStep says that DevTools may be about to step from this stop. If it resumes instead, nothing comes of
// it. The result is nil unless the thread stands in WebAssembly.
func (stop *Stop) ExpectStep(kind StepKind) *GuestStep {
	p, s := stop.pause, stop.Thread.session
	if len(p.CallFrames) == 0 {
		return nil
	}
	sc, offset, ok := p.CallFrames[0].wasmPlace()
	if !ok {
		return nil
	}
	st := &step{
		kind: kind, skip: s.SkipList(), depth: len(p.CallFrames),
		passing: map[string][]span{}, loops: map[*script][]objfile.CodeOffset{},
	}
	code := sc.module.code.Load()
	if body, ok := sc.module.wasm.BodyAt(offset); ok && len(code.calls(offset)) > 0 {
		st.origin = &origin{sc, code, body, code.calls(offset)}
	}
	st.guest = &GuestStep{step: st, from: p, origin: place{sc.module, offset}, began: time.Now(), changed: make(chan struct{})}
	s.mu.Lock()
	defer s.mu.Unlock()
	if stop.check() == nil {
		stop.Thread.step = st
	}
	return st.guest
}

// Passed reports, once for each such pause, that the step paused at an instruction and has moved on. While
// the step is under way it waits for the verdict, since DevTools may hear of a pause first.
func (g *GuestStep) Passed(module *Module, offset objfile.CodeOffset) bool {
	t, at := g.from.thread, place{module, offset}
	patience := time.After(verdictPatience)
	for {
		t.session.mu.Lock()
		i := slices.Index(g.passed, at)
		if i >= 0 {
			g.passed = slices.Delete(g.passed, i, i+1)
		}
		// DevTools may even hear of the next pause before this session hears of the last one's end.
		mayHaveLeft := t.pause != g.from || at != g.origin && time.Since(g.began) < verdictPatience
		moving, changed := t.step == g.step && g.changed != nil && mayHaveLeft, g.changed
		t.session.mu.Unlock()
		if i >= 0 || !moving {
			return i >= 0
		}
		select {
		case <-changed:
		case <-patience:
			return false
		}
	}
}

func (g *GuestStep) advance(p *pause) *Stop {
	stop, method, params := g.decide(p)
	sc, offset, isWasm := p.CallFrames[0].wasmPlace()
	s := p.thread.session
	s.mu.Lock()
	if stop == nil && isWasm && p.has("step") {
		g.passed = append(g.passed, place{sc.module, offset})
	}
	if g.changed != nil {
		close(g.changed)
	}
	if g.changed = nil; stop == nil {
		g.changed = make(chan struct{})
	}
	s.mu.Unlock()

	if method == resumeMethod {
		_, _ = p.leave(nil, method, nil)
	} else if stop == nil {
		_, _ = p.leave(g.step.after(p, method), method, params)
	}
	return stop
}

// decide returns where the step ends, or else what V8 does next.
func (g *GuestStep) decide(p *pause) (stop *Stop, method string, params any) {
	st, top, depth := g.step, p.CallFrames[0], len(p.CallFrames)
	switch {
	case p.has("step"):
	case len(p.HitBreakpoints) == 0: // DevTools' breakpoint, its Pause button or an exception.
		return &Stop{Reason: ReasonPause}, "", nil
	case g.pauses == 0: // A logpoint, and DevTools has not stepped after all.
		return nil, resumeMethod, nil
	}
	hidden, arrived := st.arrived(p)
	// DevTools always shows the innermost call.
	arrived = arrived && (hidden == 0 || st.kind == StepInto && !st.skip.skips(top.frames()[0].Position))
	if g.pauses++; arrived || g.pauses > maxGuestPauses || g.isDisassembly(top) {
		return &Stop{Reason: ReasonStep}, "", nil
	}

	own := depth == st.depth && st.origin != nil
	if !own && (g.isLibrary(top) || st.kind != StepInto && depth > st.depth) ||
		st.kind == StepOut && !st.returned && (st.origin == nil || len(st.origin.calls) == 1) {
		return nil, stepOutMethod, nil
	}
	if sc, offset, ok := top.wasmPlace(); ok {
		st.passWasm(p, sc, offset)
		clear(st.loops) // Leaving a loop at full speed takes breakpoints, and DevTools shows each one that is hit.
	}
	params = cdp.Params{"skipList": st.skipRanges(p)}
	if st.kind == StepInto {
		return nil, stepIntoMethod, params
	}
	return nil, stepOverMethod, params
}

// isDisassembly reports a call in a module without lines, which DevTools lets its user step through.
func (*GuestStep) isDisassembly(c *callFrame) bool {
	sc, _, ok := c.wasmPlace()
	return ok && sc.module.Problem() != nil
}

// isLibrary judges a function by its first line, since any instruction may have none.
func (g *GuestStep) isLibrary(c *callFrame) bool {
	sc, offset, ok := c.wasmPlace()
	if !ok {
		return false
	}
	code := sc.module.code.Load()
	for _, line := range code.symbols.BodyLines(offset) {
		if calls := code.calls(line.Start); line.Line != 0 && len(calls) > 0 {
			return g.step.skip.skips(calls[len(calls)-1].Position)
		}
	}
	return true
}
