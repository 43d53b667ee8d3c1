package symbols

import (
	"net/url"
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

	listOnce sync.Once
	listed   map[string][]string // the files in the user's debug folders, by name
}

func newSplitLoader(m *Module, debugURL string) *splitLoader {
	return &splitLoader{module: m, debugURL: debugURL}
}

func (l *splitLoader) Package() *debuginfo.Package {
	l.packageOnce.Do(func() {
		m := l.module
		h := hunt{fetcher: m.options.Fetcher}
		h.try(m.fetches, l.packagePlaces(), func(_ string, data objfile.Data) error {
			return withSections(data, func(sections debuginfo.Sections) error {
				pack, err := debuginfo.OpenPackage(sections)
				if err == nil {
					l.pack = pack
				}
				return err
			})
		})
		l.packageTried = h.missing.Tried
	})
	return l.pack
}

func (l *splitLoader) packagePlaces() []string {
	m := l.module
	places := slices.DeleteFunc(slices.Clone(m.options.Debug), func(location string) bool { return !isPackage(location) })
	for _, owner := range []string{l.debugURL, m.URL} {
		parsed, err := url.Parse(owner)
		if err != nil || !isFetchable(owner) {
			continue
		}
		name := path.Base(parsed.Path) + ".dwp"
		for _, base := range append([]string{owner}, m.debugFolders()...) {
			places = append(places, beside(base, name))
		}
	}
	return places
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
		Remedy: "add its folder or the .dwp package to the debug file locations (--debug)",
	}}
	take := func(_ string, data objfile.Data) error { return withSections(data, accept) }
	if h.try(m.fetches, places, take) || h.try(m.fetches, l.listedAs(path.Base(name)), take) {
		return nil
	}
	return &h.missing
}

func (l *splitLoader) listedAs(name string) []string {
	l.listOnce.Do(func() { l.listed = l.module.listByName(l.module.debugFolders()) })
	return l.listed[name]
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
