package page

import (
	"cmp"

	"github.com/wasmscope/wasmscope/debugger"
)

// place is where the selected frame stands. The zero value is a running program.
type place struct {
	stop  *debugger.Stop
	frame *debugger.Frame
	// sourceless says that the frame has no line. The open file is then hidden, or it would seem to be the frame's.
	sourceless bool
	path       string
	column     int // in the editor's units
	names      *names
	values     []valueMark
	// scrolled is how many pages of instructions the user has gone from the current one.
	scrolled int
}

// marks is what the editor shows.
type marks struct {
	Document    int64            `json:"document"`
	Current     *currentMark     `json:"current,omitempty"`
	Breakpoints []breakpointMark `json:"breakpoints,omitempty"`
	Values      []valueMark      `json:"values,omitempty"`
	Reveal      int              `json:"reveal,omitempty"`
}

type currentMark struct {
	Line   int    `json:"line"`
	Column int    `json:"column"`
	Style  string `json:"style"`
}

func (w *workspace) marks() (m marks) {
	doc, at := w.documents.active, w.place
	if doc == nil || doc.text == nil || at.sourceless {
		return m
	}
	m.Document, m.Breakpoints = doc.text.id, w.breakpointMarks(doc.path)
	if at.stop == nil || at.path != doc.path || at.frame.Line == 0 {
		return m
	}
	m.Current, m.Values = &currentMark{Line: at.frame.Line, Column: at.column}, at.values
	if at.stop.Reason == debugger.ReasonTrap && at.frame == at.stop.Frames[at.stop.Focus] {
		m.Current.Style = "trap"
	} else if at.frame != at.stop.Frames[0] {
		m.Current.Style = "caller"
	}
	return m
}

// followSelection shows the frame that is selected in the model.
func (w *workspace) followSelection() {
	w.following.Lock()
	defer w.following.Unlock()
	at := place{}
	if stop, index := w.model.Selected(); stop != nil && index < len(stop.Frames) {
		at.stop, at.frame = stop, stop.Frames[index]
	}
	_, before := w.state()
	if at.frame != nil && at.frame == before.frame {
		return
	}
	if at.frame != nil {
		w.locate(&at, before.names)
	}
	w.page.change(func() {
		if w.place = at; at.path != "" {
			w.documents.activate(at.path, at.frame.Line)
			w.tree.reveal(at.path)
		}
	})
	w.drawInstructions()
}

// locate reads a frame's source, and the values to show in it.
func (w *workspace) locate(at *place, known *names) {
	frame := at.frame
	if at.sourceless = frame.Line == 0; at.sourceless {
		return
	}
	at.path = cmp.Or(frame.File, "(evaluated script)")
	var doc *document
	w.page.read(func() { doc = w.documents.find(at.path) })
	if doc == nil {
		w.page.change(func() { doc = w.documents.activate(at.path, frame.Line) })
	}
	if frame.JavaScript {
		w.readScript(doc, frame)
		at.column = frame.Column
		return
	}
	module, _ := frame.Module.Symbols() // This cannot fail for a frame that has a line.
	sought := false
	// Seeking a missing file again would slow each step.
	if w.page.read(func() { sought = doc.origin == module }); !sought {
		w.readFrom(doc, module)
	}
	w.annotate(at, known)
}

// annotate works out the column and the values, if the frame's source is open.
func (w *workspace) annotate(at *place, known *names) {
	frame := at.frame
	module, _ := frame.Module.Symbols() // If this fails, no open file matches it below.
	var source *text
	w.page.read(func() {
		// In an edited file, names may have moved to other scopes.
		if doc := w.documents.find(at.path); doc != nil && doc.origin == module && doc.warning == "" {
			source = doc.text
		}
	})
	if source == nil {
		return
	}
	if frame.Column > 0 {
		at.column = 1 + editorColumn(source.line(frame.Line), frame.Column-1)
	}
	at.names = namesAt(module, frame, source, known)
	at.values = at.names.values(frame)
}

func (w *workspace) readScript(doc *document, frame *debugger.Frame) {
	source, err := frame.Source(w.ctx)
	w.page.change(func() {
		if doc.setText(frame, source.Text, nil); err != nil {
			doc.text, doc.failure = nil, err
		}
	})
}

// refreshValues draws the frame's source again, after a value was edited or the text was found.
func (w *workspace) refreshValues() {
	w.following.Lock()
	defer w.following.Unlock()
	if _, at := w.state(); at.frame != nil && !at.frame.JavaScript {
		w.annotate(&at, at.names)
		w.page.change(func() {
			if w.place.frame == at.frame {
				w.place.column, w.place.names, w.place.values = at.column, at.names, at.values
			}
		})
	}
}

// Span is part of a line, in the editor's units.
type Span struct {
	From int `json:"from"`
	To   int `json:"to"`
}

// Hover fills the panel's hover section with the value at a point of the active file, and returns
// the text that it belongs to. It returns nil if there is none.
func (p *Page) Hover(number, column int) *Span {
	w := p.current()
	if w == nil {
		return nil
	}
	_, at := w.state()
	if doc := w.activeDocument(); at.names == nil || doc == nil || doc.path != at.path {
		return nil
	}
	line := at.names.source.line(number)
	from, to, ok := expressionAt(line, byteOffset(line, column))
	if !ok || !at.names.allVisible(line[from:to], number) || !w.model.ShowHover(line[from:to]) {
		return nil
	}
	return &Span{editorColumn(line, from), editorColumn(line, to)}
}
