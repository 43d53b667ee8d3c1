package dwarfeval

import (
	"fmt"
	"math"
	"math/big"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval/literal"
)

// Format says how the integers in a value are written. Its values are the letters of gdb's print/x.
type Format byte

// The formats.
const (
	Natural     Format = 0
	Decimal     Format = 'd'
	Hexadecimal Format = 'x'
	Octal       Format = 'o'
	Binary      Format = 't'
	// Characters adds to each integer the character that it stands for, and shows a run of bytes as a string.
	Characters Format = 'c'
)

// ParseFormat takes one of gdb's letters. It also takes s for Characters, and "" for Natural.
func ParseFormat(letter string) (Format, error) {
	switch letter {
	case "":
		return Natural, nil
	case "s":
		return Characters, nil
	case "d", "x", "o", "t", "c":
		return Format(letter[0]), nil
	}
	return Natural, fmt.Errorf("%q is not a format: use x (hexadecimal), t (binary), o (octal), d (decimal) or c (characters)", letter)
}

// In returns the same value, with its text and that of its children written in a format.
// Floats, bools and the strings of a library stay as they are.
func (v *Value) In(format Format) *Value {
	c := v.copy()
	c.format = format
	return c
}

// contentIn is the content of an unwrapped value as a format shows it.
func (v *Value) contentIn(format Format) *Content {
	c, t := v.content(), v.Type.Unaliased()
	switch {
	case format == Natural || c.err != nil:
	case format == Characters && c.shape == List && c.first != nil && isByte(c.first.Type):
		return StringContent(c.first, c.count)
	case format == Characters && c.shape == Pointer && t.Kind == debuginfo.KindPointer && isByte(t.Elem()) && v.canExpand():
		return &Content{shape: String, count: unknownCount, label: c.label, characters: characters{first: v.Deref(), count: math.MaxInt32, terminated: true}}
	case format != Characters && c.shape == String && t.Kind == debuginfo.KindArray:
		elements := *c
		elements.shape = List
		return &elements
	case format != Characters && c.shape == String && t.Kind == debuginfo.KindPointer:
		return v.Raw().contentIn(format)
	case c.kind == KindInteger, t.Kind == debuginfo.KindEnum && c.shape == Scalar,
		t.Kind == debuginfo.KindPointer && c.shape == Pointer && format != Characters && v.implicitTarget() == nil:
		number := *c
		number.label, number.err = v.integerText(format)
		return &number
	}
	return c
}

func isByte(t *debuginfo.Type) bool {
	bits, _, _ := NumberFormat(t)
	return bits == 8 && t.Unaliased().Kind == debuginfo.KindBase && t.Encoding() != debuginfo.EncodingBoolean
}

// integerText writes a negative number as its bits, unless the format is decimal.
func (v *Value) integerText(format Format) (string, error) {
	n, err := v.BigInt()
	if err != nil {
		return "", err
	}
	size, _ := v.Type.Size()
	bits := new(big.Int).Mod(n, new(big.Int).Lsh(big.NewInt(1), uint(v.significantBits(size))))
	switch {
	case format == Hexadecimal:
		return "0x" + bits.Text(16), nil
	case format == Octal:
		return "0o" + bits.Text(8), nil
	case format == Binary:
		return "0b" + bits.Text(2), nil
	case format == Characters && bits.BitLen() <= 32:
		if quoted, ok := literal.Character(uint32(bits.Uint64()), int(min(size, 4))); ok {
			return n.String() + " " + quoted, nil
		}
	}
	return n.String(), nil
}
