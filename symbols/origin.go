package symbols

import (
	"net/url"
	"path"
	"slices"
	"strings"
	"time"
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

// fileURLs lists where the module's file may be.
func (m *Module) fileURLs() (places []string) {
	if isFetchable(m.URL) {
		return []string{m.URL}
	}
	for _, name := range m.fileNames() {
		places = append(places, beside(m.options.PageURL, name))
	}
	return places
}

// findBuildTime returns a time by which the module had been built, or the zero time. Bytes that
// came from the browser carry no time, so it is taken from the file that has the same bytes.
func (m *Module) findBuildTime() time.Time {
	if m.Wasm == nil {
		return time.Time{}
	}
	built := m.Wasm.Data.Modified()
	for _, location := range m.fileURLs() {
		if !built.IsZero() || location == "" {
			continue
		}
		if file, err := m.options.Fetcher.Fetch(m.fetches, location); err == nil && file.Equal(m.Wasm.Data) {
			built = file.Modified()
		}
	}
	if m.DebugWasm != nil {
		built = earlier(built, m.DebugWasm.Data.Modified())
	}
	if built.IsZero() {
		return m.options.Started // The file has gone, or has been rebuilt since.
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
