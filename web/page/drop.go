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

// Drop takes modules, debug files and sources, in any order and over several calls. On the first
// screen they start a new workspace; otherwise they add to the one that shows.
func (p *Page) Drop(files []File) {
	var w *workspace
	p.change(func() {
		if p.problem = ""; !p.picker.open {
			w = p.work
		}
	})
	if w == nil {
		if err := checkForModule(files); err != nil {
			p.report(err)
			return
		}
		w = p.open(nil)
	}
	p.report(w.drop(files))
}

// checkForModule says what is wrong with the likeliest file, if none is a module.
func checkForModule(files []File) (err error) {
	for _, file := range files {
		_, fault := objfile.OpenWasm(file.Data)
		if fault == nil {
			return nil
		} else if err == nil || isWasm(file) {
			err = fmt.Errorf("%s: %w", file.Name, fault)
		}
	}
	return err
}

// isWasm tells modules and debug files from sources, and from split DWARF, which is found by its name.
func isWasm(file File) bool {
	magic, _ := file.Data.UpTo(0, 4)
	suffix := strings.ToLower(path.Ext(file.Name))
	return suffix == ".wasm" || string(magic) == "\x00asm" && suffix != ".dwo" && suffix != ".dwp"
}

func (w *workspace) drop(files []File) error {
	w.dropping.Lock()
	defer w.dropping.Unlock()
	defer w.begin("Reading " + files[0].Name)()
	w.page.read(func() {
		for _, file := range files {
			w.dropped[droppedURL(file.Name)] = file.Data
		}
	})
	defer w.reloadFiles()
	if w.target == nil {
		return w.openDropped()
	}
	var failures []error
	for _, file := range slices.DeleteFunc(files, func(file File) bool { return !isWasm(file) }) {
		failures = append(failures, w.offerDebugFile(file, w.cache.Modules()))
	}
	return errors.Join(failures...)
}

// offerDebugFile gives a file to the first of the modules that it fits.
func (w *workspace) offerDebugFile(file File, modules []*debugger.Module) error {
	failures := []error{fmt.Errorf("%s is not the debug file of any loaded module", file.Name)}
	for _, m := range modules {
		err := m.SetDebugFile(w.ctx, file.Data)
		if err == nil {
			return nil
		}
		failures = append(failures, fmt.Errorf("%s: %w", view.FileName(m.URL), err))
	}
	return errors.Join(failures...)
}

// openDropped opens all dropped modules afresh, since any new file may be what one of them lacked.
func (w *workspace) openDropped() error {
	for _, m := range w.cache.Modules() {
		m.Release()
	}
	var opened, stripped []*debugger.Module
	var failures []error
	reject := func(file File, err error) {
		failures = append(failures, err)
		w.page.read(func() { delete(w.dropped, droppedURL(file.Name)) })
	}
	for _, file := range w.droppedWasm() {
		if slices.ContainsFunc(stripped, func(m *debugger.Module) bool { return hasFound(m, file) }) {
			continue
		} else if len(stripped) > 0 && hasDWARF(file) {
			if err := w.offerDebugFile(file, stripped); err != nil {
				reject(file, err)
			}
			continue
		}
		m, err := w.cache.Open(w.ctx, file.Data, droppedURL(file.Name), "")
		switch {
		case err != nil:
			reject(file, fmt.Errorf("%s: %w", file.Name, err))
		case slices.Contains(opened, m): // A copy under another name.
			m.Release()
		default:
			if opened = append(opened, m); !hasDWARF(file) {
				stripped = append(stripped, m)
			}
		}
	}
	w.setModules(opened)
	w.page.change(func() {
		if len(opened) > 0 {
			w.title = view.FileName(opened[0].URL)
		}
		if len(opened) == 1 && opened[0].Problem() != nil {
			w.tool = "modules"
		}
	})
	return errors.Join(failures...)
}

// droppedWasm lists the dropped modules, those without DWARF first.
func (w *workspace) droppedWasm() []File {
	var files []File
	w.page.read(func() {
		for url, data := range w.dropped {
			files = append(files, File{path.Base(symbols.DisplayURL(url)), data})
		}
	})
	var bare, described []File
	slices.SortStableFunc(files, func(a, b File) int { return cmp.Compare(a.Name, b.Name) })
	for _, file := range slices.DeleteFunc(files, func(file File) bool { return !isWasm(file) }) {
		if hasDWARF(file) {
			described = append(described, file)
		} else {
			bare = append(bare, file)
		}
	}
	return append(bare, described...)
}

// hasFound reports that a module has named a file as its debug file, and taken it.
func hasFound(m *debugger.Module, file File) bool {
	found, err := m.Symbols()
	return err == nil && found.DebugURL == droppedURL(file.Name)
}

func hasDWARF(file File) bool {
	wasm, err := objfile.OpenWasm(file.Data)
	return err == nil && wasm.Custom(".debug_info").Size() > 0
}

// ChooseDebugFile makes a file the debug file of the module that the panel knows by an ID.
func (p *Page) ChooseDebugFile(id string, file File) {
	w := p.current()
	if w == nil {
		return
	}
	var all []*debugger.Module
	for _, m := range w.loadedModules() {
		if all = append(all, m.Module); m.id == id {
			p.change(func() { p.problem = "" })
			p.report(w.offerDebugFile(file, []*debugger.Module{m.Module}))
		}
	}
	w.setModules(all)
}
