package debuginfo

import (
	"encoding/binary"
	"errors"

	"github.com/wasmscope/wasmscope/objfile"
)

// Standard opcodes of a line program.
const (
	lineExtended = iota
	lineCopy
	lineAdvancePC
	lineAdvanceLine
	lineSetFile
	lineSetColumn
	lineNegateStmt
	lineSetBasicBlock
	lineConstAddPC
	lineFixedAdvancePC
	lineSetPrologueEnd
	lineSetEpilogueBegin
	lineSetISA
)

// Extended opcodes.
const (
	lineEndSequence      = 1
	lineSetAddress       = 2
	lineSetDiscriminator = 4
)

// RowFlags are the marks on a row of the line table.
type RowFlags uint8

// The marks that DWARF defines.
const (
	RowIsStmt RowFlags = 1 << iota
	RowPrologueEnd
	RowEpilogueBegin
	RowBasicBlock
	RowEndSequence
)

// Row says that the code from Address up to the next row comes from one place in the source.
type Row struct {
	Address       Address
	FileIndex     uint32 // see LineTable.File
	Line          uint32 // 0 for code that belongs to no line
	Column        uint32
	Discriminator uint16
	Flags         RowFlags
	traces        rowTraces
}

// rowTraces is what the encoding of a row shows about the tool that wrote it.
type rowTraces uint8

const (
	// ownAddress marks a row that is not the first of its sequence and yet states its address in
	// full. Compilers advance the address instead; Binaryen writes every row this way.
	ownAddress rowTraces = 1 << iota
	// wideDiscriminator marks a discriminator that was written as an address. Binaryen also read
	// it as one, so it swallowed the opcodes after it, and the rest of the sequence is wrong.
	wideDiscriminator
)

// lineMachine runs a line program one sequence at a time.
type lineMachine struct {
	unit    *Unit
	header  *lineHeader
	special [256]struct{ address, line int32 } // what each special opcode adds
	wanted  Range                              // sequences that start elsewhere are skipped
	skips   [2][256]uint8                      // the next state of skip, by state and byte
}

// States of skipping a program.
const (
	atOpcode = iota
	inOperand
	mustDecode
)

func newLineMachine(u *Unit, h *lineHeader, wanted Range) *lineMachine {
	m := &lineMachine{unit: u, header: h, wanted: wanted}
	for i, count := range h.operandCounts {
		m.skips[atOpcode][i+1] = min(count, mustDecode)
	}
	m.skips[atOpcode][lineExtended], m.skips[atOpcode][lineFixedAdvancePC] = mustDecode, mustDecode
	for b := 0x80; b < 0x100; b++ {
		m.skips[inOperand][b] = inOperand
	}
	var address, line int32
	for op := int(h.opcodeBase); op < len(m.special); op++ {
		m.special[op].address, m.special[op].line = address, int32(h.lineBase)+line
		if line++; line == int32(h.lineRange) {
			address, line = address+int32(h.instructionSize), 0
		}
	}
	return m
}

// wants reports whether to keep the rows from an address on.
func (m *lineMachine) wants(address Address) bool {
	return m.wanted.Low <= address && address <= m.wanted.High && !m.unit.IsDead(address)
}

// skipUnwanted returns the first sequence from start on that may have a wanted address. In C++ most
// have none. It goes without a branch on each opcode, which is what makes decoding slow.
func (m *lineMachine) skipUnwanted(program []byte, start int) int {
	placed := false
	for i, state := start, uint8(atOpcode); i < len(program); i++ {
		if state = m.skips[state&1][program[i]]; state != mustDecode {
			continue
		}
		rest := program[i:]
		if rest[0] != lineExtended || len(rest) < 3 || int8(rest[1]) <= 0 || 2+int(rest[1]) > len(rest) {
			break
		}
		operands := rest[3 : 2+rest[1]]
		i, state = i+2+len(operands), atOpcode
		switch op := rest[2]; {
		case op == lineEndSequence && placed:
			start, placed = i+1, false
		case op == lineSetAddress && len(operands) == 4 && !m.wants(Address(binary.LittleEndian.Uint32(operands))),
			op == lineSetAddress && len(operands) == 8 && !m.wants(Address(binary.LittleEndian.Uint64(operands))):
			placed = true
		case op == lineEndSequence || op == lineSetAddress:
			return start
		}
	}
	return start
}

// sequence appends the live rows of the sequence at c, the last of which ends it.
func (m *lineMachine) sequence(c *objfile.Cursor, rows []Row) []Row {
	h := m.header
	row := Row{FileIndex: 1, Line: 1}
	if h.defaultIsStmt {
		row.Flags = RowIsStmt
	}
	live, first := !m.unit.IsDead(0), len(rows)
	for c.Len() > 0 {
		switch op := c.U8(); {
		case op >= h.opcodeBase:
			row.Address += Address(m.special[op].address)
			row.Line += uint32(m.special[op].line)
		case op == lineSetColumn: // This and the next come before most rows, and a call is slow in wasm.
			row.Column = uint32(c.ULEB())
			continue
		case op == lineNegateStmt:
			row.Flags ^= RowIsStmt
			continue
		case op == lineExtended:
			if m.extended(c, &row, &live); len(rows) == first {
				row.traces &^= ownAddress
			}
			if row.Flags&RowEndSequence == 0 {
				continue
			}
			if live {
				rows = append(rows, row)
			}
			return rows
		case op != lineCopy:
			m.standard(c, op, &row)
			continue
		}
		if live {
			rows = append(rows, row)
		}
		row.Flags, row.Discriminator, row.traces = row.Flags&RowIsStmt, 0, 0
	}
	c.Fail(errors.New("the last sequence has no end"))
	return rows
}

func (m *lineMachine) standard(c *objfile.Cursor, op byte, row *Row) {
	switch op {
	case lineAdvancePC:
		row.Address += Address(c.ULEB()) * Address(m.header.instructionSize)
		if m.header.addressSize == 4 {
			row.Address = Address(uint32(row.Address)) // tools go backwards by wrapping round
		}
	case lineAdvanceLine:
		row.Line += uint32(c.SLEB())
	case lineSetFile:
		row.FileIndex = uint32(c.ULEB())
	case lineSetBasicBlock:
		row.Flags |= RowBasicBlock
	case lineConstAddPC:
		row.Address += Address(m.special[255].address)
	case lineFixedAdvancePC:
		row.Address += Address(c.U16())
	case lineSetPrologueEnd:
		row.Flags |= RowPrologueEnd
	case lineSetEpilogueBegin:
		row.Flags |= RowEpilogueBegin
	default:
		for range m.header.operandCounts[op-1] {
			c.ULEB()
		}
	}
}

func (m *lineMachine) extended(c *objfile.Cursor, row *Row, live *bool) {
	operands := objfile.NewCursor(c.Bytes(c.ULEB()))
	switch operands.U8() {
	case lineEndSequence:
		row.Flags |= RowEndSequence
	case lineSetAddress:
		row.Address = Address(operands.Uint(operands.Len()))
		*live, row.traces = m.wants(row.Address), row.traces|ownAddress
	case lineSetDiscriminator:
		if row.Discriminator = uint16(operands.ULEB()); operands.Len() > 0 {
			row.traces |= wideDiscriminator
		}
	}
}
