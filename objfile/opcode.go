package objfile

import "fmt"

// Opcode identifies an instruction: its one byte, or its prefix byte shifted
// left by 16 and joined with the number that follows the prefix.
type Opcode uint32

// The opcodes that analyses of control and data flow tell apart.
const (
	OpUnreachable        Opcode = 0x00
	OpNop                Opcode = 0x01
	OpBlock              Opcode = 0x02
	OpLoop               Opcode = 0x03
	OpIf                 Opcode = 0x04
	OpElse               Opcode = 0x05
	OpTry                Opcode = 0x06
	OpCatch              Opcode = 0x07
	OpThrow              Opcode = 0x08
	OpRethrow            Opcode = 0x09
	OpThrowRef           Opcode = 0x0a
	OpEnd                Opcode = 0x0b
	OpBr                 Opcode = 0x0c
	OpBrIf               Opcode = 0x0d
	OpBrTable            Opcode = 0x0e
	OpReturn             Opcode = 0x0f
	OpCall               Opcode = 0x10
	OpCallIndirect       Opcode = 0x11
	OpReturnCall         Opcode = 0x12
	OpReturnCallIndirect Opcode = 0x13
	OpCallRef            Opcode = 0x14
	OpReturnCallRef      Opcode = 0x15
	OpDelegate           Opcode = 0x18
	OpCatchAll           Opcode = 0x19
	OpDrop               Opcode = 0x1a
	OpSelect             Opcode = 0x1b
	OpTryTable           Opcode = 0x1f
	OpLocalGet           Opcode = 0x20
	OpLocalSet           Opcode = 0x21
	OpLocalTee           Opcode = 0x22
	OpGlobalGet          Opcode = 0x23
	OpGlobalSet          Opcode = 0x24
	OpI32Const           Opcode = 0x41
	OpI64Const           Opcode = 0x42
	OpF32Const           Opcode = 0x43
	OpF64Const           Opcode = 0x44
	OpI32Add             Opcode = 0x6a
	OpI32Sub             Opcode = 0x6b
	OpI32And             Opcode = 0x71
	OpI64Add             Opcode = 0x7c
	OpI64Sub             Opcode = 0x7d
	OpI64And             Opcode = 0x83
	OpMemoryCopy         Opcode = prefixMisc<<16 | 10
	OpMemoryFill         Opcode = prefixMisc<<16 | 11
)

const (
	prefixGC     = 0xfb
	prefixMisc   = 0xfc
	prefixSIMD   = 0xfd
	prefixAtomic = 0xfe
)

// String returns the mnemonic of the WebAssembly text format.
func (op Opcode) String() string {
	if name := opcodeTable().lookup(op).name; name != "" {
		return name
	}
	if op > 0xff {
		return fmt.Sprintf("%#x %#x", uint32(op>>16), uint32(op&0xffff))
	}
	return fmt.Sprintf("%#x", uint32(op))
}

// IsCall reports whether the instruction calls a function, tail calls included.
func (op Opcode) IsCall() bool { return op >= OpCall && op <= OpReturnCallRef }

// OpensBlock reports whether the instruction adds a label, which a later end
// or delegate closes.
func (op Opcode) OpensBlock() bool {
	return op == OpBlock || op == OpLoop || op == OpIf || op == OpTry || op == OpTryTable
}

// FallsThrough reports whether execution can go on to the next instruction.
func (op Opcode) FallsThrough() bool {
	switch op {
	case OpUnreachable, OpThrow, OpRethrow, OpThrowRef, OpBr, OpBrTable, OpReturn,
		OpReturnCall, OpReturnCallIndirect, OpReturnCallRef:
		return false
	}
	return true
}

// StackEffect returns how many operands the instruction takes and leaves.
// It is not fixed for calls, structured control, branches and the few other
// instructions whose effect depends on a type or a count.
func (op Opcode) StackEffect() (pops, pushes int, fixed bool) {
	info := opcodeTable().lookup(op)
	if info.name == "" || info.pops == varies {
		return 0, 0, false
	}
	return int(info.pops), int(info.pushes), true
}

// Access returns how many bytes of linear memory the instruction touches at
// its address operand plus its offset, and whether it may write them. The size
// is 0 for an instruction without a memory offset.
func (op Opcode) Access() (size int, writes bool) {
	info := opcodeTable().lookup(op)
	return int(info.access), info.writes
}
