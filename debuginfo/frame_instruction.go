package debuginfo

import (
	"fmt"

	"github.com/wasmscope/wasmscope/objfile"
)

// FrameInstruction is one call frame instruction.
type FrameInstruction struct {
	Op string // such as "DW_CFA_advance_loc"
	// Operands are multiplied out by the CIE's factors, so distances and offsets are in bytes.
	Operands   []int64
	Expression []byte // of an instruction that ends in a DWARF expression
}

// frameOperand says how an operand is encoded and scaled.
type frameOperand uint8

const (
	frameNone frameOperand = iota
	frameNumber
	frameAddress
	frameDelta1
	frameDelta2
	frameDelta4
	frameDelta8
	frameFactored
	frameFactoredSigned
	frameFactoredNegated
	frameExpression
)

type frameOp struct {
	name     string
	operands [2]frameOperand
}

var frameOps = [0x30]frameOp{
	0x00: {name: "nop"},
	0x01: {"set_loc", [2]frameOperand{frameAddress}},
	0x02: {"advance_loc1", [2]frameOperand{frameDelta1}},
	0x03: {"advance_loc2", [2]frameOperand{frameDelta2}},
	0x04: {"advance_loc4", [2]frameOperand{frameDelta4}},
	0x05: {"offset_extended", [2]frameOperand{frameNumber, frameFactored}},
	0x06: {"restore_extended", [2]frameOperand{frameNumber}},
	0x07: {"undefined", [2]frameOperand{frameNumber}},
	0x08: {"same_value", [2]frameOperand{frameNumber}},
	0x09: {"register", [2]frameOperand{frameNumber, frameNumber}},
	0x0a: {name: "remember_state"},
	0x0b: {name: "restore_state"},
	0x0c: {"def_cfa", [2]frameOperand{frameNumber, frameNumber}},
	0x0d: {"def_cfa_register", [2]frameOperand{frameNumber}},
	0x0e: {"def_cfa_offset", [2]frameOperand{frameNumber}},
	0x0f: {"def_cfa_expression", [2]frameOperand{frameExpression}},
	0x10: {"expression", [2]frameOperand{frameNumber, frameExpression}},
	0x11: {"offset_extended_sf", [2]frameOperand{frameNumber, frameFactoredSigned}},
	0x12: {"def_cfa_sf", [2]frameOperand{frameNumber, frameFactoredSigned}},
	0x13: {"def_cfa_offset_sf", [2]frameOperand{frameFactoredSigned}},
	0x14: {"val_offset", [2]frameOperand{frameNumber, frameFactored}},
	0x15: {"val_offset_sf", [2]frameOperand{frameNumber, frameFactoredSigned}},
	0x16: {"val_expression", [2]frameOperand{frameNumber, frameExpression}},
	0x1d: {"MIPS_advance_loc8", [2]frameOperand{frameDelta8}},
	0x2c: {name: "AARCH64_negate_ra_state_with_pc"},
	0x2d: {name: "AARCH64_negate_ra_state"},
	0x2e: {"GNU_args_size", [2]frameOperand{frameNumber}},
	0x2f: {"GNU_negative_offset_extended", [2]frameOperand{frameNumber, frameFactoredNegated}},
}

func (cie *CIE) readInstruction(c *objfile.Cursor) FrameInstruction {
	opcode := c.U8()
	// Three instructions keep their first operand in the opcode's low six bits.
	switch low := int64(opcode & 0x3f); opcode >> 6 {
	case 1:
		return FrameInstruction{Op: "DW_CFA_advance_loc", Operands: []int64{low * int64(cie.CodeAlignment)}}
	case 2:
		return FrameInstruction{Op: "DW_CFA_offset", Operands: []int64{low, cie.readOperand(c, frameFactored)}}
	case 3:
		return FrameInstruction{Op: "DW_CFA_restore", Operands: []int64{low}}
	}
	if int(opcode) >= len(frameOps) || frameOps[opcode].name == "" {
		c.Fail(fmt.Errorf("call frame instruction %#x is unknown", opcode))
		return FrameInstruction{}
	}
	instruction := FrameInstruction{Op: "DW_CFA_" + frameOps[opcode].name}
	for _, operand := range frameOps[opcode].operands {
		if operand == frameExpression {
			instruction.Expression = c.Bytes(c.ULEB())
		} else if operand != frameNone {
			instruction.Operands = append(instruction.Operands, cie.readOperand(c, operand))
		}
	}
	return instruction
}

func (cie *CIE) readOperand(c *objfile.Cursor, operand frameOperand) int64 {
	switch operand {
	case frameAddress:
		return int64(c.Uint(cie.addressSize))
	case frameDelta1, frameDelta2, frameDelta4, frameDelta8:
		return int64(c.Uint(1<<(operand-frameDelta1)) * cie.CodeAlignment)
	case frameFactored:
		return int64(c.ULEB()) * cie.DataAlignment
	case frameFactoredSigned:
		return c.SLEB() * cie.DataAlignment
	case frameFactoredNegated:
		return -int64(c.ULEB()) * cie.DataAlignment
	}
	return int64(c.ULEB())
}
