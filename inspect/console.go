package inspect

import (
	"slices"
	"strconv"
	"strings"
)

const (
	// MaxEntries is how much of the console is kept.
	MaxEntries = 500
	// maxEntryText is how many bytes of a message are kept, from its end.
	maxEntryText = 8 << 10
)

// An Entry is a message in the console, or an expression with its result.
type Entry struct {
	ID int
	// Kind is "stdout", "stderr", "log" (from a logpoint), "note", "error" or "input".
	Kind   string
	Text   string
	Result []Row

	result *tree
}

type console struct {
	entries         []*Entry
	lastID, dropped int
}

func (c *console) add(kind, text string) *Entry {
	c.lastID++
	e := &Entry{ID: c.lastID, Kind: kind, Text: text}
	if c.entries = append(c.entries, e); len(c.entries) > MaxEntries {
		c.entries = slices.Delete(c.entries, 0, 1)
		c.dropped++
	}
	return e
}

func (c *console) list() []Entry {
	list := make([]Entry, len(c.entries))
	for i, e := range c.entries {
		list[i] = Entry{ID: e.ID, Kind: e.Kind, Text: e.Text, Result: e.result.rows()}
	}
	return list
}

func (c *console) results() (trees []*tree) {
	for _, e := range c.entries {
		if e.result != nil {
			trees = append(trees, e.result)
		}
	}
	return trees
}

// Print adds text of some [Entry.Kind] to the console. A program's unfinished line goes on with its
// next output.
func (m *Model) Print(kind, text string) {
	m.read(func() {
		var e *Entry
		if n := len(m.console.entries); n > 0 && (kind == "stdout" || kind == "stderr") {
			e = m.console.entries[n-1]
		}
		if e == nil || e.Kind != kind || strings.HasSuffix(e.Text, "\n") {
			e = m.console.add(kind, "")
		}
		if e.Text += text; len(e.Text) > maxEntryText {
			e.Text = "…" + strings.ToValidUTF8(e.Text[len(e.Text)-maxEntryText:], "")
		}
	})
	m.notify(Change{Parts: Console, Passing: true})
}

// ClearConsole empties the console.
func (m *Model) ClearConsole() {
	m.read(func() { m.console.entries, m.console.dropped = nil, 0 })
	m.readFocus()
	m.notify(Change{Parts: Console | Bytes | Memory})
}

// Evaluate evaluates an expression in the selected frame, and adds it and its result to the console.
func (m *Model) Evaluate(expression string) {
	if expression = strings.TrimSpace(expression); expression == "" {
		return
	}
	var e *Entry
	m.change(Console, func() { e = m.console.add("input", expression) })
	r := m.current()
	scope, err := r.freshScope()
	if err != nil {
		m.change(Console, func() { m.console.add("error", err.Error()+": expressions need a paused WebAssembly frame") })
		return
	}
	if v, err := r.evaluateOnce(scope, expression); err != nil {
		m.change(Console, func() { m.console.add("error", err.Error()) })
	} else {
		t := m.newTree(nil)
		t.addRoot(RowID("result", strconv.Itoa(e.ID)), "", ItemOf(v.Named(expression)))
		t.publish()
		over := false
		if m.change(Console, func() { e.result, over = t, m.history != r.history }); over {
			t.freeze()
		}
	}
	// The expression may have written to memory if it has a call or any of these operators.
	if strings.ContainsAny(expression, "=(") || strings.Contains(expression, "++") || strings.Contains(expression, "--") {
		m.written()
	}
}
