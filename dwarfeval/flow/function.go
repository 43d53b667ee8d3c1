package flow

import (
	"errors"
	"fmt"
	"slices"
	"sort"
	"sync"

	"github.com/wasmscope/wasmscope/objfile"
)

// node is the index of an instruction. Those past the last one stand for the
// points at which a try block hands an exception to its handlers.
type node = int32

const unknown node = -1

// instruction is what the analyses keep of one instruction.
type instruction struct {
	immediate uint64 // an index, a constant or a memory offset
	offset    uint32 // from the body's start
	op        objfile.Opcode
	operands  [3]node // the instructions that made its first operands
	first     node    // where the expression that ends here begins
	user      node    // the instruction that takes its result
	position  uint16  // which operand of user that is
	kept      uint16  // how many operands at the bottom of the stack it surely leaves alone
}

// Function is the control and data flow of one function. It does not change.
type Function struct {
	Signature objfile.Signature
	// Locals counts the parameters and the declared locals.
	Locals uint64
	// Padded says that the code has an index as the compiler padded it for the
	// linker, so no tool has rewritten it since.
	Padded bool
	// HasTee says that the code has a local.tee.
	HasTee bool

	module    *Module
	body      objfile.Body
	code      []instruction
	nodes     int
	jumpsTo   map[node][]node // predecessors other than the instruction before
	jumpsFrom func() map[node][]node
	writes    map[uint32][]node // by local, in order
	straight  node              // the first instruction that may not run exactly once

	splitLocals bool // two neighbouring declarations have one type
}

func (m *Module) decode(body objfile.Body) (*Function, error) {
	if body.End-body.Start > MaxBodySize {
		return nil, fmt.Errorf("it is larger than %d bytes", MaxBodySize)
	}
	code, err := m.wasm.BodyBytes(body)
	if err != nil {
		return nil, err
	}
	signature, ok := m.wasm.Signature(m.wasm.FunctionIndex(body))
	if !ok {
		return nil, errors.New("it has no signature")
	}
	f := &Function{
		Signature: signature, Locals: uint64(len(signature.Params)), module: m, body: body,
		code: make([]instruction, 0, len(code)/2), writes: map[uint32][]node{},
	}
	d := objfile.NewDecoder(code, body.Start)
	for _, group := range d.Locals {
		f.Locals += uint64(group.Count)
	}
	f.splitLocals = hasSplitLocals(d.Locals)
	control, operands := newControlFlow(), operandStack{function: f}
	for d.Next() {
		at := f.add(&d.Instruction)
		control.add(at, &d.Instruction)
		operands.add(at)
	}
	if err := d.Err(); err != nil {
		return nil, err
	}
	if len(f.code) == 0 {
		return nil, errors.New("it has no instructions")
	}
	f.jumpsTo, f.nodes = control.finish(len(f.code))
	f.jumpsFrom = sync.OnceValue(f.reverseJumps)
	f.straight = node(slices.IndexFunc(f.code, func(in instruction) bool { return isControl(in.op) }))
	return f, nil
}

func (f *Function) reverseJumps() map[node][]node {
	jumpsFrom := map[node][]node{}
	for to, sources := range f.jumpsTo {
		for _, from := range sources {
			jumpsFrom[from] = append(jumpsFrom[from], to)
		}
	}
	return jumpsFrom
}

func (f *Function) add(in *objfile.Instruction) node {
	at := node(len(f.code))
	immediate, isAccess := in.Immediate(objfile.ImmOffset)
	if !isAccess && len(in.Immediates) > 0 {
		immediate = in.Immediates[0].Value
		f.Padded = f.Padded || in.Immediates[0].Width > in.Immediates[0].MinimalWidth()
	}
	f.code = append(f.code, instruction{
		immediate: immediate, offset: uint32(in.Offset - f.body.Start), op: in.Op,
		operands: [3]node{unknown, unknown, unknown}, first: at, user: unknown,
	})
	f.HasTee = f.HasTee || in.Op == objfile.OpLocalTee
	if isWrite(in.Op) {
		f.writes[in.Index()] = append(f.writes[in.Index()], at)
	}
	return at
}

func isWrite(op objfile.Opcode) bool { return op == objfile.OpLocalSet || op == objfile.OpLocalTee }

// isControl reports whether the instruction may branch or be branched to.
func isControl(op objfile.Opcode) bool {
	return op != objfile.OpBlock && isStructural(op) || !op.FallsThrough() || op == objfile.OpBrIf || op == objfile.OpIf
}

// isStructural reports whether the instruction only marks where a block begins or ends.
func isStructural(op objfile.Opcode) bool {
	return op.OpensBlock() && op != objfile.OpIf || op == objfile.OpEnd || op == objfile.OpDelegate || startsArm(op)
}

// startsArm reports whether the instruction starts a further arm of an if or a try.
func startsArm(op objfile.Opcode) bool {
	return op == objfile.OpElse || op == objfile.OpCatch || op == objfile.OpCatchAll
}

// nodeAt returns the first instruction at or after an offset.
func (f *Function) nodeAt(offset objfile.CodeOffset) node {
	at := sort.Search(len(f.code), func(i int) bool { return f.offsetOf(node(i)) >= offset })
	return node(min(at, len(f.code)-1))
}

func (f *Function) offsetOf(at node) objfile.CodeOffset {
	if int(at) >= len(f.code) {
		return f.body.End
	}
	return f.body.Start + objfile.CodeOffset(f.code[at].offset)
}

// Entry returns the offset of the first instruction.
func (f *Function) Entry() objfile.CodeOffset { return f.offsetOf(0) }

// walkBack visits each instruction that can run before start, nearest first
// along each path, and goes on past it if visit says so.
func (f *Function) walkBack(start node, visit func(node) bool) {
	seen := make([]bool, f.nodes)
	pending := []node{start}
	consider := func(at node) {
		if !seen[at] {
			seen[at] = true
			if int(at) >= len(f.code) || visit(at) {
				pending = append(pending, at)
			}
		}
	}
	for len(pending) > 0 {
		at := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if at > 0 && f.fallsInto(at) {
			consider(at - 1)
		}
		for _, from := range f.jumpsTo[at] {
			consider(from)
		}
	}
}

// fallsInto reports whether an instruction can run straight after the one before it.
func (f *Function) fallsInto(at node) bool {
	return int(at) < len(f.code) && f.code[at-1].op.FallsThrough() && !startsArm(f.code[at].op)
}

func (f *Function) writesTo(at node, local uint32) bool {
	return isWrite(f.code[at].op) && f.code[at].immediate == uint64(local)
}

func (f *Function) reads(at node, local uint32) bool {
	return f.code[at].op == objfile.OpLocalGet && f.code[at].immediate == uint64(local)
}
