package objfile

import "slices"

// FeasibleGraph returns a body's control flow as its source has it, without two kinds
// of path that tools add:
//
//   - Those on which Asyncify unwinds and rewinds the stack. A call then seems to
//     return where it was made, however long it was suspended.
//   - Those through the switch that LLVM puts at the head of a loop with several
//     entries. Each jump to the switch goes straight to the case that it selects.
//
// The nodes are those of [Wasm.Graph]. Some of them can no longer be reached.
func (w *Wasm) FeasibleGraph(body Body) (*Graph, error) {
	g, err := w.Graph(body)
	if err != nil {
		return nil, err
	}
	g.feasible.once.Do(func() {
		g.feasible.graph = g
		if g.mayHaveInfeasiblePaths() {
			g.feasible.graph = newPruner(g, w.Decode(body)).prune()
		}
	})
	return g.feasible.graph, nil
}

// IsAsyncified reports whether a feasible graph is of a function that Asyncify can suspend.
func (g *Graph) IsAsyncified() bool { return len(g.suspensions) > 0 }

// Suspends reports, in a feasible graph, whether an instruction is a call that Asyncify can suspend.
func (g *Graph) Suspends(at Node) bool {
	_, found := slices.BinarySearch(g.suspensions, at)
	return found
}

// Selects reports, in a feasible graph, which operand a select is sure to choose: 0 or 1.
func (g *Graph) Selects(at Node) (operand int, sure bool) {
	operand, sure = g.selections[at]
	return operand, sure
}

// comparesGlobal reports whether the code at a node compares a global with a constant.
// Compilers keep only addresses in globals, so this is Asyncify checking its state.
func (g *Graph) comparesGlobal(at Node) bool {
	return g.Op(at) == OpGlobalGet && g.Op(at+1) == OpI32Const && g.Op(at+2) == opI32Eq
}

// dispatches reports whether the code at a node branches on a local, right after a marker.
func (g *Graph) dispatches(at Node) bool {
	return at > 0 && g.Op(at) == OpLocalGet && g.Op(at-1).IsMarker() && slices.Contains([]Opcode{OpBrTable, OpBrIf}, g.Op(at+1))
}

func (g *Graph) mayHaveInfeasiblePaths() bool {
	for at := range g.Returned() {
		if g.comparesGlobal(at) || g.dispatches(at) {
			return true
		}
	}
	return false
}

const (
	opI32Eqz Opcode = 0x45
	opI32Eq  Opcode = 0x46
	opI32Ne  Opcode = 0x47
	opI32Or  Opcode = 0x72
)

// The states of Asyncify, other than 0 for running normally.
const (
	asyncifyUnwinding = 1
	asyncifyRewinding = 2
)

// pruner makes the feasible graph of a function.
type pruner struct {
	whole, feasible *Graph
	immediates      []int64         // the first of each instruction
	labels          map[Node][]Node // for a branch, where the blocks that it names begin
	ends            map[Node]Node   // by where the block begins
	added           []edge
	cut             map[Node]bool // the nodes that lose the edges they had
}

func newPruner(g *Graph, d *Decoder) *pruner {
	p := &pruner{
		whole: g, feasible: &Graph{body: g.body, ops: g.ops, offsets: g.offsets, size: g.size, selections: map[Node]int{}},
		immediates: make([]int64, g.Len()), labels: map[Node][]Node{}, ends: map[Node]Node{}, cut: map[Node]bool{},
	}
	open := []Node{-1}
	for at := Node(0); g.IsInstruction(at) && d.Next(); at++ {
		p.immediates[at] = int64(int32(d.Index()))
		switch {
		case d.Op.OpensBlock():
			open = append(open, at)
		case d.Op == OpEnd || d.Op == OpDelegate:
			p.ends[open[len(open)-1]], open = at, open[:len(open)-1]
		case d.Op == OpBrTable && g.dispatches(at-1):
			for depth := range d.Labels() {
				p.labels[at] = append(p.labels[at], open[max(int64(len(open))-1-int64(depth), 0)])
			}
		}
	}
	return p
}

func (p *pruner) prune() *Graph {
	p.assumeRunningNormally()
	for at := range p.whole.Returned() {
		if p.whole.dispatches(at) {
			p.bypassDispatch(at)
		}
	}
	if len(p.cut) == 0 {
		return p.whole
	}
	p.feasible.stopped = make([]bool, p.whole.Len())
	for at := range p.cut {
		p.feasible.stopped[at] = true
	}
	kept := slices.DeleteFunc(slices.Clone(p.whole.forward), func(e edge) bool { return p.cut[e.from] })
	p.feasible.setEdges(append(kept, p.added...))
	return p.feasible
}

// target returns where an if, br_if or br_table goes when its operand has a value.
func (p *pruner) target(at Node, operand int64) Node {
	switch op := p.whole.Op(at); {
	case op == OpBrTable:
		labels := p.labels[at]
		start := labels[min(uint64(operand), uint64(len(labels)-1))]
		if start >= 0 && p.whole.Op(start) == OpLoop {
			return start + 1
		}
		return p.ends[start] + 1
	case (op == OpIf) == (operand == 0):
		target := at + 1
		eachTarget(p.whole.forward, at, func(to Node) bool { target = to; return false })
		return target
	}
	return at + 1
}

// bypassDispatch takes a branch on a local out of the graph, if every way to it
// has just set that local to a constant.
func (p *pruner) bypassDispatch(get Node) {
	const maxSteps = 4096
	g := p.whole
	var shortcuts []edge
	seen := map[Node]bool{}
	for pending := []Node{get}; len(pending) > 0; pending = pending[1:] {
		if pending[0] == 0 || len(seen) > maxSteps {
			return
		}
		for at := range g.Predecessors(pending[0]) {
			switch op := g.Op(at); {
			case seen[at]:
			case op.IsMarker() || op == OpBr:
				pending = append(pending, at)
			case op == OpLocalSet && at > 0 && p.immediates[at] == p.immediates[get] && g.Op(at-1) == OpI32Const:
				shortcuts = append(shortcuts, edge{at, p.target(get+1, p.immediates[at-1])})
			default:
				return
			}
			seen[at] = true
		}
	}
	p.cut[get+1], p.added = true, append(p.added, shortcuts...)
}

// assumeRunningNormally decides the branches and selects that depend on Asyncify's state.
func (p *pruner) assumeRunningNormally() {
	g, state := p.whole, int64(-1)
	for at := Node(0); state < 0 && g.IsInstruction(at); at++ {
		if g.comparesGlobal(at) && p.immediates[at+1] == asyncifyRewinding {
			state = p.immediates[at]
		}
	}
	if state < 0 {
		return
	}
	stack, lastCall := conditions{locals: map[int64]int64{}}, Node(-1)
	// Binaryen may put a whole if between the operands of a check. These are the operands after each such if.
	afterEnd := map[Node][]int64{}
	for at := range g.Returned() {
		op, condition := g.Op(at), stack.peek(0)
		switch {
		case op.IsCall():
			lastCall = at
		case g.comparesGlobal(at) && p.immediates[at] == state && p.immediates[at+1] == asyncifyUnwinding && lastCall >= 0:
			p.feasible.suspensions = append(p.feasible.suspensions, lastCall)
		case condition == undecided:
		case op == OpIf || op == OpBrIf:
			p.cut[at], p.added = true, append(p.added, edge{at, p.target(at, condition)})
			if op == OpIf && p.immediates[at] == int64(I32)-0x80 {
				afterEnd[p.ends[at]] = append(slices.Clone(stack.stack[:len(stack.stack)-1]), undecided)
			}
		case op == OpSelect:
			p.feasible.selections[at] = int(truth(condition == 0))
		}
		if op == OpGlobalGet && p.immediates[at] == state {
			stack.run(OpI32Const, 0)
		} else {
			stack.run(op, p.immediates[at])
		}
		stack.stack = append(stack.stack, afterEnd[at]...)
	}
}

// conditions works out, within a run of code without branches, the small numbers
// that Asyncify's checks are made of.
type conditions struct {
	stack  []int64
	locals map[int64]int64
}

// What is known of an operand that is no known natural number.
const (
	undecided = -1
	notZero   = -2
)

func truth(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

func (c *conditions) peek(depth int) int64 {
	if depth >= len(c.stack) {
		return undecided
	}
	return c.stack[len(c.stack)-1-depth]
}

func (c *conditions) run(op Opcode, immediate int64) {
	pops, pushes, fixed := op.StackEffect()
	if !fixed || op.IsMarker() {
		c.stack = c.stack[:0]
		clear(c.locals)
		return
	}
	a, b, result := c.peek(1), c.peek(0), int64(undecided)
	switch known, isSet := c.locals[immediate]; {
	case op == OpI32Const:
		result = max(immediate, undecided)
	case op == OpLocalGet && isSet:
		result = known
	case op == OpLocalSet || op == OpLocalTee:
		result, c.locals[immediate] = b, b
	case op == opI32Eqz && b != undecided:
		result = truth(b == 0)
	case (op == opI32Eq || op == opI32Ne) && a >= 0 && b >= 0:
		result = truth((a == b) == (op == opI32Eq))
	case op == OpI32And && (a == 0 || b == 0):
		result = 0
	case op == opI32Or && (a > 0 || b > 0 || a == notZero || b == notZero):
		result = notZero
	case op == OpSelect && b != undecided:
		result = c.peek(2 - int(truth(b == 0)))
	}
	c.stack = c.stack[:max(len(c.stack)-pops, 0)]
	for range pushes {
		c.stack = append(c.stack, result)
	}
}
