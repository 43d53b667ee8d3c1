package debugger

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

// attachTimeout bounds the wait for a tab's first answer. Chrome gives none while the tab runs a script.
const attachTimeout = 45 * time.Second

// Why a session ends, besides [cdp.ErrClosed].
var (
	ErrClosed    = errors.New("the debugging session is closed")
	ErrCrashed   = errors.New("the tab crashed, perhaps for lack of memory")
	ErrTabClosed = errors.New("the tab was closed")
	// ErrFinished is the end of a Node that was only attached to, which does not tell its exit status.
	ErrFinished = errors.New("the Node process has finished")
)

// ErrBusy is why [Attach] fails for a tab that never yields.
var ErrBusy = errors.New("the tab does not answer, as when a script or a dialog keeps it busy: reload it and attach again")

// Target describes what is at the other end of a connection. Package launch makes it, and it can travel as
// JSON to a session in a browser. The zero value is somebody's running tab, connected to directly.
type Target struct {
	// TabID picks a tab on a browser-level connection. It is empty on a tab-level one and for Node.
	TabID string `json:"tabId,omitempty"`
	// URL is the page that [Session.Start] loads, if any.
	URL string `json:"url,omitempty"`
	// Launched says that we started the browser or Node, with the flags that make stopping at traps safe.
	Launched bool `json:"launched,omitempty"`
	// Headless says that the browser has no window, so that nobody could answer a dialog.
	Headless bool `json:"headless,omitempty"`
	// Served says that URL's origin is our own server, whose files the browser never caches.
	Served bool `json:"served,omitempty"`
	// Hosted says that a host of ours reports the program's output and exit, through [ReportBinding].
	Hosted bool `json:"hosted,omitempty"`
	// Node says that the target is Node, not a browser.
	Node bool `json:"node,omitempty"`
	// ModuleURL is where a large module that is compiled from bytes most likely comes from, if anywhere.
	ModuleURL string `json:"moduleUrl,omitempty"`
}

// Options configures a session.
type Options struct {
	Target Target
	// Modules is where modules are parsed and kept. The default is a cache with default options.
	Modules *Cache
	// Guest says that DevTools debugs the tab too. The session then reports pauses that are not its own
	// but never ends them, and holds start-up only while it has breakpoints or [Session.SetHold] is on.
	Guest bool
	// Piped says that the connection is Chrome's pipe, which carries larger modules than its WebSocket.
	Piped bool
	// BeforeStart, if set, runs when a held module is about to run its first instruction in a thread, with
	// breakpoints bound. The thread waits for it to return.
	BeforeStart func(context.Context, *Module)
	// BeforePassing, if set, runs before the session ends a pause in a module unseen, as at a logpoint.
	BeforePassing func(context.Context, *Module)
	// ScriptBytes, if set, replaces the call of Debugger.getScriptSource for a module's bytes.
	ScriptBytes func(ctx context.Context, session cdp.SessionID, scriptID string) (objfile.Data, error)
}

// Session debugs one tab, with its frames and workers, or one Node process.
type Session struct {
	conn    *cdp.Conn
	options Options
	root    *Thread
	events  eventQueue
	ctx     context.Context // ends with the session, and says why
	end     context.CancelCauseFunc
	writes  atomic.Int64 // counts whatever may have changed memory, which spoils what was read before

	plainSteps atomic.Bool // steps pause at every instruction, which tests compare their shortcuts with

	binding    sync.Mutex // held while breakpoints are resolved; taken before mu
	restarting sync.Mutex // taken before mu

	mu             sync.Mutex
	threads        []*Thread
	lastThread     int
	breakpoints    []*breakpoint
	lastBreakpoint int
	pageURL        string
	skipList       []string
	hold           bool
	traps          bool
	stopAll        bool
	exited         bool          // the page's program is over, so its pauses are ended at once
	lastInTurn     chan struct{} // closed once the last slow event is queued
}

// Attach starts debugging over a connection, which the session now owns. A launched program does not run
// until [Session.Start].
func Attach(ctx context.Context, conn *cdp.Conn, options Options) (*Session, error) {
	if options.Modules == nil {
		options.Modules = NewCache(symbols.Options{})
	}
	s := &Session{
		conn: conn, options: options, pageURL: options.Target.URL,
		skipList: DefaultSkipList(), traps: options.Target.Launched,
	}
	s.events.arrived = make(chan struct{}, 1)
	s.ctx, s.end = context.WithCancelCause(context.Background())
	go s.watchConnection(options.Modules.watch(s.debugFileChanged))

	ctx, cancel := context.WithTimeoutCause(ctx, attachTimeout, ErrBusy)
	defer cancel()
	if err := s.attachRoot(ctx); err != nil {
		s.Close()
		return nil, fmt.Errorf("cannot attach: %w", err)
	}
	return s, nil
}

func (s *Session) attachRoot(ctx context.Context) error {
	var attached struct{ SessionID cdp.SessionID }
	target := s.options.Target
	if target.TabID != "" {
		params := cdp.Params{"targetId": target.TabID, "flatten": true}
		if err := s.conn.Call(ctx, "", "Target.attachToTarget", params, &attached); err != nil {
			return err
		}
	}
	s.root = s.addThread(&Thread{Kind: MainThread, conn: s.conn, id: attached.SessionID})
	s.conn.Listen(s.route)
	if target.TabID != "" && target.Launched {
		// Shared workers belong to no tab, so only the browser reports them.
		params := autoAttachParams(true)
		params["filter"] = []cdp.Params{{"type": "shared_worker"}}
		s.conn.Start("", "Target.setAutoAttach", params)
	}
	if err := s.root.learnPageURL(ctx); err != nil {
		return err
	}
	return s.root.enable().Wait(ctx, nil)
}

func (s *Session) watchConnection(unwatch func()) {
	select {
	case <-s.conn.Done():
		s.end(s.conn.Err())
	case <-s.ctx.Done():
	}
	unwatch()
	for _, t := range s.Threads() {
		s.removeThread(t)
	}
}

// Close detaches, which removes the breakpoints and lets the program run on.
func (s *Session) Close() {
	s.end(ErrClosed)
	_ = s.conn.Close()
}

// Target returns what the session was attached to.
func (s *Session) Target() Target { return s.options.Target }

// SetHold makes a guest session hold each new module and worker for [Options.BeforeStart], even without
// breakpoints.
func (s *Session) SetHold(ctx context.Context, hold bool) error {
	s.mu.Lock()
	s.hold = hold
	s.mu.Unlock()
	return s.eachThread(func(t *Thread) error { return t.configure(ctx) })
}

// SetStopAtTraps turns stops at traps, aborts and panics on or off. They start on only for a launched
// target: in a Chrome started without --disable-features=WebAssemblyTrapHandler, stopping at an
// out-of-bounds access crashes the tab.
func (s *Session) SetStopAtTraps(ctx context.Context, stop bool) error {
	s.mu.Lock()
	s.traps = stop
	s.mu.Unlock()
	return s.eachThread(func(t *Thread) error { return t.configure(ctx) })
}

// EvaluateJavaScript runs an expression in the main thread, as [Thread.EvaluateJavaScript] does.
func (s *Session) EvaluateJavaScript(ctx context.Context, expression string) (any, error) {
	return s.root.EvaluateJavaScript(ctx, expression)
}

// eachThread acts on all threads at once. One that goes away meanwhile is no failure.
func (s *Session) eachThread(act func(*Thread) error) error {
	threads := s.Threads()
	failures := make([]error, len(threads))
	var group sync.WaitGroup
	for i, t := range threads {
		group.Go(func() {
			if err := act(t); t.ctx.Err() == nil && !errors.Is(err, cdp.ErrDetached) {
				failures[i] = err
			}
		})
	}
	group.Wait()
	if s.ctx.Err() != nil {
		return context.Cause(s.ctx)
	}
	for _, err := range failures {
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Session) notice(format string, args ...any) {
	s.events.push(Notice{fmt.Sprintf(format, args...)})
}
