package view

import (
	"fmt"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestSafe(t *testing.T) {
	for text, want := range map[string]string{
		"héllo\t→ 世界":        "héllo\t→ 世界",
		"\x1b]0;title\a":     `\x1b]0;title\a`,
		"one\r\ntwo":         `one\r\ntwo`,
		"\u009b2J \u202egnp": `\u009b2J \u202egnp`,
		"\xff\x9b":           `\xff\x9b`,
	} {
		if got := Safe(text); got != want {
			t.Errorf("Safe(%q) = %s, want %s", text, got, want)
		}
	}
	if got := SafeLines("a\r\n\x1b\rb\n"); got != "a\n\\x1b\\rb\n" {
		t.Errorf("SafeLines gave %q", got)
	}
}

func TestSafeLeavesNoControlCharacter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		safe := Safe(string(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes")) + rapid.String().Draw(t, "text"))
		if !utf8.ValidString(safe) || strings.ContainsFunc(safe, func(r rune) bool { return unicode.IsControl(r) && r != '\t' }) {
			t.Fatalf("got %q", safe)
		}
	})
}

func TestAmount(t *testing.T) {
	for bits, want := range map[int64]string{0: "0 B", 1: "1 bit", 7: "7 bits", 120: "15 B", 156: "19 B + 4 bits"} {
		if got := amount(bits); got != want {
			t.Errorf("amount(%d) = %s, want %s", bits, got, want)
		}
	}
}

func TestSourceLine(t *testing.T) {
	source := []byte("\ufeffone\r\n\r\n" + strings.Repeat("é", 1000))
	for number, want := range []string{" false", "one true", " true", strings.Repeat("é", maxSourceLine/2) + "… true", " false"} {
		if line, ok := SourceLine(source, number); fmt.Sprint(line, " ", ok) != want {
			t.Errorf("line %d is %q, %v", number, line, ok)
		}
	}
}
