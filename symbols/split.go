package symbols

import (
	"errors"
	"path"
	"slices"
	"sync"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/objfile"
)

// splitLoader finds a module's .dwp package and .dwo files.
type splitLoader struct {
	module   *Module
	debugURL string

	packageOnce  sync.Once
	pack         *debuginfo.Package
	packageTried []string
}

func newSplitLoader(m *Module, debugURL string) *splitLoader {
	return &splitLoader{module: m, debugURL: debugURL}
}

func (l *splitLoader) Package(info *debuginfo.Info) *debuginfo.Package {
	l.packageOnce.Do(func() {
		m := l.module
		take := func(_ string, data objfile.Data) error {
			return withSections(data, func(sections debuginfo.Sections) error {
				pack, err := debuginfo.OpenPackage(sections)
				if err != nil {
					return err
				} else if !pack.Holds(info) {
					return errors.New("it is from another build")
				}
				l.pack = pack
				return nil
			})
		}
		h := hunt{fetcher: m.options.Fetcher}
		if places, names := l.packagePlaces(); !h.try(m.fetches, places, take) {
			h.try(m.fetches, m.listedAs(names...), take)
		}
		l.packageTried = h.missing.Tried
	})
	return l.pack
}

// packagePlaces lists where the package may be, and the names that it may have.
func (l *splitLoader) packagePlaces() (places, names []string) {
	m := l.module
	places = slices.DeleteFunc(slices.Clone(m.options.Debug), func(location string) bool { return !isPackage(location) })
	seek := func(owner, folder string) {
		names = append(names, owner+".dwp")
		places = append(places, inFolders(owner+".dwp", append([]string{folder}, m.debugFolders()...))...)
	}
	if isFetchable(l.debugURL) {
		seek(urlFileName(l.debugURL), l.debugURL)
	}
	for _, name := range m.fileNames() {
		if isFetchable(m.URL) {
			seek(name, m.URL)
		} else {
			seek(name, m.options.PageURL)
		}
	}
	return places, names
}

func (l *splitLoader) File(ref debuginfo.SplitRef, accept func(debuginfo.Sections) error) error {
	m := l.module
	name := debuginfo.JoinPath("", ref.Name)
	places := []string{pathURL(m.options.mapPath(debuginfo.JoinPath(ref.CompDir, name)))}
	if !debuginfo.IsAbsolutePath(name) {
		places = append(places, m.inKnownFolders(name, l.debugURL)...)
	}
	places = append(places, m.inKnownFolders(path.Base(name), l.debugURL)...)

	h := hunt{fetcher: m.options.Fetcher, missing: MissingError{
		Kind: "split DWARF file", Name: ref.Name, Tried: slices.Clone(l.packageTried),
		Remedy: "find it or the .dwp package, and " + m.Advice().DebugFile,
	}}
	take := func(_ string, data objfile.Data) error { return withSections(data, accept) }
	if h.try(m.fetches, places, take) || h.try(m.fetches, m.inDebugFolders(path.Base(name)), take) {
		return nil
	}
	return &h.missing
}

// listByName groups the URLs of the files under folders by file name.
func (m *Module) listByName(folders []string) map[string][]string {
	files := map[string][]string{}
	for _, folder := range folders {
		for _, file := range m.options.Fetcher.List(m.fetches, folder) {
			name := path.Base(DisplayURL(file))
			files[name] = append(files[name], file)
		}
	}
	return files
}

func withSections(data objfile.Data, use func(debuginfo.Sections) error) error {
	file, err := openDebugSections(data)
	if err != nil {
		return err
	}
	var failure error
	if err := use(sectionsOf(file, &failure)); failure == nil {
		return err
	}
	return failure
}
