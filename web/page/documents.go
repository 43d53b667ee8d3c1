package page

import (
	"bytes"
	"errors"
	"path"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/wasmscope/wasmscope/symbols"
	"github.com/wasmscope/wasmscope/view"
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"
)

// maxOpenFiles bounds the tabs, which stepping opens unasked.
const maxOpenFiles = 12

// lastText numbers texts, by which the editor knows them.
var lastText atomic.Int64

// text is a source as it was read once. It never changes.
type text struct {
	id     int64
	bytes  []byte
	starts func() []int // of lines
	// codeLines is nil for JavaScript.
	codeLines func() []int
}

func newText(source []byte, codeLines func() []int) *text {
	t := &text{id: lastText.Add(1), bytes: source, codeLines: codeLines}
	t.starts = sync.OnceValue(func() []int {
		starts := []int{0}
		for i, b := range source {
			if b == '\n' || b == '\r' && (i+1 == len(source) || source[i+1] != '\n') {
				starts = append(starts, i+1)
			}
		}
		return append(starts, len(source))
	})
	return t
}

// line counts from 1, as the editor does, and is empty outside the text.
func (t *text) line(number int) string {
	if t == nil || number < 1 || number >= len(t.starts()) {
		return ""
	}
	return string(bytes.TrimRight(t.bytes[t.starts()[number-1]:t.starts()[number]], "\r\n"))
}

// document is an open file.
type document struct {
	path string
	// origin is the module or the JavaScript frame that it was last read from.
	origin  any
	text    *text // nil while it is first read, or if that failed
	failure error
	warning string
	// outdated is set when a dropped file may be a better text.
	outdated bool
}

// documents is the row of open files.
type documents struct {
	open   []*document
	active *document
	reveal int // a line of the active one, to show once it has a text
}

func (d *documents) find(path string) *document {
	if i := slices.IndexFunc(d.open, func(doc *document) bool { return doc.path == path }); i >= 0 {
		return d.open[i]
	}
	return nil
}

func (d *documents) activate(path string, line int) *document {
	if d.active, d.reveal = d.find(path), line; d.active == nil {
		d.active = &document{path: path}
		d.open = append(d.open, d.active)
		d.open = slices.Delete(d.open, 0, max(0, len(d.open)-maxOpenFiles))
	}
	return d.active
}

func (d *documents) close(doc *document) {
	i := slices.Index(d.open, doc)
	if i < 0 {
		return
	}
	if d.open = slices.Delete(d.open, i, i+1); doc == d.active {
		if d.active, d.reveal = nil, 0; len(d.open) > 0 {
			d.active = d.open[min(i, len(d.open)-1)]
		}
	}
}

func (d *documents) takeReveal() (line int) {
	if d.active != nil && d.active.text != nil {
		line, d.reveal = d.reveal, 0
	}
	return line
}

// activeDocument returns a copy, or nil.
func (w *workspace) activeDocument() (doc *document) {
	w.page.read(func() {
		if active := w.documents.active; active != nil {
			doc = new(*active)
		}
	})
	return doc
}

// openFile shows one of the modules' sources or an open script, at a line unless that is 0.
func (w *workspace) openFile(path string, line int) {
	var doc *document
	w.page.change(func() {
		doc, w.place.sourceless = w.documents.activate(path, line), false
		w.tree.reveal(path)
	})
	w.readFile(doc)
}

// closeFile closes the active file if path is empty.
func (w *workspace) closeFile(path string) {
	w.page.change(func() {
		d := &w.documents
		if path == "" {
			d.close(d.active)
		}
		if d.close(d.find(path)); d.active != nil {
			w.tree.reveal(d.active.path)
		} else {
			w.tree.reveal("")
		}
	})
}

// reloadFiles reads the open files again where their module has changed, as after a rebuild, or
// where they were not found before.
func (w *workspace) reloadFiles() {
	var open []*document
	w.page.read(func() { open = slices.Clone(w.documents.open) })
	for _, doc := range open {
		w.readFile(doc)
	}
	w.refreshValues()
}

// readFile reads a document from a module that has it, preferring the one that it came from.
func (w *workspace) readFile(doc *document) {
	var before document
	w.page.read(func() { before = *doc })
	var from *symbols.Module
	for _, m := range w.loadedModules() {
		if m.symbols != nil && (from == nil || before.origin == m.symbols) && slices.Contains(m.symbols.Sources(), doc.path) {
			from = m.symbols
		}
	}
	if from != nil {
		w.readFrom(doc, from)
	} else if before.origin == nil {
		w.page.change(func() { doc.failure = errors.New("no loaded module has this file") })
	}
}

func (w *workspace) readFrom(doc *document, from *symbols.Module) {
	fresh := false
	w.page.read(func() { fresh = doc.origin == from && doc.text != nil && !doc.outdated })
	if fresh {
		return
	}
	source, err := w.readSource(from, doc.path)
	w.page.change(func() {
		if err != nil {
			*doc = document{path: doc.path, origin: from, failure: err}
			return
		}
		doc.setText(from, source.Text, sync.OnceValue(func() []int { return from.MappedLines(doc.path) }))
		if source.Changed {
			doc.warning = "This file has changed since the build, so lines may not match. Build again."
		}
	})
}

// setText keeps the number of a text that is the same again, so the editor keeps its place in it.
func (doc *document) setText(origin any, source []byte, codeLines func() []int) {
	t := newText(source, codeLines)
	if doc.text != nil && bytes.Equal(doc.text.bytes, source) {
		t.id = doc.text.id
	}
	doc.origin, doc.text, doc.failure, doc.warning, doc.outdated = origin, t, nil, "", false
}

// openMain shows where a newly loaded program begins, if nothing else is open.
func (w *workspace) openMain() {
	for _, m := range w.loadedModules() {
		if at, ok := m.findMain(); ok && w.activeDocument() == nil {
			w.openFile(at.File, at.Line)
		}
	}
}

// findMain goes by the name section, since a search of DWARF for a name may read all of it.
func (m *module) findMain() (symbols.Frame, bool) {
	if m.symbols == nil {
		return symbols.Frame{}, false
	}
	for index, name := range m.symbols.Wasm.Names().Functions() {
		if name != "main" && name != "__original_main" && name != "__main_argc_argv" {
			continue
		}
		if body, ok := m.symbols.Wasm.BodyOf(index); ok {
			if frames := m.symbols.Frames(body.Start); len(frames) > 0 && frames[0].Line > 0 {
				return frames[0], true
			}
		}
	}
	return symbols.Frame{}, false
}

// Source returns the name and the text of the document that the editor was told to show.
func (p *Page) Source(id int64) (name string, source []byte) {
	if doc := p.documentOf(id); doc.text != nil {
		return view.FileName(doc.path), doc.text.bytes
	}
	return "", nil
}

// CodeLines lists a document's lines that have code.
func (p *Page) CodeLines(id int64) []int {
	if t := p.documentOf(id).text; t != nil && t.codeLines != nil {
		return t.codeLines()
	}
	return nil
}

// documentOf is empty for a text that has been closed meanwhile.
func (p *Page) documentOf(id int64) (found document) {
	if w := p.current(); w != nil {
		p.read(func() {
			for _, doc := range w.documents.open {
				if doc.text != nil && doc.text.id == id {
					found = *doc
				}
			}
		})
	}
	return found
}

// labelOf gives a file's name, with its folder if another open file has the same name.
func (d *documents) labelOf(doc *document) string {
	name := view.FileName(doc.path)
	if slices.ContainsFunc(d.open, func(other *document) bool { return other != doc && view.FileName(other.path) == name }) {
		return view.FileName(path.Dir(doc.path)) + "/" + name
	}
	return name
}

func (d *documents) renderTabs() g.Node {
	if len(d.open) == 0 {
		return nil
	}
	return h.Div(h.Class("tabs"), h.Role("tablist"), h.Aria("label", "Open files"), g.Map(d.open, func(doc *document) g.Node {
		active := doc == d.active
		return h.Div(h.Role("tab"), command("open", doc.path), h.Data("close", "close"), h.Title(doc.path),
			view.AriaFlag("selected", active), view.TabStop(active), g.If(active, follow(doc.path)), g.Text(d.labelOf(doc)),
			h.Span(h.Class("icon icon-close"), command("close", doc.path), h.Title("Close"), h.Aria("hidden", "true")))
	}))
}
