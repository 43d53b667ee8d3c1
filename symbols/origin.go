package symbols

import (
	"errors"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/wasmscope/wasmscope/objfile"
)

// fileNames lists the names that the module's file may have. One that was compiled from bytes has
// no URL, but the linker records its name, and Emscripten names it after its page or script.
func (m *Module) fileNames() (names []string) {
	if isFetchable(m.URL) {
		return []string{urlFileName(m.URL)}
	}
	if m.Wasm != nil {
		if linked := m.Wasm.Names().Module; linked != "" {
			names = append(names, strings.TrimSuffix(path.Base(linked), ".wasm")+".wasm")
		}
	}
	if page := urlFileName(m.options.PageURL); path.Ext(page) != "" {
		names = append(names, strings.TrimSuffix(page, path.Ext(page))+".wasm")
	}
	return slices.Compact(names)
}

func urlFileName(location string) string {
	parsed, err := url.Parse(location)
	if err != nil || parsed.Path == "" {
		return ""
	}
	return path.Base(parsed.Path)
}

// listedAs is inDebugFolders, but a module from bytes may lie anywhere under its script's folder or
// a source folder, and so may the files that belong to it. The caller must check that one fits.
func (m *Module) listedAs(names ...string) []string {
	places := m.inDebugFolders(names...)
	if isFetchable(m.URL) {
		return places
	}
	for _, name := range names {
		places = slices.Concat(places, m.pageListing()[name], m.sourceListing()[name])
	}
	return places
}

func (m *Module) listPageFolder() map[string][]string {
	if folder := beside(m.options.PageURL, ""); strings.HasPrefix(folder, "file:") && !slices.Contains(m.options.Folders, folder) {
		return m.listByName([]string{folder})
	}
	return nil
}

// findBuildTime returns a time by which the module had been built, or the zero time. Bytes that
// came from the browser carry no time, so it is taken from the file that has the same bytes.
func (m *Module) findBuildTime() time.Time {
	if m.Wasm == nil {
		return time.Time{}
	}
	built := m.Wasm.Data.Modified()
	take := func(_ string, file objfile.Data) error {
		if !file.Equal(m.Wasm.Data) {
			return errors.New("it is another build")
		}
		built = file.Modified()
		return nil
	}
	h := hunt{fetcher: m.options.Fetcher}
	switch {
	case !built.IsZero():
	case isFetchable(m.URL):
		h.try(m.fetches, []string{m.URL}, take)
	default:
		var places []string
		for _, name := range m.fileNames() {
			places = append(places, beside(m.options.PageURL, name))
		}
		if !h.try(m.fetches, places, take) {
			h.try(m.fetches, m.listedAs(m.fileNames()...), take)
		}
	}
	if built = earlier(built, m.mapWritten); m.DebugWasm != nil {
		built = earlier(built, m.DebugWasm.Data.Modified())
	}
	if built.IsZero() && m.options.Started != nil {
		return m.options.Started() // The file has gone, or has been rebuilt since.
	}
	return built
}

// earlier takes the zero time for one that is unknown.
func earlier(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

// isAfterBuild reports whether a file was last written after the module was built.
func (m *Module) isAfterBuild(modified time.Time) bool {
	if modified.IsZero() {
		return false
	}
	built := m.buildTime()
	if built.Nanosecond() == 0 { // HTTP gives whole seconds.
		modified = modified.Truncate(time.Second)
	}
	return !built.IsZero() && modified.After(built)
}
