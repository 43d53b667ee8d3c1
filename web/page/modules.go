package page

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/inspect"
	"github.com/wasmscope/wasmscope/symbols"
	"github.com/wasmscope/wasmscope/view"
)

// module is a loaded module, with what the page has worked out about it.
type module struct {
	*debugger.Module
	id        string
	symbols   *symbols.Module // nil if even its code cannot be read
	err       error
	letGo     func() // called when the page no longer shows it
	functions func() []symbols.Function
	// hasFunctions is set once functions no longer takes long.
	hasFunctions atomic.Bool
}

func (w *workspace) loadedModules() (modules []*module) {
	w.page.read(func() { modules = w.modules })
	return modules
}

// setModules shows the modules that are loaded. The last ones stay while there are none, so that the
// files do not blink at a reload, and can be read after the program has ended.
func (w *workspace) setModules(loaded []*debugger.Module) {
	old := w.loadedModules()
	var modules []*module
	for _, m := range loaded {
		modules = append(modules, w.describeModule(m, old))
	}
	if len(modules) == 0 || slices.Equal(modules, old) {
		return
	}
	var files []string
	var listed []inspect.Module
	for _, m := range modules {
		listed = append(listed, inspect.Module{ID: m.id, Name: view.FileName(m.URL), Symbols: m.symbols, Err: m.err})
		if m.symbols != nil {
			files = append(files, m.symbols.Sources()...)
		}
	}
	slices.Sort(files)
	w.page.change(func() {
		w.modules = modules
		w.tree.setFiles(slices.Compact(files))
	})
	w.model.SetModules(listed)
	for _, m := range old {
		if !slices.Contains(modules, m) {
			m.letGo()
		}
	}
	go func() {
		w.reloadFiles()
		if w.target != nil && len(old) == 0 {
			w.openMain()
		}
		w.symbolize()
	}()
}

// describeModule keeps what is known of a module, unless its debug information has changed.
func (w *workspace) describeModule(m *debugger.Module, known []*module) *module {
	found, err := m.Symbols()
	if i := slices.IndexFunc(known, func(k *module) bool { return k.Module == m && k.symbols == found }); i >= 0 {
		return known[i]
	}
	described := &module{Module: m, id: fmt.Sprintf("%p", m), symbols: found, err: err}
	shown, letGo := context.WithCancel(w.ctx)
	m.KeepReadable(shown)
	described.letGo = letGo
	described.functions = sync.OnceValue(func() []symbols.Function {
		if found == nil || found.NoLines != nil {
			return nil
		}
		return found.Functions()
	})
	return described
}
