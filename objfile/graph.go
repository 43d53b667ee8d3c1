package objfile

import (
	"iter"
	"slices"
	"sync"
)

// Node is a point in a function's [Graph]. The instructions come first, numbered in
// order from 0. After them come [Graph.Returned], [Graph.Unwound], and one node for
// each try block, at which an exception is matched with that block's handlers.
type Node int32

// Graph is the control flow of one function, with the paths that exceptions take.
// It does not change, and is safe for concurrent use.
//
// A branch goes past the marker that it names: to the instruction after a block's
// end, or to the first one inside a loop. An else or a catch is therefore reached
// only from the arm above it, and jumps past the block's end.
type Graph struct {
	body     Body
	ops      []Opcode
	offsets  []uint32 // from the body's start
	size     int
	forward  []edge // every edge that is not a step to the next instruction, by source
	backward func() []edge
	feasible struct {
		once  sync.Once
		graph *Graph
	}

	// These are set only in a feasible graph.
	stopped     []bool // the instructions that have only the edges in forward
	suspensions []Node
	selections  map[Node]int
}

type edge struct{ from, to Node }

// maxCachedNodes bounds the memory that a module's graphs keep.
const maxCachedNodes = 1 << 20

type graphCache struct {
	sync.Mutex
	byOrdinal map[int]*Graph
	nodes     int
}

// Graph returns the control flow of a body. It is cheap to ask again.
func (w *Wasm) Graph(body Body) (*Graph, error) {
	cache := &w.graphs
	cache.Lock()
	defer cache.Unlock()
	if g, ok := cache.byOrdinal[body.Ordinal]; ok {
		return g, nil
	}
	g, err := buildGraph(body, w.Decode(body))
	if err != nil {
		return nil, err
	}
	if cache.nodes += g.size; cache.byOrdinal == nil || cache.nodes > maxCachedNodes {
		cache.byOrdinal, cache.nodes = map[int]*Graph{}, g.size
	}
	cache.byOrdinal[body.Ordinal] = g
	return g, nil
}

// Len is the number of instructions, which is at least 1.
func (g *Graph) Len() int { return len(g.ops) }

// Size is the number of nodes.
func (g *Graph) Size() int { return g.size }

// Returned is the node that follows a return, a tail call and the function's end.
func (g *Graph) Returned() Node { return Node(len(g.ops)) }

// Unwound is the node for an exception that leaves the function.
func (g *Graph) Unwound() Node { return g.Returned() + 1 }

// IsInstruction reports whether a node stands for an instruction.
func (g *Graph) IsInstruction(at Node) bool { return at < g.Returned() }

// IsException reports whether an edge to a node is taken by throwing.
func (g *Graph) IsException(at Node) bool { return at >= g.Unwound() }

// Op returns an instruction's opcode, and nop for any other node.
func (g *Graph) Op(at Node) Opcode {
	if !g.IsInstruction(at) {
		return OpNop
	}
	return g.ops[at]
}

// Offset returns where an instruction starts, and the body's end for any other node.
func (g *Graph) Offset(at Node) CodeOffset {
	if !g.IsInstruction(at) {
		return g.body.End
	}
	return g.body.Start + CodeOffset(g.offsets[at])
}

// At returns the first instruction at or after an offset, or else the last one.
func (g *Graph) At(offset CodeOffset) Node {
	at, _ := slices.BinarySearch(g.offsets, uint32(min(max(offset, g.body.Start), g.body.End)-g.body.Start))
	return Node(min(at, len(g.ops)-1))
}

// stepsOn reports whether control can go from a node to the one numbered next.
func (g *Graph) stepsOn(at Node) bool {
	return at >= 0 && g.IsInstruction(at) && g.ops[at].FallsThrough() && !g.ops[at].StartsArm() && (g.stopped == nil || !g.stopped[at])
}

// Successors yields the nodes to which control can go from a node.
func (g *Graph) Successors(at Node) iter.Seq[Node] {
	return func(yield func(Node) bool) {
		if !g.stepsOn(at) || yield(at+1) {
			eachTarget(g.forward, at, yield)
		}
	}
}

// Predecessors yields the nodes from which control can come to a node.
func (g *Graph) Predecessors(at Node) iter.Seq[Node] {
	return func(yield func(Node) bool) {
		if !g.stepsOn(at-1) || yield(at-1) {
			eachTarget(g.backward(), at, yield)
		}
	}
}

func eachTarget(edges []edge, from Node, yield func(Node) bool) {
	low, high := 0, len(edges)
	for low < high {
		if middle := (low + high) / 2; edges[middle].from < from {
			low = middle + 1
		} else {
			high = middle
		}
	}
	for low < len(edges) && edges[low].from == from && yield(edges[low].to) {
		low++
	}
}

// Walk visits start, and each node that can follow a node for which visit
// returned true. It visits none twice.
func (g *Graph) Walk(start Node, visit func(Node) bool) {
	seen := make([]bool, g.size)
	seen[start] = true
	for pending := []Node{start}; len(pending) > 0; {
		at := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; !visit(at) {
			continue
		}
		for next := range g.Successors(at) {
			if !seen[next] {
				seen[next], pending = true, append(pending, next)
			}
		}
	}
}

// WalkBack visits each instruction that can run before start, and goes on past it
// if visit returns true. It visits start only if a loop leads back there.
func (g *Graph) WalkBack(start Node, visit func(Node) bool) {
	seen := make([]bool, g.size)
	for pending := []Node{start}; len(pending) > 0; {
		at := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		for before := range g.Predecessors(at) {
			if !seen[before] && (!g.IsInstruction(before) || visit(before)) {
				pending = append(pending, before)
			}
			seen[before] = true
		}
	}
}

// Entrances returns, in order, the instructions of a region that control can reach
// from start without having passed another of them.
func (g *Graph) Entrances(start Node, inside func(Node) bool) (entrances []Node) {
	g.Walk(start, func(at Node) bool {
		enters := g.IsInstruction(at) && inside(at)
		if enters {
			entrances = append(entrances, at)
		}
		return !enters
	})
	slices.Sort(entrances)
	return entrances
}

// Exits returns, in order, the nodes at which control can arrive on leaving a
// region, by a branch or an exception. These may include Returned and Unwound.
// The search goes on through instructions that skip accepts, such as those on
// which an engine cannot pause.
func (g *Graph) Exits(inside, skip func(Node) bool) (exits []Node) {
	seen := make([]bool, g.size)
	var pending []Node
	for at := range g.Returned() {
		if inside(at) {
			seen[at], pending = true, append(pending, at)
		}
	}
	for len(pending) > 0 {
		at := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		for next := range g.Successors(at) {
			switch {
			case seen[next]:
			case next > g.Unwound() || g.IsInstruction(next) && skip(next):
				pending = append(pending, next)
			default:
				exits = append(exits, next)
			}
			seen[next] = true
		}
	}
	slices.Sort(exits)
	return exits
}

// IsUnavoidable reports whether control must pass an instruction to get to any
// later one, or to return.
func (g *Graph) IsUnavoidable(gate Node) bool {
	avoided := false
	g.Walk(0, func(at Node) bool {
		avoided = avoided || at > gate && !g.IsException(at)
		return at != gate && !avoided
	})
	return !avoided
}

// StartsArm reports whether the instruction starts a further arm of an if or a try.
func (op Opcode) StartsArm() bool { return op == OpElse || op == OpCatch || op == OpCatchAll }

// IsMarker reports whether the instruction only marks where a block or an arm begins or ends.
func (op Opcode) IsMarker() bool {
	return op.OpensBlock() && op != OpIf || op == OpEnd || op == OpDelegate || op.StartsArm()
}
