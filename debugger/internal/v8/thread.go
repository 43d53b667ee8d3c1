package v8

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/debugger/internal/backend"
)

// thread implements [backend.Thread] for one of the protocol's targets.
type thread struct {
	backend.ThreadStarted
	program *Program
	parent  *thread
	conn    *cdp.Conn
	id      cdp.SessionID
	nested  *cdp.Nested // a Node worker's transport
	nodeID  string
	revived bool // an earlier thread had the same session
	ctx     context.Context
	end     context.CancelCauseFunc

	evaluated       atomic.Bool         // V8 has reported an evaluation since the last drain
	yielding        atomic.Bool         // a guest has left it to DevTools whether breakpoints are active
	injected        atomic.Bool         // this session has given the thread an agent
	leftBreakpoints map[string][]string // the IDs of earlier pages' breakpoints, by script; used only within inTurn
	tally           tally
	moving          sync.Mutex // orders the sending of commands that pause and resume; taken before mu

	mu         sync.Mutex
	scripts    map[string]*script
	javaScript map[string]scriptParsed
	settings   backend.Settings
	enabled    backend.Reply // nil until the thread has settings
	lastChange chan struct{} // closed once the last change given to inTurn is made
	holdID     string        // the breakpoint that holds scripts, if one is set
	pause      *pause
	owed       owedPauses
	checks     threadChecks
}

func (p *Program) addThread(t *thread) *thread {
	t.program, t.scripts, t.javaScript = p, map[string]*script{}, map[string]scriptParsed{}
	t.leftBreakpoints, t.tally.sites = map[string][]string{}, map[string]*talliedSite{}
	t.ctx, t.end = context.WithCancelCause(p.ctx)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.threads = append(p.threads, t)
	return t
}

// removeThread ends a thread and those that it started.
func (p *Program) removeThread(t *thread) {
	t.closeTally(nil)
	t.end(cmp.Or(context.Cause(p.ctx), backend.ErrThreadEnded)) // The program's reason may not have reached it yet.
	if t.nested != nil {
		_ = t.conn.Close()
	}
	p.mu.Lock()
	p.threads = slices.DeleteFunc(p.threads, func(other *thread) bool { return other == t })
	left := slices.Clone(p.threads)
	p.mu.Unlock()
	t.emit(backend.ThreadEnded{})
	for _, child := range left {
		if child.parent == t {
			p.removeThread(child)
		}
	}
}

// emit must be called without the thread's mutex, since the listener may call back.
func (t *thread) emit(event backend.Event) { t.program.listen(t, event) }

func (t *thread) announce() { t.emit(t.ThreadStarted) }

func (t *thread) Context() context.Context { return t.ctx }

func (t *thread) start(method string, params any) *cdp.Pending {
	return t.conn.Start(t.id, method, params)
}

func (t *thread) call(ctx context.Context, method string, params, result any) error {
	if t.ctx.Err() != nil {
		return context.Cause(t.ctx)
	}
	return t.explain(t.start(method, params).Wait(ctx, result))
}

// explain replaces the error of a call with the reason why the thread ended, if it has.
func (t *thread) explain(err error) error {
	if err != nil && t.ctx.Err() != nil {
		return context.Cause(t.ctx)
	}
	return err
}

// inTurn runs a change to V8's settings or breakpoints on another goroutine, once all earlier changes have finished.
// The order matters because a change may need an ID from an earlier reply. The caller must hold the thread's mutex.
func (t *thread) inTurn(change func() error) backend.Reply {
	previous, done := t.lastChange, make(chan struct{})
	t.lastChange = done
	return inBackground(done, func() error {
		if previous != nil {
			<-previous
		}
		if err := context.Cause(t.ctx); err != nil {
			return err
		}
		return t.explain(change())
	})
}

// inBackground does some work on another goroutine, and closes done afterwards.
func inBackground(done chan struct{}, work func() error) backend.Reply {
	var err error
	go func() {
		defer close(done)
		err = work()
	}()
	return func(ctx context.Context) error {
		select {
		case <-done:
			return err
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}
