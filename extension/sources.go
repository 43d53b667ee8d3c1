package extension

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/symbols"
)

// probedSources is how many files show whether a module's sources are on a server.
const probedSources = 3

// sourceNames pairs a module's source paths with the URLs by which DevTools knows them.
type sourceNames struct {
	urls   []string
	urlOf  map[string]string
	pathOf map[string]string
}

func nameSources(m *symbols.Module, asFiles bool) sourceNames {
	paths := m.Sources()
	names := sourceNames{make([]string, 0, len(paths)), make(map[string]string, len(paths)), make(map[string]string, len(paths))}
	for _, path := range paths {
		location := sourceURL(path, asFiles)
		if _, taken := names.pathOf[location]; !taken {
			names.urls = append(names.urls, location)
			names.urlOf[path], names.pathOf[location] = location, path
		}
	}
	return names
}

// sourceURL names a source for DevTools. It never gives a web URL, which DevTools would fetch with
// the user's cookies. DevTools reads a file URL by itself; the extension fills in all the rest.
func sourceURL(path string, asFile bool) string {
	host := "relative"
	if scheme, rest, isURL := strings.Cut(path, "://"); isURL && isHostName(scheme) {
		host, path = scheme, rest
	} else if debuginfo.IsAbsolutePath(path) {
		host = "source"
		if asFile && isPlainPath(path) {
			return symbols.FileURL(path)
		}
	}
	return symbols.HostURL("wasmscope", host, path)
}

func isHostName(text string) bool {
	return text != "" && strings.Trim(text, "abcdefghijklmnopqrstuvwxyz0123456789") == ""
}

// listsAsFiles chooses file URLs, unless Chrome would keep the extension from filling them in and
// the sources turn out to be somewhere other than on disk.
func (p *Plugin) listsAsFiles(ctx context.Context, m *symbols.Module) bool {
	paths := m.Sources()
	return p.currentEnvironment().FileAccess || !slices.ContainsFunc(paths[:min(len(paths), probedSources)], func(path string) bool {
		_, err := m.ReadSource(ctx, path)
		return err == nil
	})
}

// SourceText returns what DevTools should show for a source that it could not load: the file, or a
// comment that says where it was sought.
func (p *Plugin) SourceText(ctx context.Context, at SourceLocation) (string, error) {
	m := p.module(at.RawModuleID)
	if m == nil || m.sources.pathOf[at.SourceFileURL] == "" {
		return "", fmt.Errorf("%s is no source of a loaded module", at.SourceFileURL)
	}
	source, err := m.symbols.ReadSource(ctx, m.sources.pathOf[at.SourceFileURL])
	if err == nil {
		return string(source.Text), nil
	}
	lines := []string{err.Error()}
	if missing, ok := errors.AsType[*symbols.MissingError](err); ok {
		lines = []string{"wasmscope cannot find " + missing.Name, "Add a path map in its options, or serve the file beside the module."}
		if len(missing.Tried) > 0 {
			lines = append(lines, "", "It looked for:")
		}
		for _, place := range missing.Tried {
			lines = append(lines, "  "+place)
		}
	}
	return "// " + strings.Join(lines, "\n// ") + "\n", nil
}
