package view

import (
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/wasmscope/wasmscope/layout"
)

// HexDumpRow is how many bytes a row of a [HexDump] has.
const HexDumpRow = 16

// A HexDump shows a stretch of memory, with a type laid over the part that an object takes.
type HexDump struct {
	Start uint64
	// Rows each hold HexDumpRow bytes, or none where memory cannot be read.
	Rows [][]byte
	// Layout, which may be nil, describes the object at address At.
	Layout *layout.Layout
	At     uint64
	Space  string
}

// HTML renders the dump as a table.
func (d HexDump) HTML() g.Node {
	header := g.Group{h.Th(g.Text("Address"))}
	for i := range HexDumpRow {
		header = append(header, h.Th(g.Textf("%x", i)))
	}
	var rows g.Group
	for i, data := range d.Rows {
		rows = append(rows, d.row(d.Start+uint64(i)*HexDumpRow, data))
	}
	return h.Table(h.Class("ws-dump"),
		h.THead(h.Tr(header, h.Th(g.Text("Text")), h.Th(g.If(d.Layout != nil, g.Text("Members"))))), h.TBody(rows))
}

func (d HexDump) row(address uint64, data []byte) g.Node {
	object := Object{Layout: d.Layout, Data: data, From: int64(address - d.At)}
	var runs []layout.Run
	if d.Layout != nil {
		runs = object.runs(layout.Span{BitOffset: object.From * 8, BitSize: HexDumpRow * 8})
	}
	cells := make(g.Group, HexDumpRow)
	for i := range cells {
		cells[i] = d.cell(object, object.From+int64(i), runs)
	}
	text := slices.Clone(data)
	for i, b := range text {
		if b < ' ' || b > '~' {
			text[i] = '.'
		}
	}
	labels := runLabels(object, runs)
	return h.Tr(h.Th(g.Attr("scope", "row"), g.Textf("%08x", address)), cells,
		h.Td(h.Class("ws-dump-text"), g.Text(string(text))), h.Td(h.Class("ws-dump-members"), h.Title(labels), g.Text(labels)))
}

func (d HexDump) cell(object Object, offset int64, rowRuns []layout.Run) g.Node {
	bits := layout.Span{BitOffset: offset * 8, BitSize: 8}
	runs := slices.DeleteFunc(slices.Clone(rowRuns), func(run layout.Run) bool { return !run.Overlaps(bits) })
	class := ""
	if member := slices.IndexFunc(runs, func(run layout.Run) bool { return !run.IsPadding() }); member >= 0 {
		class = tint(runs[member])
	} else if len(runs) > 0 {
		class = "ws-padding"
	} else if offset == 0 {
		class = "ws-tint0"
	}
	return h.Td(g.If(class != "", h.Class(class)), g.If(len(runs) > 0, h.Title(runLabels(object, runs))),
		Link{d.Space, int64(d.At) * 8}.Attrs(bits), g.Text(object.hexAt(offset, "??")))
}

func runLabels(object Object, runs []layout.Run) string {
	labels := make([]string, len(runs))
	for i, run := range runs {
		if labels[i] = object.label(run); run.IsPadding() {
			labels[i] = amount(run.BitSize) + " padding"
		}
	}
	return strings.Join(labels, ", ")
}

// Hex gives an address as people read it.
func Hex(address uint64) string { return "0x" + strconv.FormatUint(address, 16) }
