//go:build !js

package view

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/wasmscope/wasmscope/dwarfeval"
)

// This file prints the parts of a stop one by one, as a prompt is asked for them.

const (
	// numbersPerRow is how many elements of a list of numbers share a line.
	numbersPerRow = 10
	// maxColumn is the width beyond which a cell of a table no longer widens its column.
	maxColumn = 60
)

// Heading prints why and where a program stopped.
func (t *Terminal) Heading(s Stop) error {
	return t.print(func(p *page) {
		var top Frame
		if s.Focus < len(s.Frames) {
			top = s.Frames[s.Focus]
		}
		p.heading(s, top)
	})
}

// Frame prints one line of a stack.
func (t *Terminal) Frame(number int, frame Frame, inFocus bool) error {
	return t.print(func(p *page) { p.frame(number, frame, inFocus) })
}

// Stack prints a stack, with the frames of libraries folded.
func (t *Terminal) Stack(frames []Frame, focus int) error {
	return t.print(func(p *page) { p.stack(frames, focus) })
}

// Lines prints a file's lines from one number to another, as far as it has them, and marks the current one.
func (t *Terminal) Lines(lines [][]byte, from, to, current int) error {
	return t.print(func(p *page) {
		to = min(to, len(lines))
		for number := max(from, 1); number <= to; number++ {
			line, _ := SourceLine(lines[number-1], 1)
			p.sourceLine(number, len(strconv.Itoa(to)), line, number == current)
		}
	})
}

// Values prints variables, each on one line.
func (t *Terminal) Values(values []dwarfeval.Snapshot) error {
	return t.print(func(p *page) {
		for _, v := range values {
			p.spaces(2).value(v, false)
		}
	})
}

// Returned prints the value of a call that a step has left or passed over.
func (t *Terminal) Returned(v dwarfeval.Snapshot) error {
	return t.print(func(p *page) { p.spaces(4).returned(v) })
}

// Value prints a value that was asked for, with its children and its byte map if it was taken with those.
func (t *Terminal) Value(v dwarfeval.Snapshot) error {
	return t.print(func(p *page) {
		p.namedValue(v, true)
		isList := areElements(v.Children)
		if isList && !slices.ContainsFunc(v.Children, needsOwnLine) {
			p.numbers(v.Children)
		} else {
			for _, child := range v.Children {
				p.value(child, false)
			}
		}
		if rest := v.ChildCount - int64(len(v.Children)); len(v.Children) > 0 && rest > 0 {
			hint := ""
			if isList {
				hint = fmt.Sprintf("; a range such as [%d..%d] shows them", len(v.Children), min(v.ChildCount, 2*int64(len(v.Children))))
			}
			p.spaces(2).putf(faint, "… %d more%s", rest, hint).end()
		}
	})
}

// areElements reports whether children are named by their positions, as those of a list are, also behind a pointer.
func areElements(children []dwarfeval.Snapshot) bool {
	for i, child := range children {
		if child.Name != "["+strconv.Itoa(i)+"]" {
			return false
		}
	}
	return true
}

func needsOwnLine(v dwarfeval.Snapshot) bool {
	return v.Shape != dwarfeval.Scalar || v.Error != "" || len(v.Marks()) > 0
}

// numbers prints the elements of a list in rows, each after the index of its first.
func (p *page) numbers(elements []dwarfeval.Snapshot) {
	for row := range slices.Chunk(elements, numbersPerRow) {
		var texts []string
		for _, element := range row {
			texts = append(texts, element.Value)
		}
		p.spaces(2).put(nameStyle, row[0].Name).put(plain, " "+strings.Join(texts, ", ")).end()
	}
}

// Table prints rows in aligned columns. The last cell of a row takes as much room as it needs.
func (t *Terminal) Table(rows [][]string) error {
	widths := map[int]int{}
	for _, row := range rows {
		for i, cell := range row[:len(row)-1] {
			widths[i] = max(widths[i], min(width(cell), maxColumn))
		}
	}
	return t.print(func(p *page) {
		for _, row := range rows {
			for i, cell := range row {
				p.put(plain, cell).spaces(max(widths[i]-width(cell), 0) + 2)
			}
			p.end()
		}
	})
}
