package panel

import (
	"slices"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/wasmscope/wasmscope/inspect"
	"github.com/wasmscope/wasmscope/view"
)

func (p *page) breakpointsHTML() g.Node {
	list, editing := p.Breakpoints, p.forms.breakpoint
	if editing != nil && editing.ID == 0 {
		list = append(slices.Clone(list), *editing)
	}
	var isEditing bool
	items := g.Map(list, func(b inspect.Breakpoint) g.Node {
		id := strconv.Itoa(b.ID)
		content := breakpointRow(b)
		if editing != nil && b.ID == editing.ID {
			content, isEditing = breakpointEditor(b, p.forms.breakpointErr), true
		}
		return h.Li(h.ID("ws-breakpoint"+id), h.Data("id", id), content)
	})
	return g.Group{
		g.If(len(items) > 0, h.Ul(h.Class("ws-rows"), h.Aria("label", "Breakpoints"), items)),
		addForm("breakpoint.add", "Add a breakpoint", "Add: a.c:12 if n > 3, f log {n}, watch n"),
		g.If(!isEditing, problem(p.forms.breakpointErr)),
	}
}

func breakpointRow(b inspect.Breakpoint) g.Node {
	name := b.Location
	if _, _, isLine := b.SourceLine(); isLine {
		name = view.FileName(name)
	}
	clause := func(keyword, text string) g.Node {
		return g.If(text != "", h.Div(h.Class("ws-detail ws-mono"), g.Text(keyword+" "), h.Span(h.Class("ws-code"), g.Text(text))))
	}
	return g.Group{
		h.Div(h.Class("ws-row"), h.Data("edit", "breakpoint.edit"),
			h.Input(h.Type("checkbox"), h.Class("ws-checkbox"), g.If(!b.Disabled, h.Checked()),
				h.Aria("label", "Enable "+name), h.Data("action", "breakpoint.enable")),
			button("ws-link ws-ellipsis", "breakpoint.reveal", h.Title(b.Location), g.Text(name)),
			h.Span(h.Class("ws-grow")),
			g.If(len(b.Places) > 1, badge("", view.Count(len(b.Places), "place"), "It is bound in each copy of the code")),
			g.If(b.HitCount > 0, badge("", view.Count(b.HitCount, "hit"), "How often it was reached with its condition true")),
			h.Span(h.Class("ws-row-tools"),
				iconButton("edit", "breakpoint.edit", "Edit "+name), iconButton("close", "breakpoint.remove", "Remove "+name))),
		clause("in", b.In), clause("if", b.Condition), clause("hits", b.Hits), clause("log", b.Log),
		g.If(b.LineChanged, h.Div(h.Class("ws-detail ws-unbound"), g.Text(b.Note+" "), button("ws-link", "breakpoint.keep", g.Text("Keep it here")))),
		g.If(b.Note != "" && !b.LineChanged, h.Div(h.Class("ws-detail"), g.Text(b.Note))),
		g.If(b.IsWatchpoint(), watchpointDetail(b)),
		g.If(b.Problem != "" && !b.Disabled && !b.IsWatchpoint(), h.Div(h.Class("ws-detail ws-unbound"), g.Text("Not bound: "+b.Problem))),
	}
}

func breakpointEditor(b inspect.Breakpoint, err error) g.Node {
	field := func(name, label, value, example string, more ...g.Node) g.Node {
		id := inspect.RowID("breakpoint", strconv.Itoa(b.ID), b.Location, name)
		return h.Label(g.Text(label), textField(id, name, label, value, h.Placeholder(example), g.Group(more)))
	}
	return h.Form(h.Class("ws-form ws-editor"), h.Data("submit", "breakpoint.set"), h.Data("cancel", "breakpoint.cancel"),
		field("location", "Location", b.Location, "main.c:12, a function, a 0x offset, or watch EXPRESSION"),
		field("condition", "Condition", b.Condition, "In the source language, such as p->len > 3", h.Data("autofocus", "")),
		field("hits", "Hit count", b.Hits, "5, >=5, or %5 for every fifth"),
		field("log", "Log instead of pausing", b.Log, "len is {p->len}"),
		problem(err),
		h.Div(h.Class("ws-line"), h.Button(h.Class("ws-button"), h.Type("submit"), g.Text("Save")),
			button("ws-button", "breakpoint.cancel", g.Text("Cancel"))))
}
