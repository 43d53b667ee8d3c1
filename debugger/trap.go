package debugger

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/debugger/internal/backend"
	"github.com/wasmscope/wasmscope/diagnose/crash"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

// This file turns what package crash says of a pause into a stop, an [Uncaught] event, or nothing.

// throw is a thread's latest crash, or what may become one. JavaScript often catches and rethrows it, and it
// must be reported only once.
type throw struct {
	crash.Verdict
	description string // V8's, with the stack at which the error was made
	depth       int    // of the stack when it was last thrown
	calls       []*call
}

// crashStack returns the pause as package crash sees it.
func (p *pause) crashStack() crash.Stack { return crashStack(p.ctx, p.calls()) }

func crashStack(ctx context.Context, calls []*call) crash.Stack {
	stack := make(crash.Stack, len(calls))
	for i, c := range calls {
		if c.module == nil {
			stack[i].Script = c.crashScript(ctx)
		} else if code := c.module.code.Load(); code.err == nil {
			stack[i] = crash.Call{Module: code.symbols, Program: code.program, Offset: c.Offset, Machine: machine{c.reads(), ctx, ctx}}
		}
	}
	return stack
}

func (c *call) crashScript(ctx context.Context) *crash.Script {
	place := c.JavaScript
	return &crash.Script{
		Function: c.Function, URL: place.URL, Start: crash.Place(place.Start), At: crash.Place(place.Point),
		Source: func() (string, error) { return c.thread.engine.Source(ctx, place.ScriptID) },
		Evaluate: func(expression string) (string, error) {
			value, err := c.Frame.Evaluate(ctx, expression)
			text, _ := value.(string)
			return text, err
		},
	}
}

func crashThrown(thrown backend.Thrown) crash.Thrown {
	return crash.Thrown{Class: thrown.Class, Text: thrown.Summary, Uncaught: thrown.Uncaught}
}

// judgeThrow returns a stop if an exception is a crash of the WebAssembly program.
func (p *pause) judgeThrow() *Stop {
	thrown := crashThrown(*p.Thrown)
	verdict, err := guarded(func() (crash.Verdict, error) { return p.judgeRunningCode(thrown), nil })
	if err != nil {
		p.thread.session.notice("%v", err)
		verdict = crash.Verdict{Crash: crash.FromTrace(thrown, nil), Fatal: thrown.IsTrap()}
	}
	if verdict.Description == "" {
		return nil
	}
	this, last := &throw{verdict, p.Thrown.Description, len(p.calls()), p.calls()}, p.thread.lastThrow.Load()
	if last != nil && this.continues(last) && (last.Fatal || !this.Fatal) {
		// The record keeps the first stack, which is the most telling.
		this.Verdict, this.calls = last.Verdict, last.calls
		p.thread.lastThrow.Store(this)
		return nil
	}
	return p.crashed(this)
}

// continues reports whether a throw is an earlier one being rethrown, or the abort that follows it.
func (t *throw) continues(earlier *throw) bool {
	isAftermath := earlier.Fatal && earlier.WillAbort && t.Aftermath == earlier.Cause
	return isAftermath || !t.Fresh && t.description == earlier.description && t.depth < earlier.depth
}

func (p *pause) crashed(this *throw) *Stop {
	if p.thread.lastThrow.Store(this); !this.Fatal {
		return nil
	}
	return &Stop{Reason: ReasonTrap, Cause: this.Cause, Description: this.Description}
}

// sanitizerSites returns where a script pauses for its sanitizers' reports.
func (sc *script) sanitizerSites() []objfile.CodeOffset {
	s := sc.thread.session
	s.mu.Lock()
	traps := s.traps
	s.mu.Unlock()
	code := sc.module.code.Load()
	if !traps || code.err != nil {
		return nil
	}
	sites, _ := guarded(func() ([]objfile.CodeOffset, error) { return crash.SanitizerSites(code.symbols), nil })
	return sites
}

// judgeSanitizer returns a stop if a sanitizer is reporting an error.
func (p *pause) judgeSanitizer() *Stop {
	top, s := p.topInWasm(), p.thread.session
	if top == nil {
		return nil
	}
	s.mu.Lock()
	sc := p.thread.scripts[top.Script]
	reporting := sc != nil && slices.Contains(sc.trapBreakpoints, top.Offset)
	s.mu.Unlock()
	if !reporting {
		return nil
	}
	if verdict, isError := p.crashStack().SanitizerReport(); isError {
		return p.crashed(&throw{Verdict: verdict})
	}
	return nil
}

// ThrowLocation is the location of a breakpoint at every C++ throw. A type may follow it, after a space.
const ThrowLocation = "throw"

// thrownType returns the type that a breakpoint at throws is for, or "" for all.
func thrownType(location string) (name string, isThrow bool) {
	word, name, _ := strings.Cut(strings.TrimSpace(location), " ")
	return strings.TrimSpace(name), word == ThrowLocation
}

// resolveThrows finds the sites of a breakpoint at throws.
func (c *code) resolveThrows() (sites []symbols.Site, err error) {
	for _, offset := range crash.ThrowSites(c.symbols) {
		site := symbols.Site{Offset: offset}
		if frames := c.symbols.Frames(offset); len(frames) > 0 {
			site.Frame = frames[0]
		}
		sites = append(sites, site)
	}
	if len(sites) == 0 {
		return nil, errors.New(c.symbols.Name() + " throws no C++ exceptions, or lacks the function names that -g keeps")
	}
	return sites, nil
}

// ownFrame returns the innermost frame in the program's own source, or else the innermost of all.
func (p *pause) ownFrame() *Frame {
	var frames []*Frame
	for _, c := range p.calls() {
		frames = append(frames, c.frames(p.ctx)...)
	}
	return frames[p.thread.session.firstOwn(frames)]
}

// uncaught reports an uncaught exception, unless the thread has already stopped for it. V8 cannot pause at a stack
// overflow, so that always comes this way.
func (t *Thread) uncaught(event backend.Uncaught) {
	s, thrown := t.session, crashThrown(event.Thrown)
	last := t.lastThrow.Swap(nil)
	if last != nil && last.description != event.Description {
		last = nil
	}
	isCrash := last != nil || thrown.IsTrap() || event.InWasm && thrown.IsError()
	s.mu.Lock()
	defer s.mu.Unlock()
	fromWasm := last != nil || isCrash && event.InWasm
	if last != nil && last.Fatal || s.exited || s.options.Guest || s.options.Target.Hosted && !fromWasm {
		return // It was a stop, or else DevTools, Node or the host says it.
	}
	s.pushInTurn(func() Event {
		calls := t.resolve(t.ctx, event.Stack(t.ctx))
		why := crash.FromTrace(thrown, crashStack(t.ctx, calls))
		if last != nil {
			why, calls = last.Crash, last.calls
		}
		uncaught := Uncaught{Text: event.Summary, Trap: isCrash}
		if isCrash {
			uncaught.Text, uncaught.Cause = strings.TrimPrefix(why.Description, "uncaught "), why.Cause
		}
		for _, c := range calls {
			for _, frame := range c.frames(t.ctx) {
				if !frame.inHost() {
					uncaught.Stack = append(uncaught.Stack, frame.Position)
				}
			}
		}
		return uncaught
	})
}
