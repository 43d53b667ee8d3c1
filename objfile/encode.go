package objfile

import "encoding/binary"

// PutUint writes the low bytes of value over the whole of field, little end first.
func PutUint(field []byte, value uint64) {
	for i := range field {
		field[i] = byte(value >> (8 * i))
	}
}

// PutPaddedULEB writes the low bits of value as a ULEB that fills field.
func PutPaddedULEB(field []byte, value uint64) {
	for i := range field {
		field[i] = byte(value) | 0x80
		value >>= 7
	}
	field[len(field)-1] &= 0x7f
}

// AppendVector appends bytes after their length, as names and function bodies are written.
func AppendVector(b, contents []byte) []byte {
	return append(binary.AppendUvarint(b, uint64(len(contents))), contents...)
}

// AppendSLEB appends a signed LEB128 number.
func AppendSLEB(b []byte, value int64) []byte {
	for ; value < -0x40 || value >= 0x40; value >>= 7 {
		b = append(b, byte(value)|0x80)
	}
	return append(b, byte(value)&0x7f)
}

// AppendOpcode appends an instruction without its immediates.
func AppendOpcode(b []byte, op Opcode) []byte {
	if op <= 0xff {
		return append(b, byte(op))
	}
	return binary.AppendUvarint(append(b, byte(op>>16)), uint64(op&0xffff))
}
