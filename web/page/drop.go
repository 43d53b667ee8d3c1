package page

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/objfile"
)

// dropped is one drop, sorted by what each file is.
type dropped struct {
	wasm  []File // modules and debug files
	split []File // .dwo and .dwp files
	other []File // possibly sources
	// unusable says why the likeliest of the files is no module, if none is one.
	unusable error
}

func (f File) base() string { return path.Base(f.Name) }

// folder returns the dropped folder that the file came from, or "".
func (f File) folder() string {
	if folder, _, found := strings.Cut(f.Name, "/"); found {
		return folder
	}
	return ""
}

func (f File) suffix() string { return strings.ToLower(path.Ext(f.Name)) }

// restoreNames undoes Chrome's numbering of files that are dropped together under one name, as in "util (1).c".
func restoreNames(files []File) []File {
	numbered, restored := regexp.MustCompile(` \(\d+\)(\.[^./]*)?$`), slices.Clone(files)
	for i, file := range files {
		name := numbered.ReplaceAllString(file.Name, "$1")
		if name != file.Name && slices.ContainsFunc(files, func(other File) bool { return other.Name == name }) {
			restored[i].Name = name
		}
	}
	return restored
}

func sortFiles(files []File) (d dropped, damaged error) {
	for _, file := range files {
		var fault error
		switch suffix := file.suffix(); {
		case suffix == ".dwo" || suffix == ".dwp":
			d.split = append(d.split, file)
			fault = fmt.Errorf("%s holds split debug information: drop it together with its module", file.Name)
		case file.folder() != "" && suffix != ".wasm": // A build folder's object files begin as modules do.
			d.other = append(d.other, file)
			fault = fmt.Errorf("%s is a folder with no .wasm file in it", file.folder())
		default:
			if _, fault = objfile.OpenWasm(file.Data); fault == nil {
				d.wasm = append(d.wasm, file)
			} else if fault = fmt.Errorf("%s: %w", file.Name, fault); suffix == ".wasm" {
				damaged = errors.Join(damaged, fault)
			} else {
				d.other = append(d.other, file)
			}
		}
		if d.unusable == nil {
			d.unusable = fault
		}
	}
	return d, damaged
}

// Drop takes modules, debug files and sources, in any order and over several calls. A module starts a new
// workspace, unless it belongs with what is open. What is refused changes nothing.
func (p *Page) Drop(files []File) {
	var w *workspace
	p.change(func() {
		if p.problem = ""; !p.picker.open {
			w = p.work
		}
	})
	d, damaged := sortFiles(restoreNames(files))
	switch {
	case len(d.wasm) > 0 && (w == nil || w.target == nil && slices.ContainsFunc(d.wasm, w.isAnotherModule)):
		w = p.open(nil)
	case len(d.wasm) == 0 && damaged != nil:
		p.report(damaged)
		return
	case w == nil:
		p.report(d.unusable)
		return
	}
	p.report(errors.Join(damaged, w.drop(d)))
}

func (w *workspace) drop(d dropped) error {
	w.dropping.Lock()
	defer w.dropping.Unlock()
	defer w.begin("Reading the files")()
	debugErr := w.takeDebugFiles(d.wasm, d.split)
	taken, sourceErr := w.takeSources(d.other)
	w.reloadFiles()
	if len(d.wasm)+len(d.split)+taken == 0 && sourceErr == nil {
		return d.unusable
	}
	if debugErr == nil && w.target == nil && len(d.wasm)+len(d.split) > 0 {
		debugErr = w.askForSplitFiles()
	}
	return errors.Join(debugErr, sourceErr)
}

// ChooseDebugFile makes a file the debug file of the module that the panel knows by an ID.
func (p *Page) ChooseDebugFile(id string, file File) {
	w := p.current()
	if w == nil {
		return
	}
	w.dropping.Lock()
	defer w.dropping.Unlock()
	p.change(func() { p.problem = "" })
	if i := slices.IndexFunc(w.loadedModules(), func(m *module) bool { return m.id == id }); i >= 0 {
		p.report(w.offerDebugFile(file, w.debuggerModules()[i:i+1]))
		w.setModules(w.debuggerModules())
	}
}
