//go:build !js

package view

import (
	"strconv"
	"strings"

	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/inspect"
)

// sourceContext is how many lines are shown on each side of the current one.
const sourceContext = 2

// Stop prints where a program stopped: the source line, the values and the stack.
func (t *Terminal) Stop(s Stop) error {
	return t.print(func(p *page) {
		var top Frame
		if s.Focus < len(s.Frames) {
			top = s.Frames[s.Focus]
		}
		p.heading(s, top)
		p.source(s, top.Line)
		p.end()
		for _, v := range s.Returned {
			p.spaces(2).returned(v)
		}
		for _, v := range s.Values {
			p.value(v, s.ByteMaps == AllByteMaps || s.ByteMaps != NoByteMaps && (s.Named || v.ByValue))
		}
		if len(s.Returned)+len(s.Values) > 0 {
			p.blankLine()
		}
		p.stack(s.Frames, s.Focus)
		p.end()
	})
}

func (p *page) heading(s Stop, top Frame) {
	p.put(strong, s.Title)
	if top.Function != "" {
		p.put(plain, " in ").put(strong, top.Brief().Function)
	}
	if top.File != "" {
		p.put(plain, " at "+top.Place())
	}
	if s.Thread != "" {
		p.put(plain, " ["+s.Thread+"]")
	}
	p.end()
}

func (p *page) source(s Stop, current int) {
	for number := current - sourceContext; number <= current+sourceContext && current > 0; number++ {
		if line, ok := SourceLine(s.Source, number); ok {
			p.sourceLine(number, len(strconv.Itoa(current+sourceContext)), line, number == current)
		}
	}
	for line := range strings.Lines(s.SourceNote) {
		p.spaces(2).put(faint, strings.TrimSuffix(line, "\n")).end()
	}
}

func (p *page) sourceLine(number, digits int, line string, isCurrent bool) {
	mark, style := " ", faint
	if isCurrent {
		mark, style = ">", strong
	}
	p.putf(style, "%s %*d | %s", mark, digits, number, line).end()
}

// returned prints a value whose name ends in a verb: "area() returned 7".
func (p *page) returned(v dwarfeval.Snapshot) {
	p.put(nameStyle, v.Name).put(plain, " "+v.Marked()).put(faint, "  // "+v.Type).end()
}

// value is namedValue, indented as one of a list.
func (p *page) value(v dwarfeval.Snapshot, withMap bool) { p.spaces(2).namedValue(v, withMap) }

// namedValue prints a value, and its byte map too if withMap and it was taken with its bytes.
func (p *page) namedValue(v dwarfeval.Snapshot, withMap bool) {
	p.put(nameStyle, v.Name)
	if v.Error != "" {
		p.put(plain, " = ").put(faint, "<"+p.reasons.Failure(v.Error)+">").end()
		return
	}
	p.put(plain, " = "+v.Value)
	for _, mark := range v.Marks() {
		if p.reasons.IsNew(mark.String()) {
			p.put(padStyle, "  "+mark.String())
		} else {
			p.put(padStyle, "  ("+mark.Name+")")
		}
	}
	object := inspect.Shown(v)
	hasMap := withMap && len(object.Bytes) > 0 && (inspect.IsStruct(object) || HasPadding(object))
	if !hasMap || v.Target != nil {
		p.put(faint, "  // "+v.Type)
	}
	if v.Owners != nil {
		p.put(faint, ", "+v.Owners.String())
	}
	if !hasMap && HasPadding(object) {
		p.put(faint, ", ").put(padStyle, PaddingTotal(object.Layout))
	}
	if p.end(); hasMap {
		p.object(object)
	}
}

func (p *page) object(v dwarfeval.Snapshot) {
	p.spaces(4).put(faint, objectFacts(v)+", ")
	if v.Layout.PaddingBits > 0 {
		p.put(padStyle, PaddingTotal(v.Layout)).end()
	} else {
		p.put(faint, PaddingTotal(v.Layout)).end()
	}
	p.byteMap(ObjectOf(v), 4)
	p.end()
}

func objectFacts(v dwarfeval.Snapshot) string {
	facts := v.Type
	if v.ByValue {
		facts += " passed by value"
	}
	facts += ", " + amount(v.Layout.Bits())
	if v.Address != nil {
		facts += " at " + Hex(*v.Address)
	}
	return facts
}
