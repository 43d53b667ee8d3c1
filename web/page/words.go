package page

import (
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// A line's text is measured in bytes here and in DWARF, and in UTF-16 units in the editor.

func editorColumn(line string, offset int) (units int) {
	for _, r := range line[:min(offset, len(line))] {
		units += utf16.RuneLen(r)
	}
	return units
}

func byteOffset(line string, units int) int {
	for offset, r := range line {
		if units -= utf16.RuneLen(r); units < 0 {
			return offset
		}
	}
	return len(line)
}

func isNameByte(b byte) bool {
	return b == '_' || b >= utf8.RuneSelf || isDigit(b) || 'a' <= b|0x20 && b|0x20 <= 'z'
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

// codeOnly blanks the strings, characters and comments of a line, and keeps its length.
func codeOnly(line string) string {
	code := []byte(line)
	for i := 0; i < len(line); i++ {
		length := textLength(line[i:])
		copy(code[i:], strings.Repeat(" ", length))
		i += max(length-1, 0)
	}
	return string(code)
}

// textLength is the length of the literal or comment that rest starts with, or 0.
func textLength(rest string) int {
	switch {
	case strings.HasPrefix(rest, "//"):
		return len(rest)
	case strings.HasPrefix(rest, "/*"):
		_, after, _ := strings.Cut(rest[2:], "*/")
		return len(rest) - len(after)
	case strings.HasPrefix(rest, `'\`), rest[0] == '\'' && len(rest) > 2 && rest[2] == '\'', rest[0] == '"':
		for i := 1; i < len(rest); i++ {
			switch rest[i] {
			case '\\':
				i++
			case rest[0]:
				return i + 1
			}
		}
		return len(rest)
	}
	return 0
}

// accessorBefore is the length of the member or scope operator that text ends in, or 0.
func accessorBefore(text string) int {
	switch {
	case strings.HasSuffix(text, "->"), strings.HasSuffix(text, "::"):
		return 2
	case strings.HasSuffix(text, ".") && !strings.HasSuffix(text, ".."):
		return 1
	}
	return 0
}

func nameStart(code string, end int) int {
	for end > 0 && isNameByte(code[end-1]) {
		end--
	}
	return end
}

func nameEnd(code string, start int) int {
	for start < len(code) && isNameByte(code[start]) {
		start++
	}
	return start
}

// pathStart finds where a path such as a.b[i]->c begins, given its end. It fails on one that
// holds a call or an assignment, so that looking never changes the program.
func pathStart(code string, end int) (start int, ok bool) {
	for depth := 0; end > 0; {
		switch last := code[end-1]; {
		case last == ']':
			depth++
		case depth > 0 && last == '[':
			depth--
		case depth > 0 && (last == '=' || last == '(' || strings.HasSuffix(code[:end], "++") || strings.HasSuffix(code[:end], "--")):
			return 0, false
		case depth == 0 && !isNameByte(last):
			return 0, false
		case depth == 0:
			start = nameStart(code, end)
			// A chain that continues from the line above, or through spaces, is not followed.
			accessor := accessorBefore(code[:start])
			if accessor == 0 {
				return start, !isDigit(code[start]) && accessorBefore(strings.TrimRight(code[:start], " \t")) == 0
			}
			end = start - accessor + 1
		}
		end--
	}
	return 0, false
}

// expressionAt finds the variable or member whose name or closing bracket is at offset.
func expressionAt(line string, offset int) (from, to int, ok bool) {
	code := codeOnly(line)
	if offset > 0 && (offset == len(code) || !isNameByte(code[offset]) && code[offset] != ']') {
		offset-- // The pointer is on the right half of the last character.
	}
	if offset >= len(code) {
		return 0, 0, false
	}
	if to = nameEnd(code, offset); code[offset] == ']' {
		to++
	}
	from, ok = pathStart(code, to)
	return from, to, ok && to > offset
}

// namesIn lists the names on a line that may be variables: those that are not members.
func namesIn(line string) []string {
	var names []string
	code := codeOnly(line)
	for start := 0; start < len(code); start++ {
		end := nameEnd(code, start)
		if end > start && !isDigit(code[start]) && accessorBefore(strings.TrimRight(code[:start], " \t")) == 0 {
			names = append(names, code[start:end])
		}
		start = end
	}
	return names
}
