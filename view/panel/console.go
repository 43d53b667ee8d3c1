package panel

import (
	"context"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/wasmscope/wasmscope/dwarfeval/expr"
)

const (
	// maxEntries is how much of the console is kept.
	maxEntries = 500
	// maxEntryText keeps the end of a longer message.
	maxEntryText = 8 << 10
)

type entry struct {
	id     string
	kind   string
	text   string
	result *node
}

type consoleState struct {
	entries []*entry
	count   int
}

func (c *consoleState) add(kind string, text string) *entry {
	c.count++
	e := &entry{id: "ws-entry" + strconv.Itoa(c.count), kind: kind, text: text}
	if c.entries = append(c.entries, e); len(c.entries) > maxEntries {
		c.entries = slices.Delete(c.entries, 0, 1)
	}
	return e
}

func (c *consoleState) results() (roots []*node) {
	for _, e := range c.entries {
		if e.result != nil {
			roots = append(roots, e.result)
		}
	}
	return roots
}

// freeze keeps what has been read of each result, once no more can be.
func (c *consoleState) freeze() {
	for _, root := range c.results() {
		root.walk(func(n *node) bool {
			n.value, n.fetch, n.place = nil, nil, place{}
			return true
		})
	}
}

// Print adds text to the console. Its kind is "stdout", "stderr", "log" (from a logpoint), "note"
// or "error". A program's unfinished line goes on with its next output.
func (p *Panel) Print(kind string, text string) {
	p.updateSoon([]Section{ConsoleSection}, func() {
		var e *entry
		if n := len(p.console.entries); n > 0 && (kind == "stdout" || kind == "stderr") {
			e = p.console.entries[n-1]
		}
		if e == nil || e.kind != kind || strings.HasSuffix(e.text, "\n") {
			e = p.console.add(kind, "")
		}
		if e.text += text; len(e.text) > maxEntryText {
			e.text = "…" + strings.ToValidUTF8(e.text[len(e.text)-maxEntryText:], "")
		}
	})
}

// ClearConsole empties the console.
func (p *Panel) ClearConsole() {
	p.update(liveSections, func() {
		p.console.entries = nil
		p.readSelection()
	})
}

// Console evaluates an expression in the selected frame, and adds it and its result to the console.
func (p *Panel) Console(_ context.Context, expression string) {
	if expression = strings.TrimSpace(expression); expression == "" {
		return
	}
	p.update(liveSections, func() {
		e := p.console.add("input", expression)
		scope, err := p.scope()
		if err != nil {
			p.console.add("error", err.Error()+": expressions need a paused WebAssembly frame")
			return
		}
		v, err := expr.Eval(scope, expression)
		if err != nil {
			p.console.add("error", err.Error())
		} else {
			e.result = p.trees.root(makeID(e.id), "", v.Named(""))
		}
		// Every way to assign has one of these.
		if strings.Contains(expression, "=") || strings.Contains(expression, "++") || strings.Contains(expression, "--") {
			p.edited()
		}
	})
}

func (p *Panel) consoleHTML() g.Node {
	return h.Div(h.Role("log"), h.Aria("label", "Console"), g.Map(p.console.entries, func(e *entry) g.Node {
		return h.Div(h.ID(e.id), h.Class("ws-entry ws-entry-"+e.kind), g.Text(e.text),
			g.Iff(e.result != nil, func() g.Node { return p.treeHTML("Result of "+e.text, []*node{e.result}) }))
	}))
}

// Hover fills the hover section with an expression's value, and reports whether it has one.
func (p *Panel) Hover(_ context.Context, expression string) (found bool) {
	p.update([]Section{HoverSection}, func() {
		p.hover = nil
		if v, err := p.peek(expression); err == nil {
			id := makeID("hover", expression)
			p.trees.expanded[id] = true
			p.hover, found = p.trees.root(id, "", v.Named(expression)), true
		}
	})
	return found
}

func (p *Panel) hoverHTML() g.Node {
	if p.hover == nil {
		return nil
	}
	return g.Group{
		h.Div(h.Class("ws-hover-type ws-mono ws-dim ws-ellipsis"), g.Text(p.hover.snapshot.Type)),
		p.treeHTML("Value of "+p.hover.name, []*node{p.hover}),
	}
}
