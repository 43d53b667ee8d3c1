package page

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/view"
)

// resumeGrace is how long a stop stays on the screen once it is over, so that a step does not flicker.
const resumeGrace = 250 * time.Millisecond

// follower turns a session's events into what the page shows.
type follower struct {
	*workspace
	session *debugger.Session
	clearAt time.Time // when to show that the program runs; zero if it is shown as it is
	loaded  func()    // ends the progress bar of the module being read
}

// follow returns why the session ended.
func (w *workspace) follow(ctx context.Context, session *debugger.Session) error {
	f := &follower{workspace: w, session: session, loaded: func() {}}
	defer func() { f.loaded() }()
	f.setModules(session.Modules())
	for {
		event, err := f.next(ctx)
		if err != nil {
			return err
		}
		f.handle(ctx, event)
	}
}

var errGraceOver = errors.New("the grace is over")

func (f *follower) next(ctx context.Context) (debugger.Event, error) {
	if !f.clearAt.IsZero() {
		graceful, cancel := context.WithDeadlineCause(ctx, f.clearAt, errGraceOver)
		defer cancel()
		if event, err := f.session.Next(graceful); !errors.Is(err, errGraceOver) {
			return event, err
		}
		f.showRunning(ctx)
	}
	return f.session.Next(ctx)
}

func (f *follower) handle(ctx context.Context, event debugger.Event) {
	switch e := event.(type) {
	case debugger.Stopped:
		f.stopped(ctx, e.Stop)
	case debugger.Resumed:
		if shown, _ := f.panel.Selected(); shown == e.Stop {
			f.clearAt = time.Now().Add(resumeGrace)
		} else {
			f.panel.Sync()
		}
	case debugger.ThreadsChanged, debugger.BreakpointChanged:
		f.panel.Sync()
		f.markBreakpoints()
	case debugger.Loading:
		f.loaded()
		f.loaded = f.begin("Reading " + view.FileName(e.URL))
	case debugger.ModulesChanged:
		f.setModules(f.session.Modules())
		f.loaded()
	case debugger.Navigated:
		f.page.change(func() { f.link.exit = nil })
	case debugger.Exited:
		f.showRunning(ctx)
		f.panel.Print("note", strings.TrimSpace(e.Result+"\n"+e.Error()))
		f.page.change(func() { f.link.exit = &e })
	default:
		f.print(event)
	}
}

// stopped leaves the user with the thread that they are looking at, for as long as that stands still.
func (f *follower) stopped(ctx context.Context, stop *debugger.Stop) {
	if shown, _ := f.panel.Selected(); shown != nil && shown.Thread.Stop() == shown && stop.Reason != debugger.ReasonStep {
		f.panel.Sync()
		return
	}
	f.clearAt = time.Time{}
	f.page.read(func() { f.stopping = true })
	f.panel.ShowStop(ctx, stop)
	f.followSelection()
	f.page.change(func() { f.stopping = false })
}

// showRunning moves on to another thread that has stopped, if there is one.
func (f *follower) showRunning(ctx context.Context) {
	f.clearAt = time.Time{}
	for _, thread := range f.session.Threads() {
		if stop := thread.Stop(); stop != nil {
			f.stopped(ctx, stop)
			return
		}
	}
	f.panel.Resumed()
	f.followSelection()
}

func (f *follower) print(event debugger.Event) {
	switch e := event.(type) {
	case debugger.Output:
		f.panel.Print(e.Stream, e.Text)
	case debugger.Logged:
		f.panel.Print("log", view.Frame(e.Position).Place()+"  "+e.Text)
	case debugger.Notice:
		f.panel.Print("note", e.Text)
	case debugger.Uncaught:
		lines := []string{e.Text}
		for _, at := range e.Stack {
			lines = append(lines, "    at "+view.Frame(at).String())
		}
		f.panel.Print("error", strings.Join(lines, "\n"))
	}
}
