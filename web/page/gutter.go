package page

import (
	"errors"
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/view/panel"
)

type breakpointMark struct {
	Line  int    `json:"line"`
	Style string `json:"style"`
	Title string `json:"title"`
}

// markBreakpoints brings the gutter in line with the panel's list.
func (w *workspace) markBreakpoints() {
	w.marking.Lock()
	defer w.marking.Unlock()
	list := w.panel.Breakpoints()
	w.page.change(func() { w.breakpoints = list })
}

func (w *workspace) breakpointMarks(path string) (marks []breakpointMark) {
	for _, b := range w.breakpoints {
		file, line := panel.Line(b)
		if line > 0 && (file == path || len(b.Places) == 0 && strings.HasSuffix(path, "/"+file)) &&
			!slices.ContainsFunc(marks, func(m breakpointMark) bool { return m.Line == line }) {
			marks = append(marks, markOf(b, line))
		}
	}
	return marks
}

func markOf(b debugger.Breakpoint, line int) breakpointMark {
	m := breakpointMark{Line: line, Title: "breakpoint"}
	if b.Log != "" {
		m.Style, m.Title = "logpoint", "logpoint"
	} else if b.Condition != "" || b.Hits != "" {
		m.Style, m.Title = "conditional", "conditional breakpoint"
	}
	if b.Disabled {
		m.Style, m.Title = m.Style+" inactive", "disabled "+m.Title
	} else if len(b.Places) == 0 {
		m.Style, m.Title = m.Style+" inactive", "unbound "+m.Title
	}
	return m
}

// breakableFile returns the path of the active file, or why it cannot have breakpoints.
func (w *workspace) breakableFile() (string, error) {
	switch doc := w.activeDocument(); {
	case w.target == nil:
		return "", errors.New("breakpoints need a running program: start one with `wasmscope serve TARGET`")
	case doc == nil || doc.text == nil:
		return "", errors.New("open a source file first")
	case doc.text.codeLines == nil:
		return "", errors.New("breakpoints go in the sources of WebAssembly; to stop in JavaScript, write a debugger statement")
	default:
		return doc.path, nil
	}
}

func (w *workspace) toggleBreakpoint(line int) error {
	path, err := w.breakableFile()
	if err == nil {
		err = w.panel.ToggleBreakpoint(w.ctx, path, line)
		w.markBreakpoints()
	}
	return err
}

func (w *workspace) editBreakpoint(line int) error {
	path, err := w.breakableFile()
	if err == nil {
		w.panel.EditBreakpoint(path, line)
	}
	return err
}
