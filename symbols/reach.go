package symbols

import (
	"sort"

	"github.com/wasmscope/wasmscope/objfile"
)

// entrances returns where control first enters sorted spans of a body: the instructions in them
// that can be reached without having passed another. A `for` line has one, its initialiser; a
// line that the optimiser copied into both arms of a branch has two.
func (m *Module) entrances(body objfile.Body, spans []Span) (found []objfile.CodeOffset) {
	g, err := m.Wasm.Graph(body)
	if err != nil {
		return nil
	}
	// A compiler may give the jump out of an empty `else` the line of the other arm, so a jump
	// counts only on a line that has nothing else, such as `break`.
	for _, jumpsCount := range []bool{false, true} {
		for _, at := range g.Entrances(func(at objfile.Node) bool {
			// V8 does not stop on a marker, or not when it gets there by a branch.
			stoppable := !g.Op(at).IsMarker() && (jumpsCount || g.Op(at) != objfile.OpBr) || at == g.Returned()-1
			i := sort.Search(len(spans), func(i int) bool { return spans[i].End > g.Offset(at) })
			return stoppable && i < len(spans) && spans[i].Contains(g.Offset(at))
		}) {
			found = append(found, g.Offset(at))
		}
		if len(found) > 0 {
			break
		}
	}
	return found
}

// isUnavoidable reports whether every call of a function gets to an offset, unless it traps or throws.
func (m *Module) isUnavoidable(body objfile.Body, offset objfile.CodeOffset) bool {
	g, err := m.Wasm.FeasibleGraph(body)
	return err == nil && g.IsUnavoidable(g.At(offset))
}
