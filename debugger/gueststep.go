package debugger

import (
	"slices"
	"sync"
	"time"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/objfile"
)

const (
	// Outside DevTools' own ranges each instruction costs a pause, and DevTools draws the stack for each.
	// After guestSingleSteps of them, a step runs to breakpoints instead.
	guestSingleSteps = 1
	// maxGuestPauses is where a guest step gives up and stops.
	maxGuestPauses = 300
	// guestPatience bounds each wait for DevTools and this session to hear of the same pause.
	guestPatience = time.Second
)

// GuestStep is a step that DevTools begins and a guest session finishes. V8 passes over a range only if
// every client's last step named it, so with a guest attached DevTools' step can end at the next
// instruction. Finishing it here also takes it through prologues and the skip list.
type GuestStep struct {
	step   *step
	from   *pause
	origin place
	pauses int

	asked     <-chan struct{} // closed once DevTools has asked about an instruction other than the origin
	noteAsked func()

	// The session's mutex guards the rest.
	passed  []place
	active  time.Time     // when the step was expected, or last paused
	changed chan struct{} // closed and replaced at each pause; nil once the step has ended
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
		passing: map[string][]span{}, exits: map[*script][]objfile.CodeOffset{},
	}
	code := sc.module.code.Load()
	if body, ok := sc.module.wasm.BodyAt(offset); ok && len(code.calls(offset)) > 0 {
		st.origin = &origin{sc, code, body, code.calls(offset)}
	}
	asked := make(chan struct{})
	g := &GuestStep{
		step: st, from: p, origin: place{sc.module, offset},
		asked: asked, noteAsked: sync.OnceFunc(func() { close(asked) }),
		active: time.Now(), changed: make(chan struct{}),
	}
	st.guest = g
	s.mu.Lock()
	defer s.mu.Unlock()
	if stop.check() == nil {
		stop.Thread.step = st
	}
	return g
}

// NoteQuestion says that DevTools has asked for the line of an instruction.
func (g *GuestStep) NoteQuestion(module *Module, offset objfile.CodeOffset) {
	if (place{module, offset}) != g.origin {
		g.noteAsked()
	}
}

// Passed reports whether the step has just paused at an instruction without ending there. While the step
// is under way it waits for the verdict, since DevTools may hear of a pause first.
func (g *GuestStep) Passed(module *Module, offset objfile.CodeOffset) bool {
	t, at := g.from.thread, place{module, offset}
	patience := time.After(guestPatience)
	for {
		t.session.mu.Lock()
		recent := time.Since(g.active) < guestPatience
		passed := recent && slices.Contains(g.passed, at)
		// DevTools may even hear of the next pause before this session hears of the last one's end.
		moving := t.step == g.step && g.changed != nil && (t.pause != g.from || recent && at != g.origin)
		changed := g.changed
		t.session.mu.Unlock()
		if passed || !moving {
			return passed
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
	isPassed := g.record(p, stop != nil)
	if stop != nil {
		return stop
	}
	// In Step over, DevTools asks for a pause's line before it shows the pause, and would show it even
	// if it had ended meanwhile.
	if isPassed && g.pauses == 1 && g.step.kind == StepOver {
		select {
		case <-g.asked:
		case <-time.After(guestPatience):
		}
	}
	next := g.step.after(p, method)
	if g.pauses == 0 {
		next = nil
		p.letOthersLook()
	}
	_, _ = p.leave(next, method, params)
	return nil
}

// record publishes the verdict on a pause, and reports whether an instruction was passed.
func (g *GuestStep) record(p *pause, ended bool) bool {
	sc, offset, isWasm := p.CallFrames[0].wasmPlace()
	s := p.thread.session
	s.mu.Lock()
	defer s.mu.Unlock()
	if g.changed != nil {
		close(g.changed)
	}
	if g.changed, g.active = nil, time.Now(); !ended {
		g.changed = make(chan struct{})
	}
	if !isWasm {
		return false
	}
	here := place{sc.module, offset}
	if g.passed = slices.DeleteFunc(g.passed, func(other place) bool { return other == here }); !ended {
		g.passed = append(g.passed, here)
	}
	return !ended
}

// decide returns where the step ends, or else what V8 does next.
func (g *GuestStep) decide(p *pause) (stop *Stop, method string, params any) {
	st, top := g.step, p.CallFrames[0]
	switch {
	case p.has("step"):
	case len(p.HitBreakpoints) == 0: // DevTools' breakpoint, its Pause button or an exception.
		return &Stop{Reason: ReasonPause}, "", nil
	case g.pauses == 0 && st.kind == StepInto: // A logpoint, so DevTools has not stepped after all.
		return nil, resumeMethod, nil
	}
	hidden, arrived := st.arrived(p)
	sc, offset, isWasm := top.wasmPlace()
	arrived = arrived && (hidden == 0 || g.showsInlined(sc.module.code.Load().calls(offset), len(p.CallFrames)))
	// DevTools lets its user step through the disassembly of a module without lines.
	if g.pauses++; arrived || g.pauses > maxGuestPauses || isWasm && sc.module.Problem() != nil {
		return &Stop{Reason: ReasonStep}, "", nil
	}
	method, params = g.command(p)
	return nil, method, params
}

// showsInlined decides whether the step ends on a line that begins with inlined calls. DevTools cannot hide
// them, so it does not where they are a library's, or are being stepped over.
func (g *GuestStep) showsInlined(calls []call, depth int) bool {
	st, o := g.step, g.step.origin
	if st.skip.skips(calls[0].Position) {
		return false
	}
	return st.kind == StepInto || o == nil || depth != st.depth ||
		!slices.ContainsFunc(calls, func(c call) bool { return c.instance == o.calls[0].instance })
}

// armExits sets breakpoints where control leaves the stretch of code, from an instruction on, in which the
// step cannot end.
func (g *GuestStep) armExits(p *pause, sc *script, offset objfile.CodeOffset) bool {
	st, code, depth := g.step, sc.module.code.Load(), len(p.CallFrames)
	body, _ := sc.module.wasm.BodyAt(offset)
	end := body.End
	for n, line := range code.linesFrom(offset) {
		hidden, ends := st.endsAt(code, line.Start, depth)
		if line.Start > offset && (n >= maxPassedRows || ends && (hidden == 0 || g.showsInlined(code.calls(line.Start), depth))) {
			end = line.Start
			break
		}
	}
	st.passing[sc.ScriptID] = []span{{sc.ScriptID, sc.point(offset), sc.point(end)}}
	return st.armExits(p, sc, offset)
}

func (g *GuestStep) command(p *pause) (method string, params any) {
	st, depth := g.step, len(p.CallFrames)
	sc, offset, isWasm := p.CallFrames[0].wasmPlace()
	own := depth == st.depth && st.origin != nil
	if !own && (isWasm && g.isLibrary(sc, offset) || st.kind != StepInto && depth > st.depth) ||
		st.kind == StepOut && !st.returned && (st.origin == nil || len(st.origin.calls) == 1) {
		return stepOutMethod, nil
	}
	if isWasm && !own && g.armPrologueEnd(p, sc, offset) {
		return resumeMethod, nil
	}
	if isWasm {
		if g.pauses > guestSingleSteps && g.armExits(p, sc, offset) {
			return resumeMethod, nil
		}
		// DevTools' list decides, now and in its next steps.
		st.pass(span{sc.ScriptID, point{}, point{Column: int(sc.Length)}})
	}
	params = cdp.Params{"skipList": st.skipRanges(p)}
	if st.kind == StepInto {
		return stepIntoMethod, params
	}
	return stepOverMethod, params
}

// armPrologueEnd sets a breakpoint after the prologue that an instruction is in, if it is in one.
func (g *GuestStep) armPrologueEnd(p *pause, sc *script, offset objfile.CodeOffset) bool {
	code := sc.module.code.Load()
	end, marked := code.symbols.PrologueEnd(offset)
	end, ok := code.breakable(end)
	if !marked || !ok || offset >= end {
		return false
	}
	s := p.thread.session
	s.mu.Lock()
	g.step.exits[sc] = []objfile.CodeOffset{end}
	s.mu.Unlock()
	p.thread.armScripts(p.ctx)
	return true
}

// isLibrary judges a function by its first line, since any instruction may have none.
func (g *GuestStep) isLibrary(sc *script, offset objfile.CodeOffset) bool {
	code := sc.module.code.Load()
	for _, line := range code.symbols.BodyLines(offset) {
		if calls := code.calls(line.Start); line.Line != 0 && len(calls) > 0 {
			return g.step.skip.skips(calls[len(calls)-1].Position)
		}
	}
	return true
}
