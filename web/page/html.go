package page

import (
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"
)

// command makes an element send a [Command] when it is clicked or submitted.
func command(name, text string) g.Node {
	return g.Group{h.Data("command", name), g.If(text != "", h.Data("text", text))}
}

func commandAt(name, path string, line int) g.Node {
	return g.Group{command(name, path), h.Data("line", strconv.Itoa(line))}
}

// follow keeps an element in view whenever its key changes.
func follow(key string) g.Node { return h.Data("follow", key) }

func icon(name string) g.Node { return h.Span(h.Class("icon icon-" + name)) }

func clipped(text string) g.Node { return h.Span(h.Class("clip"), g.Text(text)) }

func dim(text string) g.Node { return h.Span(h.Class("dim"), g.Text(text)) }

func button(label string, attributes ...g.Node) g.Node {
	return h.Button(h.Type("button"), h.Class("ws-button"), g.Group(attributes), g.Text(label))
}
