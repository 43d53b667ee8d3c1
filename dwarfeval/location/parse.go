// Package location evaluates DWARF expressions against a WebAssembly frame.
//
// [Parse] splits an expression into its pieces. Each [Piece] is evaluated by
// itself, so that one which cannot be had costs only its own bits.
package location

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/wasmscope/wasmscope/objfile"
)

// MaxOperations is the longest expression, and the most steps that one
// evaluation may take.
const MaxOperations = 10_000

// Format holds the sizes, in bytes, that the expression's unit fixes.
type Format struct {
	AddressSize int
	OffsetSize  int
}

// Space is one of the three kinds of storage that DW_OP_WASM_location names.
type Space uint8

// The kinds of storage outside linear memory.
const (
	Local   Space = iota + 1
	Global        // by its index in the module
	Operand       // counted from the bottom of the operand stack
)

// SlotID names a wasm local, global or operand. The zero value names none.
type SlotID struct {
	Space Space
	Index uint32
}

// Piece is the part of an expression that describes one run of an object's
// bits, or the whole object.
type Piece struct {
	// BitSize is how much of the object the piece covers: 0 for all of it.
	BitSize uint64
	// BitOffset is how many low bits of the piece's storage to leave out.
	BitOffset uint64

	ops    []operation
	end    int // the offset at which the piece's operations end
	format Format
}

// operation is one decoded operation. Every constant is a DW_OP_constu or a
// DW_OP_consts, and every register operation a DW_OP_regx.
type operation struct {
	code  opcode
	at    int
	a, b  uint64
	block []byte
	// indirect marks a DW_OP_WASM_location of kind 4.
	indirect bool
}

// Parse decodes an expression. An empty one has no pieces.
func Parse(expression []byte, format Format) ([]Piece, error) {
	var pieces []Piece
	piece := Piece{format: format}
	c := objfile.NewCursor(expression)
	for count := 0; c.Len() > 0; count++ {
		if count == MaxOperations {
			return nil, fmt.Errorf("DWARF expression has more than %d operations", MaxOperations)
		}
		op := operation{at: len(expression) - c.Len(), code: opcode(c.U8()).standard()}
		if err := op.readOperands(&c, format); err != nil {
			return nil, err
		}
		if c.Err() != nil {
			return nil, errors.New("DWARF expression is cut short")
		}
		if op.code != opPiece && op.code != opBitPiece {
			piece.ops = append(piece.ops, op)
			continue
		}
		if op.a > 0 {
			piece.BitSize, piece.BitOffset, piece.end = op.a, op.b, op.at
			pieces = append(pieces, piece)
		}
		piece = Piece{format: format}
	}
	if len(piece.ops) == 0 {
		return pieces, nil
	}
	if len(pieces) > 0 {
		return nil, errors.New("DWARF expression has operations after its last piece")
	}
	piece.end = len(expression)
	return []Piece{piece}, nil
}

func (op *operation) readOperands(c *objfile.Cursor, format Format) error {
	switch code := op.code; {
	case code.hasNoOperands():
	case code >= opLit0 && code <= opLit31:
		op.code, op.a = opConstu, uint64(code-opLit0)
	case code >= opConst1u && code <= opConst8s:
		size := 1 << ((code - opConst1u) / 2)
		op.code, op.a = opConstu, c.Uint(size)
		if code&1 == 1 {
			op.code, op.a = opConsts, uint64(signExtend(op.a, 8*size))
		}
	case code >= opReg0 && code <= opReg31:
		op.code = opRegx
	case code >= opBreg0 && code <= opBreg31:
		op.code, op.a = opRegx, uint64(c.SLEB())
	case code == opWasmLocation:
		return op.readWasmLocation(c)
	default:
		return op.readOtherOperands(c, format)
	}
	return nil
}

func (op *operation) readOtherOperands(c *objfile.Cursor, format Format) error {
	switch op.code {
	case opAddr:
		op.a = c.Uint(format.AddressSize)
	case opPick, opDerefSize, opXderefSize:
		op.a = uint64(c.U8())
	case opConstu, opPlusUconst, opRegx, opAddrx, opConstx, opConvert, opReinterpret:
		op.a = c.ULEB()
	case opConsts, opFbreg:
		op.a = uint64(c.SLEB())
	case opBra, opSkip:
		op.a = uint64(op.at + 3 + int(int16(c.U16())))
	case opPiece:
		op.a = min(c.ULEB(), 1<<60) * 8
	case opBitPiece:
		op.a, op.b = c.ULEB(), c.ULEB()
	case opBregx, opRegvalType:
		op.code, op.a, op.b = opRegx, c.ULEB(), uint64(c.SLEB())
	case opCall2:
		op.code, op.a = opCall4, uint64(c.U16())
	case opCall4:
		op.a = uint64(c.U32())
	case opCallRef:
		op.a = c.Uint(format.OffsetSize)
	case opImplicitValue, opEntryValue:
		op.block = c.Bytes(c.ULEB())
	case opImplicitPointer:
		op.a, op.b = c.Uint(format.OffsetSize), uint64(c.SLEB())
	case opConstType:
		op.a = c.ULEB()
		op.block = c.Bytes(uint64(c.U8()))
	case opDerefType, opXderefType:
		op.a, op.b = uint64(c.U8()), c.ULEB()
	default:
		return fmt.Errorf("unknown DWARF operation %#x", uint8(op.code))
	}
	return nil
}

// readWasmLocation leaves the Space in op.a and the index in op.b.
func (op *operation) readWasmLocation(c *objfile.Cursor) error {
	const local, global, operand, fixedGlobal, indirectLocal = 0, 1, 2, 3, 4
	switch kind := c.ULEB(); kind {
	case local:
		op.a, op.b = uint64(Local), c.ULEB()
	case global:
		op.a, op.b = uint64(Global), c.ULEB()
	case operand:
		op.a, op.b = uint64(Operand), c.ULEB()
	case fixedGlobal:
		op.a, op.b = uint64(Global), uint64(c.U32())
	case indirectLocal:
		op.a, op.b, op.indirect = uint64(Local), c.ULEB(), true
	default:
		return fmt.Errorf("unknown DW_OP_WASM_location kind %d", kind)
	}
	if op.b >= 1<<32 {
		return fmt.Errorf("DW_OP_WASM_location has index %d", op.b)
	}
	return nil
}

func (op operation) slot() SlotID { return SlotID{Space(op.a), uint32(op.b)} }

// Empty reports whether the piece marks bits that were optimised out.
func (p Piece) Empty() bool { return len(p.ops) == 0 }

// Slots lists the wasm locals, globals and operands that the piece names.
func (p Piece) Slots() []SlotID {
	var slots []SlotID
	for _, op := range p.ops {
		if op.code == opWasmLocation {
			slots = append(slots, op.slot())
		}
	}
	return slots
}

// Equal reports whether two pieces do the same.
func (p Piece) Equal(other Piece) bool {
	return p.BitSize == other.BitSize && p.BitOffset == other.BitOffset &&
		slices.EqualFunc(p.ops, other.ops, func(x, y operation) bool {
			return x.code == y.code && x.a == y.a && x.b == y.b && bytes.Equal(x.block, y.block)
		})
}

// UsesFrameBase reports whether the piece has a DW_OP_fbreg.
func (p Piece) UsesFrameBase() bool {
	for _, op := range p.ops {
		if op.code == opFbreg {
			return true
		}
	}
	return false
}

// isValue reports whether the piece computes the object's value, not its address.
func (p Piece) isValue() bool {
	n := len(p.ops)
	// LLVM's own indirect local holds an address whatever follows it.
	return n > 0 && p.ops[n-1].code == opStackValue && (n != 2 || !p.ops[0].indirect)
}

// AsAddress returns the piece without its final DW_OP_stack_value.
func (p Piece) AsAddress() Piece {
	if n := len(p.ops); n > 0 && p.ops[n-1].code == opStackValue {
		p.ops, p.end = p.ops[:n-1], p.ops[n-1].at
	}
	return p
}

// InLocal returns a piece that stands for the value of a wasm local.
func InLocal(index uint32, format Format) Piece {
	ops := []operation{{code: opWasmLocation, a: uint64(Local), b: uint64(index)}, {code: opStackValue, at: 1}}
	return Piece{ops: ops, end: 2, format: format}
}

// WithLocal returns the piece with another wasm local in place of each that it names.
func (p Piece) WithLocal(index uint32) Piece {
	p.ops = slices.Clone(p.ops)
	for i, op := range p.ops {
		if op.code == opWasmLocation && op.slot().Space == Local {
			p.ops[i].b = uint64(index)
		}
	}
	return p
}
