package debuginfo

import (
	"iter"
	"slices"
	"sort"
)

// spanIndex finds the ranges that meet another, among ranges that may overlap.
type spanIndex []span

type span struct {
	Range
	reach Address // the highest end among this span and those before it
	owner int     // the index of what has the range, in the caller's own list
}

func (x spanIndex) finish() {
	slices.SortFunc(x, func(a, b span) int {
		if a.Low == b.Low {
			return a.owner - b.owner
		} else if a.Low < b.Low {
			return -1
		}
		return 1
	})
	var reach Address
	for i := range x {
		reach = max(reach, x[i].High)
		x[i].reach = reach
	}
}

// meeting lists the owners of the spans that meet r, latest start first.
func (x spanIndex) meeting(r Range) iter.Seq[int] {
	return func(yield func(int) bool) {
		i := sort.Search(len(x), func(i int) bool { return x[i].Low >= r.High })
		for i--; i >= 0 && x[i].reach > r.Low; i-- {
			if x[i].High > r.Low && !yield(x[i].owner) {
				return
			}
		}
	}
}

func point(address Address) Range { return Range{address, address + 1} }
