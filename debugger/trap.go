package debugger

import "slices"

// throw identifies an exception, so that it is not reported again when JavaScript catches and rethrows it.
type throw struct {
	description string // with the stack at which the error was made
	depth       int
}

// judgeThrow returns a stop if an exception is a fault of the WebAssembly program: a trap, an abort, or
// anything that nothing will catch. Programs throw much else in the normal course of things.
func (p *pause) judgeThrow(thrown *causeData) *Stop {
	t := p.thread
	inWasm := func(c *callFrame) bool { return t.script(c.Location.ScriptID) != nil }
	fatal := thrown.Uncaught && thrown.isError()
	if !thrown.isTrap() && !fatal || !slices.ContainsFunc(p.CallFrames, inWasm) {
		return nil
	}
	this := throw{thrown.Description, len(p.CallFrames)}
	t.session.mu.Lock()
	last := t.lastThrow
	t.lastThrow = this
	t.session.mu.Unlock()
	if this.description == last.description && this.depth < last.depth {
		return nil
	}
	return &Stop{Reason: ReasonTrap, Description: thrown.summary()}
}
