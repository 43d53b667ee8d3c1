package page

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"
)

func TestExpressionAt(t *testing.T) {
	// The pointer is on the character after the bar.
	for line, want := range map[string]string{
		"x = |count + 1;":         "count",
		"x = count| + 1;":         "count",
		"p->ne|xt->len":           "p->next",
		"a.b[i + 1].|c = 2":       "a.b[i + 1].c",
		"a[b[|i]]":                "i",
		"a[b[i]|]":                "a[b[i]]",
		"ns::|limit":              "ns::limit",
		"pair.|0 + 1":             "pair.0",
		"for i in 0..|n {":        "n",
		"größe = |höhe":           "höhe",
		"c = '\"'; |x":            "x",
		"fn f<'a>(|x: &'a i32)":   "x",
		"/* x */ |y":              "y",
		"a[i++].|x":               "",
		"a[i = 2].|x":             "",
		"f().|x":                  "",
		"a[f(1)].|x":              "",
		"    .|len":               "",
		"p -> |len":               "",
		"y = 1.|5f":               "",
		"y = |42":                 "",
		`puts("a \" |count")`:     "",
		"x = 1; // the |count":    "",
		"x = 1; /* the |count */": "",
		"a +| b":                  "",
		"|":                       "",
	} {
		offset := strings.Index(line, "|")
		text, got := strings.Replace(line, "|", "", 1), ""
		if from, to, ok := expressionAt(text, offset); ok {
			got = text[from:to]
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestNamesIn(t *testing.T) {
	got := namesIn(`total += p->len * s.size + f("name", 0x1f) + ns::x; // note`)
	if want := []string{"total", "p", "s", "f", "ns"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestColumnsConvertBothWays(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before, after := rapid.String().Draw(t, "before"), rapid.String().Draw(t, "after")
		units := len(utf16.Encode([]rune(before)))
		if got := editorColumn(before+after, len(before)); got != units {
			t.Errorf("the column is %d, want %d", got, units)
		}
		if got := byteOffset(before+after, units); got != len(before) {
			t.Errorf("the offset is %d, want %d", got, len(before))
		}
	})
}

func TestLinesEndAsInTheEditor(t *testing.T) {
	source := newText([]byte("one\r\ntwo\n\nfour\rfive"), nil)
	for number, want := range []string{"", "one", "two", "", "four", "five", ""} {
		if got := source.line(number); got != want {
			t.Errorf("line %d is %q, want %q", number, got, want)
		}
	}
}

func FuzzExpressionAt(f *testing.F) {
	f.Add("player->score += gain; // SCORE", 9)
	f.Add(`a[b["]"]].c /* ' */ '\''`, 10)
	f.Fuzz(func(t *testing.T, line string, column int) {
		from, to, ok := expressionAt(line, byteOffset(line, column))
		if ok && (from >= to || strings.ContainsAny(codeOnly(line)[from:to], "=(")) {
			t.Errorf("it chose %q", line[from:to])
		}
		namesIn(line)
	})
}
