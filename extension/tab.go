package extension

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/debugger/guest"
	"github.com/wasmscope/wasmscope/inspect"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
	"github.com/wasmscope/wasmscope/view/panel"
)

// Browser is what the devtools page does for a [Tab].
type Browser struct {
	// Attach attaches Chrome's debugger API to the inspected tab. If the user cancels that later, the
	// transport ends with ErrCancelled.
	Attach func(context.Context) (cdp.Transport, error)
	// ScriptBytes is as in debugger.Options.
	ScriptBytes func(ctx context.Context, session cdp.SessionID, scriptID string) (objfile.Data, error)
	// Received says what DevTools' network log knows of the page's last request for a URL.
	Received func(ctx context.Context, url string) (Received, error)
	// Dates says what is known of when the page got a URL.
	Dates func(ctx context.Context, url string) Dates
	// PageStarted says when the page or process began, or gives the zero time.
	PageStarted func(context.Context) time.Time
	// Show updates sections of the sidebar with HTML.
	Show func(map[panel.Section]string)
	// SwapSite compares and writes what is remembered of an origin, as an [inspect.Swap] does.
	SwapSite func(ctx context.Context, origin, expected, next string) (inspect.Swapped, error)
	// Reveal opens a source in DevTools' editor.
	Reveal func(SourceLocation)
	// CatchUp returns when DevTools has worked through what it was sent so far.
	CatchUp func(context.Context)
	// NotePause says that a thread is "paused", that DevTools has "drawn" that, or that it is "running".
	NotePause func(stage string)
	// RenewPlugin makes DevTools hand over its modules again.
	RenewPlugin func()
}

// Tab is the extension's state for the tab that one DevTools window inspects.
type Tab struct {
	plugin  *Plugin
	browser Browser
	model   *inspect.Model
	panel   *panel.Panel

	arrivals   guest.Arrivals[*debugger.Module]
	lastResume time.Time // used only by the goroutine that handles the attachment's events

	visiting sync.Mutex // held while an origin's saved state is taken up; taken before the others

	showing     sync.Mutex // held while the sidebar's frame changes; guards the next two; taken before mu
	shown       shownFrame
	sidebarOpen bool

	mu         sync.Mutex
	origin     string
	gutter     []string // the source paths that may have breakpoints of DevTools' own
	link       *attachment
	detached   error // why there is no link, if one was wanted
	lastScript time.Time
	lastPause  time.Time
	loading    map[string]progress // by module URL
	notice     string
	cursor     cursor
}

// NewTab puts a plugin that has no modules yet under a tab's control.
func NewTab(plugin *Plugin, browser Browser) *Tab {
	t := &Tab{plugin: plugin, browser: browser, loading: map[string]progress{}}
	t.model = inspect.New(inspect.Options{})
	t.model.Observe(inspect.Writes, func(inspect.Change) { plugin.forgetValues() })
	t.model.Observe(inspect.Saving, func(inspect.Change) { t.showAttachment() })
	t.model.Observe(inspect.Breakpoints, func(inspect.Change) { t.showEditor(); t.showAttachment() })
	t.panel = panel.New(t.model, panel.Hooks{Show: browser.Show, Reveal: t.reveal, Restart: t.restart},
		panel.FrameSection, panel.FindingsSection, panel.VariablesSection, panel.BytesSection, panel.WatchesSection,
		panel.BreakpointsSection, panel.ConsoleSection, panel.EvaluateSection, panel.HeapSection, panel.TypesSection, panel.ModulesSection,
	)
	plugin.tab = t
	return t
}

// Configure gives the tab its page and the user's settings.
func (t *Tab) Configure(ctx context.Context, environment Environment, origin string) {
	t.plugin.mu.Lock()
	before := t.plugin.environment.Settings
	t.plugin.environment = environment
	t.plugin.mu.Unlock()
	_ = t.plugin.cache.SetSummaries(environment.Settings.Summaries) // A bad expression shows its error in the value.
	if !before.findsLike(environment.Settings) && len(t.modules()) > 0 {
		defer t.reloadModules()
	}
	if session := t.session(); session != nil {
		session.SetSkipList(environment.Settings.skipList())
	}
	t.visit(ctx, origin)
}

// OpenSidebar fills a sidebar that has just loaded. Opening it on a page with WebAssembly asks for an attachment.
func (t *Tab) OpenSidebar(ctx context.Context, hasWasm bool) {
	t.startShowing(ctx)
	t.panel.Refresh()
	t.showEditor()
	if hasWasm {
		t.attachUnlessCancelled()
	}
	t.showAttachment()
}

// Act handles what the user did in the sidebar.
func (t *Tab) Act(ctx context.Context, action panel.Action) {
	switch action.Action {
	case attachAction:
		t.attach()
	case detachAction:
		t.detach(ErrCancelled)
	case dismissAction:
		t.showNotice("")
	case editHereAction, showLineAction:
		t.actInEditor(action)
	default:
		t.panel.Do(ctx, action)
		if kind, _, _ := strings.Cut(action.Action, "."); kind == "breakpoint" || kind == "watchpoint" || kind == "checks" {
			t.attachForBreakpoints()
		}
	}
}

// reloadModules makes the plugin and the attachment let go of their modules, and open them again.
func (t *Tab) reloadModules() {
	t.detach(nil)
	loaded, _ := t.plugin.loadedModules()
	for _, m := range loaded {
		t.plugin.replaceModule(m.id, nil, false)
	}
	t.plugin.setSpare(nil)
	t.browser.RenewPlugin()
	t.attachUnlessCancelled()
}

func (t *Tab) restart(ctx context.Context) error {
	session := t.session()
	if session == nil {
		return errors.New("choose Attach first")
	}
	return session.Restart(ctx)
}

func (t *Tab) session() *debugger.Session {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.link == nil {
		return nil
	}
	return t.link.session
}

func (t *Tab) reveal(path string, line int) {
	loaded, _ := t.plugin.loadedModules()
	for _, m := range loaded {
		if url := m.sources.urlOf[path]; url != "" {
			t.browser.Reveal(SourceLocation{m.id, url, line - 1, 0})
			return
		}
	}
	if symbols.Origin(path) != "" { // JavaScript
		t.browser.Reveal(SourceLocation{SourceFileURL: path, LineNumber: line - 1})
	}
}
