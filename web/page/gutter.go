package page

import (
	"errors"
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/inspect"
)

type breakpointMark struct {
	Line  int    `json:"line"`
	Style string `json:"style"`
	Title string `json:"title"`
}

func (w *workspace) breakpointMarks(path string) (marks []breakpointMark) {
	for _, b := range w.model.Breakpoints() {
		file, line := b.Line()
		if line > 0 && (file == path || len(b.Places) == 0 && strings.HasSuffix(path, "/"+file)) &&
			!slices.ContainsFunc(marks, func(m breakpointMark) bool { return m.Line == line }) {
			marks = append(marks, markOf(b, line))
		}
	}
	return marks
}

func markOf(b inspect.Breakpoint, line int) breakpointMark {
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
	if b.LineChanged {
		m.Style, m.Title = m.Style+" changed", m.Title+": "+b.Note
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
		err = w.model.ToggleBreakpoint(w.ctx, path, line)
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
