package panel

import (
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/inspect"
	"github.com/wasmscope/wasmscope/view"
)

// formats are those that the panel offers, with the letters that name them in actions.
var formats = []struct {
	format              dwarfeval.Format
	letter, label, name string
}{
	{dwarfeval.Natural, "", "auto", "their types say"},
	{dwarfeval.Hexadecimal, "x", "hex", "hexadecimal"},
	{dwarfeval.Binary, "t", "bin", "binary"},
	{dwarfeval.Characters, "c", "char", "characters"},
}

// formatsHTML offers the formats for a scope, which is "row" or "all".
func formatsHTML(scope, label string, chosen dwarfeval.Format) g.Node {
	var buttons g.Group
	for _, f := range formats {
		buttons = append(buttons, button("ws-choice", "format."+scope+"."+f.letter,
			view.AriaFlag("pressed", f.format == chosen), h.Title(label+" "+f.name), g.Text(f.label)))
	}
	return h.Span(h.Class("ws-choices"), h.Role("group"), h.Aria("label", label), buttons)
}

// detailsHTML is a form, so that a click or a selection in it leaves its row alone.
func detailsHTML(r inspect.Row) g.Node {
	address := ""
	if r.Address != nil {
		address = view.Hex(*r.Address)
	}
	return h.Form(h.Class("ws-details"), h.Data("cancel", "value.details"),
		h.Div(h.Class("ws-whole ws-mono"), g.Text(r.Details.Text)),
		h.Div(h.Class("ws-dim ws-mono"), g.Text(r.Type), g.If(address != "", g.Text(" at "+address))),
		h.Div(h.Class("ws-line"),
			g.If(r.Live, formatsHTML("row", "Show this value's integers as", r.Format)),
			h.Span(h.Class("ws-line"), h.Span(h.Class("ws-dim"), g.Text("Copy")),
				copyButton("value", r.Details.Text), copyButton("address", address), copyButton("expression", r.Details.Expression))))
}

func copyButton(what, text string) g.Node {
	return g.If(text != "", h.Button(h.Type("button"), h.Class("ws-link"), h.Data("copy", text), h.Aria("label", "Copy the "+what), g.Text(what)))
}
