package debuginfo

import (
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
}

// lineMachine runs a line program one sequence at a time.
type lineMachine struct {
	unit    *Unit
	header  *lineHeader
	program []byte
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

func newLineMachine(u *Unit, h *lineHeader, program []byte, wanted Range) *lineMachine {
	m := &lineMachine{unit: u, header: h, program: program, wanted: wanted}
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

// skipSequence passes the sequence at c if all its addresses are dead or unwanted, as most are
// in C++. It goes without a branch on each opcode, which is what makes decoding slow.
func (m *lineMachine) skipSequence(c *objfile.Cursor) bool {
	probe := *c
	var row Row
	live, placed := false, false
	for probe.Len() > 0 && row.Flags&RowEndSequence == 0 {
		rest, i := probe.Rest(), 0
		for state := uint8(atOpcode); i < len(rest); i++ {
			if state = m.skips[state&1][rest[i]]; state == mustDecode {
				break
			}
		}
		if probe.Skip(uint64(i)); probe.U8() != lineExtended {
			return false
		}
		if placed = m.extended(&probe, &row, &live) == lineSetAddress || placed; live {
			return false
		}
	}
	if !placed || row.Flags&RowEndSequence == 0 {
		return false
	}
	*c = probe
	return true
}

// sequence appends the live rows of the sequence at c, the last of which ends it.
func (m *lineMachine) sequence(c *objfile.Cursor, rows []Row) []Row {
	h := m.header
	row := Row{FileIndex: 1, Line: 1}
	if h.defaultIsStmt {
		row.Flags = RowIsStmt
	}
	live := !m.unit.IsDead(0)
	for c.Len() > 0 {
		switch op := c.U8(); {
		case op >= h.opcodeBase:
			row.Address += Address(m.special[op].address)
			row.Line += uint32(m.special[op].line)
		case op == lineExtended:
			if m.extended(c, &row, &live); row.Flags&RowEndSequence == 0 {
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
		row.Flags, row.Discriminator = row.Flags&RowIsStmt, 0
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
	case lineSetColumn:
		row.Column = uint32(c.ULEB())
	case lineNegateStmt:
		row.Flags ^= RowIsStmt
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

func (m *lineMachine) extended(c *objfile.Cursor, row *Row, live *bool) (op byte) {
	operands := objfile.NewCursor(c.Bytes(c.ULEB()))
	switch op = operands.U8(); op {
	case lineEndSequence:
		row.Flags |= RowEndSequence
	case lineSetAddress:
		row.Address = Address(operands.Uint(operands.Len()))
		*live = !m.unit.IsDead(row.Address) && m.wanted.Low <= row.Address && row.Address <= m.wanted.High
	case lineSetDiscriminator:
		row.Discriminator = uint16(operands.ULEB())
	}
	return op
}
