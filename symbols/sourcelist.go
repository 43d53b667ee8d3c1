package symbols

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/debuginfo"
)

type sourceList struct {
	paths []string
	files map[string][]*debuginfo.File // several if a path map joins them
}

// Path returns a file's path after the path maps; "" for nil.
func (m *Module) Path(file *debuginfo.File) string {
	if file == nil {
		return ""
	}
	return m.options.mapPath(file.Path)
}

// Sources lists the paths of the module's source files, in the order of first mention.
func (m *Module) Sources() []string { return m.sources().paths }

func (m *Module) listSources() *sourceList {
	list := &sourceList{files: map[string][]*debuginfo.File{}}
	if m.lines == nil {
		return list
	}
	for _, file := range m.lines.Files() {
		path := m.Path(file)
		if list.files[path] == nil {
			list.paths = append(list.paths, path)
		}
		list.files[path] = append(list.files[path], file)
	}
	return list
}

func hasPathSuffix(path, suffix string) bool {
	rest, ok := strings.CutSuffix(path, suffix)
	return ok && (rest == "" || strings.HasSuffix(rest, "/"))
}

// withoutDots drops the leading ../ of a cleaned path, which says nothing of where it ends.
func withoutDots(path string) string {
	for strings.HasPrefix(path, "../") {
		path = path[len("../"):]
	}
	return path
}

// MatchSource returns the one of Sources that a path or a suffix of one means. The file that has
// that path from the working folder comes first, then the user's own files before a toolchain's,
// and files with code before those without.
func (m *Module) MatchSource(typed string) (string, error) {
	if m.NoLines != nil {
		return "", m.NoLines
	}
	list := m.sources()
	wanted := debuginfo.JoinPath("", strings.TrimSpace(typed))
	for _, exact := range []string{wanted, m.options.mapPath(wanted)} {
		if list.files[exact] != nil {
			return exact, nil
		}
	}
	var matches []string
	for _, path := range list.paths {
		// A path that is relative in DWARF may also be typed in full.
		if hasPathSuffix(path, withoutDots(wanted)) || debuginfo.IsAbsolutePath(wanted) && hasPathSuffix(wanted, withoutDots(path)) {
			matches = append(matches, path)
		}
	}
	matches = m.sourcesAt(wanted, matches)
	matches = m.preferInFolders(matches, wanted)
	matches = prefer(matches, func(path string) bool { return !isDependency(path) })
	matches = prefer(matches, func(path string) bool { return len(m.MappedLines(path)) > 0 })
	switch len(matches) {
	case 0:
		return "", unknown("source file", typed, slices.Values(list.paths), path.Base)
	case 1:
		return matches[0], nil
	}
	const most = 5
	return "", fmt.Errorf("%s is ambiguous: %d files end so, such as %s; give more of the path", typed, len(matches), strings.Join(matches[:min(most, len(matches))], ", "))
}

// sourcesAt corrects the matches for the full path of a file on this disk, as editors give it. The file may be a
// source that was built in another place, and it may be another project's file that only has a source's name.
func (m *Module) sourcesAt(wanted string, matches []string) []string {
	if !debuginfo.IsAbsolutePath(wanted) || m.options.Fetcher == nil {
		return matches
	}
	data, err := m.options.Fetcher.Fetch(m.fetches, pathURL(wanted))
	if err != nil {
		return matches
	}
	var atPath, alike, unseen []string
	for _, source := range m.sources().paths {
		if path.Base(source) != path.Base(wanted) {
			continue
		}
		given, checked, err := m.SourceFrom(source, data)
		if err != nil {
			return matches
		}
		switch found, err := m.ReadSource(m.fetches, source); {
		case err == nil && found.URL == pathURL(wanted):
			atPath = append(atPath, source)
		case checked && !given.Changed, err == nil && bytes.Equal(found.Text, given.Text):
			alike = append(alike, source)
		case err != nil && slices.Contains(matches, source):
			unseen = append(unseen, source)
		}
	}
	if len(atPath) > 0 {
		return atPath
	} else if len(alike) > 0 {
		return alike
	}
	return unseen
}

// preferInFolders narrows several sources to the one that a relative path leads to from a source
// folder. Where the module was built in another place, or behind a link, it is known by its text,
// and then by how much of its path is the same.
func (m *Module) preferInFolders(sources []string, relative string) []string {
	if debuginfo.IsAbsolutePath(relative) {
		return sources
	}
	for _, location := range inFolders(relative, m.options.Folders) {
		if sources = prefer(sources, func(path string) bool { return pathURL(path) == location }); len(sources) < 2 {
			break
		}
		if data, err := m.options.Fetcher.Fetch(m.fetches, location); err == nil {
			_, text, _ := readSourceText(data)
			sources = prefer(sources, func(path string) bool {
				source, err := m.ReadSource(m.fetches, path)
				return err == nil && bytes.Equal(source.Text, text)
			})
			typed := DisplayURL(location)
			sources = prefer(sources, func(path string) bool {
				return !slices.ContainsFunc(sources, func(other string) bool { return sharedParts(other, typed) > sharedParts(path, typed) })
			})
		}
	}
	return sources
}

// prefer narrows several candidates to the better ones, if there are any.
func prefer(candidates []string, better func(string) bool) []string {
	if len(candidates) < 2 {
		return candidates
	}
	if kept := slices.DeleteFunc(slices.Clone(candidates), func(c string) bool { return !better(c) }); len(kept) > 0 {
		return kept
	}
	return candidates
}
