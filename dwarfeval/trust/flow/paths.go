package flow

import (
	"cmp"
	"iter"
	"slices"

	"github.com/wasmscope/wasmscope/objfile"
)

// Set is some of a function's instructions.
type Set []bool

// Has reports whether the instruction that makes an access is in the set.
func (s Set) Has(a Access) bool { return s[a.at] }

func sortByOffset(accesses []Access) {
	slices.SortStableFunc(accesses, func(a, b Access) int { return cmp.Compare(a.at, b.at) })
}

func (f *Function) setOf(accesses []Access) Set {
	set := make(Set, f.graph.Size())
	for _, a := range accesses {
		set[a.at] = true
	}
	return set
}

// walkBack is the graph's WalkBack, without the code that cannot run.
func (f *Function) walkBack(start node, visit func(node) bool) {
	f.graph.WalkBack(start, func(at node) bool { return f.reachable[at] && visit(at) })
}

// IsReachable reports whether the program's own control flow leads to an
// instruction. It does not to the code by which Asyncify leaves and re-enters a function.
func (f *Function) IsReachable(offset objfile.CodeOffset) bool { return f.reachable[f.nodeAt(offset)] }

// Before returns the instructions that can have run when the one at offset is about
// to. It leaves out the earlier rounds of each loop for whose backward jump startsAnew is true.
func (f *Function) Before(offset objfile.CodeOffset, startsAnew func(from, to objfile.CodeOffset) bool) Set {
	before := make(Set, f.graph.Size())
	for pending := []node{f.nodeAt(offset)}; len(pending) > 0; {
		at := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		for from := range f.graph.Predecessors(at) {
			isEarlierRound := from >= at && f.graph.IsInstruction(from) && startsAnew != nil && startsAnew(f.offsetOf(from), f.offsetOf(at))
			if !before[from] && f.reachable[from] && !isEarlierRound {
				before[from], pending = true, append(pending, from)
			}
		}
	}
	return before
}

// Ahead returns the instruction at offset and those that can run after it, without going past any of stops.
func (f *Function) Ahead(offset objfile.CodeOffset, stops []Access) Set {
	return f.reachedFrom(f.nodeAt(offset), f.setOf(stops))
}

func (f *Function) reachedFrom(start node, stops Set) Set {
	reached := make(Set, f.graph.Size())
	f.graph.Walk(start, func(at node) bool {
		reached[at] = true
		return stops == nil || !stops[at]
	})
	return reached
}

// AlwaysPasses reports whether every way from the function's entry to an instruction passes one of the accesses.
func (f *Function) AlwaysPasses(accesses []Access, offset objfile.CodeOffset) bool {
	return !f.reachedFrom(0, f.setOf(accesses))[f.nodeAt(offset)]
}

// straightFrom yields up to limit instructions from start on, for as long as each
// has only one that can follow it, unless it throws.
func (f *Function) straightFrom(start node, limit int) iter.Seq[node] {
	return func(yield func(node) bool) {
		for at := start; limit > 0 && f.graph.IsInstruction(at) && yield(at); limit-- {
			from, count := at, 0
			for next := range f.graph.Successors(from) {
				if !f.graph.IsException(next) {
					at, count = next, count+1
				}
			}
			if count != 1 || at <= from {
				return
			}
		}
	}
}

// findFirstBranch returns the first instruction that has a choice of where to go on, or begins a loop.
func (f *Function) findFirstBranch() (offset objfile.CodeOffset) {
	for at := range f.straightFrom(0, len(f.code)) {
		if offset = f.offsetOf(at); f.code[at].op == objfile.OpLoop {
			break
		}
	}
	return offset
}

// maxImminent bounds the instructions that lead up to a call.
const maxImminent = 256

// IsImminent reports whether an access happens by the next call, with no branch or bulk write before it.
func (f *Function) IsImminent(a Access, offset objfile.CodeOffset) bool {
	for at := range f.straightFrom(f.nodeAt(offset), maxImminent) {
		if op := f.code[at].op; at == a.at || op.IsCall() || op == objfile.OpMemoryCopy || op == objfile.OpMemoryFill {
			return at == a.at
		}
	}
	return false
}
