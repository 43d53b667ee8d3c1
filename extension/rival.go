package extension

import (
	"slices"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/debugger/guest"
	"github.com/wasmscope/wasmscope/view"
)

// DevTools hands each module to the first plugin that registered, and tells the others nothing. So a
// module that has DWARF and never arrives has gone to another extension, usually Google's.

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

func (t *Tab) watchHandOver(modules []*debugger.Module) {
	t.arrivals.KeepOnly(modules)
	for _, module := range modules {
		if isForPlugins(module) && t.arrivals.Expect(t.plugin.clock, module, module.Size) {
			due := t.plugin.clock.After(guest.HandOverLimit(module.Size)) // The wait must not keep the module alive.
			go func() { <-due; t.reportRival() }()
		}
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
	handed, loading := t.plugin.handedOver(module)
	return t.arrivals.IsDue(t.plugin.clock, module) && len(handed) == 0 && !loading
}
