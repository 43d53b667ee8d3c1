package page

import (
	"context"
	"fmt"
	"io/fs"
	"slices"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
	"github.com/wasmscope/wasmscope/view"
)

// offerSplitFiles gives .dwo and .dwp files to the modules that lack them. They are tried on a copy of each
// module first, since another build's files have the same names.
func (w *workspace) offerSplitFiles(files []File) error {
	var packages []string
	for _, file := range files {
		if file.suffix() == ".dwp" {
			packages = append(packages, droppedURL(file.base()))
		}
	}
	wanted := false
	for _, m := range w.debuggerModules() {
		present, _ := m.Symbols()
		if m.Problem() != nil { // Its debug file may come next.
			w.keep(files...)
			wanted = true
			continue
		}
		search := symbols.Search{Debug: append(slices.Clone(packages), droppedURL(""))}
		trial, err := symbols.Open(w.ctx, dataOf(m), symbols.Options{DebugData: debugDataOf(m), Search: search, Fetcher: fileList(files)})
		if err != nil {
			return err
		}
		given, _ := trial.SplitUnits()
		had, lacking := present.SplitUnits()
		if given == 0 || len(packages) > 0 && given < had {
			continue
		}
		if wanted = true; lacking > 0 {
			w.keep(files...)
			w.page.read(func() { w.packages[m.URL] = packages })
			if err := reopen(w.ctx, m); err != nil {
				return err
			}
		}
	}
	if !wanted {
		return fmt.Errorf("%s is not from the build of any loaded module", files[0].Name)
	}
	return nil
}

// reopen makes a module seek its split files again.
func reopen(ctx context.Context, m *debugger.Module) error {
	if found, _ := m.Symbols(); found.DebugWasm != found.Wasm && found.DebugURL == "" {
		return m.SetDebugFile(ctx, found.DebugWasm.Data)
	}
	return m.SetDebugFile(ctx, objfile.Data{})
}

// askForSplitFiles says what a dropped module still lacks.
func (w *workspace) askForSplitFiles() error {
	for _, m := range w.loadedModules() {
		if m.symbols == nil {
			continue
		}
		if _, missing := m.symbols.SplitUnits(); missing > 0 {
			return fmt.Errorf("%s was built with -gsplit-dwarf, so the types and variables of %s are in other files: "+
				"drop its .dwp package here, or its .dwo files", view.FileName(m.URL), view.Count(missing, "unit"))
		}
	}
	return nil
}

// fileList is a symbols.Fetcher of some dropped files and no others.
type fileList []File

func (files fileList) Fetch(_ context.Context, url string) (objfile.Data, error) {
	if i := slices.IndexFunc(files, func(file File) bool { return droppedURL(file.base()) == url }); i >= 0 {
		return files[i].Data, nil
	}
	return objfile.Data{}, fs.ErrNotExist
}

func (fileList) List(context.Context, string) []string { return nil }
