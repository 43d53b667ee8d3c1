package page

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sahilm/fuzzy"
	"github.com/wasmscope/wasmscope/symbols"
	"github.com/wasmscope/wasmscope/view"
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"
)

const (
	maxMatches = 50
	// maxScored bounds the candidates that are ranked for one keystroke. The shortest are kept.
	maxScored = 2000
)

// match is a place that the palette offers.
type match struct {
	label, detail string
	path          string
	line          int
	library       bool
	marked        []int // offsets in label
}

// search lists the matches of a file name with an optional :line, of @function, or of :line alone.
func (w *workspace) search(query string) {
	w.page.read(func() { w.query = query })
	show := func(content g.Node) {
		w.show(func(s *screen) {
			if w.query == query {
				s.setRegion("matches", content)
			}
		})
	}
	var matches []match
	if name, isFunction := strings.CutPrefix(strings.TrimSpace(query), "@"); isFunction {
		matches = w.findFunctions(name, func() { show(view.Empty("Reading the functions…")) })
	} else {
		matches = w.findFiles(name)
	}
	show(renderMatches(query, matches))
}

func (w *workspace) findFiles(query string) []match {
	name, line := cutLine(query)
	if doc := w.activeDocument(); name == "" && strings.HasPrefix(query, ":") {
		if doc == nil {
			return nil
		}
		return []match{{label: fmt.Sprintf("Go to line %d", max(line, 1)), detail: doc.path, path: doc.path, line: max(line, 1)}}
	}
	var paths []string
	w.page.read(func() { paths = w.tree.files })
	all := make([]match, len(paths))
	for i, path := range paths {
		all[i] = match{label: view.FileName(path), detail: path, path: path, line: line, library: symbols.IsLibrary(path)}
	}
	if !strings.ContainsAny(name, `/\`) {
		if matches := rank(name, all); len(matches) > 0 {
			return matches
		}
	}
	for i := range all {
		all[i].label, all[i].detail = all[i].path, ""
	}
	return rank(name, all)
}

// cutLine splits NAME:LINE and NAME:LINE:COLUMN, as compilers print them.
func cutLine(query string) (name string, line int) {
	name = strings.TrimSuffix(query, ":")
	for range 2 {
		i := strings.LastIndex(name, ":")
		if number, err := strconv.Atoi(name[i+1:]); i >= 0 && err == nil {
			name, line = name[:i], number
		}
	}
	return name, max(line, 0)
}

func (w *workspace) findFunctions(query string, beforeReading func()) []match {
	var all []match
	file, library := "", false // Functions come file by file.
	for _, m := range w.loadedModules() {
		if !m.hasFunctions.Load() {
			beforeReading()
		}
		for _, f := range m.functions() {
			if f.File == "" || !isSubsequence(query, f.Name) {
				continue
			}
			if f.File != file {
				file, library = f.File, symbols.IsLibrary(f.File)
			}
			all = append(all, match{label: f.Name, path: f.File, line: f.Line, library: library})
		}
		m.hasFunctions.Store(true)
	}
	matches := rank(query, all)
	for i, m := range matches {
		matches[i].detail = view.Frame{File: m.path, Line: m.line}.Place()
	}
	return matches
}

// isSubsequence is a quick test that passes all that can match. It looks only at ASCII.
func isSubsequence(query, text string) bool {
	for i := range len(query) {
		if query[i] == ' ' || query[i] >= 0x80 {
			continue
		}
		at := 0
		for at < len(text) && text[at]|0x20 != query[i]|0x20 {
			at++
		}
		if at == len(text) {
			return false
		}
		text = text[at+1:]
	}
	return true
}

type labels []match

func (l labels) Len() int            { return len(l) }
func (l labels) String(i int) string { return l[i].label }

// rank returns the best matches: an exact name, then those that hold the query whole, then by fuzzy
// score. Within each, the user's own come before the toolchain's.
func rank(query string, all []match) (best []match) {
	if query = strings.ReplaceAll(query, " ", ""); query == "" {
		return all[:min(len(all), maxMatches)]
	}
	var tiers [6][]match
	lower := strings.ToLower(query)
	for _, m := range all {
		if !isSubsequence(query, m.label) {
			continue
		}
		tier := 4
		if strings.EqualFold(m.label, query) {
			tier = 0
		} else if strings.Contains(strings.ToLower(m.label), lower) {
			tier = 2
		}
		if m.library {
			tier++
		}
		tiers[tier] = append(tiers[tier], m)
	}
	for _, tier := range tiers {
		if len(best) >= maxMatches {
			break
		}
		slices.SortFunc(tier, func(a, b match) int {
			return cmp.Or(len(a.label)-len(b.label), cmp.Compare(a.label, b.label), cmp.Compare(a.path, b.path), a.line-b.line)
		})
		tier = slices.CompactFunc(tier, func(a, b match) bool { return a.label == b.label && a.path == b.path && a.line == b.line })
		for _, found := range fuzzy.FindFrom(query, labels(tier[:min(len(tier), maxScored)])) {
			tier[found.Index].marked = found.MatchedIndexes
			best = append(best, tier[found.Index])
		}
	}
	return best[:min(len(best), maxMatches)]
}

func renderMatches(query string, matches []match) g.Node {
	var options g.Group
	for i, m := range matches {
		options = append(options, h.Div(h.Role("option"), h.ID("match-"+strconv.Itoa(i)), commandAt("open", m.path, m.line),
			h.Span(h.Class("clip"), m.renderLabel()), h.Span(h.Class("dim clip"), g.Text(m.detail))))
	}
	return g.Group{
		h.Div(h.ID("matches"), h.Role("listbox"), h.Aria("label", "Matches"), h.Data("query", query), options),
		g.If(len(matches) == 0, view.Empty("Nothing matches.")),
	}
}

func (m match) renderLabel() (parts g.Group) {
	for offset, r := range m.label {
		if slices.Contains(m.marked, offset) {
			parts = append(parts, h.Mark(g.Text(string(r))))
		} else {
			parts = append(parts, g.Text(string(r)))
		}
	}
	return parts
}
