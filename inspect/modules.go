package inspect

import (
	"context"
	"slices"

	"github.com/wasmscope/wasmscope/diagnose"
	"github.com/wasmscope/wasmscope/symbols"
)

// largeModule is the size from which reading all of the debug info waits for the user to ask.
const largeModule = 48 << 20

// A Module is a WebAssembly module at some stage of loading.
type Module struct {
	ID, Name string
	Symbols  *symbols.Module
	// Err is why it could not be loaded, or why a debug file was refused.
	Err error
	// Loaded and Total give the progress in bytes while Symbols and Err are nil. Total may be 0.
	Loaded, Total int64
}

// HasDWARF reports whether the module's debug information is loaded.
func (m Module) HasDWARF() bool { return m.Symbols != nil && m.Symbols.Info != nil }

// IsLarge reports whether reading all of the debug information should wait for the user to ask.
func (m Module) IsLarge() bool {
	return m.HasDWARF() && m.Symbols.DebugWasm != nil && m.Symbols.DebugWasm.Data.Size() >= largeModule
}

// ModuleState is what has been learnt about a module.
type ModuleState struct {
	Module
	// Findings are those of a glance, until the module has been examined.
	Findings            []diagnose.Finding
	Examining, Examined bool
	Ranking             Ranking
}

type module struct {
	ModuleState
	// ctx ends when the module goes, and with it the work on it.
	ctx    context.Context
	cancel context.CancelFunc
}

func (m *Model) moduleStates() (states []ModuleState) {
	for _, module := range m.modules {
		states = append(states, module.ModuleState)
	}
	return states
}

// SetModules replaces the list of modules. It needs no session.
func (m *Model) SetModules(modules []Module) {
	var added []*module
	m.read(func() {
		old := m.modules
		m.modules = nil
		for _, given := range modules {
			kept := new(module)
			if i := slices.IndexFunc(old, func(o *module) bool { return o.ID == given.ID && o.Symbols == given.Symbols }); i >= 0 {
				kept = old[i]
				old = slices.Delete(old, i, i+1)
			} else if kept.ctx, kept.cancel = context.WithCancel(context.Background()); given.Symbols != nil {
				added = append(added, kept)
			}
			kept.Module, m.modules = given, append(m.modules, kept)
		}
		for _, gone := range old {
			gone.cancel()
			if m.source != nil && m.source.module == gone.Symbols && m.selected == nil {
				m.source = nil
			}
		}
	})
	if m.isObserved(Modules) {
		for _, module := range added {
			m.glance(module)
		}
	}
	m.searchTypes()
	m.notify(Change{Parts: Modules | Types})
}

func (m *Model) glance(module *module) {
	var found *symbols.Module
	m.read(func() { found = module.Symbols })
	findings := diagnose.Glance(found)
	m.read(func() {
		if !module.Examined {
			module.Findings = findings
		}
	})
}

// Examine starts the doctor on the module with an ID.
func (m *Model) Examine(id string) {
	m.change(Modules, func() {
		for _, module := range m.modules {
			if module.ID != id || module.Symbols == nil || module.Examining || module.Examined {
				continue
			}
			module.Examining = true
			found := module.Symbols
			go func() {
				findings := diagnose.Examine(module.ctx, found)
				m.change(Modules, func() { module.Findings, module.Examining, module.Examined = findings, false, true })
			}()
		}
	})
}
