package page

import (
	"context"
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
	loaded  func() // ends the progress bar of the module being read
}

// follow returns why the session ended.
func (w *workspace) follow(ctx context.Context, session *debugger.Session) error {
	f := &follower{workspace: w, session: session, loaded: func() {}}
	defer func() { f.loaded() }()
	f.setModules(session.Modules())
	for {
		event, err := session.Next(ctx)
		if err != nil {
			return err
		}
		f.handle(ctx, event)
	}
}

func (f *follower) handle(ctx context.Context, event debugger.Event) {
	if _, isStop := event.(debugger.Stopped); isStop {
		f.page.read(func() { f.stopping, f.link.idle = true, false })
		defer f.page.change(func() { f.stopping = false })
		defer f.followSelection()
	}
	f.model.Handle(ctx, event)
	switch e := event.(type) {
	case debugger.Loading:
		f.loaded()
		f.loaded = f.begin("Reading " + view.FileName(e.URL))
	case debugger.ModulesChanged:
		f.setModules(f.session.Modules())
		f.loaded()
	case debugger.Navigated:
		f.page.change(func() { f.link.exit = nil })
	case debugger.Exited:
		f.model.Print("note", strings.TrimSpace(e.Result+"\n"+e.Error()))
		f.page.change(func() { f.link.exit = &e })
	default:
		f.print(event)
	}
}

func (f *follower) print(event debugger.Event) {
	switch e := event.(type) {
	case debugger.Output:
		f.model.Print(e.Stream, e.Text)
	case debugger.Logged:
		f.model.Print("log", view.Frame(e.Position).Place()+"  "+e.Text)
	case debugger.Notice:
		f.model.Print("note", e.Text)
	case debugger.Uncaught:
		lines := []string{e.Text}
		for _, at := range e.Stack {
			lines = append(lines, "    at "+view.Frame(at).String())
		}
		f.model.Print("error", strings.Join(lines, "\n"))
	}
}
