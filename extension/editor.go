package extension

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/wasmscope/wasmscope/inspect"
	"github.com/wasmscope/wasmscope/view"
	"github.com/wasmscope/wasmscope/view/panel"
)

// An extension cannot draw in DevTools' gutter. So the top of the pane follows the editor instead: it lists the
// pane's breakpoints in the open file, and offers one for the line of the cursor.
const (
	editorSection panel.Section = "editor"

	editHereAction = "edit-here"
	showLineAction = "show-line"
)

// cursor is where DevTools' editor stands. Its path is empty in a file that is no module's source.
type cursor struct {
	path string
	line int
}

// sourcePath returns the path of the source that DevTools knows by a URL, or "".
func (p *Plugin) sourcePath(url string) (path string) {
	loaded, _ := p.loadedModules()
	for _, m := range loaded {
		path = cmp.Or(path, m.sources.pathOf[url])
	}
	return path
}

func (t *Tab) moveCursor(to cursor) {
	t.mu.Lock()
	t.cursor = to
	t.mu.Unlock()
	t.showEditor()
}

func (t *Tab) showEditor() {
	breakpoints := t.model.Breakpoints()
	t.mu.Lock()
	defer t.mu.Unlock()
	t.browser.Show(map[panel.Section]string{editorSection: renderEditor(t.cursor, breakpoints).String()})
}

func renderEditor(at cursor, breakpoints []inspect.Breakpoint) g.Group {
	if at.path == "" {
		return nil
	}
	lineOf := func(b inspect.Breakpoint) int { _, line := b.Line(); return line }
	breakpoints = slices.DeleteFunc(breakpoints, func(b inspect.Breakpoint) bool {
		file, line := b.Line()
		return line == 0 || file != at.path && !strings.HasSuffix(at.path, "/"+file)
	})
	slices.SortStableFunc(breakpoints, func(a, b inspect.Breakpoint) int { return lineOf(a) - lineOf(b) })
	offer := "Add a condition on line "
	if slices.ContainsFunc(breakpoints, func(b inspect.Breakpoint) bool { return lineOf(b) == at.line }) {
		offer = "Edit the one on line "
	}
	return g.Group{
		h.P(h.Span(g.Text("In "+view.Safe(view.FileName(at.path)))), button(editHereAction, offer+strconv.Itoa(at.line))),
		h.Ul(h.Aria("label", "This pane's breakpoints in the open file"), g.Map(breakpoints, func(b inspect.Breakpoint) g.Node {
			line := strconv.Itoa(lineOf(b))
			return h.Li(h.Data("id", line), view.AriaFlag("current", lineOf(b) == at.line), view.AriaFlag("disabled", b.Disabled),
				g.If(b.Log != "", h.Class("logpoint")), button(showLineAction, line), h.Code(g.Text(view.Safe(clausesOf(b)))))
		})),
	}
}

func clausesOf(b inspect.Breakpoint) string {
	var clauses []string
	for _, clause := range [][2]string{{"if", b.Condition}, {"hits", b.Hits}, {"log", b.Log}} {
		if clause[1] != "" {
			clauses = append(clauses, clause[0]+" "+clause[1])
		}
	}
	return cmp.Or(strings.Join(clauses, ", "), "always")
}

func (t *Tab) actInEditor(action panel.Action) {
	t.mu.Lock()
	at := t.cursor
	t.mu.Unlock()
	if action.Action == editHereAction {
		t.panel.EditBreakpoint(at.path, at.line)
	} else if line, err := strconv.Atoi(action.ID); err == nil {
		t.reveal(at.path, line)
	}
}
