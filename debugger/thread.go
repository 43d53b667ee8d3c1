package debugger

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/wasmscope/wasmscope/cdp"
)

// ThreadKind says what runs a thread.
type ThreadKind string

// The kinds of thread. A frame has a thread of its own only when Chrome runs it in another process.
const (
	MainThread   ThreadKind = "main"
	FrameThread  ThreadKind = "iframe"
	WorkerThread ThreadKind = "worker"
)

// State is what a thread is doing.
type State string

// The states of a thread. An idle thread that was asked to pause stays Pausing until it next runs code.
const (
	Running State = "running"
	Pausing State = "pausing"
	Paused  State = "paused"
	Ended   State = "ended"
)

var errThreadEnded = errors.New("the thread has ended")

// Thread is one thread of execution: the page's, an iframe's or a worker's. A pthread is a worker.
type Thread struct {
	ID   int // from 1, which is the main thread; never reused
	Kind ThreadKind
	Name string // such as "main" or "worker 3 (em-pthread)"
	URL  string // of a worker's script or an iframe's document

	session *Session
	parent  *Thread
	conn    *cdp.Conn
	id      cdp.SessionID
	nested  *cdp.Nested // a Node worker's transport
	nodeID  string
	ctx     context.Context // ends with the thread
	end     context.CancelCauseFunc

	hasSkipList atomic.Bool // V8 may still hold one from a step

	configuring sync.Mutex
	applied     threadSettings
	holdID      string

	// The session's mutex guards the rest.
	scripts    map[string]*script
	scriptURLs map[string]string // of JavaScript
	pause      *pause
	pausing    pauseRequest
	step       *step
	lastThrow  throw
}

// Threads lists the threads that are alive, the main one first.
func (s *Session) Threads() []*Thread {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.threads)
}

// State says what the thread is doing.
func (t *Thread) State() State {
	t.session.mu.Lock()
	defer t.session.mu.Unlock()
	switch {
	case t.ctx.Err() != nil:
		return Ended
	case t.currentStop() != nil:
		return Paused
	case t.pausing.wanted():
		return Pausing
	}
	return Running
}

// Stop returns where the thread is paused, or nil.
func (t *Thread) Stop() *Stop {
	t.session.mu.Lock()
	defer t.session.mu.Unlock()
	return t.currentStop()
}

func (t *Thread) currentStop() *Stop {
	if t.pause == nil {
		return nil
	}
	return t.pause.stop
}

func (t *Thread) start(method string, params any) *cdp.Pending {
	return t.conn.Start(t.id, method, params)
}

// call prefers the reason why the thread ended to the protocol's word for it.
func (t *Thread) call(ctx context.Context, method string, params, result any) error {
	if t.ctx.Err() != nil {
		return context.Cause(t.ctx)
	}
	err := t.start(method, params).Wait(ctx, result)
	if err != nil && t.ctx.Err() != nil {
		return context.Cause(t.ctx)
	}
	return err
}

// addThread numbers and lists a thread, whose Name so far is the title that its target gave it.
func (s *Session) addThread(t *Thread) *Thread {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lastThread++
	t.ID, t.session = s.lastThread, s
	t.scripts, t.scriptURLs = map[string]*script{}, map[string]string{}
	t.ctx, t.end = context.WithCancelCause(s.ctx)
	switch {
	case t.Kind == MainThread:
		t.Name = string(t.Kind)
	case t.Name == "" || strings.HasSuffix(t.URL, t.Name):
		t.Name = fmt.Sprintf("%s %d", t.Kind, t.ID)
	default:
		t.Name = fmt.Sprintf("%s %d (%s)", t.Kind, t.ID, t.Name)
	}
	s.threads = append(s.threads, t)
	s.events.push(ThreadsChanged{})
	return t
}

// removeThread forgets a thread and those that it started.
func (s *Session) removeThread(t *Thread) {
	t.end(errThreadEnded)
	if t.nested != nil {
		_ = t.conn.Close()
	}
	t.forgetScripts()
	s.mu.Lock()
	t.endPause()
	s.threads = slices.DeleteFunc(s.threads, func(other *Thread) bool { return other == t })
	s.events.push(ThreadsChanged{})
	s.mu.Unlock()
	for _, child := range s.Threads() {
		if child.parent == t {
			s.removeThread(child)
		}
	}
	go s.releaseOthers()
}

// enable turns on debugging. A new worker or frame waits for it, so that its first code is not missed.
func (t *Thread) enable(ctx context.Context) error {
	// Only the debugger is vital: each kind of target lacks some of the other domains.
	target := t.session.options.Target
	if t.Kind != WorkerThread && !target.Node {
		t.start("Inspector.enable", nil)
	}
	if t.Kind == MainThread && !target.Node {
		t.start("Page.enable", nil)
		if target.Hosted {
			t.start("Runtime.addBinding", cdp.Params{"name": ReportBinding})
		}
		if err := t.learnPageURL(ctx); err != nil {
			return err
		}
	}
	t.start("Runtime.enable", nil)
	// V8 otherwise keeps the text of every collected script, and each evaluation is one.
	if err := t.call(ctx, "Debugger.enable", cdp.Params{"maxScriptsCacheSize": 0}, nil); err != nil {
		return err
	}
	if t.session.options.Guest {
		// V8 does not hold a script that this client ignores, which spares DevTools a flicker for each one.
		// And it steps through only what every client ignores, which leaves that choice to DevTools.
		t.start("Debugger.setBlackboxPatterns", cdp.Params{"patterns": []string{javaScriptURL}, "skipAnonymous": true})
	}
	return t.configure(ctx)
}

// javaScriptURL is a JavaScript regular expression for the URLs that are surely not a module's.
const javaScriptURL = `^(?!wasm:)(?!.*\.wasm).*(\.[cm]?[jt]sx?|\.html?|/)([?#].*)?$`

func (t *Thread) learnPageURL(ctx context.Context) error {
	if t.session.options.Target.URL != "" {
		return nil
	}
	var reply struct{ FrameTree struct{ Frame pageFrame } }
	err := t.call(ctx, "Page.getFrameTree", nil, &reply)
	if _, refused := errors.AsType[*cdp.Error](err); refused {
		return nil // Node, or a worker connected to directly.
	}
	t.session.frameNavigated(reply.FrameTree.Frame)
	return err
}

// adopt enables a thread that has just appeared and lets it run.
func (t *Thread) adopt() {
	if err := t.enable(t.ctx); err != nil && t.ctx.Err() == nil && !errors.Is(err, cdp.ErrDetached) {
		t.session.notice("cannot debug %s: %v", t.Name, err)
	}
	t.start("Runtime.runIfWaitingForDebugger", nil)
}

// threadSettings is the part of the session's settings that lives in each thread's V8.
type threadSettings struct{ known, hold, traps bool }

func (s *Session) threadSettings() threadSettings {
	s.mu.Lock()
	defer s.mu.Unlock()
	armed := slices.ContainsFunc(s.breakpoints, func(b *breakpoint) bool { return !b.spec.Disabled })
	return threadSettings{known: true, hold: !s.options.Guest || s.hold || armed, traps: s.traps}
}

// configure brings the thread in line with the session's settings.
func (t *Thread) configure(ctx context.Context) error {
	t.configuring.Lock()
	defer t.configuring.Unlock()
	want, had := t.session.threadSettings(), t.applied
	if want == had {
		return nil
	}
	if want.traps != had.traps {
		// JavaScript that catches a trap, as Emscripten's does, would hide it from "uncaught".
		t.start("Debugger.setPauseOnExceptions", cdp.Params{"state": map[bool]string{true: "all", false: "none"}[want.traps]})
	}
	t.applied = want
	if want.hold == had.hold && had.known {
		return nil
	}
	t.start("Target.setAutoAttach", autoAttachParams(want.hold))
	if t.Kind == MainThread && !t.session.options.Guest {
		t.start("NodeWorker.enable", cdp.Params{"waitForDebuggerOnStart": true})
	}
	return t.holdScripts(ctx, want.hold)
}

func autoAttachParams(wait bool) cdp.Params {
	return cdp.Params{"autoAttach": true, "waitForDebuggerOnStart": wait, "flatten": true}
}

// holdScripts makes V8 pause before the first instruction of each script, or no longer.
func (t *Thread) holdScripts(ctx context.Context, hold bool) error {
	if !hold {
		if t.holdID == "" {
			return nil
		}
		id := t.holdID
		t.holdID = ""
		return t.call(ctx, "Debugger.removeBreakpoint", cdp.Params{"breakpointId": id}, nil)
	}
	var reply struct{ BreakpointID string }
	err := t.call(ctx, "Debugger.setInstrumentationBreakpoint", cdp.Params{"instrumentation": "beforeScriptExecution"}, &reply)
	t.holdID = reply.BreakpointID
	return err
}
