package panel

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/view"
)

// maxIndent keeps the rows of a long linked list from leaving a narrow pane.
const maxIndent = 16

// A row is a node that can be seen, with its place in the tree.
type row struct {
	*node
	level, position, siblings int
}

func (t *treeState) isOpen(n *node) bool { return n.loaded && t.expanded[n.id] }

func (t *treeState) visible(rows []row, nodes []*node, level int) []row {
	for i, n := range nodes {
		if rows = append(rows, row{n, level, i + 1, len(nodes)}); t.isOpen(n) {
			rows = t.visible(rows, n.children, level+1)
		}
	}
	return rows
}

// treeHTML renders an ARIA tree. Its rows are siblings that state their level.
func (p *Panel) treeHTML(label string, roots []*node) g.Node {
	rows := p.trees.visible(nil, roots, 1)
	entry := max(0, slices.IndexFunc(rows, func(r row) bool { return r.id == p.trees.selected }))
	var items g.Group
	for i, r := range rows {
		items = append(items, p.rowHTML(r, i == entry))
	}
	return h.Div(h.Class("ws-rows"), h.Role("tree"), h.Aria("label", label),
		h.Aria("description", "F2 edits a row, and R switches its raw view"), items)
}

func (p *Panel) rowHTML(r row, isTabStop bool) g.Node {
	expandable := r.fetch != nil || len(r.children) > 0
	tools := p.rowTools(r.node)
	content := g.Group{rowText(r.node, tools), badges(r.node, p.trees.raw[r.id])}
	if r.id == p.trees.editing {
		content = p.editorHTML(r.node)
	}
	return h.Div(h.ID(r.id), h.Class("ws-row"), h.Role("treeitem"), view.TabStop(isTabStop),
		h.Aria("level", strconv.Itoa(r.level)), h.Aria("posinset", strconv.Itoa(r.position)), h.Aria("setsize", strconv.Itoa(r.siblings)),
		view.AriaFlag("selected", r.id == p.trees.selected), g.If(expandable, view.AriaFlag("expanded", p.trees.isOpen(r.node))),
		h.Data("id", r.id), h.Data("action", "value.click"), h.Data("focus", "value.select"), h.Data("toggle", "value.toggle"),
		g.Map(tools, func(t tool) g.Node { return h.Data(t.attribute, t.action) }),
		r.place.Attrs(r.place.span()),
		slices.Repeat(g.Group{h.Span(h.Class("ws-indent"))}, min(r.level-1, maxIndent)),
		h.Span(h.Class("ws-twisty"), g.If(expandable, h.Data("action", "value.toggle"))),
		content)
}

func rowText(n *node, tools []tool) g.Node {
	if n.isGroup {
		return h.Span(h.Class("ws-row-text ws-dim"), g.Text(n.name))
	}
	s := n.snapshot
	text, class := s.Value, valueClass(s.Value)
	if s.Error != "" {
		text, class = "<"+s.Error+">", "ws-unavailable"
	}
	if n.changed {
		class += " ws-changed"
	}
	tip := s.Type
	if s.Address != nil {
		tip += " at " + view.Hex(*s.Address)
	}
	return h.Span(h.Class("ws-row-text"), h.Title(strings.TrimSpace(tip+"\n"+text)),
		g.If(n.name != "", h.Span(h.Class("ws-key ws-ellipsis"), h.Span(h.Class("ws-name"), g.Text(n.name)), g.Text(": "))),
		h.Span(h.Class("ws-value ws-ellipsis"), h.Span(h.Class(class), g.Text(text))),
		g.If(n.changed, h.Span(h.Class("ws-unseen"), g.Text(" (changed)"))),
		toolsHTML(tools))
}

func valueClass(text string) string {
	switch {
	case strings.HasPrefix(text, `"`):
		return "ws-string"
	case text == "true" || text == "false" || text != "" && strings.ContainsAny(text[:1], "-0123456789"):
		return "ws-number"
	}
	return ""
}

func badges(n *node, isRaw bool) g.Node {
	s, object := n.snapshot, view.Shown(n.snapshot)
	return g.Group{
		g.If(isRaw, badge("", "raw", "Shown as DWARF describes it, without formatting")),
		g.If(s.ByValue, badge("", "by value", "Passed by value: this is the function's own copy")),
		// A member is recovered just as its whole is.
		g.If(s.Recovered && (n.parent == nil || !n.parent.owner().snapshot.Recovered),
			badge("ws-badge-warning", "recovered", "This is the value on entry, as the caller passed it. The function may have assigned to it since.")),
		g.If(s.Uncertain, badge("ws-badge-warning", "uncertain", "The code is optimised, and "+cmp.Or(s.Doubt, "this may be stale"))),
		g.Iff(view.HasPadding(object), func() g.Node { return view.PaddingBadge(object.Layout) }),
	}
}

// A tool is something that can be done to a row, with a button or with a key.
type tool struct{ attribute, action, icon, label string }

func (p *Panel) rowTools(n *node) (tools []tool) {
	if n.value != nil && (n.snapshot.Formatted || p.trees.raw[n.id]) {
		tools = append(tools, tool{"raw", "value.raw", "raw", "Switch the raw view on or off (R)"})
	}
	if n.value != nil && n.snapshot.Address != nil && p.has(MemorySection) {
		tools = append(tools, tool{"memory", "value.memory", "memory", "Show in memory (M)"})
	}
	if p.findWatch(n.id) >= 0 {
		return append(tools, tool{"edit", "value.edit", "edit", "Edit the expression (F2)"}, tool{"remove", "watch.remove", "close", "Remove (Delete)"})
	}
	if isEditable(n) {
		tools = append(tools, tool{"edit", "value.edit", "edit", "Edit the value (F2)"})
	}
	return tools
}

// isEditable is also true of a scalar that cannot be written, so that trying says why.
func isEditable(n *node) bool {
	if n.value == nil || n.snapshot.Error != "" {
		return false
	}
	kind := n.value.Type.Unaliased().Kind
	return kind == debuginfo.KindBase || kind == debuginfo.KindEnum || kind == debuginfo.KindPointer
}

// toolsHTML renders buttons for the pointer. The keyboard has the row's own keys instead.
func toolsHTML(tools []tool) g.Node {
	return g.If(len(tools) > 0, h.Span(h.Class("ws-row-tools"), h.Aria("hidden", "true"),
		g.Map(tools, func(t tool) g.Node { return iconButton(t.icon, t.action, t.label, view.TabStop(false)) })))
}

func (p *Panel) editorHTML(n *node) g.Group {
	name, label, text := "", "Watch expression", n.name
	if p.findWatch(n.id) < 0 {
		name, label, text = n.name+":", "New value of "+cmp.Or(n.name, "the result"), editableText(n)
	}
	return g.Group{
		g.If(name != "", h.Span(h.Class("ws-name ws-mono ws-key ws-ellipsis"), g.Text(name))),
		h.Form(h.Class("ws-grow"), h.Data("submit", "value.set"), h.Data("cancel", "value.cancel"),
			textField(n.id+"-editor", "text", label, text, h.Data("autofocus", ""))),
		problem(p.trees.editErr),
	}
}

// editableText gives a value as an expression would spell it.
func editableText(n *node) string {
	if n.value != nil && n.value.Type.Unaliased().Kind == debuginfo.KindPointer {
		if address, err := n.value.Uint(); err == nil {
			return view.Hex(address)
		}
	}
	if number, _, isCharacter := strings.Cut(n.snapshot.Value, " '"); isCharacter {
		return number
	}
	return n.snapshot.Value
}
