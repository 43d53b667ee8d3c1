package dwarfeval

import (
	"encoding/binary"
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval/literal"
)

// maxScalarSize is the widest integer, in bytes, that is shown as a number.
const maxScalarSize = 1024

func isSigned(t *debuginfo.Type) bool {
	encoding := t.Underlying().Encoding()
	return encoding == debuginfo.EncodingSigned || encoding == debuginfo.EncodingSignedChar
}

// oddWidth returns the bits of a _BitInt or of one of Zig's integers, or else 0.
func oddWidth(t *debuginfo.Type) int64 {
	if width, ok := t.Entry.Uint(debuginfo.AttrBitSize); ok {
		return int64(min(width, 8*maxScalarSize))
	}
	if name := t.Entry.Name(); len(name) > 1 && (name[0] == 'u' || name[0] == 'i') && t.Language() == debuginfo.LanguageZig {
		width, _ := strconv.ParseUint(name[1:], 10, 16)
		return int64(width)
	}
	return 0
}

func (v *Value) integerBytes() ([]byte, error) {
	if size, _ := v.Type.Size(); v.Err == nil && (size > maxScalarSize || !v.Type.IsInteger()) {
		return nil, fmt.Errorf("%s is not an integer", SourceName(v.Type.Name()))
	}
	return v.Bytes()
}

// BigInt returns an integer, bool, character, enum or pointer of any width.
func (v *Value) BigInt() (*big.Int, error) {
	data, err := v.integerBytes()
	if err != nil {
		return nil, err
	}
	return literal.Integer(data, isSigned(v.Type)), nil
}

// Uint returns the low 64 bits of what BigInt returns.
func (v *Value) Uint() (uint64, error) {
	data, err := v.integerBytes()
	if err != nil {
		return 0, err
	}
	var wide [8]byte
	n := copy(wide[:], data)
	bits := binary.LittleEndian.Uint64(wide[:])
	if spare := 64 - 8*n; isSigned(v.Type) && n > 0 {
		bits = uint64(int64(bits<<spare) >> spare)
	}
	return bits, nil
}

// Int is Uint, read as signed.
func (v *Value) Int() (int64, error) {
	bits, err := v.Uint()
	return int64(bits), err
}

// Float returns the exact value of a floating-point number, or nil for a NaN.
func (v *Value) Float() (*big.Float, error) {
	data, err := v.Bytes()
	if err != nil {
		return nil, err
	}
	format, ok := floatFormat(v.Type, len(data))
	if !ok || v.Type.Encoding() != debuginfo.EncodingFloat {
		return nil, fmt.Errorf("%s is not a floating-point number", SourceName(v.Type.Name()))
	}
	return format.Decode(data), nil
}

func floatFormat(t *debuginfo.Type, size int) (literal.FloatFormat, bool) {
	switch name := t.Unaliased().Entry.Name(); {
	case size == 2 && name == "__bf16":
		return literal.Brain, true
	case size == 2:
		return literal.Half, true
	case size == 4:
		return literal.Single, true
	case size == 8:
		return literal.Double, true
	default:
		return literal.Quad, size == 16 && name != "f80"
	}
}

// baseContent is a number, bool or character.
func (v *Value) baseContent() *Content {
	encoding := v.Type.Encoding()
	if encoding == debuginfo.EncodingFloat || encoding == debuginfo.EncodingComplexFloat {
		c := textOrError(v.floatText(encoding == debuginfo.EncodingComplexFloat))
		if encoding == debuginfo.EncodingFloat {
			c.kind = KindFloat
		}
		return c
	}
	n, err := v.BigInt()
	if err != nil {
		return ErrorContent(err)
	}
	if encoding == debuginfo.EncodingBoolean && n.BitLen() <= 1 {
		return boolContent(n.Sign() != 0)
	}
	// Signed and unsigned char are mostly numbers, and a bit-field always is.
	kind, size := characterKind(v.Type)
	if code := n.Int64(); v.bitField == 0 && (kind == character || kind == byteOrCharacter && code >= ' ' && code <= '~') {
		if quoted, ok := literal.Character(uint32(code), size); ok {
			return &Content{label: n.String() + " " + quoted, kind: KindInteger}
		}
	}
	return &Content{label: n.String(), kind: KindInteger}
}

func (v *Value) floatText(isComplex bool) (string, error) {
	data, err := v.Bytes()
	if err != nil {
		return "", err
	}
	size := len(data)
	if isComplex {
		size /= 2
	}
	format, ok := floatFormat(v.Type, size)
	if !ok {
		return "", fmt.Errorf("the format of %s is not known", SourceName(v.Type.Name()))
	}
	text := format.Text(data[:size])
	if !isComplex {
		return text, nil
	}
	imaginary, negative := strings.CutPrefix(format.Text(data[size:2*size]), "-")
	if negative {
		return text + " - " + imaginary + "i", nil
	}
	return text + " + " + imaginary + "i", nil
}

// NumberFormat describes a type that arithmetic applies to: an integer, bool, enum, pointer
// or IEEE 754 float. For any other type bits is 0.
func NumberFormat(t *debuginfo.Type) (bits int, signed, float bool) {
	if t == nil || t.Unaliased().IsRecord() {
		return 0, false, false
	}
	t = t.Underlying()
	size, _ := t.Size()
	switch {
	case t.Kind == debuginfo.KindBase && t.Encoding() == debuginfo.EncodingFloat:
		if format, ok := floatFormat(t, int(size)); ok && format != literal.Brain {
			return 8 * int(size), true, true
		}
	case t.IsInteger() && size <= maxScalarSize && t.Kind != debuginfo.KindMemberPointer:
		return int((&Value{Type: t}).significantBits(size)), isSigned(t), false
	}
	return 0, false, false
}
