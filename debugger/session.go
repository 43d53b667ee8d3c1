package debugger

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/debugger/guest"
	"github.com/wasmscope/wasmscope/debugger/internal/backend"
	"github.com/wasmscope/wasmscope/debugger/internal/v8"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

// attachTimeout bounds the wait for a tab's first answer. Chrome gives none while the tab runs a script.
const attachTimeout = 45 * time.Second

// Why a session ends, besides [cdp.ErrClosed].
var (
	ErrClosed    = errors.New("the debugging session is closed")
	ErrCrashed   = backend.ErrCrashed
	ErrTabClosed = backend.ErrTabClosed
	// ErrFinished is the end of a Node that was only attached to. An [Exited] comes first if its status is not 0.
	ErrFinished = backend.ErrFinished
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
	// OutputMark is set for a Node whose output its host reads from pipes. Before each message that a logpoint sends
	// without a pause, a line with this text, a number and a semicolon goes to both pipes and to the start of the message.
	OutputMark string `json:"outputMark,omitempty"`
	// ModuleURL is where a large module that is compiled from bytes most likely comes from, if anywhere.
	ModuleURL string `json:"moduleUrl,omitempty"`
	// Summaries are the user's one-line texts for types: see [Cache.SetSummaries].
	Summaries []string `json:"summaries,omitempty"`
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
	// BeforePassing, if set, runs before the session ends a pause in a module unseen, as at a logpoint. The
	// module is nil in code that was added for checks.
	BeforePassing func(context.Context, *Module)
	// PageGot, if set, reports whether the page surely got this very file from a URL. A large module is then
	// neither taken from the page nor compared with what runs there.
	PageGot func(ctx context.Context, url string, file objfile.Data) bool
	// ScriptBytes, if set, replaces the call of Debugger.getScriptSource for a module's bytes.
	ScriptBytes func(ctx context.Context, session cdp.SessionID, scriptID string) (objfile.Data, error)
}

// Session debugs one tab, with its frames and workers, or one Node process.
type Session struct {
	program backend.Program
	options Options
	root    *Thread
	events  eventQueue
	ctx     context.Context // ends with the session, and says why
	end     context.CancelCauseFunc
	writes  atomic.Int64 // counts edits and evaluations; each makes what was read of memory out of date
	moves   atomic.Int64 // counts pauses and resumes; each does the same for shared memory

	holds guest.Holds

	lastReport  atomic.Int64 // the latest key of a report or an allowance
	pauseWanted atomic.Bool  // [Session.Pause] was called, and no thread has stopped since
	plainSteps  atomic.Bool  // steps pause at every instruction, which tests compare their shortcuts with

	placements    atomic.Int64 // counts those of watchpoints
	leaksReported atomic.Bool
	twins         twinMaker

	binding sync.Mutex // held while breakpoints are resolved; taken before mu

	// mu guards lists and settings, and is never held while waiting. What a thread is doing belongs to its loop.
	mu             sync.Mutex
	threads        []*Thread
	lastThread     int
	breakpoints    []*breakpoint
	lastBreakpoint int
	skipList       []string
	hold           bool
	traps          bool
	checks         Checks
	stopAll        bool
	exited         bool          // the page's program is over, so its pauses are ended at once
	lastInTurn     chan struct{} // closed once the latest event given to pushInTurn is queued
}

// Attach starts debugging over a connection, which the session now owns. A launched program does not run
// until [Session.Start].
func Attach(ctx context.Context, conn *cdp.Conn, options Options) (*Session, error) {
	target := options.Target
	engine := v8.Options{
		TabID: target.TabID, URL: target.URL, Launched: target.Launched, Headless: target.Headless, Node: target.Node,
		Guest: options.Guest, Piped: options.Piped, ScriptBytes: options.ScriptBytes, OutputMark: target.OutputMark,
	}
	if options.BeforePassing != nil {
		engine.BeforeUnseen = func(ctx context.Context) { options.BeforePassing(ctx, nil) }
	}
	if target.Hosted {
		engine.Binding = ReportBinding
	}
	return attach(ctx, options, func(life context.Context) backend.Program { return v8.New(life, conn, engine) })
}

// attach starts a session on the backend that open returns. The context given to open ends with the session.
func attach(ctx context.Context, options Options, open func(life context.Context) backend.Program) (*Session, error) {
	if options.Modules == nil {
		options.Modules = NewCache(symbols.Options{})
	}
	if rules := options.Target.Summaries; rules != nil {
		if err := options.Modules.SetSummaries(rules); err != nil {
			return nil, err
		}
	}
	s := &Session{options: options, skipList: DefaultSkipList(), traps: options.Target.Launched}
	if options.Guest {
		s.twins.markPrefix = newMarkPrefix()
	}
	s.events.arrived = make(chan struct{}, 1)
	s.ctx, s.end = context.WithCancelCause(context.Background())
	s.program = open(s.ctx)
	context.AfterFunc(s.ctx, options.Modules.watch(s.debugFileChanged))

	ctx, cancel := context.WithTimeoutCause(ctx, attachTimeout, ErrBusy)
	defer cancel()
	if err := s.program.Attach(ctx, s.handle); err != nil {
		s.Close()
		return nil, fmt.Errorf("cannot attach: %w", err)
	}
	return s, nil
}

// Start lets the program run: it loads the target's URL, or releases a process that waits for a debugger.
func (s *Session) Start(ctx context.Context) error { return s.program.Start(ctx) }

// Restart abandons what the page is doing and loads it again, with hit counts at zero.
func (s *Session) Restart(ctx context.Context) error {
	return s.program.Restart(ctx, func() {
		s.mu.Lock()
		for _, b := range s.breakpoints {
			b.hits = 0
			b.allowance.takeBack(s.root) // The main thread's ends with its page.
			b.allowance.takenBack = 0
		}
		s.exited = true
		s.mu.Unlock()
		s.pauseWanted.Store(false)
		_ = s.root.do(func(l *loop) error { // If the thread has ended, the restart fails too.
			l.abandon()
			l.request = noRequest
			return nil
		})
	})
}

// isOver reports whether the page's program has ended or is being abandoned.
func (s *Session) isOver() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.exited
}

// Close detaches, which removes the breakpoints and lets the program run on.
func (s *Session) Close() {
	s.end(ErrClosed)
	s.program.Close()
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
	return s.armAll(ctx)
}

// settings returns what the session wants of the thread. It needs the session's mutex.
func (t *Thread) settings() backend.Settings {
	s := t.session
	armed := slices.ContainsFunc(s.breakpoints, func(b *breakpoint) bool { return !b.spec.Disabled })
	checks := s.wantedChecks().Any()
	settings := backend.Settings{Hold: !s.options.Guest || s.hold || armed || checks, Exceptions: s.traps, Checks: checks}
	if !armed && !checks {
		settings.Unheld = t.unheld
	}
	return settings
}

// configure brings the thread in line with the session's settings.
func (t *Thread) configure(ctx context.Context) error {
	t.session.mu.Lock()
	configured, watching := t.engine.Configure(t.settings()), t.sendWatches()
	t.session.mu.Unlock()
	return errors.Join(configured(ctx), watching(ctx))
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
