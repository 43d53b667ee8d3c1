package extension

import (
	"context"
	"sync"
	"time"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/debugger"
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
	// Show updates sections of the sidebar with HTML.
	Show func(map[panel.Section]string)
	// Save stores what is remembered of an origin.
	Save func(origin string, site Site)
	// Reveal opens a source in DevTools' editor.
	Reveal func(SourceLocation)
	// CatchUp returns when DevTools has worked through what it was sent so far.
	CatchUp func(context.Context)
	// Paused says that a thread has stopped, or has gone on.
	Paused func(bool)
	// RenewPlugin makes DevTools hand over its modules again.
	RenewPlugin func()
}

// Tab is the extension's state for the tab that one DevTools window inspects.
type Tab struct {
	plugin  *Plugin
	browser Browser
	panel   *panel.Panel

	lastResume time.Time // used only by the goroutine that handles the attachment's events

	showing     sync.Mutex // held while the sidebar's frame changes; guards the next two; taken before mu
	shown       shownFrame
	sidebarOpen bool

	mu         sync.Mutex
	origin     string
	site       Site
	siteLocked bool // a newer release wrote what is stored, so it is left alone
	link       *attachment
	detached   error // why there is no link, if one was wanted
	lastScript time.Time
	loading    map[string]progress            // by module URL
	unclaimed  map[*debugger.Module]time.Time // since when DevTools could have handed each to the plugin
	notice     string
}

// NewTab puts a plugin that has no modules yet under a tab's control.
func NewTab(plugin *Plugin, browser Browser) *Tab {
	t := &Tab{plugin: plugin, browser: browser, loading: map[string]progress{}, unclaimed: map[*debugger.Module]time.Time{}}
	t.panel = panel.New(
		panel.Hooks{Show: browser.Show, Reveal: t.reveal, Save: t.savePanel, Edited: plugin.forgetValues},
		panel.FrameSection, panel.VariablesSection, panel.BytesSection, panel.WatchesSection,
		panel.BreakpointsSection, panel.ConsoleSection, panel.TypesSection, panel.ModulesSection,
	)
	plugin.tab = t
	return t
}

// Configure gives the tab its page and the user's settings. Stored is what [Browser.Save] last got for
// the page's origin.
func (t *Tab) Configure(ctx context.Context, environment Environment, origin string, stored []byte) {
	t.plugin.mu.Lock()
	before := t.plugin.environment.Settings
	t.plugin.environment = environment
	t.plugin.mu.Unlock()
	if !before.findsLike(environment.Settings) && len(t.modules()) > 0 {
		defer t.reloadModules()
	}
	if session := t.session(); session != nil {
		session.SetSkipList(environment.Settings.skipList())
	}
	t.visit(ctx, origin, stored)
}

// OpenSidebar fills a sidebar that has just loaded. Opening it on a page with WebAssembly asks for an attachment.
func (t *Tab) OpenSidebar(ctx context.Context, hasWasm bool) {
	t.startShowing(ctx)
	t.panel.Refresh()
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
	default:
		t.panel.Do(ctx, action)
	}
}

// reloadModules makes the plugin and the attachment let go of their modules, and open them again.
func (t *Tab) reloadModules() {
	t.detach(nil)
	loaded, _ := t.plugin.loadedModules()
	for _, m := range loaded {
		t.plugin.RemoveRawModule(m.id)
	}
	t.browser.RenewPlugin()
	t.attachUnlessCancelled()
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
