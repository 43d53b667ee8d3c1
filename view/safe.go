// Package view renders results as terminal text and as HTML. Its functions
// are pure: they read no program state. Text that came from a module stays
// text in both forms.
package view

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Safe makes text from a module fit to print on one line of a terminal.
// Control characters (newlines too), characters that reorder text and invalid
// UTF-8 become escapes such as \x1b. Tabs stay.
func Safe(text string) string {
	if !strings.ContainsFunc(text, needsEscape) {
		return text
	}
	var safe strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if needsEscape(r) {
			quoted := strconv.Quote(text[:size])
			safe.WriteString(quoted[1 : len(quoted)-1])
		} else {
			safe.WriteRune(r)
		}
		text = text[size:]
	}
	return safe.String()
}

// SafeLines is [Safe] for text of several lines: it keeps the line breaks.
func SafeLines(text string) string {
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	for i, line := range lines {
		lines[i] = Safe(line)
	}
	return strings.Join(lines, "\n")
}

func needsEscape(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' && r != '\t' || r == 0x7f
	}
	return r == utf8.RuneError || unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}
