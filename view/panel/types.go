package panel

import (
	"slices"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/wasmscope/wasmscope/inspect"
	"github.com/wasmscope/wasmscope/view"
)

func (p *page) typesHTML() g.Node {
	if !slices.ContainsFunc(p.Modules, inspect.ModuleState.HasDWARF) {
		return view.Empty("No module with debug info is loaded")
	}
	shown := p.Types.Shown
	rest := p.Types.Found - len(shown)
	return g.Group{
		h.Form(h.ID(inspect.RowID("types")), h.Class("ws-form"), h.Role("search"), h.Data("submit", "types.search"), h.Data("input", "types.search"),
			textField(inspect.RowID("types", "query"), "query", "Search types", p.Types.Query, h.Type("search"), h.Placeholder("Search types"))),
		h.Div(h.Class("ws-status"), h.Role("status"), p.typesStatusHTML()),
		h.Ul(h.Class("ws-rows"), g.Map(shown, p.typeHTML)),
		g.If(rest > 0, h.Div(h.Class("ws-detail"), button("ws-link", "types.more", g.Textf("Show more (%d left)", rest)))),
	}
}

func (p *page) typesStatusHTML() g.Node {
	all, broken, missing := 0, 0, 0
	for _, m := range p.Modules {
		switch r := m.Ranking; {
		case !m.HasDWARF():
		case !r.Started && m.IsLarge():
			return button("ws-button", "types.rank", g.Text("Rank all types by padding"))
		case !r.Started:
			return h.Div(h.ID(inspect.RowID("types", m.ID)), h.Data("seen", "types.rank"), progressHTML("Reading types…", 0, 0))
		case !r.Finished:
			return progressHTML("Reading types…", int64(r.Done), int64(r.Total))
		}
		all, broken, missing = all+len(m.Ranking.Layouts), broken+m.Ranking.Damaged, missing+m.Ranking.Missing
	}
	text := "Padding in " + strconv.Itoa(p.Types.Found) + " of " + view.Count(all, "type") + ", most first."
	switch {
	case p.Types.Query != "" && p.Types.Found == 0:
		text = "No type's name has “" + p.Types.Query + "” in it."
	case p.Types.Query != "":
		text = view.Count(p.Types.Found, "type") + " found."
	case p.Types.Found == 0:
		text = "No padding in " + view.Count(all, "type") + "."
	}
	if missing > 0 && all == 0 {
		text = ""
	}
	if missing > 0 {
		text += " The types of " + view.Count(missing, "unit") + " are in a .dwp package or in .dwo files, which are missing."
	}
	if broken > 0 {
		text += " Left out: " + view.Count(broken, "damaged type") + "."
	}
	return g.Text(text)
}

func (p *page) typeHTML(m inspect.TypeMatch) g.Node {
	id, open := m.ID(), m.Open
	return h.Li(h.Data("id", id),
		button("ws-row", "types.toggle", view.AriaFlag("expanded", open), h.Span(h.Class("ws-twisty")), view.TypeSummary(m.Layout)),
		g.Iff(open, func() g.Node {
			return h.Div(h.Class("ws-type-detail"),
				g.If(len(p.Modules) > 1, h.Div(h.Class("ws-dim ws-ellipsis"), g.Text("In "+m.Module.Name))),
				view.LayoutHTML(m.Layout, id))
		}))
}
