package offsetmap

import (
	"errors"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// layOut gives each step's start, and the end, when the steps in the bit set padded are padded.
func layOut(steps []step, padded int) []uint32 {
	starts := []uint32{0}
	for i, s := range steps {
		starts = append(starts, starts[i]+s.size+uint32(s.sure)+uint32(s.optional)*uint32(padded>>i&1))
	}
	return starts
}

func TestSolverAgreesWithTryingEveryPadding(t *testing.T) {
	anyStep := rapid.Custom(func(t *rapid.T) step {
		return step{rapid.Uint32Range(1, 4).Draw(t, "size"), rapid.Uint8Max(1).Draw(t, "sure") * 4, rapid.Uint8Max(4).Draw(t, "optional")}
	})
	rapid.Check(t, func(t *rapid.T) {
		steps := rapid.SliceOfN(anyStep, 1, 9).Draw(t, "steps")
		truth := layOut(steps, rapid.IntRange(0, 1<<len(steps)-1).Draw(t, "padded"))
		size := truth[len(steps)]
		rows := rapid.SliceOf(rapid.SampledFrom(truth)).Draw(t, "rows")
		rows = append(rows, rapid.SliceOfN(rapid.Uint32Max(size), 0, 1).Draw(t, "stray row")...)
		slices.Sort(rows)

		var low, high []uint32
		for padded := range 1 << len(steps) {
			starts := layOut(steps, padded)
			if starts[len(steps)] != size || slices.ContainsFunc(rows, func(row uint32) bool { return !slices.Contains(starts, row) }) {
				continue
			}
			if low == nil {
				low, high = slices.Clone(starts), slices.Clone(starts)
			}
			for i, start := range starts {
				low[i], high[i] = min(low[i], start), max(high[i], start)
			}
		}
		f, err := solve(steps, size, rows)
		if low == nil != errors.Is(err, errNoFit) || err == nil && (!slices.Equal(f.low, low) || !slices.Equal(f.high, high)) {
			t.Fatalf("got %+v (%v), want %v to %v", f, err, low, high)
		}
	})
}

func TestSolverGivesUpOnAFunctionWithoutRows(t *testing.T) {
	steps := slices.Repeat([]step{{size: 2, optional: 4}}, 100_000)
	if _, err := solve(steps, 400_000, nil); !errors.Is(err, errTooAmbiguous) {
		t.Errorf("got %v", err)
	}
}
