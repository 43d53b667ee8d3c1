package panel

import (
	"math"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/wasmscope/wasmscope/symbols"
)

func TestEveryLineOfALongFileIsFound(t *testing.T) {
	const lines = 3*linesPerBlock + 1
	var text []byte
	for number := range int64(lines) {
		text = append(strconv.AppendInt(text, number+1, 10), "\r\n"...)
	}
	var source sourceState
	source.set(&symbols.Source{Text: text}, nil)
	for number := range lines + linesPerBlock {
		if line, ok := source.line(number); ok != (1 <= number && number <= lines) || ok && line != strconv.Itoa(number) {
			t.Fatalf("line %d is %q, %v", number, line, ok)
		}
	}
}

func TestRangesAreFewAndLeaveNothingOut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		end := rapid.Int64Range(pageSize, math.MaxInt64).Draw(t, "children")
		next, count := int64(pageSize), 0
		for from, to := range ranges(next, end) {
			if count++; from != next || to <= from || count > maxRanges+2 {
				t.Fatalf("range %d is [%d, %d), after %d", count, from, to, next)
			}
			next = to
		}
		if next != end {
			t.Fatalf("the ranges end at %d", next)
		}
	})
}
