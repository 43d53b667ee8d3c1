package instrument

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/wasmscope/wasmscope/objfile"
)

// Opcodes that only added code needs to name.
const (
	opLoad8      objfile.Opcode = 0x2d
	opI32Eqz     objfile.Opcode = 0x45
	opI32Eq      objfile.Opcode = 0x46
	opI32Or      objfile.Opcode = 0x72
	opI64Xor     objfile.Opcode = 0x85
	opI64Shl     objfile.Opcode = 0x86
	opI64ShrU    objfile.Opcode = 0x88
	opI32Wrap    objfile.Opcode = 0xa7
	opI64ExtendU objfile.Opcode = 0xad
	opMemoryInit objfile.Opcode = 0xfc<<16 | 8

	noResult = 0x40
)

// sizedOp is an operation's opcodes for 32-bit and for 64-bit integers.
type sizedOp struct{ narrow, wide objfile.Opcode }

var (
	add        = sizedOp{objfile.OpI32Add, objfile.OpI64Add}
	subtract   = sizedOp{objfile.OpI32Sub, objfile.OpI64Sub}
	and        = sizedOp{objfile.OpI32And, objfile.OpI64And}
	constant   = sizedOp{objfile.OpI32Const, objfile.OpI64Const}
	isZero     = sizedOp{opI32Eqz, 0x50}
	lessSigned = sizedOp{0x48, 0x53}
	below      = sizedOp{0x49, 0x54}
	notAbove   = sizedOp{0x4d, 0x58}
	notBelow   = sizedOp{0x4f, 0x5a}
	toNumber   = sizedOp{0xb8, 0xba}
	fromNumber = sizedOp{0xfc<<16 | 3, 0xfc<<16 | 7}
)

func (s sizedOp) of(t objfile.ValueType) objfile.Opcode {
	if t == objfile.I64 {
		return s.wide
	}
	return s.narrow
}

func (s sizedOp) is(op objfile.Opcode) bool { return op == s.narrow || op == s.wide }

// assembler writes instructions. Its methods chain, so that a line of Go reads as a line of the text format.
type assembler struct {
	bytes   []byte
	address objfile.ValueType // the type of the first memory's addresses
}

func (a *assembler) op(op objfile.Opcode) *assembler {
	a.bytes = objfile.AppendOpcode(a.bytes, op)
	return a
}

func (a *assembler) number(n uint64) *assembler {
	a.bytes = binary.AppendUvarint(a.bytes, n)
	return a
}

func (a *assembler) raw(code []byte) *assembler {
	a.bytes = append(a.bytes, code...)
	return a
}

func (a *assembler) get(local uint32) *assembler {
	return a.op(objfile.OpLocalGet).number(uint64(local))
}
func (a *assembler) set(local uint32) *assembler {
	return a.op(objfile.OpLocalSet).number(uint64(local))
}
func (a *assembler) tee(local uint32) *assembler {
	return a.op(objfile.OpLocalTee).number(uint64(local))
}

func (a *assembler) getGlobal(global uint32) *assembler {
	return a.op(objfile.OpGlobalGet).number(uint64(global))
}

func (a *assembler) setGlobal(global uint32) *assembler {
	return a.op(objfile.OpGlobalSet).number(uint64(global))
}

func (a *assembler) call(function uint32) *assembler {
	return a.op(objfile.OpCall).number(uint64(function))
}

// getAll pushes locals in order, and setAll takes them off again.
func (a *assembler) getAll(locals []uint32) {
	for _, local := range locals {
		a.get(local)
	}
}

func (a *assembler) setAll(locals []uint32) *assembler {
	for _, local := range slices.Backward(locals) {
		a.set(local)
	}
	return a
}

func (a *assembler) integer(t objfile.ValueType, value uint64) *assembler {
	signed := int64(value)
	if t == objfile.I32 {
		signed = int64(int32(value))
	}
	a.bytes = objfile.AppendSLEB(a.op(constant.of(t)).bytes, signed)
	return a
}

func (a *assembler) i32(value uint64) *assembler { return a.integer(objfile.I32, value) }

// size pushes a constant of the address type, and math works on values of that type.
func (a *assembler) size(value uint64) *assembler { return a.integer(a.address, value) }
func (a *assembler) math(op sizedOp) *assembler   { return a.op(op.of(a.address)) }

func (a *assembler) f64(value float64) {
	a.bytes = binary.LittleEndian.AppendUint64(a.op(objfile.OpF64Const).bytes, math.Float64bits(value))
}

// toAddress converts the integer on the stack to the address type.
func (a *assembler) toAddress(from objfile.ValueType) *assembler {
	switch from {
	case a.address:
		return a
	case objfile.I32:
		return a.op(opI64ExtendU)
	}
	return a.op(opI32Wrap)
}

// loadByte reads the byte at an offset from the address on the stack.
func (a *assembler) loadByte(offset uint64) *assembler { return a.op(opLoad8).number(0).number(offset) }

// when opens an if without operands or results.
func (a *assembler) when() *assembler { return a.op(objfile.OpIf).number(noResult) }

func (a *assembler) end() *assembler { return a.op(objfile.OpEnd) }

// callAndLand calls a function that may halt. The nop is where the debugger's step out of it ends.
func (a *assembler) callAndLand(function uint32) *assembler {
	return a.call(function).op(objfile.OpNop)
}

// maxAddress is the largest value of the address type.
func (a *assembler) maxAddress() uint64 {
	if a.address == objfile.I64 {
		return math.MaxUint64
	}
	return math.MaxUint32
}
