package debuginfo

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/wasmscope/wasmscope/objfile"
)

// rewriteLineTables writes .debug_line anew. An advance that shrinks may need another opcode,
// so tables move, and lineOffsets says where to.
func (r *rewriter) rewriteLineTables(ctx context.Context, units []*Unit) {
	const name = ".debug_line"
	owners := map[uint64]*Unit{}
	for _, u := range units {
		if offset, ok := u.rootAttr(AttrStmtList).sectionOffset(); ok && owners[offset] == nil {
			owners[offset] = u
		}
	}
	old := r.read(name)
	w := lineWriter{rewriter: r, out: make([]byte, 0, len(old))}
	var end uint64
	for _, offset := range slices.Sorted(maps.Keys(owners)) {
		w.unit, w.header = owners[offset], owners[offset].lineHeader()
		err := ctx.Err()
		if h := w.header; offset < end || h.instructionSize != 1 || h.programEnd > uint64(len(old)) || h.opcodeBase <= lineFixedAdvancePC {
			err = errors.New("its header is damaged")
		}
		if err == nil {
			end, err = w.header.programEnd, w.table(old, offset)
		}
		if err != nil {
			r.fail(fmt.Errorf("the line table at %#x: %w", offset, err))
			return
		}
	}
	r.out[name] = w.out
}

func (r *rewriter) moveLineOffset(f field) {
	if moved, known := r.lineOffsets[f.value]; known {
		r.put(f, moved)
	} else if !isTombstone(Address(f.value)) {
		r.fail(fmt.Errorf("%s points at %#x in .debug_line, where nothing starts", f.section, f.value))
	}
}

// lineWriter copies line programs, replacing the opcodes that advance the address.
type lineWriter struct {
	*rewriter
	unit   *Unit
	header *lineHeader
	out    []byte

	live    bool    // a dead sequence is copied as it is
	address Address // in the old program
	written Address // in the new one
}

func (w *lineWriter) table(old []byte, offset uint64) error {
	h, start := w.header, len(w.out)
	w.lineOffsets[offset] = uint64(start)
	w.out = append(w.out, old[offset:h.programStart]...)
	machine := newLineMachine(w.unit, h, Everywhere)
	c := objfile.NewCursor(old[:h.programEnd])
	for c.MoveTo(h.programStart); c.Len() > 0; {
		w.lineOffsets[uint64(c.Pos())] = uint64(len(w.out))
		w.sequence(&c, machine)
	}
	lengthEnd := start + 2*int(h.offsetSize) - 4 // after 4 bytes, or a mark and 8
	objfile.PutUint(w.out[lengthEnd-int(h.offsetSize):lengthEnd], uint64(len(w.out)-lengthEnd))
	return c.Err()
}

func (w *lineWriter) sequence(c *objfile.Cursor, machine *lineMachine) {
	w.live, w.address, w.written = false, 0, 0
	for c.Len() > 0 {
		rest := c.Rest()
		op := c.U8()
		row, live := Row{Address: w.address}, w.live
		switch {
		case op >= w.header.opcodeBase:
			row.Address += Address(machine.special[op].address)
		case op == lineExtended:
			machine.extended(c, &row, &live)
		case op != lineCopy:
			machine.standard(c, op, &row)
		}
		encoded := rest[:len(rest)-c.Len()]
		w.address, w.live = row.Address, live
		switch {
		case !live:
			w.out = append(w.out, encoded...)
		case op == lineExtended && extendedOpcode(encoded) == lineSetAddress:
			w.setAddress()
		case op >= w.header.opcodeBase:
			w.special(op)
		case op == lineCopy || row.Flags&RowEndSequence != 0:
			w.advance(0)
			w.out = append(w.out, encoded...)
		case op != lineAdvancePC && op != lineConstAddPC && op != lineFixedAdvancePC:
			w.out = append(w.out, encoded...)
		}
		if row.Flags&RowEndSequence != 0 {
			return
		}
	}
}

func extendedOpcode(encoded []byte) uint8 {
	c := objfile.NewCursor(encoded[1:])
	c.ULEB() // length
	return c.U8()
}

func (w *lineWriter) target() Address {
	if w.address > w.End {
		return w.address
	}
	return w.Move(w.address)
}

func (w *lineWriter) setAddress() {
	size := w.unit.AddressSize()
	w.written = w.target()
	w.out = append(w.out, lineExtended, byte(1+size), lineSetAddress)
	w.out = append(w.out, binary.LittleEndian.AppendUint64(nil, uint64(w.written))[:size]...)
}

// advance brings the new address to within slack of the row's, and returns what is left.
func (w *lineWriter) advance(slack Address) Address {
	target := w.target()
	left := target - w.written
	constant := Address((255 - w.header.opcodeBase) / w.header.lineRange)
	switch {
	case target < w.written:
		w.setAddress()
		return 0
	case left <= slack:
	case left >= constant && left-constant <= slack:
		w.out, left = append(w.out, lineConstAddPC), left-constant
	default:
		w.out, left = binary.AppendUvarint(append(w.out, lineAdvancePC), uint64(left)), 0
	}
	w.written = target
	return left
}

// special writes the special opcode that changes the line as op does.
func (w *lineWriter) special(op byte) {
	h := w.header
	inPlace := h.opcodeBase + (op-h.opcodeBase)%h.lineRange
	left := w.advance(Address((255 - inPlace) / h.lineRange))
	w.out = append(w.out, inPlace+byte(left)*h.lineRange)
}
