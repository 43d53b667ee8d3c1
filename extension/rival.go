package extension

import (
	"maps"
	"slices"
	"time"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/view"
)

// DevTools hands each module to the first plugin that registered, and tells the others nothing. So a
// module that has DWARF and never arrives has gone to another extension, usually Google's.
const (
	handOverPatience = 8 * time.Second
	// handOverRate is how fast DevTools copies a module that was compiled from bytes, in bytes a second.
	handOverRate = 4 << 20
)

// isForPlugins reports whether DevTools offers a module to plugins, and this one could use it.
func isForPlugins(module *debugger.Module) bool {
	m, _ := module.Symbols()
	return module.Problem() == nil && (m.DebugWasm == m.Wasm || m.Wasm.ExternalDebugInfo() != "")
}

// handedOver returns the plugin's modules that stand for one of the attachment's.
func (p *Plugin) handedOver(module *debugger.Module) (handed []*rawModule, loading bool) {
	loaded, loading := p.loadedModules()
	return slices.DeleteFunc(loaded, func(m *rawModule) bool { return m.module != module && m.url != module.URL }), loading
}

func copyTime(module *debugger.Module) time.Duration {
	return time.Duration(module.Size/handOverRate) * time.Second
}

func (t *Tab) watchHandOver(modules []*debugger.Module) {
	t.mu.Lock()
	defer t.mu.Unlock()
	maps.DeleteFunc(t.unclaimed, func(m *debugger.Module, _ time.Time) bool { return !slices.Contains(modules, m) })
	for _, module := range modules {
		if _, watched := t.unclaimed[module]; watched || !isForPlugins(module) {
			continue
		}
		t.unclaimed[module] = time.Now()
		time.AfterFunc(handOverPatience+copyTime(module), t.reportRival) // The timer must not keep the module alive.
	}
}

func (t *Tab) reportRival() {
	modules := t.modules()
	if i := slices.IndexFunc(modules, t.isTaken); i >= 0 {
		t.showNotice("DevTools gave " + view.FileName(modules[i].URL) + " to another extension. Turn off " +
			"C/C++ DevTools Support (DWARF) and reopen DevTools to get wasmscope's values in Scope too.")
	}
}

// isTaken reports whether another extension has a module.
func (t *Tab) isTaken(module *debugger.Module) bool {
	t.mu.Lock()
	since, watched := t.unclaimed[module]
	t.mu.Unlock()
	handed, loading := t.plugin.handedOver(module)
	return watched && time.Since(since) >= handOverPatience+copyTime(module) && len(handed) == 0 && !loading
}
