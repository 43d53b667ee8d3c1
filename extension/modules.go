package extension

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/inspect"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/view"
)

type progress struct{ loaded, total int64 }

// modules lists those that DevTools or the attachment knows.
func (t *Tab) modules() []*debugger.Module {
	modules := t.plugin.cache.Modules()
	if kept := t.plugin.spare.Load(); kept != nil {
		modules = slices.DeleteFunc(modules, func(m *debugger.Module) bool { return m == kept.module })
	}
	if session := t.session(); session != nil {
		for _, m := range session.Modules() {
			if !slices.Contains(modules, m) {
				modules = append(modules, m)
			}
		}
	}
	slices.SortStableFunc(modules, func(a, b *debugger.Module) int { return cmp.Compare(a.URL, b.URL) })
	return modules
}

func moduleID(m *debugger.Module) string { return fmt.Sprintf("%p", m) }

func (t *Tab) showModules() {
	var rows []inspect.Module
	for _, m := range t.modules() {
		row := inspect.Module{ID: moduleID(m), Name: view.FileName(m.URL)}
		row.Symbols, row.Err = m.Symbols()
		rows = append(rows, row)
	}
	t.mu.Lock()
	for _, url := range slices.Sorted(maps.Keys(t.loading)) {
		rows = append(rows, inspect.Module{ID: url, Name: view.FileName(url), Loaded: t.loading[url].loaded, Total: t.loading[url].total})
	}
	t.mu.Unlock()
	t.model.SetModules(rows)
}

// showProgress shows a module as loading. Later downloads for it, such as sources, show nothing.
func (t *Tab) showProgress(url string, loaded, total int64) {
	t.mu.Lock()
	_, listed := t.loading[url]
	if listed = listed || loaded == 0; listed {
		t.loading[url] = progress{loaded, total}
	}
	t.mu.Unlock()
	if listed {
		go t.showModules() // A download reports from a callback that must not block.
	}
}

// loaded is called when the plugin has finished loading a module, or has failed to.
func (t *Tab) loaded(url string) {
	t.mu.Lock()
	delete(t.loading, url)
	t.mu.Unlock()
	go t.modulesChanged()
}

func (t *Tab) modulesChanged() {
	if session := t.session(); session != nil {
		scripts := session.ModulesByURL()
		t.mu.Lock()
		maps.DeleteFunc(t.loading, func(url string, _ progress) bool { return !slices.Contains(scripts[url], nil) && scripts[url] != nil })
		t.mu.Unlock()
		t.checkIdentities(scripts)
		t.watchHandOver(session.Modules())
	}
	t.showModules()
}

// checkIdentities silences the plugin for a URL that stands for different code than the plugin has.
// DevTools tells modules apart by URL alone, so it would show one's lines for the other.
func (t *Tab) checkIdentities(scripts map[string][]*debugger.Module) {
	loaded, _ := t.plugin.loadedModules()
	for _, m := range loaded {
		others := slices.DeleteFunc(slices.Clone(scripts[m.url]), func(other *debugger.Module) bool {
			return other == nil || other == m.module
		})
		if len(others) == 0 || m.module == nil && !m.unproven {
			continue
		}
		if len(others) == len(scripts[m.url]) && len(slices.Compact(others)) == 1 && others[0].Problem() == nil {
			if m.presumed.Load() && t.correctPresumed(m) {
				continue
			}
			if m.unproven {
				t.showNotice("")
			}
			t.browser.RenewPlugin() // The plugin can now be given what runs.
			return
		}
		t.plugin.mu.Lock()
		first := !m.confusable
		m.confusable = true
		t.plugin.mu.Unlock()
		if first {
			t.showNotice("DevTools cannot tell apart the different modules at " + m.url +
				", so it shows them as disassembly. This pane still shows their lines and values.")
		}
	}
}

// ChooseDebugFile makes a file the debug information of a module that the sidebar lists.
func (t *Tab) ChooseDebugFile(ctx context.Context, id string, file objfile.Data) {
	modules := t.modules()
	i := slices.IndexFunc(modules, func(m *debugger.Module) bool { return moduleID(m) == id })
	if i < 0 {
		t.showNotice("That module is no longer loaded.")
		return
	}
	if err := modules[i].SetDebugFile(ctx, file); err != nil {
		t.showNotice(err.Error())
		return
	}
	t.showNotice("")
	t.showModules()
	t.browser.RenewPlugin()
}
