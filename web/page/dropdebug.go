package page

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
	"github.com/wasmscope/wasmscope/view"
)

// takeDebugFiles opens the dropped modules if the workspace has none, and gives the rest to the modules that
// they belong to.
func (w *workspace) takeDebugFiles(wasm, split []File) error {
	var failures []error
	if len(w.loadedModules()) == 0 { // A module that comes later finds its files by name.
		w.keep(slices.Concat(wasm, split)...)
		if w.target != nil {
			return nil
		}
		failures, wasm = append(failures, w.openModules(wasm)), nil
	}
	for _, file := range wasm {
		if w.target == nil && !hasDWARF(file.Data) {
			failures = append(failures, w.openStripped(file))
		} else {
			failures = append(failures, w.offerDebugFile(file, w.debuggerModules()))
		}
	}
	if len(split) > 0 {
		failures = append(failures, w.offerSplitFiles(split))
	}
	w.setModules(w.debuggerModules())
	return errors.Join(failures...)
}

// keep lets the modules find files by their names.
func (w *workspace) keep(files ...File) {
	w.page.read(func() {
		for _, file := range files {
			w.dropped[droppedURL(file.base())] = file.Data
		}
	})
}

func (w *workspace) debuggerModules() (modules []*debugger.Module) {
	for _, m := range w.loadedModules() {
		modules = append(modules, m.Module)
	}
	return modules
}

// openModules opens those without DWARF first, since any of the others may be a debug file of theirs.
func (w *workspace) openModules(files []File) error {
	stripped := slices.DeleteFunc(slices.Clone(files), func(file File) bool { return hasDWARF(file.Data) })
	described := slices.DeleteFunc(slices.Clone(files), func(file File) bool { return !hasDWARF(file.Data) })
	var opened []*debugger.Module
	var failures []error
	for i, file := range slices.Concat(stripped, described) {
		if wanting := opened[:min(len(opened), len(stripped))]; i >= len(stripped) && len(wanting) > 0 {
			if slices.ContainsFunc(wanting, func(m *debugger.Module) bool { return w.debugFileName(m) == file.base() && m.Problem() == nil }) {
				continue
			} else if err := w.offerDebugFile(file, wanting); err == nil || w.isMeantAsDebugFile(file, wanting) {
				failures = append(failures, err)
				continue
			}
		}
		if m, err := w.cache.Open(w.ctx, file.Data, droppedURL(file.base()), ""); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", file.Name, err))
		} else if !slices.Contains(opened, m) { // It may be a copy under another name.
			opened = append(opened, m)
		}
	}
	w.showOpened(opened)
	return errors.Join(failures...)
}

// openStripped opens a module whose debug file was dropped before it, and so passed for a module.
func (w *workspace) openStripped(file File) error {
	modules := w.debuggerModules()
	i := slices.IndexFunc(modules, func(m *debugger.Module) bool { return w.describes(debugDataOf(m), file.Data) })
	if i < 0 {
		return fmt.Errorf("%s has no debug information", file.Name)
	}
	m, err := w.cache.Open(w.ctx, file.Data, droppedURL(file.base()), "")
	if err == nil {
		err = m.SetDebugFile(w.ctx, debugDataOf(modules[i]))
	}
	if err == nil {
		modules[i] = m
		w.showOpened(modules)
	}
	return err
}

func (w *workspace) showOpened(opened []*debugger.Module) {
	w.setModules(opened)
	w.page.change(func() {
		if len(opened) > 0 {
			w.title = view.FileName(opened[0].URL)
		}
		if len(opened) == 1 && opened[0].Problem() != nil {
			w.tool = "modules"
		}
	})
}

// isAnotherModule reports that a file is neither a debug file of an open module, nor the module that an open
// debug file belongs to.
func (w *workspace) isAnotherModule(file File) bool {
	modules := w.debuggerModules()
	if !hasDWARF(file.Data) {
		return !slices.ContainsFunc(modules, func(m *debugger.Module) bool { return w.describes(debugDataOf(m), file.Data) })
	}
	stripped := slices.DeleteFunc(modules, func(m *debugger.Module) bool { return hasDWARF(dataOf(m)) })
	return len(stripped) == 0 || !w.isMeantAsDebugFile(file, stripped) &&
		!slices.ContainsFunc(stripped, func(m *debugger.Module) bool { return w.describes(file.Data, dataOf(m)) })
}

// isMeantAsDebugFile tells another build's debug file from a module in its own right, which it may be a copy of.
func (w *workspace) isMeantAsDebugFile(file File, modules []*debugger.Module) bool {
	wasm, err := objfile.OpenWasm(file.Data)
	return err == nil && wasm.Code().Size() == 0 || strings.Contains(file.base(), ".debug") ||
		slices.ContainsFunc(modules, func(m *debugger.Module) bool {
			return w.debugFileName(m) == file.base() && view.FileName(m.URL) != file.base()
		})
}

// describes reports whether a file's DWARF is that of a module without any.
func (w *workspace) describes(debug, module objfile.Data) bool {
	m, err := symbols.Open(w.ctx, module, symbols.Options{DebugData: debug})
	return err == nil && m.Info != nil
}

// offerDebugFile gives a file to the first of the modules that it fits.
func (w *workspace) offerDebugFile(file File, modules []*debugger.Module) error {
	failures := []error{fmt.Errorf("%s is not the debug file of any loaded module", file.Name)}
	for _, m := range modules {
		err := m.SetDebugFile(w.ctx, file.Data)
		if err == nil {
			w.keep(file)
			w.page.read(func() { w.debugNames[m.URL] = file.base() })
			return nil
		}
		failures = append(failures, fmt.Errorf("%s: %w", view.FileName(m.URL), err))
	}
	return errors.Join(failures...)
}

// debugFileName is the name of the debug file that a module has, or asks for.
func (w *workspace) debugFileName(m *debugger.Module) (name string) {
	w.page.read(func() { name = w.debugNames[m.URL] })
	if found, err := m.Symbols(); err == nil {
		name = cmp.Or(name, path.Base(found.Wasm.ExternalDebugInfo()))
	}
	return name
}

// dataOf is empty for a module that cannot be read, as debugDataOf is for one without debug information.
func dataOf(m *debugger.Module) objfile.Data {
	if found, err := m.Symbols(); err == nil {
		return found.Wasm.Data
	}
	return objfile.Data{}
}

func debugDataOf(m *debugger.Module) objfile.Data {
	if found, err := m.Symbols(); err == nil && found.Info != nil {
		return found.DebugWasm.Data
	}
	return objfile.Data{}
}

func hasDWARF(data objfile.Data) bool {
	wasm, err := objfile.OpenWasm(data)
	return err == nil && wasm.Custom(".debug_info").Size() > 0
}
