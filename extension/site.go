package extension

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/inspect"
)

const (
	siteVersion = 1
	// maxGutterFiles bounds what is remembered; DevTools itself restores a hundred breakpoints.
	maxGutterFiles = 200
)

// site is what is remembered of an origin from one DevTools window to the next.
type site struct {
	Version int `json:"version"`
	// Armed says that there may be breakpoints or checks, so that the devtools page starts the core at once.
	Armed bool `json:"armed"`
	// Panel is the pane's breakpoints and watches, as [inspect.Saved].
	Panel json.RawMessage `json:"panel,omitempty"`
	// Gutter lists the source paths that may have breakpoints of DevTools' own.
	Gutter []string `json:"gutter"`
}

func (s *site) armed() bool {
	saved, _ := inspect.ParseSaved(string(s.Panel)) // What cannot be read arms nothing.
	return len(s.Gutter) > 0 || saved.Checks.Any() ||
		slices.ContainsFunc(saved.Breakpoints, func(b inspect.SavedBreakpoint) bool { return !b.Disabled })
}

// siteStore is where an origin's site is stored. Several DevTools windows may write to it.
type siteStore struct {
	browser Browser
	origin  string
}

// change edits the site as it is stored at this moment.
func (s siteStore) change(ctx context.Context, edit func(*site) error) error {
	swap := inspect.Swap(func(ctx context.Context, expected, next string) (inspect.Swapped, error) {
		return s.browser.SwapSite(ctx, s.origin, expected, next)
	})
	return swap.Update(ctx, func(text string) (string, error) {
		var stored site
		if err := inspect.Decode(text, siteVersion, &stored, &stored.Version); err != nil {
			return text, err
		}
		next := stored
		next.Gutter = slices.Clone(stored.Gutter)
		if err := edit(&next); err != nil || slices.Equal(next.Panel, stored.Panel) && slices.Equal(next.Gutter, stored.Gutter) {
			return text, err
		}
		next.Version, next.Armed = siteVersion, next.armed()
		data, err := json.Marshal(next)
		return string(data), err
	})
}

// Update implements [inspect.Store] for the pane's part of the site.
func (s siteStore) Update(ctx context.Context, change func(string) (string, error)) error {
	return s.change(ctx, func(site *site) error {
		text, err := change(string(site.Panel))
		site.Panel = json.RawMessage(text)
		return err
	})
}

// visit takes up what was stored for an origin, unless the tab is there already.
func (t *Tab) visit(ctx context.Context, origin string) {
	t.visiting.Lock()
	defer t.visiting.Unlock()
	store := siteStore{t.browser, origin}
	t.mu.Lock()
	same := origin == t.origin
	t.origin = origin
	t.mu.Unlock()
	if same {
		return
	}
	t.showNotice("")
	armed := t.readSite(ctx, store)
	if t.injects() { // The agent for checks did not follow the tab, and a new attachment brings it back.
		t.detach(nil)
	}
	_ = t.model.Keep(context.WithoutCancel(ctx), inspect.Storage{Store: store}) // The banner shows a failure.
	if armed {
		t.attachUnlessCancelled()
	}
	// The hold ends before the attachment does, since a page that begins to wait just as its client leaves waits forever.
	t.updateHold(ctx)
	if !armed && !t.mayHaveSources() {
		t.detach(nil)
	}
}

// mayHaveSources reports whether the page already has a module that calls for an attachment. Detaching then
// would cut short its wait at start-up, which DevTools is still drawing.
func (t *Tab) mayHaveSources() bool {
	session := t.session()
	if session == nil {
		return false
	}
	modules := slices.Concat(slices.Collect(maps.Values(session.ModulesByURL()))...)
	return slices.ContainsFunc(modules, func(m *debugger.Module) bool { return m == nil || isForPlugins(m) })
}

// readSite takes up the stored gutter files, and reports whether the site may have breakpoints.
func (t *Tab) readSite(ctx context.Context, store siteStore) bool {
	var stored site
	_ = store.change(ctx, func(s *site) error { stored = *s; return nil }) // The model reports a store that fails.
	t.mu.Lock()
	defer t.mu.Unlock()
	t.gutter = stored.Gutter
	return stored.armed()
}

// SiteChanged takes up the breakpoints and watches that another DevTools window has saved for an origin.
func (t *Tab) SiteChanged(_ context.Context, origin string) {
	t.mu.Lock()
	here := origin == t.origin
	t.mu.Unlock()
	if here {
		_ = t.model.Sync() // The banner shows a failure.
		t.attachForBreakpoints()
	}
}

func (t *Tab) attachForBreakpoints() {
	if t.model.Checks().Chosen.Any() || slices.ContainsFunc(t.model.Breakpoints(), func(b inspect.Breakpoint) bool { return !b.Disabled }) {
		t.attachUnlessCancelled()
	}
}

// changeGutter edits the gutter files, here and in the store.
func (t *Tab) changeGutter(ctx context.Context, edit func([]string) []string) {
	t.mu.Lock()
	before, store := t.gutter, siteStore{t.browser, t.origin}
	t.gutter = edit(slices.Clone(before))
	changed := !slices.Equal(before, t.gutter)
	t.mu.Unlock()
	if changed {
		ctx = context.WithoutCancel(ctx)
		go t.updateHold(ctx)
		go func() {
			// The model uses the same store, and shows in the banner that it fails.
			_ = store.change(ctx, func(s *site) error { s.Gutter = edit(s.Gutter); return nil })
		}()
	}
}

// noteGutterUse remembers that DevTools wanted the code of a line in a file. That may have been only
// for a step, and no removal is ever reported, so the next hold checks it.
func (t *Tab) noteGutterUse(path string) {
	t.changeGutter(context.Background(), func(files []string) []string {
		if slices.Contains(files, path) {
			return files
		}
		return append(files[max(0, len(files)+1-maxGutterFiles):], path)
	})
}

func (t *Tab) forgetGutterFiles(ctx context.Context, paths []string) {
	t.changeGutter(ctx, func(files []string) []string {
		return slices.DeleteFunc(files, func(path string) bool { return slices.Contains(paths, path) })
	})
}

func (t *Tab) gutterFiles() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.gutter
}
