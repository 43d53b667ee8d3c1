package extension

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/view/panel"
)

const (
	siteVersion = 1
	// maxGutterFiles bounds what is remembered; DevTools itself restores a hundred breakpoints.
	maxGutterFiles = 200
)

// Site is what is remembered of an origin from one DevTools window to the next.
type Site struct {
	Version int `json:"version"`
	// Armed says that there may be breakpoints, so that the devtools page starts the core at once.
	Armed bool        `json:"armed"`
	Panel panel.Saved `json:"panel"`
	// Gutter lists the source paths that may have breakpoints of DevTools' own.
	Gutter []string `json:"gutter"`
}

func (s Site) armed() bool {
	return len(s.Gutter) > 0 || slices.ContainsFunc(s.Panel.Breakpoints, func(b debugger.BreakpointSpec) bool { return !b.Disabled })
}

// visit takes up what was stored for an origin, unless the tab is there already.
func (t *Tab) visit(ctx context.Context, origin string, stored []byte) {
	var site Site
	err := json.Unmarshal(stored, &site)
	locked := site.Version > siteVersion
	if err != nil || locked {
		site = Site{}
	}
	t.mu.Lock()
	same := origin == t.origin
	if !same {
		t.origin, t.site, t.siteLocked = origin, site, locked
	}
	t.mu.Unlock()
	if same {
		return
	}

	t.showNotice("")
	if locked {
		t.showNotice("A newer wasmscope saved this site's watches and conditions. Until you update, changes are not saved.")
	}
	if !site.armed() {
		t.detach(nil)
	}
	_ = t.panel.Restore(site.Panel) // The panel shows its own refusal.
	if site.armed() {
		t.attachUnlessCancelled()
		t.updateHold(ctx)
	}
}

// changeSite edits what is remembered and stores it, if edit reports a change.
func (t *Tab) changeSite(edit func(*Site) bool) bool {
	t.mu.Lock()
	changed := edit(&t.site)
	t.site.Version, t.site.Armed = siteVersion, t.site.armed()
	origin, site, locked := t.origin, t.site, t.siteLocked
	t.mu.Unlock()
	if changed && !locked {
		t.browser.Save(origin, site)
	}
	return changed
}

func (t *Tab) savePanel(saved panel.Saved) {
	t.changeSite(func(site *Site) bool { site.Panel = saved; return true })
	if len(saved.Breakpoints) > 0 {
		go t.attachUnlessCancelled()
	}
}

// noteGutterUse remembers that DevTools wanted the code of a line in a file. That may have been only
// for a step, and no removal is ever reported, so the next hold checks it.
func (t *Tab) noteGutterUse(path string) {
	added := t.changeSite(func(site *Site) bool {
		if slices.Contains(site.Gutter, path) {
			return false
		}
		site.Gutter = append(slices.Clone(site.Gutter[max(0, len(site.Gutter)+1-maxGutterFiles):]), path)
		return true
	})
	if added {
		go t.updateHold(context.Background())
	}
}

func (t *Tab) forgetGutterFiles(ctx context.Context, paths []string) {
	removed := t.changeSite(func(site *Site) bool {
		site.Gutter = slices.DeleteFunc(slices.Clone(site.Gutter), func(path string) bool { return slices.Contains(paths, path) })
		return len(paths) > 0
	})
	if removed {
		go t.updateHold(context.WithoutCancel(ctx))
	}
}

func (t *Tab) gutterFiles() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.site.Gutter
}
