package debuginfo

import (
	"math"
	"slices"
)

// Binaryen breaks the ranges of lexical blocks as it does those of inlined calls. A block that has
// lost an end would hide its variables, or stretch over later code and lend it their names. So
// such a block gets the rows that lie within its known ends and within its lines in the source.

// MayHaveEnded reports whether a block's range was rebuilt around an address that may lie outside the block.
func (s *Scope) MayHaveEnded(address Address) bool {
	return slices.ContainsFunc(s.guessed, func(r Range) bool { return r.Contains(address) })
}

// IsRebuilt reports whether some of a block's ranges come from the lines of its code.
func (s *Scope) IsRebuilt() bool { return len(s.fragments) > 0 }

// blockRepair rebuilds the lexical blocks of one function.
type blockRepair struct {
	tree     *scopeTree
	extent   Range
	starting map[Address]Position
}

func (t *scopeTree) repairBlocks(lines []Line) {
	r := blockRepair{t, extentOf(t.calls[0].Ranges), map[Address]Position{}}
	rows := map[*Scope][]Line{}
	for i, line := range lines {
		// Code that lost its row stays with the row before it.
		if line.High = r.extent.High; i+1 < len(lines) {
			line.High = lines[i+1].Low
		}
		call := t.callAt(line.Low)
		r.starting[line.Low], rows[call] = line.Position, append(rows[call], line)
	}
	for _, call := range t.calls {
		r.repairWithin(call, rows[call], math.MaxInt)
	}
}

// repairWithin shares out a scope's rows among its blocks, all of which end by a line.
func (r blockRepair) repairWithin(parent *Scope, rows []Line, lastLine int) {
	blocks := slices.DeleteFunc(slices.Clone(parent.Children), (*Scope).IsCall)
	if len(blocks)*len(rows) > maxRepairWork {
		return
	}
	// A block has ended by the line on which its parent declares something else.
	declared := parent.declarations(false)
	var starts []Address
	sound := map[*Scope][]Range{}
	for _, block := range blocks {
		block.sortOutRanges(r.extent, r.starting)
		sound[block] = block.Ranges
		if own := block.declarations(true); len(own) > 0 {
			declared = append(declared, own[0])
		}
		for _, written := range block.Entry.writtenRanges() {
			starts = append(starts, written.Low)
		}
	}
	for _, block := range blocks {
		own, last := block.declarations(true), lastLine
		for _, at := range declared {
			if len(own) > 0 && at.File == own[0].File && at.Line > own[len(own)-1].Line {
				last = min(last, at.Line)
			}
		}
		isTaken := func(address Address) bool {
			return slices.ContainsFunc(blocks, func(other *Scope) bool {
				return slices.ContainsFunc(sound[other], func(r Range) bool { return r.Contains(address) })
			})
		}
		if len(own) > 0 {
			block.regain(rows, own, min(last, block.undoEarlyEnd(rows, own[0])), starts, isTaken)
		}
		r.repairWithin(block, slices.DeleteFunc(slices.Clone(rows), func(row Line) bool { return !block.Contains(row.Low) }), last)
	}
}

// undoEarlyEnd finds an end that Binaryen has moved up, with the row of the code that followed the
// block: the rows after that one go back into the block. It returns the last line that the block may have.
func (s *Scope) undoEarlyEnd(rows []Line, first Position) int {
	if len(s.fragments) > 0 || len(s.Ranges) == 0 {
		return math.MaxInt
	}
	last := s.Ranges[len(s.Ranges)-1]
	i := slices.IndexFunc(rows, func(row Line) bool { return row.Low == last.High })
	if i < 0 || i+1 == len(rows) || rows[i+1].Line < first.Line || rows[i+1].Line >= rows[i].Line {
		return math.MaxInt
	}
	s.fragments = []fragment{{Low: last.Low}}
	return rows[i].Line
}

// regain adds to a block the rows that its broken ranges may have held.
func (s *Scope) regain(rows []Line, declared []Position, lastLine int, starts []Address, isTaken func(Address) bool) {
	first, sure := declared[0], declared[len(declared)-1].Line
	var regained []Range
	for _, row := range rows {
		mayHold := func(f fragment) bool {
			return f.mayContain(row.Low) && (f.Low == 0 || !slices.ContainsFunc(starts, func(start Address) bool { return f.Low < start && start <= row.Low }))
		}
		hasBegun := row.Line >= first.Line
		if row.File != first.File || !hasBegun || row.Line > lastLine || !slices.ContainsFunc(s.fragments, mayHold) || isTaken(row.Low) {
			continue
		}
		regained = appendJoined(regained, row.Range)
		if row.Line <= first.Line || row.Line > sure {
			s.guessed = appendJoined(s.guessed, row.Range)
		}
	}
	s.Ranges = sortedRanges(slices.Concat(s.Ranges, regained))
}

// declarations lists where a scope declares its variables, by line. With nested, it includes its blocks.
func (s *Scope) declarations(nested bool) (declared []Position) {
	for e := range s.Entry.Children() {
		if at := e.Declared(); e.Tag() == TagVariable && at.Line > 0 {
			declared = append(declared, at)
		}
	}
	for _, child := range s.Children {
		if nested && !child.IsCall() {
			declared = append(declared, child.declarations(true)...)
		}
	}
	slices.SortFunc(declared, func(a, b Position) int { return a.Line - b.Line })
	return declared
}
