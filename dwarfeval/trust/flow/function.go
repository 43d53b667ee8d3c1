package flow

import (
	"errors"
	"fmt"
	"sync"

	"github.com/wasmscope/wasmscope/objfile"
)

type node = objfile.Node

const unknown node = -1

// instruction is what the analyses keep of one instruction.
type instruction struct {
	immediate uint64 // an index, a constant or a memory offset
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
	graph     *objfile.Graph
	writes    map[uint32][]node // by local, in order
	reachable Set
	labels    int // how many blocks it has

	// These are worked out on first use.
	values         func() []Value // by instruction
	frame          func() (Frame, bool)
	firstBranch    func() objfile.CodeOffset
	mixedLocals    func() map[uint32]bool
	restoredLocals func() map[uint32]bool
	accesses       sync.Map // an origin's node to its []Access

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
	graph, err := m.wasm.FeasibleGraph(body)
	if err != nil {
		return nil, err
	}
	signature, ok := m.wasm.Signature(m.wasm.FunctionIndex(body))
	if !ok {
		return nil, errors.New("it has no signature")
	}
	f := &Function{
		Signature: signature, Locals: uint64(len(signature.Params)), module: m, body: body,
		code: make([]instruction, 0, graph.Len()), graph: graph, writes: map[uint32][]node{},
	}
	f.reachable = f.reachedFrom(0, nil)
	f.values, f.frame = sync.OnceValue(f.findValues), sync.OnceValues(f.findFrame)
	f.firstBranch, f.mixedLocals = sync.OnceValue(f.findFirstBranch), sync.OnceValue(f.findMixedLocals)
	f.restoredLocals = sync.OnceValue(f.findRestoredLocals)
	d := objfile.NewDecoder(code, body.Start)
	for _, group := range d.Locals {
		f.Locals += uint64(group.Count)
	}
	f.splitLocals = hasSplitLocals(d.Locals)
	operands := operandStack{function: f}
	for d.Next() {
		operands.add(f.add(&d.Instruction))
	}
	return f, nil
}

func (f *Function) add(in *objfile.Instruction) node {
	at := node(len(f.code))
	immediate, isAccess := in.Immediate(objfile.ImmOffset)
	if !isAccess && len(in.Immediates) > 0 {
		immediate = in.Immediates[0].Value
		f.Padded = f.Padded || in.Immediates[0].Width > in.Immediates[0].MinimalWidth()
	}
	f.code = append(f.code, instruction{
		immediate: immediate, op: in.Op,
		operands: [3]node{unknown, unknown, unknown}, first: at, user: unknown,
	})
	f.HasTee = f.HasTee || in.Op == objfile.OpLocalTee
	if in.Op.OpensBlock() {
		f.labels++
	}
	if isWrite(in.Op) && f.reachable[at] {
		f.writes[in.Index()] = append(f.writes[in.Index()], at)
	}
	return at
}

func isWrite(op objfile.Opcode) bool { return op == objfile.OpLocalSet || op == objfile.OpLocalTee }

// isControl reports whether the instruction may branch or be branched to.
func isControl(op objfile.Opcode) bool {
	return op != objfile.OpBlock && op.IsMarker() || !op.FallsThrough() || op == objfile.OpBrIf || op == objfile.OpIf
}

// nodeAt returns the first instruction at or after an offset.
func (f *Function) nodeAt(offset objfile.CodeOffset) node { return f.graph.At(offset) }

func (f *Function) offsetOf(at node) objfile.CodeOffset { return f.graph.Offset(at) }

// IsAsyncified reports whether Asyncify has rewritten the function so that it can be suspended.
func (f *Function) IsAsyncified() bool { return f.graph.IsAsyncified() }

// Entry returns the offset of the first instruction.
func (f *Function) Entry() objfile.CodeOffset { return f.offsetOf(0) }

func (f *Function) writesTo(at node, local uint32) bool {
	return isWrite(f.code[at].op) && f.code[at].immediate == uint64(local)
}

func (f *Function) reads(at node, local uint32) bool {
	return f.code[at].op == objfile.OpLocalGet && f.code[at].immediate == uint64(local)
}
