package symbols

import (
	"bytes"
	"context"
	"crypto/md5"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/objfile"
)

const (
	maxSourceSize = 256 << 20
	// maxSuffixParts bounds the requests that one missing file costs.
	maxSuffixParts = 8
)

// Source is the text of a source file.
type Source struct {
	Text []byte
	URL  string // where it was found; "" if the compiler embedded it
	// Changed is set when the file is not as it was built: its checksum differs or, where the
	// compiler recorded none, it is newer than the module.
	Changed bool
}

var errChanged = errors.New("it has changed since the build")

// ReadSource finds one of Sources: in the DWARF, at its own path, in an installed toolchain,
// or by the end of its path in the source folders and beside the module and the page. A file
// with the right checksum is preferred. Failing all, the error is a MissingError.
func (m *Module) ReadSource(ctx context.Context, path string) (*Source, error) {
	if source, ok := m.texts.load(path); ok {
		return source, nil
	}
	files := m.sources().files[path]
	if files == nil {
		return nil, fmt.Errorf("%s is not a source file of %s", path, m.Name())
	}
	source, err := m.findSource(ctx, path, files[0])
	if err != nil {
		return nil, err
	}
	return m.texts.get(path, func() *Source { return source }), nil
}

func (m *Module) findSource(ctx context.Context, path string, file *debuginfo.File) (*Source, error) {
	if text := file.EmbeddedSource(); text != "" {
		return &Source{Text: []byte(strings.TrimPrefix(text, "\ufeff"))}, nil
	}
	var best *Source
	accept := func(location string, data objfile.Data) error {
		found, checked, err := m.SourceFrom(path, data)
		if err != nil {
			return err
		}
		if found.URL = location; best == nil || !found.Changed {
			best = found
		}
		if checked && found.Changed {
			return errChanged
		}
		return nil
	}
	h := hunt{fetcher: m.options.Fetcher}
	suffixes := m.distinctSuffixes(path)
	if !h.try(ctx, m.sourcePlaces(path, suffixes), accept) && len(suffixes) > 0 {
		h.try(ctx, m.listedSources(path, suffixes), accept)
	}
	if best == nil {
		h.missing.Kind, h.missing.Name = "source file", path
		h.missing.Remedy = "if you have the sources, " + m.Advice().Sources
		return nil, &h.missing
	}
	return best, nil
}

// SourceFrom reads a file as one of Sources. It reports whether the compiler recorded a checksum to check it by.
func (m *Module) SourceFrom(path string, data objfile.Data) (source *Source, checked bool, err error) {
	raw, text, err := readSourceText(data)
	if err != nil {
		return nil, false, err
	}
	if files := m.sources().files[path]; files != nil && len(bytes.Trim(files[0].MD5, "\x00")) > 0 {
		return &Source{Text: text, Changed: !matchesChecksum(raw, files[0].MD5) && !matchesChecksum(text, files[0].MD5)}, true, nil
	}
	// The time of an installed library's file only says when it was installed.
	return &Source{Text: text, Changed: !isDependency(path) && m.isAfterBuild(data.Modified())}, false, nil
}

// readSourceText returns a file as it is stored, and as UTF-8.
func readSourceText(data objfile.Data) (raw, text []byte, err error) {
	if data.Size() > maxSourceSize {
		return nil, nil, fmt.Errorf("it is larger than %d MiB", maxSourceSize>>20)
	}
	if raw, err = data.All(); err != nil {
		return nil, nil, err
	}
	text, err = io.ReadAll(DecodeText(bytes.NewReader(raw)))
	// Development servers answer any unknown path with the application's page.
	start := bytes.ToLower(bytes.TrimSpace(text[:min(len(text), 64)]))
	if bytes.HasPrefix(start, []byte("<!doctype")) || bytes.HasPrefix(start, []byte("<html")) {
		return nil, nil, errors.New("it is a web page")
	}
	return raw, text, err
}

// matchesChecksum forgives the line endings that a checkout on another system changes.
func matchesChecksum(text, checksum []byte) bool {
	matches := func(text []byte) bool { sum := md5.Sum(text); return bytes.Equal(sum[:], checksum) }
	if matches(text) {
		return true
	}
	unix := bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	return matches(unix) || matches(bytes.ReplaceAll(unix, []byte("\n"), []byte("\r\n")))
}

// distinctSuffixes lists the ends of a path, longest first, that could mean no other file of
// the module. A toolchain's file has none, so that it is never taken for one of the user's.
func (m *Module) distinctSuffixes(path string) (suffixes []string) {
	if IsLibrary(path) {
		return nil
	}
	parts := strings.FieldsFunc(withoutDots(path), func(r rune) bool { return r == '/' })
	parts = slices.DeleteFunc(parts, func(part string) bool { return strings.HasSuffix(part, ":") })
	for i := max(0, len(parts)-maxSuffixParts); i < len(parts); i++ {
		suffix := strings.Join(parts[i:], "/")
		// Of /app/util.c and /app/lib/util.c, util.c means the shorter.
		if i > 0 && slices.ContainsFunc(m.Sources(), func(other string) bool {
			return other != path && hasPathSuffix(other, suffix) && !IsLibrary(other) && !isBelow(other, path, suffix)
		}) {
			break
		}
		suffixes = append(suffixes, suffix)
	}
	return suffixes
}

// isBelow reports whether other lies under the folder that path's suffix starts in.
func isBelow(other, path, suffix string) bool {
	return strings.HasPrefix(other, strings.TrimSuffix(path, suffix))
}

func (m *Module) sourcePlaces(path string, suffixes []string) []string {
	places := []string{pathURL(path)}
	for _, library := range m.options.Libraries {
		if rest, ok := cutFolder(path, library.Prefix); ok {
			places = append(places, beside(library.Folder, rest))
		}
	}
	bases := slices.Concat([]string{m.MapURL}, m.options.Folders, []string{m.URL, m.options.PageURL})
	if !debuginfo.IsAbsolutePath(path) && !IsLibrary(path) {
		suffixes = append([]string{path}, suffixes...)
	}
	for _, served := range []string{m.options.PageURL, m.URL} {
		if strings.HasPrefix(served, "http") {
			bases = append(bases, ResolveURL(served, "/"))
		}
	}
	for _, suffix := range suffixes {
		for _, base := range bases {
			places = append(places, beside(base, suffix))
		}
	}
	return places
}

// listedSources finds a file deeper in the source folders. It must be the only one that shares
// so long a suffix with the source, and fit no other source better.
func (m *Module) listedSources(source string, suffixes []string) []string {
	named := m.sourceListing()[path.Base(source)]
	for _, suffix := range suffixes {
		matches := slices.DeleteFunc(slices.Clone(named), func(file string) bool {
			found := DisplayURL(file)
			return !hasPathSuffix(found, suffix) || slices.ContainsFunc(m.Sources(), func(other string) bool {
				return sharedParts(other, found) > sharedParts(source, found)
			})
		})
		if len(matches) == 1 {
			return matches
		} else if len(matches) > 1 {
			break
		}
	}
	return nil
}

// sharedParts counts the names that two paths end in.
func sharedParts(a, b string) (n int) {
	for a != "" && path.Base(a) == path.Base(b) {
		a, _ = path.Split(a)
		b, _ = path.Split(b)
		a, b = strings.TrimSuffix(a, "/"), strings.TrimSuffix(b, "/")
		n++
	}
	return n
}
