package v8

import (
	"fmt"
	"slices"

	"github.com/wasmscope/wasmscope/debugger/internal/backend"
	"github.com/wasmscope/wasmscope/instrument"
	"github.com/wasmscope/wasmscope/objfile"
)

// The debugger never hears of a pause in code that was added for checks. The thread is moved on from there, to
// the instruction that a finding concerns or to the next of the program's own.

// hiding is the state of a thread that is being moved, unseen, out of added code.
type hiding struct {
	lastMotion backend.Motion // the latest that the debugger asked for
	// findings wait to be reported until the thread has stepped out of the agent, and its visible stack has this depth.
	findings *backend.Findings
	depth    int
	// carried is a pause that fell in added code. The next pause outside that code is reported with its cause.
	carried *pause
	// quietRequest says that a pause was requested only to run errands, and must not be reported.
	quietRequest bool
}

// part says what kind of code a frame is in.
func (e stackEntry) part() instrument.Part {
	switch {
	case e.script == nil && (e.url == agentURL || e.url == haltURL):
		return instrument.Added
	case e.script == nil || e.script.original == nil:
		return instrument.AtInstruction
	}
	_, part := e.script.offsets.ToOriginal(objfile.FileOffset(e.at.Column))
	return part
}

// withoutAdded leaves out added functions, and an allocator's entry once the agent has called it again.
func withoutAdded(entries []stackEntry) (shown []stackEntry) {
	for _, entry := range entries {
		if part := entry.part(); part != instrument.Added && (part != instrument.OnEntry || len(shown) == 0) {
			shown = append(shown, entry)
		}
	}
	return shown
}

func (p *pause) topPart() instrument.Part {
	if len(p.entries) == 0 {
		return instrument.AtInstruction
	}
	return p.entries[0].part()
}

func (p *pause) visibleDepth() (depth int) {
	for _, entry := range p.entries {
		if entry.part() != instrument.Added {
			depth++
		}
	}
	return depth
}

// concernsChecks reports whether the pause must go through passChecks. It needs the thread's mutex.
func (p *pause) concernsChecks() bool {
	c := &p.thread.checks
	if p.cause.Holding {
		return p.cause.Held != nil && len(c.agents) > 0 || p.holdsHaltModule()
	}
	return p.topPart() != instrument.AtInstruction || c.findings != nil || c.carried != nil || c.quietRequest || len(c.errands) > 0
}

// passChecks does what checks need at a pause, and then reports it or moves on.
func (p *pause) passChecks() {
	t := p.thread
	if p.holdsHaltModule() {
		p.armHalt()
		return
	}
	if p.cause.Holding { // Chrome answers no evaluation in such a pause.
		t.mu.Lock()
		armed := t.inTurn(func() error { return nil })
		t.mu.Unlock()
		_ = armed(p.ctx) // A new twin's breakpoints are among the changes before this one.
		t.emit(backend.Paused{Pause: p})
		return
	}
	glanced := p.letDevToolsGlance()
	t.mu.Lock()
	errands := t.checks.errands
	t.checks.errands = nil
	t.mu.Unlock()
	for _, errand := range errands {
		errand()
	}
	question, err := p.hear()
	if err == nil && question != nil {
		err = p.answer(question)
	}
	if err != nil && p.ctx.Err() == nil {
		t.emit(backend.Noticed{Text: fmt.Sprintf("a check could not be answered: %v", err)})
	}
	if kind, moves := p.wayOn(question != nil); moves {
		_ = glanced(p.ctx) // It fails if another client has moved the thread.
		p.moveUnseen(kind)
	} else if p.ctx.Err() == nil {
		t.emit(backend.Paused{Pause: p})
	}
}

// hear returns the agent's question, if that is what the pause is for.
func (p *pause) hear() (question *instrument.Question, err error) {
	if p.isInHalt() {
		err = p.callAgent(&question, "hear("+p.thread.ownAgents()+")")
	}
	return question, err
}

func (p *pause) answer(question *instrument.Question) error {
	t := p.thread
	if question.Kind == instrument.AskForeign {
		return p.retireAgent()
	}
	a, err := p.agentAt(question.Agent)
	if err != nil {
		return err
	}
	var found backend.Findings
	switch question.Kind {
	case instrument.AskInstantiate:
		return p.sendTwin(a, question.Exports)
	case instrument.AskUnchecked:
		t.emit(backend.Unchecked{Reason: question.Reason})
	case instrument.AskExit:
		p.cause = backend.Cause{Findings: &backend.Findings{Exiting: memory{a, question.Space}, Roots: question.Roots}}
	case instrument.AskFault:
		found.Faults = []*instrument.Fault{question.Fault}
	case instrument.AskWrite:
		found.Changes = t.program.checks.writes.sift(p.ctx, a, question)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if earlier := t.checks.findings; earlier != nil {
		earlier.Changes, earlier.Faults = append(earlier.Changes, found.Changes...), append(earlier.Faults, found.Faults...)
	} else if len(found.Changes)+len(found.Faults) > 0 {
		t.checks.findings, t.checks.depth = &found, p.visibleDepth()
	}
	return nil
}

// wayOn decides whether the thread moves on unseen, and how. If not, it completes the pause's cause.
func (p *pause) wayOn(wasQuestion bool) (kind backend.MotionKind, moves bool) {
	t := p.thread
	t.mu.Lock()
	defer t.mu.Unlock()
	c, part, guest := &t.checks, p.topPart(), t.program.options.Guest
	quiet := c.quietRequest && p.answers == answersRequest
	stepping := p.answers == answersOrder && p.cause.Thrown == nil
	c.quietRequest = false
	switch {
	case p.cause.Findings != nil, p.cause.Thrown != nil && !p.isAgentsOwn():
	case c.findings != nil && (p.visibleDepth() > c.depth || part == instrument.Added && guest):
		return backend.StepOut, true
	case c.findings != nil && part == instrument.Added:
		return backend.StepOver, true
	case c.findings != nil:
		p.cause = backend.Cause{Findings: c.findings}
		p.entries[0].frame.hideOperands()
	case quiet, (wasQuestion || p.cause.Thrown != nil) && !stepping && p.answers != answersRequest:
		return backend.Continue, true
	// DevTools draws each pause, so a guest does not go through the added parts of a function one by one.
	case part != instrument.AtInstruction && (!guest || part == instrument.Added && p.answers != answersNothing):
		if c.carried == nil {
			c.carried = p
		}
		if guest {
			return backend.StepOut, true
		}
		if c.lastMotion.Kind == backend.StepOver || c.lastMotion.Kind == backend.StepOut {
			return backend.StepOver, true
		}
		return backend.StepInto, true
	case c.carried != nil:
		p.answers, p.cause.Stepped = c.carried.answers, c.carried.cause.Stepped
	}
	c.findings, c.carried = nil, nil
	return kind, false
}

// isAgentsOwn reports whether an exception is one that the agent handles, as when a twin cannot be instantiated.
func (p *pause) isAgentsOwn() bool {
	return len(p.entries) > 0 && p.entries[0].script == nil && p.topPart() == instrument.Added
}

// hideOperands withholds a frame's operand stack. Its instruction is half done, so the operands are not where DWARF has them.
func (f *frame) hideOperands() {
	f.ScopeChain = slices.DeleteFunc(f.ScopeChain, func(s scope) bool { return s.Type == "wasm-expression-stack" })
}

// moveUnseen leaves a pause in added code. A step passes the same ranges as the debugger's own last step, unless
// findings wait to be reported at the next instruction.
func (p *pause) moveUnseen(kind backend.MotionKind) {
	t := p.thread
	t.mu.Lock()
	motion := t.checks.lastMotion
	if t.checks.findings != nil || motion.Kind == backend.StepOut || kind == backend.Continue {
		motion = backend.Motion{}
	}
	t.mu.Unlock()
	motion.Kind = kind
	_, _ = p.move(motion) // Another client may have moved it.
}

// addedRanges returns the added code that a step from this pause passes in any case.
func (p *pause) addedRanges() (ranges []skipRange) {
	const anyColumn = 1 << 30
	t := p.thread
	t.mu.Lock()
	defer t.mu.Unlock()
	columns := func(sc *script, start, end objfile.FileOffset) skipRange {
		return skipRange{sc.id, point{Column: int(start)}, point{Column: int(end)}}
	}
	for _, id := range t.checks.scripts {
		// V8 ignores a debugger statement in a range that a step passes.
		if t.javaScript[id].URL != haltURL || t.checks.findings != nil {
			ranges = append(ranges, skipRange{id, point{}, point{Line: 1 << 10, Column: anyColumn}})
		}
	}
	for _, sc := range t.scripts {
		if sc.original != nil {
			start, end := sc.offsets.AddedFunctions()
			ranges = append(ranges, columns(sc, start, end))
		}
	}
	// The rest of the instruction in which the thread stands, or to which it will return from added functions.
	if shown := withoutAdded(p.entries); t.checks.findings == nil && len(shown) > 0 && shown[0].script != nil && shown[0].script.original != nil {
		sc, at := shown[0].script, objfile.FileOffset(shown[0].at.Column)
		ranges = append(ranges, columns(sc, at+1, sc.offsets.NextInstruction(at+1)))
	}
	return ranges
}
