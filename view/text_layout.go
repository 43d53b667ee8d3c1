//go:build !js

package view

import (
	"github.com/wasmscope/wasmscope/layout"
)

// maxNoteColumn keeps one long line from pushing every comment far to the right.
const maxNoteColumn = 48

// Layouts prints each type's annotated declaration, its byte map, and a smaller order if any.
func (t *Terminal) Layouts(layouts []*layout.Layout) error {
	return t.print(func(p *page) {
		for i, l := range layouts {
			if i > 0 {
				p.end()
			}
			p.layout(l)
		}
	})
}

func (p *page) layout(l *layout.Layout) {
	p.put(strong, title(l)).put(plain, ": "+totals(l)).end()
	if l.Caveat != "" {
		p.put(warnStyle, "! "+l.Caveat).end()
	}
	p.end()
	p.declaration(declare(l))
	if l.Size > 0 {
		p.end()
		p.byteMap(Object{Layout: l}, 2)
	}
	if r := l.Reorder(); r != nil {
		p.end()
		p.spaces(2).put(goodStyle, savingText(r)+":").end()
		for _, m := range r.Members {
			p.spaces(4).put(plain, m.Declaration()).end()
		}
	}
}

func (p *page) declaration(lines []declarationLine) {
	noteColumn := 0
	for _, line := range lines {
		if line.note != "" {
			noteColumn = max(noteColumn, min(2*line.depth+width(line.text), maxNoteColumn))
		}
	}
	for i, line := range lines {
		offset, size := "", ""
		if line.placed {
			offset, size = offsetText(line.BitOffset), sizeText(line.BitSize)
		} else if i == 0 {
			offset, size = "offset", "size"
		}
		p.putf(faint, "%8s %7s", offset, size).spaces(2 + 2*line.depth)
		if line.padding {
			p.put(padStyle, hatch+hatch+hatch+" "+line.text)
		} else {
			p.put(plain, line.text)
		}
		if line.note != "" {
			p.spaces(noteColumn-2*line.depth-width(line.text)).put(faint, "  // "+line.note)
		}
		p.end()
	}
}

// Ranking prints the types that have padding, which come ordered by how much.
func (t *Terminal) Ranking(layouts []*layout.Layout) error {
	return t.print(func(p *page) {
		const row = "%16s %9s %6s %10s  "
		padded := Wasteful(layouts)
		if len(padded) > 0 {
			p.putf(faint, row+"type", "padding", "size", "share", "can save").end()
		}
		for _, l := range padded {
			saving := ""
			if r := l.Reorder(); r != nil {
				saving = amount(r.Saves * 8)
			}
			p.putf(plain, row, amount(l.PaddingBits), amount(l.Bits()), paddingShare(l), saving).put(nameStyle, title(l)).end()
		}
		p.put(strong, rankingSummary(len(padded), len(layouts))).end()
	})
}

// Diff prints the shared types that differ between two files, member by member.
func (t *Terminal) Diff(c Comparison) error {
	return t.print(func(p *page) {
		column := max(width(c.Left), width(c.Right), 14)
		for _, d := range c.Differences {
			p.put(strong, title(d.Left)).put(plain, ": "+differenceSummary(d)).end()
			p.putf(faint, "    %*s  %*s  member (offset +size)", column, c.Left, column, c.Right).end()
			for _, pair := range d.Members {
				s, mark := faint, " "
				if pair.Differs() {
					s, mark = plain, "*"
				}
				p.putf(s, "  %s %*s  %*s  %s", mark, column, placeText(pair.Left), column, placeText(pair.Right), pairText(pair)).end()
			}
			p.end()
		}
		p.put(strong, c.summary()).end()
	})
}
