package view

import (
	"fmt"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/wasmscope/wasmscope/layout"
)

const (
	// memberColours is how many tints the style sheet has for telling neighbours apart.
	memberColours = 5
	// lettersPerCell is how much of a path fits under a byte in a narrow pane.
	lettersPerCell = 5
)

// A Link ties an element to the bits that it shows, so that hovering a member lights its bytes
// and the reverse. Elements link only within one Space.
type Link struct {
	Space string
	// Base is the bit within the space at which the object starts.
	Base int64
}

// Attrs returns the attributes that link an element to a span of the object.
func (l Link) Attrs(s layout.Span) g.Node {
	if l.Space == "" {
		return nil
	}
	return h.Data("bits", fmt.Sprintf("%d %d %s", l.Base+s.BitOffset, l.Base+s.End(), l.Space))
}

// A ByteMap shows part of an object eight bytes to a row: each member's bytes above its name,
// padding hatched and labelled, and a row of bits for each byte that bit-fields divide.
type ByteMap struct {
	Object
	// Window is the part to show, in whole bytes.
	Window layout.Span
	Link   Link
	// Selected is a member to point out.
	Selected layout.Span
}

// HTML renders the map.
func (m ByteMap) HTML() g.Node {
	header := g.Group{h.Span(h.Class("ws-offset"))}
	for i := range bytesPerRow {
		header = append(header, h.Span(g.Textf("+%d", i)))
	}
	var rows g.Group
	all := m.rows()
	for i := 0; i < len(all); i++ {
		rows = append(rows, m.byteRow(all[i])...)
		// A bare type has no bytes to show, so the middle rows of a long member are left out.
		if same := sameRunRows(all[i:]); m.Data == nil && same > 2 {
			rows = append(rows, h.Div(h.Class("ws-map-gap"), h.Aria("hidden", "true"), g.Text("⋮")))
			i += same - 2
		}
	}
	return h.Div(h.Class("ws-map"), h.Role("list"), h.Aria("label", "Byte map of "+m.Layout.Name),
		h.Div(h.Class("ws-map-row ws-map-head"), h.Aria("hidden", "true"), header), rows)
}

// rows cuts the window's runs at the ends of rows.
func (m ByteMap) rows() (rows [][]layout.Run) {
	const rowBits = bytesPerRow * 8
	for _, run := range m.runs(m.Window) {
		for start, end := run.BitOffset, run.End(); start < end; start = run.End() {
			intoRow := (start - m.Window.BitOffset) % rowBits
			if intoRow == 0 {
				rows = append(rows, nil)
			}
			run.Span = layout.Between(start, min(end, start-intoRow+rowBits))
			rows[len(rows)-1] = append(rows[len(rows)-1], run)
		}
	}
	return rows
}

// sameRunRows counts the leading rows that one member, or one hole, fills.
func sameRunRows(rows [][]layout.Run) (n int) {
	for n < len(rows) && len(rows[n]) == 1 && fmt.Sprint(rows[n][0].Paths) == fmt.Sprint(rows[0][0].Paths) {
		n++
	}
	return n
}

// byteRow renders a row of bytes, and after it a row of bits for each divided byte.
func (m ByteMap) byteRow(runs []layout.Run) g.Group {
	var cells, bitRows g.Group
	for i := 0; i < len(runs); i++ {
		if !isBits(runs[i]) {
			cells = append(cells, m.run(runs[i], 8))
			continue
		}
		offset, first := runs[i].BitOffset/8, i
		for i+1 < len(runs) && runs[i+1].BitOffset/8 == offset {
			i++
		}
		cells = append(cells, m.dividedByte(offset))
		bits := g.Map(runs[first:i+1], func(run layout.Run) g.Node { return m.run(run, 1) })
		bitRows = append(bitRows, mapRow("ws-map-row ws-map-bits", "↳"+strconv.FormatInt(offset, 10),
			fmt.Sprintf("The bits of byte %d, lowest first", offset), bits))
	}
	return append(g.Group{mapRow("ws-map-row", offsetText(runs[0].BitOffset), "", cells)}, bitRows...)
}

func mapRow(class, label, tip string, cells g.Node) g.Node {
	return h.Div(h.Class(class), h.Role("none"),
		h.Span(h.Class("ws-offset"), h.Aria("hidden", "true"), g.If(tip != "", h.Title(tip)), g.Text(label)), cells)
}

// dividedByte stands in a row of bytes for one whose bits have their own row.
func (m ByteMap) dividedByte(offset int64) g.Node {
	return h.Div(h.Class("ws-run ws-divided ws-span1"), h.Aria("hidden", "true"), h.Title("Divided into bits: see the row below"),
		m.Link.Attrs(layout.Span{BitOffset: offset * 8, BitSize: 8}),
		g.If(m.Data != nil, h.Div(h.Class("ws-cells"), h.Span(g.Text(m.hexAt(offset, "??"))))),
		h.Div(h.Class("ws-label"), g.Text("bits")))
}

// run renders one run as cells of unit bits each.
func (m ByteMap) run(run layout.Run, unit int64) g.Node {
	var cells g.Group
	var content []string
	for bit := run.BitOffset; bit < run.End() && m.Data != nil; bit += unit {
		text := m.hexAt(bit/8, "??")
		if unit == 1 {
			text = m.bitAt(bit, "?")
		}
		content = append(content, text)
		cells = append(cells, h.Span(m.Link.Attrs(layout.Span{BitOffset: bit, BitSize: unit}), g.Text(text)))
	}
	span := run.BitSize / unit
	class, label := tint(run), m.label(run)
	description := fmt.Sprintf("%s: %s at offset %s", label, amount(run.BitSize), offsetText(run.BitOffset))
	switch {
	case run.IsPadding() && (span < 2 || span < 3 && m.isDirty(run)):
		class, label = "ws-padding", "pad"
	case run.IsPadding():
		class = "ws-padding"
	case len(run.Paths) == 1 && len(label) > lettersPerCell*int(span):
		label = label[strings.LastIndexByte(label, '.')+1:]
	}
	if m.isDirty(run) {
		class, label, description = class+" ws-dirty", label+" ≠ 0", description+", not zero"
		if span < 2 {
			label = "≠ 0"
		}
	}
	if run.Overlaps(m.Selected) {
		class += " ws-selected"
	}
	return h.Div(h.Class(fmt.Sprintf("ws-run ws-span%d %s", span, class)), h.Role("listitem"), m.Link.Attrs(run.Span),
		h.Title(description), g.If(content != nil, h.Aria("label", description+", holding "+strings.Join(content, " "))),
		g.If(cells != nil, h.Div(h.Class("ws-cells"), cells)),
		h.Div(h.Class("ws-label"), g.Text(label)))
}

func tint(run layout.Run) string { return "ws-tint" + strconv.Itoa(run.Group%memberColours) }

// Totals renders a line with the object's size and padding.
func (o Object) Totals() g.Node {
	l := o.Layout
	return h.Div(h.Class("ws-totals"),
		h.Span(g.Text(sizeSummary(l))),
		h.Span(g.If(l.PaddingBits > 0, h.Span(h.Class("ws-swatch ws-padding"))), g.Text(paddingSummary(l))))
}

// Warnings renders what is doubtful about the layout, and padding that is not zero.
func (o Object) Warnings() g.Node {
	return g.Group{Warning(o.Layout.Caveat), Warning(o.dirtyPaddingWarning())}
}

// Warning renders a short warning, or nothing if text is empty.
func Warning(text string) g.Node {
	return g.If(text != "", h.P(h.Class("ws-warning"), h.Role("note"), g.Text(text)))
}
