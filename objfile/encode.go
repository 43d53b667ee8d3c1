package objfile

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
