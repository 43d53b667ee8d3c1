package debugger

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/wasmscope/wasmscope/debugger/internal/backend"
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

// Thread is one thread of execution: the page's, an iframe's or a worker's. A pthread is a worker.
type Thread struct {
	ID   int // from 1, which is the main thread; never reused
	Kind ThreadKind
	Name string // such as "main" or "worker 3 (em-pthread)"
	URL  string // of a worker's script or an iframe's document

	session   *Session
	engine    backend.Thread
	ctx       context.Context // ends with the thread
	mailbox   mailbox
	loopEnded chan struct{}
	lastThrow atomic.Pointer[throw]

	// The session's mutex guards the rest.
	view    threadView
	scripts map[backend.Script]*script
	// watches is what the backend was last told to watch.
	watches       []backend.Watch
	watchesArmed  backend.Reply
	reports       map[int]*report // by key; those of old filters stay, since their hits may be on the way
	hasAllowances bool
	unheld        string // the URL given to SkipHold
}

// threadView is the part of a loop's state that other goroutines may read.
type threadView struct {
	state State
	stop  *Stop
}

// ownStop returns the stop, or nil if the thread is paused only because another has stopped.
func (v threadView) ownStop() *Stop {
	if v.stop == nil || v.stop.withOthers {
		return nil
	}
	return v.stop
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
	if t.ctx.Err() != nil {
		return Ended
	}
	return t.view.state
}

// Stop returns where the thread is paused, or nil.
func (t *Thread) Stop() *Stop {
	t.session.mu.Lock()
	defer t.session.mu.Unlock()
	return t.view.stop
}

// EvaluateJavaScript runs an expression in the thread's global scope and returns its value as
// encoding/json would decode it; NaN, infinities and BigInts come as text. While the thread runs, a promise
// is awaited and breakpoints hit, in which case the call lasts until the thread is resumed.
func (t *Thread) EvaluateJavaScript(ctx context.Context, expression string) (any, error) {
	defer t.session.writes.Add(1)
	return t.engine.Evaluate(ctx, expression)
}

// addThread numbers and lists a new thread. The thread runs no code until it has been configured here.
func (s *Session) addThread(engine backend.Thread, started backend.ThreadStarted) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lastThread++
	t := &Thread{
		ID: s.lastThread, Kind: ThreadKind(started.Kind), URL: started.URL,
		session: s, engine: engine, ctx: engine.Context(),
		mailbox: mailbox{arrived: make(chan struct{}, 1)}, loopEnded: make(chan struct{}),
		view: threadView{state: Running}, scripts: map[backend.Script]*script{}, reports: map[int]*report{},
	}
	switch {
	case t.Kind == MainThread:
		t.Name, s.root = string(t.Kind), t
	case started.Title == "" || strings.HasSuffix(t.URL, started.Title):
		t.Name = fmt.Sprintf("%s %d", t.Kind, t.ID)
	default:
		t.Name = fmt.Sprintf("%s %d (%s)", t.Kind, t.ID, started.Title)
	}
	s.threads = append(s.threads, t)
	s.events.push(ThreadsChanged{})
	t.sendWatches()
	engine.Configure(t.settings())
	go t.runLoop()
}

// removeThread forgets a thread that has ended.
func (s *Session) removeThread(t *Thread) {
	<-t.loopEnded
	t.forgetScripts()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.threads = slices.DeleteFunc(s.threads, func(other *Thread) bool { return other == t })
	s.events.push(ThreadsChanged{})
}
