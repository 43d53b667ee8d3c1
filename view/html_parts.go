package view

import (
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"
)

// Empty renders what a list says while it has nothing to show.
func Empty(text string) g.Node { return h.P(h.Class("ws-empty"), g.Text(text)) }

// TabStop makes one row of a list the place where the Tab key enters it.
func TabStop(is bool) g.Node {
	if is {
		return h.TabIndex("0")
	}
	return h.TabIndex("-1")
}

// AriaFlag renders an ARIA attribute that is true or false.
func AriaFlag(name string, value bool) g.Node { return h.Aria(name, strconv.FormatBool(value)) }

// WithCode sets what a message has between backquotes as code.
func WithCode(text string) (nodes g.Group) {
	for i, part := range strings.Split(text, "`") {
		if i%2 == 1 {
			nodes = append(nodes, h.Code(h.Class("ws-mono"), g.Text(part)))
		} else {
			nodes = append(nodes, g.Text(part))
		}
	}
	return nodes
}
