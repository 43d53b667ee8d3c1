package debugger

import (
	"slices"

	"github.com/wasmscope/wasmscope/debugger/internal/backend"
)

// This file decides what an exception means: a stop, an [Uncaught] event, or nothing.

// throw identifies an exception, so that it is not reported again when JavaScript catches and rethrows it.
type throw struct {
	description string // with the stack at which the error was made
	depth       int
}

// isTrap reports whether a thrown value is a trap, or Emscripten's abort, which poses as one.
func isTrap(thrown backend.Thrown) bool { return thrown.Class == "RuntimeError" }

// isError is false for what Emscripten throws to leave main or end a thread: a string or an ExitStatus.
func isError(thrown backend.Thrown) bool { return thrown.Class != "" && thrown.Class != "ExitStatus" }

// judgeThrow returns a stop if an exception is a fault of the WebAssembly program: a trap, an abort, or
// anything that nothing will catch. Programs throw much else in the normal course of things.
func (p *pause) judgeThrow() *Stop {
	thrown := *p.Thrown
	fatal := thrown.Uncaught && isError(thrown)
	if !isTrap(thrown) && !fatal || !slices.ContainsFunc(p.calls(), func(c *call) bool { return c.Script != nil }) {
		return nil
	}
	this := &throw{thrown.Description, len(p.calls())}
	if last := p.thread.lastThrow.Swap(this); last != nil && this.description == last.description && this.depth < last.depth {
		return nil
	}
	return &Stop{Reason: ReasonTrap, Description: thrown.Summary}
}

// uncaught reports what was not already a stop. That includes a stack overflow, at which V8 cannot pause.
func (t *Thread) uncaught(event backend.Uncaught) {
	s, last := t.session, t.lastThrow.Load()
	stopped := last != nil && last.description == event.Description
	s.mu.Lock()
	defer s.mu.Unlock()
	if target := s.options.Target; stopped || s.exited || s.options.Guest || target.Hosted && (target.Node || !event.InWasm) {
		return // DevTools, Node or the host says it.
	}
	s.pushInTurn(func() Event {
		uncaught := Uncaught{Text: event.Summary, Trap: isTrap(event.Thrown) || event.InWasm && isError(event.Thrown)}
		for _, c := range t.resolve(t.ctx, event.Stack(t.ctx)) {
			for _, frame := range c.frames(t.ctx) {
				if !frame.inHost() {
					uncaught.Stack = append(uncaught.Stack, frame.Position)
				}
			}
		}
		return uncaught
	})
}
