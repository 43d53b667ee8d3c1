package panel

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/wasmscope/wasmscope/layout"
	"github.com/wasmscope/wasmscope/view"
)

const (
	// typesPerPage is how many more types each request lists.
	typesPerPage = 50
	// rankingSlice is how long ranking runs before it lets other work in: Go in wasm has one thread.
	rankingSlice = 30 * time.Millisecond
)

// A ranking is a module's types by wasted bytes, once they have been read.
type ranking struct {
	started, finished bool
	done, total       int
	layouts           []*layout.Layout
	lowerNames        []string
	broken            int
}

type typesState struct {
	query   string
	extra   int // pages beyond the first
	open    map[string]bool
	matches []match
}

type match struct {
	*layout.Layout
	module *moduleState
	exact  bool
}

func (m match) id() string {
	return makeID("type", m.module.ID, m.Name, fmt.Sprint(m.Size, m.PaddingBits, len(m.Members)))
}

func (p *Panel) doTypes(verb string, a Action) {
	switch verb {
	case "rank":
		p.rankModules()
	case "search":
		p.types = typesState{query: a.field("query")}
		p.rankModules()
		p.searchTypes()
	case "more":
		p.types.extra++
	case "toggle":
		if p.types.open == nil {
			p.types.open = map[string]bool{}
		}
		p.types.open[a.ID] = !p.isTypeOpen(a.ID)
	}
}

// isTypeOpen opens a search's clear answer without a click.
func (p *Panel) isTypeOpen(id string) bool {
	if open, decided := p.types.open[id]; decided {
		return open
	}
	m := p.types.matches
	return p.types.query != "" && len(m) > 0 && m[0].id() == id && (len(m) == 1 || m[0].exact)
}

func (p *Panel) rankModules() {
	for _, m := range p.modules {
		if m.hasDWARF() && !m.ranking.started {
			m.ranking.started = true
			go p.rank(m, m.Module)
		}
	}
}

func (p *Panel) rank(m *moduleState, module Module) {
	sliceStart := time.Now()
	layouts, broken, err := layout.Rank(m.ctx, module.Symbols.Info, func(done, total int) {
		p.updateSoon([]Section{TypesSection}, func() { m.ranking.done, m.ranking.total = done, total })
		if time.Since(sliceStart) > rankingSlice {
			time.Sleep(time.Millisecond)
			sliceStart = time.Now()
		}
	})
	if err != nil {
		return // The module is gone.
	}
	done := ranking{started: true, finished: true, layouts: layouts, broken: len(broken)}
	for _, l := range layouts {
		done.lowerNames = append(done.lowerNames, strings.ToLower(l.Name))
	}
	p.update([]Section{TypesSection}, func() {
		m.ranking = done
		p.searchTypes()
	})
}

// searchTypes lists the types whose name holds the query, or with none all that waste bytes.
func (p *Panel) searchTypes() {
	p.types.matches = nil
	for _, m := range p.modules {
		if m.ranking.finished {
			p.types.matches = append(p.types.matches, m.search(p.types.query)...)
		}
	}
	slices.SortStableFunc(p.types.matches, func(a, b match) int {
		if a.exact == b.exact {
			return cmp.Compare(b.Waste(), a.Waste())
		} else if a.exact {
			return -1
		}
		return 1
	})
}

func (m *moduleState) search(query string) (matches []match) {
	lower := strings.ToLower(layout.BareName(query))
	for i, l := range m.ranking.layouts {
		if name := m.ranking.lowerNames[i]; query == "" && l.Waste() > 0 || query != "" && strings.Contains(name, lower) {
			matches = append(matches, match{l, m, name == lower || query != "" && strings.HasSuffix(name, "::"+lower)})
		}
	}
	// A typedef, such as std::string, is found only by its whole name.
	if query != "" && !slices.ContainsFunc(matches, func(m match) bool { return m.exact }) {
		found, _ := layout.Find(m.Symbols.Info, query) // One with no layout is no match.
		for _, l := range found {
			matches = slices.DeleteFunc(matches, func(m match) bool { return m.Name == l.Name && !m.exact })
			matches = append(matches, match{l, m, true})
		}
	}
	return matches
}

func (p *Panel) typesHTML() g.Node {
	if !slices.ContainsFunc(p.modules, (*moduleState).hasDWARF) {
		return view.Empty("No module with debug info is loaded")
	}
	shown := p.types.matches[:min(len(p.types.matches), (1+p.types.extra)*typesPerPage)]
	rest := len(p.types.matches) - len(shown)
	return g.Group{
		h.Form(h.ID(makeID("types")), h.Class("ws-form"), h.Role("search"), h.Data("submit", "types.search"), h.Data("input", "types.search"),
			textField(makeID("types", "query"), "query", "Search types", p.types.query, h.Type("search"), h.Placeholder("Search types"))),
		h.Div(h.Class("ws-status"), h.Role("status"), p.typesStatusHTML()),
		h.Ul(h.Class("ws-rows"), g.Map(shown, p.typeHTML)),
		g.If(rest > 0, h.Div(h.Class("ws-detail"), button("ws-link", "types.more", g.Textf("Show more (%d left)", rest)))),
	}
}

func (p *Panel) typesStatusHTML() g.Node {
	all, broken := 0, 0
	for _, m := range p.modules {
		switch r := m.ranking; {
		case !m.hasDWARF():
		case !r.started && m.isLarge():
			return button("ws-button", "types.rank", g.Text("Rank all types by padding"))
		case !r.started:
			return h.Div(h.ID(makeID("types", m.ID)), h.Data("seen", "types.rank"), progressHTML("Reading types…", 0, 0))
		case !r.finished:
			return progressHTML("Reading types…", int64(r.done), int64(r.total))
		}
		all, broken = all+len(m.ranking.layouts), broken+m.ranking.broken
	}
	text := "Padding in " + strconv.Itoa(len(p.types.matches)) + " of " + view.Count(all, "type") + ", most first."
	switch {
	case p.types.query != "" && len(p.types.matches) == 0:
		text = "No type's name has “" + p.types.query + "” in it."
	case p.types.query != "":
		text = view.Count(len(p.types.matches), "type") + " found."
	case len(p.types.matches) == 0:
		text = "No padding in " + view.Count(all, "type") + "."
	}
	if broken > 0 {
		text += " Left out: " + view.Count(broken, "damaged type") + "."
	}
	return g.Text(text)
}

func (p *Panel) typeHTML(m match) g.Node {
	id := m.id()
	open := p.isTypeOpen(id)
	return h.Li(h.Data("id", id),
		button("ws-row", "types.toggle", view.AriaFlag("expanded", open), h.Span(h.Class("ws-twisty")), view.TypeSummary(m.Layout)),
		g.Iff(open, func() g.Node {
			return h.Div(h.Class("ws-type-detail"),
				g.If(len(p.modules) > 1, h.Div(h.Class("ws-dim ws-ellipsis"), g.Text("In "+m.module.Name))),
				view.LayoutHTML(m.Layout, id))
		}))
}
