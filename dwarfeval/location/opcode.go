package location

// opcode is a DW_OP_* number.
type opcode uint8

const (
	opAddr               opcode = 0x03
	opDeref              opcode = 0x06
	opConst1u            opcode = 0x08
	opConst8s            opcode = 0x0f
	opConstu             opcode = 0x10
	opConsts             opcode = 0x11
	opDup                opcode = 0x12
	opDrop               opcode = 0x13
	opOver               opcode = 0x14
	opPick               opcode = 0x15
	opSwap               opcode = 0x16
	opRot                opcode = 0x17
	opXderef             opcode = 0x18
	opAbs                opcode = 0x19
	opAnd                opcode = 0x1a
	opDiv                opcode = 0x1b
	opMinus              opcode = 0x1c
	opMod                opcode = 0x1d
	opMul                opcode = 0x1e
	opNeg                opcode = 0x1f
	opNot                opcode = 0x20
	opOr                 opcode = 0x21
	opPlus               opcode = 0x22
	opPlusUconst         opcode = 0x23
	opShl                opcode = 0x24
	opShr                opcode = 0x25
	opShra               opcode = 0x26
	opXor                opcode = 0x27
	opBra                opcode = 0x28
	opEq                 opcode = 0x29
	opGe                 opcode = 0x2a
	opGt                 opcode = 0x2b
	opLe                 opcode = 0x2c
	opLt                 opcode = 0x2d
	opNe                 opcode = 0x2e
	opSkip               opcode = 0x2f
	opLit0               opcode = 0x30
	opLit31              opcode = 0x4f
	opReg0               opcode = 0x50
	opReg31              opcode = 0x6f
	opBreg0              opcode = 0x70
	opBreg31             opcode = 0x8f
	opRegx               opcode = 0x90
	opFbreg              opcode = 0x91
	opBregx              opcode = 0x92
	opPiece              opcode = 0x93
	opDerefSize          opcode = 0x94
	opXderefSize         opcode = 0x95
	opNop                opcode = 0x96
	opPushObjectAddress  opcode = 0x97
	opCall2              opcode = 0x98
	opCall4              opcode = 0x99
	opCallRef            opcode = 0x9a
	opFormTLSAddress     opcode = 0x9b
	opCallFrameCFA       opcode = 0x9c
	opBitPiece           opcode = 0x9d
	opImplicitValue      opcode = 0x9e
	opStackValue         opcode = 0x9f
	opImplicitPointer    opcode = 0xa0
	opAddrx              opcode = 0xa1
	opConstx             opcode = 0xa2
	opEntryValue         opcode = 0xa3
	opConstType          opcode = 0xa4
	opRegvalType         opcode = 0xa5
	opDerefType          opcode = 0xa6
	opXderefType         opcode = 0xa7
	opConvert            opcode = 0xa8
	opReinterpret        opcode = 0xa9
	opGNUPushTLSAddress  opcode = 0xe0
	opWasmLocation       opcode = 0xed
	opGNUUninit          opcode = 0xf0
	opGNUImplicitPointer opcode = 0xf2
	opGNUEntryValue      opcode = 0xf3
	opGNUConstType       opcode = 0xf4
	opGNURegvalType      opcode = 0xf5
	opGNUDerefType       opcode = 0xf6
	opGNUConvert         opcode = 0xf7
	opGNUReinterpret     opcode = 0xf9
	opGNUAddrIndex       opcode = 0xfb
	opGNUConstIndex      opcode = 0xfc
)

// standard maps the GNU extensions that DWARF 5 adopted to their new numbers.
func (code opcode) standard() opcode {
	switch code {
	case opGNUPushTLSAddress:
		return opFormTLSAddress
	case opGNUImplicitPointer:
		return opImplicitPointer
	case opGNUEntryValue:
		return opEntryValue
	case opGNUConstType:
		return opConstType
	case opGNURegvalType:
		return opRegvalType
	case opGNUDerefType:
		return opDerefType
	case opGNUConvert:
		return opConvert
	case opGNUReinterpret:
		return opReinterpret
	case opGNUAddrIndex:
		return opAddrx
	case opGNUConstIndex:
		return opConstx
	}
	return code
}

func (code opcode) isBinary() bool {
	switch code {
	case opAnd, opDiv, opMinus, opMod, opMul, opOr, opPlus, opShl, opShr, opShra, opXor:
		return true
	}
	return code.isComparison()
}

func (code opcode) isComparison() bool { return code >= opEq && code <= opNe }

// hasNoOperands reports whether the operation is known and is one byte long.
func (code opcode) hasNoOperands() bool {
	switch code {
	case opDeref, opDup, opDrop, opOver, opSwap, opRot, opXderef, opAbs, opNeg, opNot, opNop,
		opPushObjectAddress, opFormTLSAddress, opCallFrameCFA, opStackValue, opGNUUninit:
		return true
	}
	return code.isBinary()
}
