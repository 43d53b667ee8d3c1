package fake

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/wasmscope/wasmscope/debugger/internal/backend"
	"github.com/wasmscope/wasmscope/objfile"
)

// Program implements [backend.Program]. Its threads all run one module.
type Program struct {
	life   context.Context
	wasm   *objfile.Wasm
	trace  Trace
	listen func(backend.Thread, backend.Event)

	telling sync.Mutex // keeps events in order; taken before mu
	mu      sync.Mutex // guards the rest, and all of each thread
	threads []*Thread
}

// NewProgram returns a program that lasts as long as a context.
func NewProgram(life context.Context, wasm *objfile.Wasm, trace Trace) *Program {
	return &Program{life: life, wasm: wasm, trace: trace}
}

// Attach implements [backend.Program].
func (p *Program) Attach(_ context.Context, listen func(backend.Thread, backend.Event)) error {
	p.listen = listen
	p.StartThread(backend.Main)
	return nil
}

// Start implements [backend.Program].
func (*Program) Start(context.Context) error { return nil }

// Restart implements [backend.Program].
func (p *Program) Restart(_ context.Context, abandon func()) error {
	abandon()
	threads := p.Threads()
	for _, worker := range threads[1:] {
		worker.End()
	}
	main := threads[0]
	main.tell(func() {
		main.endPause()
		main.script, main.requested, main.outbox = nil, false, append(main.outbox, backend.PageLeft{})
	})
	return nil
}

// Restore implements [backend.Program].
func (*Program) Restore(text string) string { return text }

// Address implements [backend.Program].
func (*Program) Address(context.Context) (url, from string) { return "", "" }

// Close implements [backend.Program].
func (p *Program) Close() {
	for _, t := range p.Threads() {
		t.End()
	}
}

// Threads lists those that are alive, in the order in which they started.
func (p *Program) Threads() []*Thread {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.threads)
}

// StartThread adds a thread, which loads the module when it first runs.
func (p *Program) StartThread(kind backend.ThreadKind) {
	t := &Thread{program: p}
	t.ctx, t.end = context.WithCancelCause(p.life)
	t.tell(func() {
		p.threads, t.outbox = append(p.threads, t), append(t.outbox, backend.ThreadStarted{Kind: kind})
	})
}

// Thread implements [backend.Thread].
type Thread struct {
	backend.CheckedThread // nil: the module is never rewritten
	program               *Program
	ctx                   context.Context
	end                   context.CancelCauseFunc

	script    *script
	cursor    Cursor
	pause     *pause
	requested bool
	outbox    []backend.Event
}

// tell makes a change, and then delivers the events that have piled up.
func (t *Thread) tell(change func()) {
	p := t.program
	p.telling.Lock()
	defer p.telling.Unlock()
	p.mu.Lock()
	change()
	events := t.outbox
	t.outbox = nil
	p.mu.Unlock()
	for _, event := range events {
		p.listen(t, event)
	}
}

// End ends the thread.
func (t *Thread) End() {
	t.end(backend.ErrThreadEnded)
	t.tell(func() {
		t.program.threads = slices.DeleteFunc(t.program.threads, func(other *Thread) bool { return other == t })
		t.outbox = append(t.outbox, backend.ThreadEnded{})
	})
}

// Run lets the thread go on for up to a number of instructions, unless it is paused. It calls passed at each.
func (t *Thread) Run(count int, passed func(*Moment)) {
	t.tell(func() {}) // The session hears that the last pause has ended before the thread gets anywhere.
	t.tell(func() {
		if t.script == nil {
			t.script = &script{thread: t}
			t.cursor = Cursor{Trace: t.program.trace, Script: t.script}
			t.outbox = append(t.outbox, backend.ScriptLoaded{Script: t.script})
			t.pauseFor(backend.Cause{Holding: true, Held: t.script}, true)
		}
		for ; count > 0 && t.pause == nil; count-- {
			stepped := t.cursor.Advance()
			passed(t.cursor.Now())
			_, hit := t.script.breakpoints[t.cursor.Now().Offset]
			// As in V8, a request waits if something else pauses the thread first.
			switch {
			case stepped || hit:
				t.pauseFor(backend.Cause{Stepped: stepped, Breakpoint: hit && !stepped}, stepped)
			case t.requested:
				t.requested = false
				t.pauseFor(backend.Cause{}, true)
			}
		}
	})
}

// PauseForAnotherClient pauses a running thread where it is, and reports whether it did.
func (t *Thread) PauseForAnotherClient() (paused bool) {
	t.tell(func() {
		if paused = t.pause == nil && t.script != nil; paused {
			t.pauseFor(backend.Cause{}, false)
		}
	})
	return paused
}

// ResumeForAnotherClient ends any pause.
func (t *Thread) ResumeForAnotherClient() { t.tell(func() { t.move(backend.Motion{}) }) }

// State reports whether the thread is paused, where it is, and the instructions that have breakpoints.
func (t *Thread) State() (paused bool, at *Moment, breakpoints int) {
	t.program.mu.Lock()
	defer t.program.mu.Unlock()
	if t.script == nil {
		return false, nil, 0
	}
	return t.pause != nil, t.cursor.Now(), len(t.script.breakpoints)
}

func (t *Thread) pauseFor(cause backend.Cause, expected bool) {
	t.pause = &pause{thread: t, cause: cause, expected: expected, stack: t.cursor.Stack()}
	t.pause.ctx, t.pause.end = context.WithCancelCause(t.ctx)
	t.outbox = append(t.outbox, backend.Paused{Pause: t.pause})
}

func (t *Thread) endPause() {
	if t.pause != nil {
		t.pause.end(backend.ErrResumed)
		t.pause = nil
	}
}

func (t *Thread) move(motion backend.Motion) {
	if t.pause != nil {
		t.endPause()
		t.cursor.Begin(motion)
		t.outbox = append(t.outbox, backend.Resumed{})
	}
}

// Context implements [backend.Thread].
func (t *Thread) Context() context.Context { return t.ctx }

// Configure implements [backend.Thread]. A script is always held, and nothing throws.
func (*Thread) Configure(backend.Settings) backend.Reply { return backend.Done }

// RequestPause implements [backend.Thread].
func (t *Thread) RequestPause() {
	t.program.mu.Lock()
	defer t.program.mu.Unlock()
	t.requested = t.requested || t.pause == nil
}

// CatchUp implements [backend.Thread].
func (*Thread) CatchUp(context.Context) {}

// IsHeld implements [backend.Thread].
func (*Thread) IsHeld() bool { return false }

// Evaluate implements [backend.Thread], by failing.
func (*Thread) Evaluate(context.Context, string) (any, error) { return nil, errors.ErrUnsupported }

// Source implements [backend.Thread], by failing.
func (*Thread) Source(context.Context, string) (string, error) { return "", errors.ErrUnsupported }

type script struct {
	thread      *Thread
	breakpoints map[objfile.CodeOffset]backend.Filter
}

func (sc *script) Info() backend.ScriptInfo {
	wasm := sc.thread.program.wasm
	return backend.ScriptInfo{URL: "wasm://wasm/fake", Size: wasm.Data.Size(), CodeStart: wasm.FileOffset(0)}
}

func (sc *script) Bytes(context.Context) (objfile.Data, error) {
	return sc.thread.program.wasm.Data, nil
}

func (sc *script) Started(context.Context) (time.Time, error) { return time.Time{}, nil }

func (sc *script) SetBreakpoints(wanted map[objfile.CodeOffset]backend.Filter) backend.Reply {
	sc.thread.program.mu.Lock()
	defer sc.thread.program.mu.Unlock()
	sc.breakpoints = wanted
	return backend.Done
}

type pause struct {
	thread   *Thread
	ctx      context.Context
	end      context.CancelCauseFunc
	cause    backend.Cause
	expected bool
	stack    []backend.Call
}

func (p *pause) Context() context.Context             { return p.ctx }
func (p *pause) Cause() backend.Cause                 { return p.cause }
func (p *pause) Expected(context.Context) bool        { return p.expected }
func (p *pause) Stack(context.Context) []backend.Call { return p.stack }

func (p *pause) Move(motion backend.Motion) (backend.Reply, error) {
	p.thread.program.mu.Lock()
	defer p.thread.program.mu.Unlock()
	if err := context.Cause(p.ctx); err != nil {
		return nil, err
	}
	p.thread.move(motion)
	return backend.Done, nil
}
