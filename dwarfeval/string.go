package dwarfeval

import (
	"bytes"
	"fmt"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval/literal"
)

// maxStringSize is the most bytes of a string that StringBytes returns.
const maxStringSize = 1 << 20

type characterClass uint8

const (
	notCharacter    characterClass = iota
	byteOrCharacter                // signed or unsigned char, under no other name
	character
)

// characterKind tells whether a type holds text, and the size of its code units.
func characterKind(t *debuginfo.Type) (characterClass, int) {
	base := t.Unaliased()
	size, _ := base.Size()
	if base.Kind != debuginfo.KindBase || size != 1 && size != 2 && size != 4 {
		return notCharacter, 0
	}
	renamed := false
	for ; ; t = t.Elem() {
		if t.Kind == debuginfo.KindTypedef || t == base {
			switch t.Name() {
			case "char", "wchar_t", "char8_t", "char16_t", "char32_t":
				return character, int(size)
			}
		}
		if t == base {
			break
		}
		renamed = renamed || t.Kind == debuginfo.KindTypedef
	}
	if encoding := base.Encoding(); !renamed && (encoding == debuginfo.EncodingSignedChar || encoding == debuginfo.EncodingUnsignedChar) {
		return byteOrCharacter, int(size)
	}
	return notCharacter, 0
}

// characters is the text of a string.
type characters struct {
	first *Value // the first code unit
	count int64  // of code units; the most there can be, if terminated
	// terminated says that a zero unit ends the text.
	terminated bool
}

// read returns up to limit bytes of the text, and whether there is more.
func (c characters) read(limit int64) (data []byte, unit int, more bool, err error) {
	size, err := c.first.Size()
	if err != nil || size != 1 && size != 2 && size != 4 {
		return nil, 0, false, fmt.Errorf("%s is not a character type", c.first.Type.Name())
	}
	if c.count == 0 {
		return nil, int(size), false, nil
	}
	if c.first.Err != nil {
		return nil, 0, false, c.first.Err
	}
	// One unit past the limit shows whether the text goes on.
	wanted := min(c.count, limit/size+1) * size
	for int64(len(data)) < wanted {
		chunk, err := c.chunk(int64(len(data)), wanted, size)
		if err != nil {
			return nil, 0, false, err
		}
		if end := zeroUnit(chunk, int(size)); c.terminated && end >= 0 {
			return append(data, chunk[:end]...), int(size), false, nil
		}
		data = append(data, chunk...)
	}
	if int64(len(data)) > limit {
		return data[:len(data)-int(size)], int(size), true, nil
	}
	return data, int(size), false, nil
}

// chunk reads on from a byte offset. Where the text's end is not known, it stops
// at a boundary that the end of memory could be.
func (c characters) chunk(from, wanted, unit int64) ([]byte, error) {
	const step = 256
	size := wanted - from
	if c.terminated && c.first.pieces == nil {
		size = min(size, max((step-int64((c.first.address+uint64(from))%step))/unit, 1)*unit)
	} else if c.terminated {
		size = unit
	}
	data, _, err := c.first.part(8*from, 8*size).read(c.first.frame.machine, 8*size)
	return data, err
}

func zeroUnit(data []byte, unit int) int {
	if unit == 1 {
		return bytes.IndexByte(data, 0)
	}
	for i := 0; i < len(data); i += unit {
		if bytes.Count(data[i:i+unit], []byte{0}) == unit {
			return i
		}
	}
	return -1
}

func (c characters) quote(limit int64) (text string, cut bool, err error) {
	data, unit, more, err := c.read(limit)
	switch {
	case err != nil:
		return "", false, err
	case more:
		return literal.String(literal.TrimPartial(data, unit), unit) + ellipsis, true, nil
	}
	return literal.String(data, unit), false, nil
}

// StringBytes returns the whole text of a value whose Shape is String, with wide text as UTF-8.
func (v *Value) StringBytes() ([]byte, error) {
	c := v.content()
	if c.err != nil {
		return nil, c.err
	}
	if c.shape != String {
		return nil, fmt.Errorf("%s is not a string", SourceName(v.Type.Name()))
	}
	data, unit, more, err := c.characters.read(maxStringSize)
	if more {
		err = fmt.Errorf("the string is longer than %d bytes", maxStringSize)
	}
	if err != nil {
		return nil, err
	}
	return literal.UTF8(data, unit), nil
}

// String returns a string literal as a value.
func (f *Frame) String(text string) *Value {
	literal := f.Temporary(debuginfo.ArrayOf(charType, int64(len(text))+1), []byte(text+"\x00"))
	return literal.Showing(StringContent(literal.As(charType), int64(len(text))))
}
