package inspect

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// follow finds a line of one text in another. A line that starts with "fn " begins a function.
func follow(before []string, line int, after []string) (int, bool) {
	functionIn := func(lines []string) func(int) string {
		return func(line int) string {
			for _, text := range slices.Backward(lines[:line]) {
				if strings.HasPrefix(text, "fn ") {
					return text
				}
			}
			return ""
		}
	}
	st := newSourceText([]byte(strings.Join(before, "\n"))).describe(line)
	st.Function = functionIn(before)(line)
	return newSourceText([]byte(strings.Join(after, "\r\n"))).find(st, functionIn(after))
}

func TestAStatementIsFoundOrSaidToHaveChanged(t *testing.T) {
	// Lines are separated by |, and * marks the breakpoint.
	for name, c := range map[string]struct {
		before, after string
		sure          bool
	}{
		"lines above":        {"a|*b|c", "x||y|a|*b|c", true},
		"indented":           {"a|*b  = 1|c", "a|if x {|*\tb = 1|}|c", true},
		"swapped":            {"a|*b|c|d", "a|c|*b|d", true},
		"function copied":    {"fn f|a|b|c|d|*e|f|g|h|i", "fn g|a|b|c|d|e|f|g|h|i|fn f|a|b|c|d|*e|f|g|h|i", true},
		"function renamed":   {"fn f|a|*ret|fn g|b|ret", "x|fn h|a|*ret|fn g|b|ret", true},
		"one of a run":       {"a|n++|*n++|n++|b", "x|a|n++|*n++|n++|b", true},
		"its like added":     {"a|b|*break|c|d", "z|break|a|b|*break|c|d", true},
		"its like deleted":   {"z|break|a|b|*break|c|d", "z|a|b|*break|c|d", true},
		"edited and moved":   {"a|b|*c = 1|d|e", "x|y|a|b|*c = 2|d|e", false},
		"deleted":            {"a|b|*c|d|e", "x|a|b|*d|e", false},
		"only its like left": {"a|b|*ret|c|d|e|ret|f", "a|b|*c|d|e|ret|f", false},
		"rewritten":          {"a|*b|c", "x|y|z", false},
		"emptied":            {"a|*b|c", "", false},
	} {
		parse := func(text string) ([]string, int) {
			marked := slices.IndexFunc(strings.Split(text, "|"), func(line string) bool { return strings.HasPrefix(line, "*") })
			return strings.Split(strings.Replace(text, "*", "", 1), "|"), marked + 1
		}
		before, line := parse(c.before)
		after, want := parse(c.after)
		if got, sure := follow(before, line, after); got != want || sure != c.sure {
			t.Errorf("%s: line %d, sure %v; want %d, %v", name, got, sure, want, c.sure)
		}
	}
}

// Files repeat lines such as "break;". However new lines are put in, the statement is found.
func TestInsertedLinesNeverMislead(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var before []string
		for i := range rapid.IntRange(1, 40).Draw(t, "lines") {
			before = append(before, rapid.SampledFrom([]string{"}", "break;", fmt.Sprint("call", i), fmt.Sprint("fn ", i)}).Draw(t, "line"))
		}
		line := rapid.IntRange(1, len(before)).Draw(t, "breakpoint")
		after, want := slices.Clone(before), line
		for i := range rapid.IntRange(0, 8).Draw(t, "insertions") {
			at := rapid.IntRange(0, len(after)).Draw(t, "at")
			if after = slices.Insert(after, at, rapid.SampledFrom([]string{"", fmt.Sprint("new", i)}).Draw(t, "text")); at < want {
				want++
			}
		}
		if got, sure := follow(before, line, after); got != want || !sure {
			t.Fatalf("line %d of %q is %d (sure %v) of %q, want %d", line, before, got, sure, after, want)
		}
	})
}
