package page

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/symbols"
	"github.com/wasmscope/wasmscope/view"
)

// droppedSource is a file that the user offered as a source. A browser tells only its name, and its path within
// a dropped folder.
type droppedSource struct {
	File
	// onto is the path of the document that showed, if the file was dropped alone.
	onto string
	// builds are those that were loaded. In a later one the file may be out of date.
	builds []*symbols.Module
}

// takeSources keeps the files that are sources of a loaded module, or may be of one that is yet to come.
func (w *workspace) takeSources(files []File) (taken int, err error) {
	var builds []*symbols.Module
	for _, m := range w.loadedModules() {
		if m.symbols != nil && m.symbols.Info != nil {
			builds = append(builds, m.symbols)
		}
	}
	onto := ""
	if doc := w.activeDocument(); doc != nil && len(files) == 1 {
		onto = doc.path
	}
	named := map[string]bool{}
	for _, m := range builds {
		for _, path := range m.Sources() {
			named[view.FileName(path)] = true
		}
	}
	var sources []droppedSource
	for _, file := range files {
		if file.Data.Size() > 0 && (named[file.base()] || len(builds) == 0 && !strings.HasPrefix(file.suffix(), ".htm")) {
			sources = append(sources, droppedSource{file, onto, builds})
			w.keep(file)
		}
	}
	w.page.read(func() {
		w.sources = slices.Concat(sources, w.sources) // The newest come first.
		for _, doc := range w.documents.open {
			doc.outdated = doc.outdated || len(sources) > 0
		}
	})
	for _, source := range sources {
		if source.folder() == "" && len(builds) > 0 {
			err = errors.Join(err, w.explainUnused(source))
		}
	}
	return len(sources), err
}

// explainUnused says why a dropped file stands for no source, if so.
func (w *workspace) explainUnused(source droppedSource) error {
	why := fmt.Errorf("cannot tell which %s this is: open the one that it is, and drop it again", source.Name)
	for _, m := range source.builds {
		for _, path := range namesakesOf(m, source.base()) {
			if _, _, err := m.SourceFrom(path, source.Data); err != nil {
				return fmt.Errorf("%s: %w", source.Name, err)
			} else if _, ok := source.standsFor(m, path); ok {
				return nil
			}
		}
	}
	return why
}

func namesakesOf(m *symbols.Module, name string) []string {
	return slices.DeleteFunc(slices.Clone(m.Sources()), func(path string) bool { return view.FileName(path) != name })
}

// readSource prefers a dropped file to what the module finds by itself, unless that is surely the better one.
func (w *workspace) readSource(m *symbols.Module, path string) (*symbols.Source, error) {
	found, err := m.ReadSource(w.ctx, path)
	var sources []droppedSource
	w.page.read(func() { sources = w.sources })
	for _, source := range sources {
		if source.base() != view.FileName(path) {
			continue
		}
		offered, ok := source.standsFor(m, path)
		if !ok {
			continue
		}
		isPoor := err != nil || found.Changed || strings.HasPrefix(found.URL, droppedURL(""))
		if isPoor || !offered.Changed && slices.Contains(source.builds, m) {
			return offered, nil
		}
		break
	}
	return found, err
}

// standsFor reads the file as one of a module's sources, if it is that one and none of its namesakes. The tests
// go from the surest to the weakest, and the first that picks out a single path decides.
func (s droppedSource) standsFor(m *symbols.Module, path string) (*symbols.Source, bool) {
	source, _, err := m.SourceFrom(path, s.Data)
	if err != nil {
		return nil, false
	}
	candidates := namesakesOf(m, s.base())
	for _, fits := range []func(string) bool{
		func(other string) bool {
			as, checked, err := m.SourceFrom(other, s.Data)
			return err == nil && checked && !as.Changed
		},
		func(other string) bool { return sharesFolder(other, s.Name) },
		func(other string) bool { return declaresFunctions(m, other, source.Text) },
		func(other string) bool { return other == s.onto },
		func(other string) bool { return !symbols.IsLibrary(other) },
	} {
		if len(candidates) == 1 {
			break
		} else if kept := slices.DeleteFunc(slices.Clone(candidates), func(other string) bool { return !fits(other) }); len(kept) > 0 {
			candidates = kept
		}
	}
	return source, len(candidates) == 1 && candidates[0] == path
}

// sharesFolder reports that two paths end in the same folder and file.
func sharesFolder(path, dropped string) bool {
	parts := strings.Split(dropped, "/")
	return len(parts) > 1 && strings.HasSuffix("/"+path, "/"+strings.Join(parts[len(parts)-2:], "/"))
}

// declaresFunctions reports that a text names each of a source's functions on the line where it is declared.
func declaresFunctions(m *symbols.Module, path string, source []byte) bool {
	lines, declared := newText(source, nil), 0
	for _, f := range m.Functions() {
		name, _, _ := strings.Cut(f.Name, "<")
		if name = name[strings.LastIndexAny(name, ":.")+1:]; f.File != path || strings.ContainsAny(name, "{($ ") {
			continue // A closure's or an operator's name is not as it is written.
		}
		if declared++; !strings.Contains(lines.line(f.Line), name) {
			return false
		}
	}
	return declared > 0
}
