package flow

import (
	"slices"

	"github.com/wasmscope/wasmscope/objfile"
)

// operandStack links each instruction to those that made its operands. It
// forgets the stack at every branch and label, so links stay within a basic block.
type operandStack struct {
	function *Function
	makers   []node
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
	if !fixed || pushes > 1 || isControl(in.op) {
		s.makers = s.makers[:0]
		return
	}
	in.kept = uint16(len(s.makers))
	if pushes == 1 {
		s.makers = append(s.makers, at)
	}
	if in.op == objfile.OpLocalTee {
		in.kept++
	}
}

func (s *operandStack) effect(in *instruction) (pops, pushes int, fixed bool) {
	wasm := s.function.module.wasm
	switch in.op {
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

// constant returns the value of an integer constant, also when it comes
// through a local, as in code that was not optimised.
func (f *Function) constant(at node) (int64, bool) {
	if at = f.source(at); at == unknown || f.code[at].op != objfile.OpI32Const && f.code[at].op != objfile.OpI64Const {
		return 0, false
	}
	return int64(f.code[at].immediate), true
}

// maxCopies bounds how many copies between locals are followed.
const maxCopies = 8

// source follows a value back through the locals that it was copied to, as far
// as those copies are in the function's first basic block.
func (f *Function) source(at node) node {
	for range maxCopies {
		if at == unknown {
			break
		}
		switch in := &f.code[at]; {
		case isWrite(in.op):
			at = in.operands[0]
		case in.op == objfile.OpLocalGet && at < f.straight:
			write := f.lastWrite(uint32(in.immediate), at)
			if write == unknown {
				return at
			}
			at = write
		default:
			return at
		}
	}
	return unknown
}

// lastWrite returns the write to a local that comes last before an instruction.
func (f *Function) lastWrite(local uint32, before node) node {
	i, _ := slices.BinarySearch(f.writes[local], before)
	if i == 0 {
		return unknown
	}
	return f.writes[local][i-1]
}
