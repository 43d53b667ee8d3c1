package inspect

import (
	"math"
	"strconv"
	"testing"

	"pgregory.net/rapid"
)

func TestEveryLineOfALongFileIsFound(t *testing.T) {
	const lines = 3*linesPerBlock + 1
	var text []byte
	for number := range int64(lines) {
		text = append(strconv.AppendInt(text, number+1, 10), "\r\n"...)
	}
	source := sourceFile{blocks: blocksOf(text)}
	for number := range lines + linesPerBlock {
		if line := source.line(number); (line != nil) != (1 <= number && number <= lines) || line != nil && string(line) != strconv.Itoa(number)+"\r\n" {
			t.Fatalf("line %d is %q", number, line)
		}
	}
}

func TestRangesAreFewAndLeaveNothingOut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		end := rapid.Int64Range(PageSize, math.MaxInt64).Draw(t, "children")
		next, count := int64(PageSize), 0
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
