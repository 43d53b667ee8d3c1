package debugger

import (
	"cmp"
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

	moving       sync.Mutex  // orders the commands that pause and resume; taken before the session's mutex
	askedToPause atomic.Bool // at any time
	hasSkipList  atomic.Bool // V8 may still hold one from a step
	evaluated    atomic.Bool // V8 has reported an evaluation since the last drain

	configuring sync.Mutex
	applied     threadSettings
	enabled     bool
	hold        *cdp.Pending // the call that made V8 pause before each script's first instruction

	// The session's mutex guards the rest.
	scripts    map[string]*script
	javaScript map[string]scriptParsed
	disarmed   chan struct{} // closed once the breakpoints of earlier pages are removed
	pause      *pause
	pausing    pauseRequest
	step       *step
	stepped    bool // V8 was told to step, and has not paused since
	stale      bool // that, or a request to pause, was in an earlier page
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
	t.scripts, t.javaScript = map[string]*script{}, map[string]scriptParsed{}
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
	t.end(cmp.Or(context.Cause(s.ctx), errThreadEnded)) // The session's reason may not have reached it yet.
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
