package panel

import (
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/wasmscope/wasmscope/inspect"
)

// The attributes data-action, data-toggle and so on name the action that panel.ts sends for a
// click, a key or a form. The nearest data-id says what it is about.

func problem(err error) g.Node {
	if err == nil {
		return nil
	}
	return h.P(h.Class("ws-error"), h.Role("alert"), g.Text(err.Error()))
}

func badge(class, text, tip string) g.Node {
	return h.Span(h.Class("ws-badge "+class), h.Title(tip), g.Text(text))
}

// clipped renders text that may not fit, with all of it as a tooltip.
func clipped(class, text string) g.Node {
	return h.Span(h.Class("ws-ellipsis "+class), h.Title(text), g.Text(text))
}

func button(class, action string, children ...g.Node) g.Node {
	return h.Button(h.Type("button"), h.Class(class), h.Data("action", action), g.Group(children))
}

func iconButton(icon, action, label string, more ...g.Node) g.Node {
	return button("ws-icon-button ws-icon-"+icon, action, h.Title(label), h.Aria("label", label), g.Group(more))
}

// textField renders an input. The value is set only when this ID first appears, so a redraw keeps what the user typed.
func textField(id, name, label, value string, more ...g.Node) g.Node {
	return h.Input(h.ID(id), h.Class("ws-input"), h.Name(name), h.Value(value), h.Aria("label", label),
		h.AutoComplete("off"), g.Attr("spellcheck", "false"), g.Group(more))
}

// addForm renders a field that adds something to a list and then empties.
func addForm(action, label, placeholder string) g.Node {
	return h.Form(h.ID(inspect.RowID(action, "form")), h.Class("ws-form"), h.Data("submit", action), h.Data("clear", ""),
		textField(inspect.RowID(action), "text", label, "", h.Placeholder(placeholder)))
}
