//go:build !js

package view

import (
	"github.com/wasmscope/wasmscope/layout"
)

const (
	// maxTextMapLines bounds one byte map in a terminal.
	maxTextMapLines = 64
	// maxTextMapBytes bounds the part of an object that such a map looks at.
	maxTextMapBytes = 1 << 14
	// maxLinesPerRun cuts a long array or a long hole short.
	maxLinesPerRun = 3
	hatch          = "░"
)

// byteMap prints an object's bytes as a staircase: a line for each member and each hole, with
// the bytes in the columns where they lie.
func (p *page) byteMap(o Object, indent int) {
	p.spaces(indent).put(faint, "offset  +0 +1 +2 +3 +4 +5 +6 +7").end()
	lines, shown := 0, int64(0)
	for _, run := range o.runs(layout.Span{BitSize: maxTextMapBytes * 8}) {
		if lines >= maxTextMapLines {
			break
		}
		lines += p.run(o, run, indent)
		shown = run.End()
	}
	if rest := o.Layout.Bits() - shown; rest > 0 {
		p.spaces(indent).putf(faint, "%6s  and %s more", "…", amount(rest)).end()
	}
	if warning := o.dirtyPaddingWarning(); warning != "" {
		p.spaces(indent).put(warnStyle, "! "+warning).end()
	}
}

// run prints one run, and returns how many lines it took.
func (p *page) run(o Object, run layout.Run, indent int) (lines int) {
	end := (run.End() + 7) / 8
	for offset := run.BitOffset / 8; offset < end; lines++ {
		if lines == maxLinesPerRun {
			p.spaces(indent).putf(faint, "%6s", "…").end()
			return lines + 1
		}
		rowEnd := min(end, (offset/bytesPerRow+1)*bytesPerRow)
		p.spaces(indent).putf(faint, "%6s", offsetText(max(offset*8, run.BitOffset))).spaces(1 + 3*int(offset%bytesPerRow))
		p.cells(o, run, offset, rowEnd)
		if lines == 0 {
			p.spaces(2+3*int((bytesPerRow-rowEnd%bytesPerRow)%bytesPerRow)).runLabel(o, run)
		}
		p.end()
		offset = rowEnd
	}
	return lines
}

// cells prints three columns for each byte. Padding is hatched between its digits.
func (p *page) cells(o Object, run layout.Run, from, to int64) {
	text, s, gap, unknown := "", plain, " ", "??"
	if o.Data == nil {
		unknown = "██"
	}
	if run.IsPadding() {
		s, gap, unknown = padStyle, hatch, hatch+hatch
	}
	for offset := from; offset < to; offset++ {
		if isBits(run) {
			text += gap + "··"
		} else {
			text += gap + o.hexAt(offset, unknown)
		}
	}
	if o.isDirty(run) {
		s = warnStyle
	}
	p.put(s, text)
}

func (p *page) runLabel(o Object, run layout.Run) {
	if run.IsPadding() {
		p.put(padStyle, amount(run.BitSize)+" padding")
	} else {
		p.put(nameStyle, o.label(run))
	}
	if isBits(run) {
		var digits []byte
		for bit := run.End() - 1; bit >= run.BitOffset; bit-- {
			digits = append(digits, o.bitAt(bit, "")...)
		}
		switch {
		case digits != nil:
			p.put(faint, " = 0b"+string(digits))
		case !run.IsPadding():
			p.put(faint, ", "+amount(run.BitSize))
		}
	}
	if o.isDirty(run) {
		p.put(warnStyle, ", not zero")
	}
}
