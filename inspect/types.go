package inspect

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/wasmscope/wasmscope/layout"
	"github.com/wasmscope/wasmscope/symbols"
)

const (
	// typesPerPage is how many more types each request lists.
	typesPerPage = 50
	// rankingSlice is how long ranking runs before it lets other work in: Go in wasm has one thread.
	rankingSlice = 30 * time.Millisecond
)

// A Ranking is how far a module's types have been read and sorted by wasted bytes.
type Ranking struct {
	Started, Finished bool
	// Done and Total give the progress.
	Done, Total int
	// Layouts and the count of Damaged types are set once it has finished.
	Layouts []*layout.Layout
	Damaged int
	// Missing counts the units whose types are in a .dwo or .dwp file that was not found.
	Missing int

	lowerNames []string
}

// A TypeList is the result of the search among types.
type TypeList struct {
	Query string
	// Shown are the first of all that were Found.
	Shown []TypeMatch
	Found int
}

// A TypeMatch is a type that a search found.
type TypeMatch struct {
	*layout.Layout
	Module Module
	Open   bool

	exact bool
}

// ID names the match for [Model.ToggleType].
func (t TypeMatch) ID() string {
	return RowID("type", t.Module.ID, t.Name, fmt.Sprint(t.Size, t.PaddingBits, len(t.Members)))
}

type typeSearch struct {
	query string
	extra int // pages beyond the first
	// toggled holds the matches that the user has opened, or closed if they opened by themselves.
	toggled map[string]bool
	turn    int // counts the searches, so that an older one cannot replace a newer one
	matches []TypeMatch
}

func (s *typeSearch) list() TypeList {
	shown := slices.Clone(s.matches[:min(len(s.matches), (1+s.extra)*typesPerPage)])
	for i := range shown {
		isClearAnswer := i == 0 && s.query != "" && (len(s.matches) == 1 || shown[0].exact)
		shown[i].Open = isClearAnswer != (len(s.toggled) > 0 && s.toggled[shown[i].ID()])
	}
	return TypeList{s.query, shown, len(s.matches)}
}

// SearchTypes lists the types whose name holds the query, or with none all that waste bytes.
func (m *Model) SearchTypes(query string) {
	m.read(func() { m.types = typeSearch{query: query, turn: m.types.turn + 1} })
	m.searchTypes()
	m.RankTypes()
}

// MoreTypes lists another page of the types that were found.
func (m *Model) MoreTypes() { m.change(Types, func() { m.types.extra++ }) }

// ToggleType opens or closes a type that was found.
func (m *Model) ToggleType(id string) {
	m.change(Types, func() {
		if m.types.toggled == nil {
			m.types.toggled = map[string]bool{}
		}
		m.types.toggled[id] = !m.types.toggled[id]
	})
}

// RankTypes starts to read the types of each module, unless that has been done.
func (m *Model) RankTypes() {
	m.change(Types, func() {
		for _, module := range m.modules {
			if module.HasDWARF() && !module.Ranking.Started {
				module.Ranking.Started = true
				go m.rank(module, module.Symbols)
			}
		}
	})
}

func (m *Model) rank(module *module, found *symbols.Module) {
	sliceStart := time.Now()
	layouts, damaged, err := layout.Rank(module.ctx, found.Info, func(done, total int) {
		m.read(func() { module.Ranking.Done, module.Ranking.Total = done, total })
		m.notify(Change{Parts: Types, Passing: true})
		if time.Since(sliceStart) > rankingSlice {
			time.Sleep(time.Millisecond)
			sliceStart = time.Now()
		}
	})
	if err != nil {
		return // The module is gone.
	}
	done := Ranking{Started: true, Finished: true, Layouts: layouts, Damaged: len(damaged)}
	_, done.Missing = found.SplitUnits()
	for _, l := range layouts {
		done.lowerNames = append(done.lowerNames, strings.ToLower(l.Name))
	}
	m.read(func() { module.Ranking = done })
	m.searchTypes()
	m.notify(Change{Parts: Types})
}

func (m *Model) searchTypes() {
	var search typeSearch
	var modules []ModuleState
	m.read(func() {
		m.types.turn++
		search, modules = m.types, m.moduleStates()
	})
	var matches []TypeMatch
	for _, module := range modules {
		if module.Ranking.Finished {
			matches = append(matches, module.search(search.query)...)
		}
	}
	slices.SortStableFunc(matches, func(a, b TypeMatch) int {
		if a.exact == b.exact {
			return cmp.Compare(b.Waste(), a.Waste())
		} else if a.exact {
			return -1
		}
		return 1
	})
	m.read(func() {
		if m.types.turn == search.turn {
			m.types.matches = matches
		}
	})
}

func (m ModuleState) search(query string) (matches []TypeMatch) {
	lower := strings.ToLower(layout.BareName(query))
	for i, l := range m.Ranking.Layouts {
		if name := m.Ranking.lowerNames[i]; query == "" && l.Waste() > 0 || query != "" && strings.Contains(name, lower) {
			matches = append(matches, TypeMatch{Layout: l, Module: m.Module, exact: name == lower || query != "" && strings.HasSuffix(name, "::"+lower)})
		}
	}
	// A typedef, such as std::string, is found only by its whole name.
	if query != "" && !slices.ContainsFunc(matches, func(t TypeMatch) bool { return t.exact }) {
		found, _ := layout.Find(m.Symbols.Info, query) // One with no layout is no match.
		for _, l := range found {
			matches = slices.DeleteFunc(matches, func(t TypeMatch) bool { return t.Name == l.Name && !t.exact })
			matches = append(matches, TypeMatch{Layout: l, Module: m.Module, exact: true})
		}
	}
	return matches
}
