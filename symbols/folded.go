package symbols

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/objfile"
)

// From -O3 and -Os on, Binaryen folds branches that end in the same code. It moves the copy that comes first in the
// function to where the branches meet, and keeps that copy's line for all of them. Nothing records this, so code
// after a join is doubted for as long as its line seems to lie inside one of the branches.

// place is where an instruction stands in the source.
type place struct {
	lines   []int // of the active calls, outermost first; nil if it has no line
	columns []int // likewise
}

// inlinedLine names a line of a call that may be inlined, by the lines that lead to it.
type inlinedLine struct {
	callers string
	line    int
}

func (p place) lineAt(level int) inlinedLine {
	if level == 0 {
		return inlinedLine{line: p.lines[0]}
	}
	return inlinedLine{fmt.Sprint(p.lines[:level]), p.lines[level]}
}

// sharesCall reports whether two places lie in the same call at a level of inlining.
func (p place) sharesCall(other place, level int) bool {
	return level < min(len(p.lines), len(other.lines)) && slices.Equal(p.lines[:level], other.lines[:level])
}

func (p place) compare(other place) int { return slices.Compare(p.lines, other.lines) }

// join is where several branches meet.
type join struct {
	depth  int   // of the blocks around it
	latest place // of the branch that comes last in the source
	// indents is set if that branch does not come last in the code, so that its copy may be the one that was kept.
	// For each call that holds all the branches, it has their least column: the code after them starts further left.
	indents []int
}

// mayHold reports whether code that follows the join may come from inside its branches.
func (f foldFinder) mayHold(j join, p place) bool {
	order := p.compare(j.latest)
	for level, indent := range j.indents {
		if order > 0 && indent > 0 && p.sharesCall(j.latest, level) && f.indents[p.lineAt(level)] >= indent {
			return true
		}
	}
	return order < 0
}

type foldFinder struct {
	*objfile.Graph
	m         *Module
	function  *debuginfo.Function
	optimised bool
	indents   map[inlinedLine]int        // the least column of each line
	starts    map[int]objfile.CodeOffset // the first instruction of each line of the outermost call
}

// findFoldedCode lists the code of a function that may stand for several lines.
func (m *Module) findFoldedCode(body objfile.Body, function *debuginfo.Function) (folded []Span) {
	g, err := m.Wasm.FeasibleGraph(body)
	if err != nil {
		return nil
	}
	f := foldFinder{g, m, function, m.wasOptimised(function), map[inlinedLine]int{}, map[int]objfile.CodeOffset{}}
	for _, row := range slices.Backward(m.BodyLines(body.Start)) {
		p := f.placeOf(row.Start)
		for level, column := range p.columns {
			if line := p.lineAt(level); column > 0 {
				f.indents[line] = min(column, cmp.Or(f.indents[line], column))
			}
		}
		if p.lines != nil && p.columns[0] > 0 {
			f.starts[p.lines[0]] = row.Start
		}
	}
	var open []join
	depth := 0
	for at := objfile.Node(1); at < g.Returned()-1; at++ {
		switch previous := g.Op(at - 1); {
		case previous.OpensBlock():
			depth++
		case previous.StartsArm():
			open = slices.DeleteFunc(open, func(j join) bool { return j.depth >= depth })
		case previous == objfile.OpEnd || previous == objfile.OpDelegate:
			depth--
			open = slices.DeleteFunc(open, func(j join) bool { return j.depth > depth })
			if j, ok := f.joinAt(at, depth-f.endsFrom(at)); ok {
				open = append(open, j)
			}
		case !f.optimised && f.endsStatement(at-1):
			// The join is gone if the other branch turned out to be dead. The line then goes back to one that had no code.
			before, here := f.placeOf(g.Offset(at-1)), f.placeOf(g.Offset(at))
			if here.lines != nil && here.compare(before) < 0 && f.starts[here.lines[0]] == g.Offset(at) {
				open = append(open, join{depth: depth, latest: before})
			}
		}
		if len(open) == 0 || g.Op(at).IsMarker() {
			continue
		}
		here := f.placeOf(g.Offset(at))
		open = slices.DeleteFunc(open, func(j join) bool { return !f.mayHold(j, here) && here.compare(j.latest) != 0 })
		if slices.ContainsFunc(open, func(j join) bool { return f.mayHold(j, here) }) {
			folded = append(folded, Span{g.Offset(at), g.Offset(at + 1)})
		}
	}
	return mergeSpans(folded)
}

// endsFrom counts the blocks that end in a row from an instruction on. The code after a join lies outside them.
func (f foldFinder) endsFrom(at objfile.Node) (count int) {
	for ; at < f.Returned() && f.Op(at) == objfile.OpEnd; at++ {
		count++
	}
	return count
}

// endsStatement reports whether an instruction is a drop, a store or a call, which most statements end with.
func (f foldFinder) endsStatement(at objfile.Node) bool {
	_, stores := f.Op(at).Access()
	return stores || f.Op(at) == objfile.OpDrop || f.Op(at).IsCall()
}

// joinAt describes the branches that lead to an instruction, if there are several.
func (f foldFinder) joinAt(target objfile.Node, depth int) (join, bool) {
	var branches []place
	for _, from := range slices.Sorted(f.Predecessors(target)) {
		// The end of a block that nothing falls out of is no branch.
		if f.IsInstruction(from) && len(slices.Collect(f.Predecessors(from))) > 0 {
			if p := f.placeOf(f.Offset(from)); p.lines != nil {
				branches = append(branches, p)
			}
		}
	}
	if len(branches) < 2 {
		return join{}, false
	}
	j := join{depth: depth, latest: slices.MaxFunc(branches, place.compare)}
	if branches[len(branches)-1].compare(j.latest) < 0 {
		earliest := slices.MinFunc(branches, place.compare)
		for level := 0; earliest.sharesCall(j.latest, level); level++ {
			j.indents = append(j.indents, f.indentOfBranches(earliest.lines[level], j.latest.lineAt(level)))
		}
	}
	return j, true
}

// indentOfBranches returns the least column of the branches that end on two lines, or 0 if they show no sign of a fold.
func (f foldFinder) indentOfBranches(first int, latest inlinedLine) (least int) {
	last, indentOf := latest.line, func(line int) int { return f.indents[inlinedLine{latest.callers, line}] }
	// Optimised code is out of order everywhere, so there the last branch must seem to go on in the next line.
	if f.optimised {
		if next := indentOf(last + 1); next >= indentOf(last) {
			return next
		}
		return 0
	}
	// The next line counts too. If it is not part of the branch, it is mostly a closing brace, which has no code.
	const maxLines = 1000
	for line := max(first, last-maxLines); line <= last+1; line++ {
		if indent := indentOf(line); indent > 0 {
			least = min(indent, cmp.Or(least, indent))
		}
	}
	return least
}

func (f foldFinder) placeOf(offset objfile.CodeOffset) place {
	address, _, err := f.m.Addresses(offset)
	row, ok := f.m.Info.LineAt(address)
	if err != nil || !ok {
		return place{}
	}
	p := place{[]int{row.Line}, []int{row.Column}}
	for call := f.function.CallAt(address); call != nil && call.Parent != nil; call = call.Parent.Call() {
		site := call.Entry.CallSite()
		p.lines, p.columns = append(p.lines, site.Line), append(p.columns, site.Column)
	}
	slices.Reverse(p.lines)
	slices.Reverse(p.columns)
	return p
}
