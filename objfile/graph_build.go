package objfile

import (
	"cmp"
	"errors"
	"slices"
	"sync"
)

// Until the instructions have been counted, the nodes after them count down from -1.
const (
	pendingReturned Node = -1 - iota
	pendingUnwound
)

// graphBuilder turns structured control into edges.
type graphBuilder struct {
	blocks []openBlock
	edges  []edge
	last   Node // the node most recently made that is no instruction
}

// openBlock is a block, loop, if or try whose end has not been read.
type openBlock struct {
	start      Node
	op         Opcode // else, once an if has come to that
	exits      []Node // the nodes that go past its end
	handler    Node   // where an exception goes that is thrown directly inside
	catcher    Node   // for a try, the handler of its first arm
	catchesAll bool
}

func buildGraph(body Body, d *Decoder) (*Graph, error) {
	estimate := (body.End - body.Start) / 3
	g := &Graph{body: body, ops: make([]Opcode, 0, estimate), offsets: make([]uint32, 0, estimate)}
	b := graphBuilder{blocks: []openBlock{{op: OpBlock, handler: pendingUnwound}}, last: pendingUnwound}
	for len(b.blocks) > 0 && d.Next() {
		b.add(Node(len(g.ops)), &d.Instruction)
		g.ops, g.offsets = append(g.ops, d.Op), append(g.offsets, uint32(d.Offset-body.Start))
	}
	if err := d.Err(); err != nil {
		return nil, err
	}
	if len(b.blocks) > 0 || d.End() != body.End {
		return nil, errors.New("the function's blocks do not end where its body does")
	}
	number := func(at Node) Node {
		if at < 0 {
			return g.Returned() - at - 1
		}
		return at
	}
	for i, e := range b.edges {
		b.edges[i] = edge{number(e.from), number(e.to)}
	}
	g.size = int(number(b.last)) + 1
	g.setEdges(b.edges)
	return g, nil
}

func (g *Graph) setEdges(edges []edge) {
	g.forward = sortEdges(edges)
	g.backward = sync.OnceValue(func() []edge {
		reversed := make([]edge, len(g.forward))
		for i, e := range g.forward {
			reversed[i] = edge{e.to, e.from}
		}
		return sortEdges(reversed)
	})
}

func sortEdges(edges []edge) []edge {
	slices.SortFunc(edges, func(a, b edge) int { return cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(a.to, b.to)) })
	return slices.Compact(edges)
}

func (b *graphBuilder) link(from, to Node) { b.edges = append(b.edges, edge{from, to}) }

func (b *graphBuilder) add(at Node, in *Instruction) {
	top := &b.blocks[len(b.blocks)-1]
	switch op := in.Op; {
	case op.OpensBlock():
		b.open(at, in, top.handler)
	case op == OpEnd, op == OpDelegate:
		b.close(at, in)
	case op == OpElse:
		b.link(top.start, at+1)
		top.op, top.exits = op, append(top.exits, at)
	case op.StartsArm() && top.catcher != 0:
		b.link(top.catcher, at+1)
		top.handler, top.exits = b.blocks[len(b.blocks)-2].handler, append(top.exits, at)
		top.catchesAll = top.catchesAll || op == OpCatchAll
	case op == OpReturn, op.IsCall() && !op.FallsThrough():
		b.link(at, pendingReturned)
	case op.IsCall(), op == OpThrow, op == OpRethrow, op == OpThrowRef:
		b.link(at, top.handler)
	default:
		b.branch(at, in)
	}
}

func (b *graphBuilder) open(at Node, in *Instruction, outerHandler Node) {
	block := openBlock{start: at, op: in.Op, handler: outerHandler}
	if in.Op == OpTry || in.Op == OpTryTable {
		const catchAll = 2 // this kind of clause and the next match every exception
		b.last--
		block.handler, block.catcher = b.last, b.last
		block.catchesAll = slices.ContainsFunc(in.Immediates, func(imm Immediate) bool { return imm.Kind == ImmCatch && imm.Value >= catchAll })
		b.branch(block.catcher, in)
	}
	b.blocks = append(b.blocks, block)
}

func (b *graphBuilder) close(at Node, in *Instruction) {
	block := b.blocks[len(b.blocks)-1]
	b.blocks = b.blocks[:len(b.blocks)-1]
	if block.op == OpIf {
		b.link(block.start, at+1)
	}
	for _, exit := range block.exits {
		b.link(exit, at+1)
	}
	if block.catcher != 0 && !block.catchesAll {
		// An exception that no clause matches goes to the enclosing block, or to the one that delegate names.
		outer := max(int64(len(b.blocks))-1-int64(in.Index()), 0)
		b.link(block.catcher, b.blocks[outer].handler)
	}
}

func (b *graphBuilder) branch(from Node, in *Instruction) {
	for depth := range in.Labels() {
		if int64(depth) >= int64(len(b.blocks)) {
			continue
		}
		if target := &b.blocks[len(b.blocks)-1-int(depth)]; target.op == OpLoop {
			b.link(from, target.start+1)
		} else {
			target.exits = append(target.exits, from)
		}
	}
}
