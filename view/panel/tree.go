package panel

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/inspect"
	"github.com/wasmscope/wasmscope/layout"
	"github.com/wasmscope/wasmscope/view"
)

// maxIndent keeps the rows of a long linked list from leaving a narrow pane.
const maxIndent = 16

// roots says what the outermost rows of a tree are.
type roots int

const (
	valueRoots  roots = iota
	watchRoots        // editing one changes its expression
	resultRoots       // the console shows its expression already
)

// A row is one of a tree's, as it is drawn.
type row struct {
	inspect.Row
	isWatch, isTabStop bool
	hasWatchpoint      bool
}

// treeHTML renders an ARIA tree. Its rows are siblings that state their level.
func (p *page) treeHTML(label string, rows []inspect.Row, kind roots) g.Node {
	entry := max(0, slices.IndexFunc(rows, func(r inspect.Row) bool { return r.ID == p.Row }))
	var items g.Group
	var reasons view.Reasons
	for i, r := range rows {
		if brief := reasons.Failure(r.Error); r.ID != p.Row {
			r.Error = brief
		}
		if kind == resultRoots && r.Level == 1 {
			r.Name = ""
		}
		hasWatchpoint := inspect.WatchpointOn(p.Breakpoints, r.Name, r.Place).ID != 0
		items = append(items, p.rowHTML(row{r, kind == watchRoots && r.Level == 1, i == entry, hasWatchpoint}))
	}
	return h.Div(h.Class("ws-rows"), h.Role("tree"), h.Aria("label", label),
		h.Aria("description", "F2 edits a row, D opens its details, W sets a watchpoint on it, and R switches its raw view"), items)
}

func (p *page) rowHTML(r row) g.Node {
	tools := p.rowTools(r)
	content := g.Group{rowText(r.Row, tools), badges(r)}
	if r.ID == p.forms.row {
		content = p.editorHTML(r)
	}
	return h.Div(h.ID(r.ID), h.Class("ws-row"), h.Role("treeitem"), view.TabStop(r.isTabStop),
		h.Aria("level", strconv.Itoa(r.Level)), h.Aria("posinset", strconv.Itoa(r.Position)), h.Aria("setsize", strconv.Itoa(r.Siblings)),
		view.AriaFlag("selected", r.ID == p.Row), g.If(r.CanOpen, view.AriaFlag("expanded", r.Open)),
		h.Data("id", r.ID), h.Data("action", "value.click"), h.Data("focus", "value.select"), h.Data("toggle", "value.toggle"),
		g.Map(tools, func(t tool) g.Node { return h.Data(t.attribute, t.action) }),
		linkOf(r.Place).Attrs(layout.Span{BitSize: r.Place.Bits}),
		slices.Repeat(g.Group{h.Span(h.Class("ws-indent"))}, min(r.Level-1, maxIndent)),
		h.Span(h.Class("ws-twisty"), g.If(r.CanOpen, h.Data("action", "value.toggle"))),
		content,
		g.Iff(r.Details != nil, func() g.Node { return detailsHTML(r.Row) }))
}

func rowText(r inspect.Row, tools []tool) g.Node {
	if r.IsGroup {
		return h.Span(h.Class("ws-row-text ws-dim"), g.Text(r.Name))
	}
	text, class := r.Value, valueClass(r.Kind)
	if r.Pending {
		text, class = "evaluating…", "ws-unavailable"
	} else if r.Error != "" {
		text, class = "<"+r.Error+">", "ws-unavailable"
	}
	if r.Changed {
		class += " ws-changed"
	}
	tip := r.Type
	if r.Address != nil {
		tip += " at " + view.Hex(*r.Address)
	}
	preview := ""
	if r.Preview != "" && !r.Open {
		preview = " → " + r.Preview
	}
	return h.Span(h.Class("ws-row-text"), h.Title(strings.TrimSpace(tip+"\n"+text+preview)),
		g.If(r.Name != "", h.Span(h.Class("ws-key ws-ellipsis"), h.Span(h.Class("ws-name"), g.Text(r.Name)), g.Text(": "))),
		h.Span(h.Class("ws-value ws-ellipsis"), h.Span(h.Class(class), g.Text(text)), g.If(preview != "", h.Span(h.Class("ws-dim"), g.Text(preview)))),
		g.If(r.Changed, h.Span(h.Class("ws-unseen"), g.Text(" (changed)"))),
		toolsHTML(tools))
}

func valueClass(kind dwarfeval.Kind) string {
	switch kind {
	case dwarfeval.KindString:
		return "ws-string"
	case dwarfeval.KindBool, dwarfeval.KindInteger, dwarfeval.KindFloat, dwarfeval.KindAddress:
		return "ws-number"
	default:
		return ""
	}
}

func badges(r row) g.Node {
	object := inspect.Shown(r.Snapshot)
	return g.Group{
		g.If(r.hasWatchpoint, badge("", "watchpoint", "A watchpoint is on this value")),
		g.If(r.Raw, badge("", "raw", "Shown as DWARF describes it, without formatting")),
		g.If(r.ByValue, badge("", "by value", "Passed by value: this is the function's own copy")),
		g.Iff(r.Owners != nil, func() g.Node { return badge("", r.Owners.String(), "How many pointers share this value") }),
		g.If(!r.Inherited, g.Map(r.Marks(), func(mark dwarfeval.Mark) g.Node { return badge("ws-badge-warning", mark.Name, mark.Reason) })),
		g.Iff(view.HasPadding(object), func() g.Node { return view.PaddingBadge(object.Layout) }),
	}
}

// reasonsHTML explains each mark in a tree once.
func reasonsHTML(rows []inspect.Row) g.Node {
	var reasons view.Reasons
	var lines g.Group
	for _, r := range rows {
		for _, mark := range r.Marks() {
			if reasons.IsNew(mark.String()) {
				lines = append(lines, h.Div(h.Class("ws-detail"), g.Text(mark.Name+": "+mark.Reason)))
			}
		}
	}
	return lines
}

// A tool is something that can be done to a row, with a button or with a key.
type tool struct{ attribute, action, icon, label string }

func (p *page) rowTools(r row) (tools []tool) {
	if r.Live && (r.Formatted || r.Raw) {
		tools = append(tools, tool{"raw", "value.raw", "raw", "Switch the raw view on or off (R)"})
	}
	if r.Live && r.Address != nil && p.hasMemory {
		tools = append(tools, tool{"memory", "value.memory", "memory", "Show in memory (M)"})
	}
	if r.hasWatchpoint {
		tools = append(tools, tool{"watchpoint", "watchpoint.row", "watchpoint", "Remove the watchpoint (W)"})
	} else if r.Live && r.Place.Space == inspect.MemorySpace && p.Stop != nil {
		tools = append(tools, tool{"watchpoint", "watchpoint.row", "watchpoint", "Stop when this changes (W)"})
	}
	if r.Live {
		tools = append(tools, tool{"details", "value.details", "more", "Whole text, format and copy (D)"})
	}
	if r.isWatch {
		return append(tools, tool{"edit", "value.edit", "edit", "Edit the expression (F2)"}, tool{"remove", "watch.remove", "close", "Remove (Delete)"})
	}
	if r.EditText != "" {
		tools = append(tools, tool{"edit", "value.edit", "edit", "Edit the value (F2)"})
	}
	return tools
}

// toolsHTML renders buttons for the pointer. The keyboard has the row's own keys instead.
func toolsHTML(tools []tool) g.Node {
	return g.If(len(tools) > 0, h.Span(h.Class("ws-row-tools"), h.Aria("hidden", "true"),
		g.Map(tools, func(t tool) g.Node { return iconButton(t.icon, t.action, t.label, view.TabStop(false)) })))
}

func (p *page) editorHTML(r row) g.Group {
	name, label, text := "", "Watch expression", r.Name
	if !r.isWatch {
		name, label, text = r.Name+":", "New value of "+cmp.Or(r.Name, "the result"), r.EditText
	}
	return g.Group{
		g.If(name != "", h.Span(h.Class("ws-name ws-mono ws-key ws-ellipsis"), g.Text(name))),
		h.Form(h.Class("ws-grow"), h.Data("submit", "value.set"), h.Data("cancel", "value.cancel"),
			textField(r.ID+"-editor", "text", label, text, h.Data("autofocus", ""))),
		problem(p.forms.rowErr),
	}
}
