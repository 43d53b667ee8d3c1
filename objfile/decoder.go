package objfile

import (
	"fmt"
	"math"
)

// Flags in the alignment field of a memory instruction.
const (
	alignmentMask   = 0x0f
	alignmentOrder  = 0x10 // a memory ordering follows
	alignmentMemory = 0x40 // a memory index follows
)

// LocalGroup is a run of declared locals of one type.
type LocalGroup struct {
	Count uint32
	Type  ValueType
}

// Decoder steps through the instructions of one function body. It allocates
// nothing for each instruction, and Reset lets it serve many bodies.
//
//	for d.Next() {
//		use(d.Op, d.Offset, d.Immediates)
//	}
//	err := d.Err()
type Decoder struct {
	// Instruction is the current one, valid until the next call of Next.
	Instruction
	// Locals are the body's declarations. Their indices follow the parameters'.
	Locals []LocalGroup

	table *opcodes
	c     Cursor
	start CodeOffset
}

// NewDecoder returns a decoder for the body whose bytes, from its local
// declarations on, are code and lie at start.
func NewDecoder(code []byte, start CodeOffset) *Decoder {
	d := new(Decoder)
	d.Reset(code, start)
	return d
}

// Decode returns a decoder for a body. A failure to read it shows in Err.
func (w *Wasm) Decode(b Body) *Decoder {
	code, err := w.BodyBytes(b)
	d := NewDecoder(code, b.Start)
	if err != nil {
		d.c.err = err
	}
	return d
}

// Reset points the decoder at another body. Until Next is called, the current
// Instruction spans the local declarations and End is the first instruction.
func (d *Decoder) Reset(code []byte, start CodeOffset) {
	d.table, d.c, d.start = opcodeTable(), NewCursor(code), start
	d.Instruction = Instruction{Op: OpNop, Offset: start, Immediates: d.Immediates[:0]}
	d.Locals = d.Locals[:0]
	for groups := d.read(ImmCount); groups > 0 && d.c.err == nil; groups-- {
		count := d.read(ImmCount)
		d.Locals = append(d.Locals, LocalGroup{Count: uint32(count), Type: ValueType(d.read(ImmValueType) & 0x7f)})
	}
	d.Size = d.c.pos
}

// Err returns what stopped the decoder before the end of the body, if anything.
func (d *Decoder) Err() error {
	if d.c.err == nil {
		return nil
	}
	return fmt.Errorf("the instruction at code offset %#x: %w", d.Offset, d.c.err)
}

// Next decodes the next instruction. It returns false at the end of the body
// and at bytes that are no instruction.
func (d *Decoder) Next() bool {
	if d.c.Len() == 0 {
		return false
	}
	first := d.c.pos
	d.Offset, d.Immediates = d.start+CodeOffset(first), d.Immediates[:0]
	d.Op = Opcode(d.c.U8())
	if d.Op >= prefixGC && d.Op <= prefixAtomic {
		d.Op = d.Op<<16 | Opcode(min(d.c.ULEB(), math.MaxUint16))
	}
	if info := d.table.lookup(d.Op); info.shape != shapeNone {
		d.readImmediates(info)
	}
	d.Size = d.c.pos - first
	return d.c.err == nil
}

func (d *Decoder) readImmediates(info *opcodeInfo) {
	switch info.shape {
	case shapeList:
		for _, kind := range info.operands {
			d.read(kind)
		}
	case shapeMemory:
		d.readMemoryArgument()
	case shapeMemoryLane:
		d.readMemoryArgument()
		d.read(ImmLane)
	case shapeBrTable:
		d.readList(d.read(ImmCount)+1, ImmLabel)
	case shapeTypeList:
		d.readList(d.read(ImmCount), ImmValueType)
	case shapeTryTable:
		d.read(ImmBlockType)
		d.readCatches()
	default:
		d.c.Fail(fmt.Errorf("opcode %v is unknown", d.Op))
	}
}

func (d *Decoder) readMemoryArgument() {
	flags := d.read(ImmAlignment)
	if flags&alignmentMemory != 0 {
		d.read(ImmMemory)
	}
	if flags&alignmentOrder != 0 {
		d.read(ImmFlags)
	}
	d.read(ImmOffset)
}

func (d *Decoder) readList(count uint64, kind ImmediateKind) {
	for ; count > 0 && d.c.err == nil; count-- {
		d.read(kind)
	}
}

func (d *Decoder) readCatches() {
	const catchAll = 2 // this kind and the next name no tag
	for count := d.read(ImmCount); count > 0 && d.c.err == nil; count-- {
		if d.read(ImmCatch) < catchAll {
			d.read(ImmTag)
		}
		d.read(ImmLabel)
	}
}

// read decodes one immediate, records it and returns its value.
func (d *Decoder) read(kind ImmediateKind) uint64 {
	first := d.c.pos
	var value uint64
	switch kind {
	case ImmI32, ImmI64, ImmBlockType, ImmValueType, ImmHeapType:
		value = uint64(d.c.SLEB())
	case ImmF32:
		value = d.c.Uint(4)
	case ImmF64, ImmVectorHalf:
		value = d.c.U64()
	case ImmLane, ImmFlags, ImmCatch:
		value = uint64(d.c.U8())
	default:
		value = d.c.ULEB()
	}
	d.Immediates = append(d.Immediates, Immediate{
		Value: value, Offset: d.start + CodeOffset(first), Width: uint8(d.c.pos - first), Kind: kind,
	})
	if (kind == ImmBlockType || kind == ImmValueType) && (int64(value) == typeCodeRef || int64(value) == typeCodeRefNull) {
		d.read(ImmHeapType)
	}
	return value
}
