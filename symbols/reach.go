package symbols

import (
	"slices"
	"sort"

	"github.com/wasmscope/wasmscope/objfile"
)

// entrances returns where control first enters sorted spans of a body: the instructions in them
// that can be reached without having passed another. A `for` line has one, its initialiser; a
// line that the optimiser copied into both arms of a branch has two.
func (m *Module) entrances(body objfile.Body, spans []Span) (found []objfile.CodeOffset) {
	g, err := m.Wasm.FeasibleGraph(body)
	if err != nil {
		return nil
	}
	added, starts := m.AsyncifyTests(body), []objfile.Node{0}
	if coroutine := m.Coroutine(body); coroutine != nil {
		added = mergeSpans(slices.Concat(added, coroutine.Machinery))
		// A resumed task goes on in the middle of a line, which is no new pass through it. But an optimiser may
		// leave lines that only a resumed task reaches.
		starts = slices.Compact([]objfile.Node{g.At(coroutine.Start), 0})
	}
	for _, start := range starts {
		// A compiler may give the jump out of an empty `else` the line of the other arm, so a jump
		// counts only on a line that has nothing else, such as `break`.
		for _, jumpsCount := range []bool{false, true} {
			for _, at := range g.Entrances(start, func(at objfile.Node) bool {
				// V8 does not stop on a marker, or not when it gets there by a branch.
				stoppable := !g.Op(at).IsMarker() && (jumpsCount || g.Op(at) != objfile.OpBr) || at == g.Returned()-1
				return stoppable && Covers(spans, g.Offset(at)) && !Covers(added, g.Offset(at))
			}) {
				found = append(found, g.Offset(at))
			}
			if len(found) > 0 {
				return found
			}
		}
	}
	return nil
}

// isUnavoidable reports whether every call of a function gets to an offset, unless it traps or throws.
func (m *Module) isUnavoidable(body objfile.Body, offset objfile.CodeOffset) bool {
	g, err := m.Wasm.FeasibleGraph(body)
	return err == nil && g.IsUnavoidable(g.At(offset))
}

// Covers reports whether an offset is in one of some spans that are in order and apart.
func Covers(spans []Span, offset objfile.CodeOffset) bool {
	i := sort.Search(len(spans), func(i int) bool { return spans[i].End > offset })
	return i < len(spans) && spans[i].Contains(offset)
}
