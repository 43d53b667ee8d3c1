package objfile

import (
	"fmt"
	"iter"
	"math"
	"strconv"
	"strings"
)

// ImmediateKind says what an immediate operand means, and so how it is encoded.
type ImmediateKind uint8

// The kinds of immediates. Those before ImmI32 are unsigned LEBs, those from
// there to ImmHeapType are signed LEBs, and the rest have a fixed width.
const (
	ImmLocal ImmediateKind = iota
	ImmGlobal
	ImmFunction
	ImmType
	ImmTable
	ImmTag
	ImmLabel
	ImmMemory
	ImmSegment
	ImmField // a struct's field, or the length of array.new_fixed
	ImmCount // the length of the list that follows
	ImmAlignment
	ImmOffset // added to the address operand of a memory instruction
	ImmI32
	ImmI64
	ImmBlockType // a type index if not negative, else as ImmValueType
	ImmValueType // a reference type is followed by its ImmHeapType
	ImmHeapType
	ImmF32
	ImmF64
	ImmVectorHalf
	ImmLane
	ImmFlags
	ImmCatch // the kind of a try_table clause
)

// isLEB reports whether immediates of this kind can be padded.
func (k ImmediateKind) isLEB() bool { return k <= ImmHeapType }

// isSigned reports whether immediates of this kind are signed LEBs.
func (k ImmediateKind) isSigned() bool { return k >= ImmI32 && k <= ImmHeapType }

// Immediate is one operand encoded in an instruction.
type Immediate struct {
	Value  uint64 // sign-extended if the kind is signed; a float's bits
	Offset CodeOffset
	Width  uint8 // in bytes, padding included
	Kind   ImmediateKind
}

// MinimalWidth returns the immediate's width without padding.
func (imm Immediate) MinimalWidth() uint8 {
	if imm.Width == 1 || !imm.Kind.isLEB() {
		return imm.Width
	}
	rest := imm.Value
	if imm.Kind.isSigned() {
		if int64(rest) < 0 {
			rest = ^rest
		}
		rest <<= 1 // the sign takes a bit
	}
	width := uint8(1)
	for rest >>= 7; rest != 0; rest >>= 7 {
		width++
	}
	return width
}

// Instruction is one decoded instruction.
type Instruction struct {
	Op     Opcode
	Offset CodeOffset
	Size   int
	// Immediates are in encoding order. A Decoder reuses their storage.
	Immediates []Immediate
}

// End returns the offset of the next instruction.
func (in *Instruction) End() CodeOffset { return in.Offset + CodeOffset(in.Size) }

// Index returns the first immediate as an index: the local of local.get, the
// function of call, the type of call_indirect, the label of br and so on.
func (in *Instruction) Index() uint32 {
	if len(in.Immediates) == 0 {
		return 0
	}
	return uint32(in.Immediates[0].Value)
}

// Immediate returns the value of the first immediate of a kind.
func (in *Instruction) Immediate(kind ImmediateKind) (uint64, bool) {
	for _, imm := range in.Immediates {
		if imm.Kind == kind {
			return imm.Value, true
		}
	}
	return 0, false
}

// Labels yields the depth of each label that the instruction names: a branch's
// targets with the default last, or those of a try_table's clauses, which count
// from outside the try_table.
func (in *Instruction) Labels() iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for _, imm := range in.Immediates {
			if imm.Kind == ImmLabel && !yield(uint32(imm.Value)) {
				return
			}
		}
	}
}

// String returns the instruction in the text format, with numeric indices.
func (in *Instruction) String() string {
	words := []string{in.Op.String()}
	for _, imm := range in.Immediates {
		if text := in.immediateText(imm); text != "" {
			words = append(words, text)
		}
	}
	return strings.Join(words, " ")
}

// immediateText is empty for an immediate that the text format leaves out.
func (in *Instruction) immediateText(imm Immediate) string {
	switch imm.Kind {
	case ImmCount:
		return ""
	case ImmAlignment:
		if size, _ := in.Op.Access(); 1<<(imm.Value&alignmentMask) != size {
			return fmt.Sprintf("align=%d", uint64(1)<<(imm.Value&alignmentMask))
		}
		return ""
	case ImmOffset:
		if imm.Value == 0 {
			return ""
		}
		return fmt.Sprintf("offset=%d", imm.Value)
	case ImmI32, ImmI64:
		return strconv.FormatInt(int64(imm.Value), 10)
	case ImmBlockType, ImmValueType, ImmHeapType:
		return typeText(imm)
	case ImmF32:
		return strconv.FormatFloat(float64(math.Float32frombits(uint32(imm.Value))), 'g', -1, 32)
	case ImmF64:
		return strconv.FormatFloat(math.Float64frombits(imm.Value), 'g', -1, 64)
	case ImmVectorHalf:
		return fmt.Sprintf("%#016x", imm.Value)
	case ImmCatch:
		return [...]string{"catch", "catch_ref", "catch_all", "catch_all_ref"}[imm.Value&3]
	}
	return strconv.FormatUint(imm.Value, 10)
}

// Type codes, as the signed LEBs that they are in instructions.
const (
	typeCodeI32     = -0x01
	typeCodeV128    = -0x05
	typeCodeNoExn   = -0x0c
	typeCodeExn     = -0x17
	typeCodeRef     = -0x1c
	typeCodeRefNull = -0x1d
	typeCodeEmpty   = -0x40
)

func typeText(imm Immediate) string {
	code := int64(imm.Value)
	switch {
	case code == typeCodeEmpty:
		return ""
	case code == typeCodeRef:
		return "ref"
	case code == typeCodeRefNull:
		return "ref null"
	case code >= typeCodeV128 && code <= typeCodeI32:
		return [...]string{"i32", "i64", "f32", "f64", "v128"}[typeCodeI32-code]
	case code >= typeCodeExn && code <= typeCodeNoExn:
		name := [...]string{"noexn", "nofunc", "noextern", "none", "func", "extern", "any", "eq", "i31", "struct", "array", "exn"}[typeCodeNoExn-code]
		if imm.Kind != ImmHeapType {
			name += "ref"
		}
		return name
	}
	return strconv.FormatInt(code, 10)
}
