package view

import (
	"cmp"
	"strings"

	"github.com/wasmscope/wasmscope/layout"
)

// maxDeclarationLines bounds the nested members that a declaration spells out.
const maxDeclarationLines = 20000

// A declarationLine is one line of a type's annotated declaration.
type declarationLine struct {
	layout.Span
	placed  bool // the line has an offset and a size, which a closing brace has not
	padding bool
	depth   int
	text    string
	note    string
}

// declare writes a type as its source would, with the holes where they fall.
func declare(l *layout.Layout) []declarationLine {
	d := declaration{root: l}
	if len(l.Members) == 0 && (l.Kind == layout.Scalar || l.Kind == layout.Array) {
		return []declarationLine{{Span: layout.Span{BitSize: l.Bits()}, placed: true, text: l.Name}}
	}
	d.lines = append(d.lines, declarationLine{text: title(l) + " {"})
	d.members(l, 0, 1, nil)
	return append(d.lines, declarationLine{text: "}"})
}

// title gives a type's name with its keyword, such as "struct Potion".
func title(l *layout.Layout) string {
	if l.Kind == layout.Scalar || l.Kind == layout.Array || strings.HasPrefix(l.Name, string(l.Kind)+" ") {
		return l.Name
	}
	return string(l.Kind) + " " + l.Name
}

type declaration struct {
	root  *layout.Layout
	lines []declarationLine
}

// members lists the members of l, which lies at base. For a variant, tag is its enum's tag.
func (d *declaration) members(l *layout.Layout, base int64, depth int, tag *layout.Span) {
	end := base
	for i := range l.Members {
		m := &l.Members[i]
		at := layout.Span{BitOffset: base + m.BitOffset, BitSize: m.BitSize}
		d.holes(end, at.BitOffset, depth, tag)
		d.member(l, m, at, depth)
		if !m.IsBase() || !m.Layout.IsEmpty() {
			end = max(end, at.End())
		}
	}
	d.holes(end, base+l.Bits(), depth, tag)
}

func (d *declaration) member(in *layout.Layout, m *layout.Member, at layout.Span, depth int) {
	line := declarationLine{Span: at, placed: true, depth: depth}
	spelledOut := (m.Name == "" && len(m.Layout.Members) > 0 || m.Role == layout.Variant) && len(d.lines) < maxDeclarationLines
	if !spelledOut {
		line.text, line.note = m.Declaration(), d.note(m, at)
		d.lines = append(d.lines, line)
		return
	}
	line.text = cmp.Or(m.Name, string(m.Layout.Kind)) + " {"
	d.lines = append(d.lines, line)
	var tag *layout.Span
	if m.Role == layout.Variant {
		tag = &layout.Span{}
		if t := in.Tag(); t != nil {
			*tag = layout.Span{BitOffset: at.BitOffset - m.BitOffset + t.BitOffset, BitSize: t.BitSize}
		}
	}
	d.members(m.Layout, at.BitOffset, depth+1, tag)
	d.lines = append(d.lines, declarationLine{depth: depth, text: "}"})
}

func (d *declaration) note(m *layout.Member, at layout.Span) string {
	var notes []string
	if m.IsBase() || m.Role == layout.VTable {
		notes = append(notes, string(m.Role))
	}
	if m.Role == layout.VirtualBase {
		notes = append(notes, "place inferred")
	}
	var inside int64
	if d.root.Truncated && m.Role != layout.BitField {
		inside = m.Layout.PaddingBits
	} else {
		for _, s := range d.root.PaddingIn(at) {
			inside += s.BitSize
		}
	}
	if m.IsBase() && m.Layout.IsEmpty() {
		notes = append(notes, "empty")
	} else if inside > 0 {
		notes = append(notes, "holds "+amount(inside)+" padding")
	}
	return strings.Join(notes, ", ")
}

// holes lists the padding between two members. In a union, it leaves out what another member covers.
func (d *declaration) holes(start, end int64, depth int, tag *layout.Span) {
	var holes []layout.Span
	switch {
	case start >= end:
	case tag != nil:
		holes = []layout.Span{layout.Between(start, min(end, tag.BitOffset)), layout.Between(max(start, tag.End()), end)}
	case d.root.Truncated && depth == 1:
		holes = []layout.Span{layout.Between(start, end)}
	default:
		holes = d.root.PaddingIn(layout.Between(start, end))
	}
	for _, hole := range holes {
		for _, part := range splitAtBytes(hole) {
			d.lines = append(d.lines, declarationLine{
				Span: part, placed: true, padding: true, depth: depth, text: amount(part.BitSize) + " padding",
			})
		}
	}
}

// splitAtBytes separates a span's whole bytes from the bits before and after them.
func splitAtBytes(s layout.Span) []layout.Span {
	first := min((s.BitOffset+7)/8*8, s.End())
	last := max(s.End()/8*8, first)
	var parts []layout.Span
	for _, part := range []layout.Span{layout.Between(s.BitOffset, first), layout.Between(first, last), layout.Between(last, s.End())} {
		if part.BitSize > 0 && s.BitSize > 0 {
			parts = append(parts, part)
		}
	}
	return parts
}
