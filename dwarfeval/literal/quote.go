package literal

import (
	"encoding/binary"
	"fmt"
	"iter"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// String quotes UTF-8, UTF-16 or UTF-32 text, by the size of its code units.
// Control characters, and units that are no part of a character, are escaped.
func String(data []byte, unitSize int) string {
	var text strings.Builder
	text.WriteByte('"')
	for code, valid := range characters(data, unitSize) {
		text.WriteString(escape(code, valid, '"'))
	}
	text.WriteByte('"')
	return text.String()
}

// Character quotes one code unit, if it is a character by itself.
func Character(code uint32, unitSize int) (string, bool) {
	if unitSize == 1 && code >= utf8.RuneSelf || !utf8.ValidRune(rune(code)) {
		return "", false
	}
	return "'" + escape(code, true, '\'') + "'", true
}

// UTF8 converts text to UTF-8. Bytes stay as they are; a wider unit that is no
// part of a character becomes U+FFFD.
func UTF8(data []byte, unitSize int) []byte {
	if unitSize == 1 {
		return data
	}
	var text []byte
	for code := range characters(data, unitSize) {
		text = utf8.AppendRune(text, rune(code))
	}
	return text
}

// characters yields each character with true, and each stray unit with false.
func characters(data []byte, unitSize int) iter.Seq2[uint32, bool] {
	return func(yield func(uint32, bool) bool) {
		for rest := data; len(rest) >= unitSize; {
			code, size, valid := decode(rest, unitSize)
			if !yield(code, valid) {
				return
			}
			rest = rest[size:]
		}
	}
}

func decode(data []byte, unitSize int) (code uint32, size int, valid bool) {
	switch unitSize {
	case 2:
		code = uint32(binary.LittleEndian.Uint16(data))
		if len(data) >= 4 {
			if r := utf16.DecodeRune(rune(code), rune(binary.LittleEndian.Uint16(data[2:]))); r != utf8.RuneError {
				return uint32(r), 4, true
			}
		}
	case 4:
		code = binary.LittleEndian.Uint32(data)
	default:
		r, size := utf8.DecodeRune(data)
		if r == utf8.RuneError && size == 1 {
			return uint32(data[0]), 1, false
		}
		return uint32(r), size, true
	}
	return code, unitSize, utf8.ValidRune(rune(code))
}

func escape(code uint32, valid bool, quote rune) string {
	switch r := rune(code); {
	case !valid:
		return fmt.Sprintf(`\x%02x`, code)
	case r == 0:
		return `\0`
	case r == quote:
		return `\` + string(r)
	case r == '\'':
		return "'"
	default:
		quoted := strconv.QuoteRuneToGraphic(r)
		return quoted[1 : len(quoted)-1]
	}
}

// TrimPartial removes the start of a character that the end of data cuts short.
func TrimPartial(data []byte, unitSize int) []byte {
	switch n := len(data); unitSize {
	case 1:
		for start := n - 1; start >= max(n-utf8.UTFMax, 0); start-- {
			if utf8.RuneStart(data[start]) && !utf8.FullRune(data[start:]) {
				return data[:start]
			}
		}
	case 2:
		if n >= 2 && data[n-1]&0xfc == 0xd8 {
			return data[:n-2]
		}
	}
	return data
}
