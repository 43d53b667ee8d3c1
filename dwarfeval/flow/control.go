package flow

import "github.com/wasmscope/wasmscope/objfile"

// controlFlow turns structured control into edges between instructions.
type controlFlow struct {
	blocks   []block
	jumpsTo  map[node][]node
	handlers node // how many have been made
}

// block is an open block, loop, if or try.
type block struct {
	start   node
	op      objfile.Opcode
	exits   []node // the instructions that go to its end
	handler node   // where exceptions thrown directly inside go; 0 if out of the function
	catcher node   // for a try, the handler of its body
}

func newControlFlow() *controlFlow {
	return &controlFlow{blocks: []block{{op: objfile.OpBlock}}, jumpsTo: map[node][]node{}}
}

func (c *controlFlow) edge(from, to node) { c.jumpsTo[to] = append(c.jumpsTo[to], from) }

func (c *controlFlow) add(at node, in *objfile.Instruction) {
	if len(c.blocks) == 0 {
		return
	}
	top := &c.blocks[len(c.blocks)-1]
	switch op := in.Op; {
	case op.OpensBlock():
		c.open(at, in, top.handler)
	case op == objfile.OpEnd, op == objfile.OpDelegate:
		if top.op == objfile.OpIf {
			c.edge(top.start, at)
		}
		for _, exit := range top.exits {
			c.edge(exit, at)
		}
		c.blocks = c.blocks[:len(c.blocks)-1]
	case op == objfile.OpElse:
		c.edge(top.start, at)
		top.op, top.exits = op, append(top.exits, at-1)
	case startsArm(op) && top.catcher != 0:
		c.edge(top.catcher, at)
		top.handler, top.exits = c.blocks[len(c.blocks)-2].handler, append(top.exits, at-1)
	case op.IsCall(), op == objfile.OpThrow, op == objfile.OpRethrow, op == objfile.OpThrowRef:
		if top.handler != 0 {
			c.edge(at, top.handler)
		}
	default:
		c.branch(at, in)
	}
}

func (c *controlFlow) open(at node, in *objfile.Instruction, outerHandler node) {
	b := block{start: at, op: in.Op, handler: outerHandler}
	if in.Op == objfile.OpTry || in.Op == objfile.OpTryTable {
		// Handlers count down from -1 until the number of instructions is known.
		c.handlers++
		b.handler, b.catcher = -c.handlers, -c.handlers
		if outerHandler != 0 {
			c.edge(b.handler, outerHandler)
		}
		c.branch(b.handler, in)
	}
	c.blocks = append(c.blocks, b)
}

func (c *controlFlow) branch(from node, in *objfile.Instruction) {
	for depth := range in.Labels() {
		if int64(depth) >= int64(len(c.blocks)) {
			continue
		}
		if target := &c.blocks[len(c.blocks)-1-int(depth)]; target.op == objfile.OpLoop {
			c.edge(from, target.start)
		} else {
			target.exits = append(target.exits, from)
		}
	}
}

// finish numbers the handlers after the instructions.
func (c *controlFlow) finish(instructions int) (jumpsTo map[node][]node, nodes int) {
	renumber := func(at node) node {
		if at < 0 {
			return node(instructions) - at - 1
		}
		return at
	}
	jumpsTo = make(map[node][]node, len(c.jumpsTo))
	for to, sources := range c.jumpsTo {
		for i, from := range sources {
			sources[i] = renumber(from)
		}
		jumpsTo[renumber(to)] = sources
	}
	return jumpsTo, instructions + int(c.handlers)
}
