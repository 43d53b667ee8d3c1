package symbols

import (
	"slices"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/objfile"
)

// From -O3 and -Os on, Binaryen folds branches that end in the same code. It moves the first copy to where the
// branches meet, and keeps that copy's line for all of them. So such code stands after a join, on a line above
// that of some branch that leads there.

// findFoldedCode lists the code of a function that may stand for several lines.
func (m *Module) findFoldedCode(body objfile.Body, function *debuginfo.Function) (folded []Span) {
	g, err := m.Wasm.Graph(body)
	if err != nil {
		return nil
	}
	type join struct {
		depth  int   // of blocks
		latest []int // the last place in the source that leads to it
	}
	var open []join
	depth := 0
	for at := objfile.Node(1); at < g.Returned()-1; at++ {
		if previous := g.Op(at - 1); previous.OpensBlock() {
			depth++
		} else if previous == objfile.OpEnd || previous == objfile.OpDelegate {
			depth--
			open = slices.DeleteFunc(open, func(j join) bool { return j.depth > depth })
			if latest := m.latestBranchTo(g, at, function); latest != nil {
				open = append(open, join{depth, latest})
			}
		} else if previous.StartsArm() {
			open = slices.DeleteFunc(open, func(j join) bool { return j.depth >= depth })
		}
		if len(open) == 0 || g.Op(at).IsMarker() {
			continue
		}
		here := m.sourceOrder(function, g.Offset(at))
		open = slices.DeleteFunc(open, func(j join) bool { return slices.Compare(here, j.latest) > 0 })
		if slices.ContainsFunc(open, func(j join) bool { return slices.Compare(here, j.latest) < 0 }) {
			folded = append(folded, Span{g.Offset(at), g.Offset(at + 1)})
		}
	}
	return mergeSpans(folded)
}

// latestBranchTo returns the last place in the source from which control comes to an instruction, or nil if it
// comes only from one.
func (m *Module) latestBranchTo(g *objfile.Graph, target objfile.Node, function *debuginfo.Function) (latest []int) {
	branches := 0
	for from := range g.Predecessors(target) {
		// The end of a block that nothing falls out of is no branch.
		if g.Op(from) == objfile.OpEnd && len(slices.Collect(g.Predecessors(from))) == 0 || !g.IsInstruction(from) {
			continue
		}
		branches++
		if place := m.sourceOrder(function, g.Offset(from)); slices.Compare(place, latest) > 0 {
			latest = place
		}
	}
	if branches < 2 {
		return nil
	}
	return latest
}

// sourceOrder returns the lines of the calls that are active at an offset, outermost first, or nil if it has no line.
func (m *Module) sourceOrder(function *debuginfo.Function, offset objfile.CodeOffset) []int {
	address, _, err := m.Addresses(offset)
	row, ok := m.Info.LineAt(address)
	if err != nil || !ok {
		return nil
	}
	lines := []int{row.Line}
	for call := function.CallAt(address); call != nil && call.Parent != nil; call = call.Parent.Call() {
		lines = append(lines, call.Entry.CallSite().Line)
	}
	slices.Reverse(lines)
	return lines
}
