package page

import (
	"fmt"
	"strings"

	"github.com/wasmscope/wasmscope/inspect"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
	"github.com/wasmscope/wasmscope/view"
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"
)

// instructionPage is how many instructions the view scrolls by. It shows three such pages at a time.
const instructionPage = 40

func (w *workspace) showInstructions() {
	w.following.Lock()
	defer w.following.Unlock()
	w.drawInstructions()
}

func (w *workspace) scrollInstructions(pages int) {
	w.page.change(func() { w.place.scrolled += pages })
	w.showInstructions()
}

// drawInstructions does nothing while another tool shows. The caller holds w.following.
func (w *workspace) drawInstructions() {
	var at place
	var shown bool
	if w.page.read(func() { at, shown = w.place, w.tool == "instructions" }); !shown {
		return
	}
	content := renderInstructions(at, func(path string) (source *text) {
		w.page.read(func() {
			if doc := w.documents.find(path); doc != nil {
				source = doc.text
			}
		})
		return source
	})
	w.show(func(s *screen) { s.setRegion("instructions", content) })
}

func renderInstructions(at place, sourceOf func(path string) *text) g.Node {
	if at.frame == nil || at.frame.JavaScript {
		return view.Empty("Pause in WebAssembly to see the function's instructions.")
	}
	module, err := at.frame.Module.Symbols()
	if err != nil {
		return view.Empty(err.Error())
	}
	listing, err := inspect.Disassemble(module, at.frame.Offset)
	if err != nil {
		return view.Empty(err.Error())
	}
	middlePage := min(listing.Index(at.frame.Offset)/instructionPage+at.scrolled, listing.Len()/instructionPage)
	first := max(0, middlePage-1) * instructionPage
	rows := listing.Slice(first, first+3*instructionPage)
	mapping, _ := module.Mapping()
	table := instructionTable{module: module, compacted: mapping != symbols.MappingDirect, at: at, sourceOf: sourceOf}
	more := func(count, pages int, where string) g.Node {
		return g.If(count > 0, h.P(h.Class("ws-empty"), h.Button(h.Type("button"), h.Class("ws-link"), commandAt("instructions", "", pages),
			g.Text(view.Count(count, where+" instruction")))))
	}
	return g.Group{
		more(first, -2, "earlier"), table.render(rows), more(listing.Len()-first-len(rows), 2, "later"),
		g.Iff(listing.Err != nil, func() g.Node { return view.Empty(listing.Err.Error()) }),
	}
}

type instructionTable struct {
	module    *symbols.Module
	compacted bool
	at        place
	sourceOf  func(path string) *text
}

func (t instructionTable) render(instructions []inspect.Instruction) g.Node {
	heading := func(label, meaning string) g.Node {
		return h.Th(g.Attr("scope", "col"), h.Title(meaning), g.Text(label))
	}
	var rows g.Group
	var previous symbols.Frame
	for _, in := range instructions {
		from := in.Source
		rows = append(rows, t.renderRow(in, from, from.File != previous.File || from.Line != previous.Line))
		previous = from
	}
	return h.Table(h.Class("instructions"), h.Aria("label", "Instructions of "+t.at.frame.Function),
		h.THead(h.Tr(
			heading("Offset", "From the start of the running module, as in stack traces"),
			g.If(t.compacted, heading("Compacted", "In the code section as it runs")),
			g.If(t.compacted, heading("Expanded", "In the code section before it was compacted, as DWARF counts")),
			heading("Instruction", ""), heading("Line", ""), heading("Source", ""),
		)),
		h.TBody(rows))
}

func (t instructionTable) renderRow(in inspect.Instruction, from symbols.Frame, newLine bool) g.Node {
	cell := func(class, text string) g.Node { return h.Td(g.If(class != "", h.Class(class)), g.Text(text)) }
	place, source := h.Td(), ""
	if newLine && from.Line > 0 {
		label := view.Frame{File: from.File, Line: from.Line}.Place()
		place = h.Td(h.Button(h.Type("button"), h.Class("ws-link"), commandAt("open", from.File, from.Line), g.Text(label)))
		source = strings.TrimSpace(t.sourceOf(from.File).line(from.Line))
	}
	offset := fmt.Sprintf("%#x", t.module.Wasm.FileOffset(in.Offset))
	return h.Tr(h.ID("at-"+offset), g.If(newLine, h.Class("new-line")),
		g.If(in.Offset == t.at.frame.Offset, g.Group{h.Aria("current", "step"), follow(offset)}),
		cell("dim", offset),
		g.Iff(t.compacted, func() g.Node {
			return g.Group{cell("dim", fmt.Sprintf("%#x", in.Offset)), cell("dim", t.expanded(in.Offset))}
		}),
		cell("", in.Text), place, cell("dim", source))
}

// expanded gives an offset in the build before compacting, or a range if it cannot be told exactly.
func (t instructionTable) expanded(offset objfile.CodeOffset) string {
	switch low, high, err := t.module.Addresses(offset); {
	case err != nil:
		return "unknown"
	case low != high:
		return fmt.Sprintf("%#x to %#x", low, high)
	default:
		return fmt.Sprintf("%#x", low)
	}
}
