package extension

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/debugger"
)

// ErrCancelled says that the user has ended the attachment. The extension then stays detached until asked.
var ErrCancelled = errors.New("the attachment was cancelled")

// attachment is one life of the extension's debugging session in the tab.
type attachment struct {
	end     context.CancelCauseFunc
	session *debugger.Session // guarded by the tab's mutex
}

func (t *Tab) attachUnlessCancelled() *attachment {
	t.mu.Lock()
	cancelled := errors.Is(t.detached, ErrCancelled)
	t.mu.Unlock()
	if cancelled {
		return nil
	}
	return t.attach()
}

// attach returns the attachment, which it starts if there is none.
func (t *Tab) attach() *attachment {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.link == nil {
		ctx, end := context.WithCancelCause(context.Background())
		t.link, t.detached = &attachment{end: end}, nil
		go t.run(ctx, t.link)
	}
	return t.link
}

// detach ends the attachment, for a reason that the sidebar shows, or for none.
func (t *Tab) detach(why error) {
	t.mu.Lock()
	link := t.link
	t.mu.Unlock()
	t.drop(link, why)
}

func (t *Tab) drop(link *attachment, why error) {
	t.mu.Lock()
	current := link != nil && link == t.link
	if current {
		t.link, t.detached = nil, why
		clear(t.loading)
		t.arrivals.KeepOnly(nil)
	}
	t.mu.Unlock()
	if current {
		link.end(why)
		t.plugin.early.forget()
		_ = t.model.Attach(context.Background(), nil) // Without a session nothing can fail.
		t.showResumed(nil)
		t.showModules()
		t.showAttachment()
		t.reloadPresumed()
	}
}

func (t *Tab) run(ctx context.Context, link *attachment) {
	t.showAttachment()
	session, err := t.connect(ctx)
	t.mu.Lock()
	link.session = session
	t.mu.Unlock()
	if err != nil {
		t.drop(link, err)
		return
	}
	// Detaching must not wait for this goroutine, which may be busy with an event.
	context.AfterFunc(ctx, session.Close)
	if ctx.Err() != nil {
		return
	}

	session.SetSkipList(t.plugin.currentEnvironment().Settings.skipList())
	t.updateHold(ctx)
	_ = t.model.Attach(ctx, session) // Each breakpoint shows its own failure.
	t.showAttachment()
	for err == nil {
		var event debugger.Event
		if event, err = session.Next(ctx); err == nil {
			t.handle(ctx, event)
		}
	}
	if errors.Is(err, debugger.ErrCrashed) {
		t.showNotice(crashNotice)
	}
	t.drop(link, err)
}

func (t *Tab) connect(ctx context.Context) (*debugger.Session, error) {
	transport, err := t.browser.Attach(ctx)
	if err != nil {
		return nil, err
	}
	conn := cdp.NewConn(transport)
	conn.Listen(t.overhear())
	return debugger.Attach(ctx, conn, debugger.Options{
		Modules: t.plugin.cache, Guest: true, ScriptBytes: t.browser.ScriptBytes, PageGot: t.pageGot,
		BeforeStart: t.beforeStart, BeforePassing: t.awaitGlance,
	})
}

// overhear returns a listener for what the tab needs to know sooner, or more exactly, than the session would tell it.
func (t *Tab) overhear() func(cdp.Event) {
	pageURL := "" // until the tab navigates, the environment has it
	note := func(when *time.Time) {
		t.mu.Lock()
		defer t.mu.Unlock()
		*when = t.plugin.clock.Now()
	}
	return func(event cdp.Event) {
		switch event.Method {
		case "Debugger.scriptParsed":
			if string(event.Param("scriptLanguage")) == `"WebAssembly"` {
				note(&t.lastScript)
			}
		case "Debugger.paused":
			note(&t.lastPause)
		case "Page.frameNavigated":
			var frame struct{ ParentID, URL string }
			if json.Unmarshal(event.Param("frame"), &frame) == nil && frame.ParentID == "" && event.Session == "" {
				pageURL = frame.URL
				t.plugin.early.forget()
			}
		case "Fetch.requestPaused":
			go t.noteResponse(event.Params, pageURL)
		}
	}
}

func (t *Tab) beforeStart(ctx context.Context, module *debugger.Module) {
	t.model.BeforeStart(ctx, module)
	t.holdStart(ctx, module)
}

// handle keeps stops from the model, because here DevTools says which frame is selected.
func (t *Tab) handle(ctx context.Context, event debugger.Event) {
	switch event := event.(type) {
	case debugger.Stopped:
		t.stopped(ctx, event.Stop)
		t.browser.NotePause("paused")
		go t.noteWhenDrawn(ctx, event.Stop)
		go t.resumeIfMissed(ctx, event.Stop, t.lastResume)
	case debugger.Resumed:
		t.lastResume = t.plugin.clock.Now()
		t.browser.NotePause("running")
		t.showResumed(event.Stop)
	case debugger.Loading:
		t.showProgress(event.URL, 0, event.Size)
	case debugger.ModulesChanged:
		t.model.Handle(ctx, event)
		t.modulesChanged()
	case debugger.BreakpointChanged, debugger.ThreadsChanged, debugger.ChecksChanged, debugger.WatchpointEnded, debugger.Leaked,
		debugger.Navigated:
		t.model.Handle(ctx, event)
	case debugger.Logged:
		t.model.Print("log", event.Text)
	case debugger.Notice:
		t.showNotice(event.Text)
	}
}

// runningModule returns the module as the attachment sees it, or nil. The caller must release it.
func (t *Tab) runningModule(ctx context.Context, raw RawModule) *debugger.Module {
	t.showProgress(raw.URL, 0, raw.Code.Size())
	link := t.attachUnlessCancelled()
	if link == nil || raw.Code.Size() > 0 {
		return nil
	}
	var module *debugger.Module
	t.devTools().AwaitScript(ctx, func() bool {
		t.mu.Lock()
		session, isOver := link.session, t.link != link
		t.mu.Unlock()
		if session != nil && !isOver {
			module = session.AcquireModule(ctx, raw.URL)
		}
		return module != nil || isOver
	})
	return module
}
