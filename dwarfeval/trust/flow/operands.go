package flow

import (
	"slices"

	"github.com/wasmscope/wasmscope/objfile"
)

// operandStack links each instruction to those that made its operands. What a
// block leaves as its result has no maker.
type operandStack struct {
	function *Function
	makers   []node
	// outer has the operands that wait outside each open block, and how many results that block has.
	outer []waitingOperands
}

type waitingOperands struct {
	makers  []node
	results int
}

func (s *operandStack) add(at node) {
	code := s.function.code
	in := &code[at]
	pops, pushes, fixed := s.effect(in)
	for position := pops - 1; position >= 0 && len(s.makers) > 0; position-- {
		maker := s.makers[len(s.makers)-1]
		s.makers = s.makers[:len(s.makers)-1]
		if maker == unknown {
			continue
		}
		code[maker].user, code[maker].position = at, uint16(position)
		in.first = code[maker].first
		if position < len(in.operands) {
			in.operands[position] = maker
		}
	}
	switch {
	case in.op.OpensBlock():
		s.open(int64(in.immediate))
	case (in.op == objfile.OpEnd || in.op == objfile.OpDelegate) && len(s.outer) > 0:
		waiting := s.outer[len(s.outer)-1]
		s.makers, s.outer = waiting.makers, s.outer[:len(s.outer)-1]
		s.makers = append(s.makers, slices.Repeat([]node{unknown}, waiting.results)...)
	case !fixed || pushes > 1 || isControl(in.op):
		s.makers = s.makers[:0]
	default:
		in.kept = uint16(len(s.makers))
		if pushes == 1 {
			s.makers = append(s.makers, at)
		}
		if in.op == objfile.OpLocalTee {
			in.kept++
		}
	}
}

func (s *operandStack) open(blockType int64) {
	const noResult = -0x40
	waiting := waitingOperands{makers: s.makers}
	if blockType >= 0 {
		waiting.makers = nil // A block with a signature may take some of them.
	} else if blockType != noResult {
		waiting.results = 1
	}
	s.outer, s.makers = append(s.outer, waiting), nil
}

func (s *operandStack) effect(in *instruction) (pops, pushes int, fixed bool) {
	wasm := s.function.module.wasm
	switch in.op {
	case objfile.OpIf, objfile.OpBrIf, objfile.OpBrTable:
		return 1, 0, false
	case objfile.OpCall, objfile.OpReturnCall:
		signature, ok := wasm.Signature(uint32(in.immediate))
		return len(signature.Params), len(signature.Results), ok
	case objfile.OpCallIndirect, objfile.OpReturnCallIndirect:
		declared, _ := wasm.Interface() // a missing type is handled below
		if in.immediate >= uint64(len(declared.Types)) {
			return 0, 0, false
		}
		signature := declared.Types[in.immediate]
		return len(signature.Params) + 1, len(signature.Results), true
	}
	return in.op.StackEffect()
}

// OperandStays reports whether an operand, counted from the bottom of the stack,
// is still the one that a variable came to live in, when the instruction at
// offset is about to run. The function bound is as for [Function.Overwrites].
func (f *Function) OperandStays(index uint32, offset objfile.CodeOffset, bound func(objfile.CodeOffset) bool) bool {
	// Binaryen moves operands that wait on the stack into locals.
	if f.splitLocals {
		return false
	}
	at := f.nodeAt(offset) - 1
	for ; at >= 0 && bound(f.offsetOf(at)); at-- {
		if uint32(f.code[at].kept) <= index {
			return false
		}
	}
	return at >= 0 && uint32(f.code[at].kept) >= index && !isControl(f.code[at].op)
}

// lastWrite returns the write to a local that comes last before an instruction.
func (f *Function) lastWrite(local uint32, before node) node {
	i, _ := slices.BinarySearch(f.writes[local], before)
	if i == 0 {
		return unknown
	}
	return f.writes[local][i-1]
}
