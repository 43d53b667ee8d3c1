package offsetmap

import (
	"errors"
	"fmt"
	"iter"
	"math"
	"math/bits"
	"slices"

	"github.com/wasmscope/wasmscope/debuginfo"
)

// maxPlacingWork bounds the comparisons made to tell which body each function is.
const maxPlacingWork = 100 << 20

// run is functions that follow each other with only their size fields between, and so are
// consecutive bodies. Between runs lie bodies without debug info.
type run struct {
	functions []debuginfo.Range
	// candidates are the ordinals that its first body may have, ascending.
	candidates []int
}

func lebWidth(n int64) int64 { return int64(bits.Len64(uint64(n)|1)+6) / 7 }

// header is the address of a function's size field.
func header(function debuginfo.Range) int64 {
	return int64(function.Low) - lebWidth(rangeSize(function))
}

// withoutLosers drops the ranges that may be those of a weak function that the linker replaced:
// one that runs into the next, and a contested one that the next does not follow at once.
func withoutLosers(functions []debuginfo.Range, contested map[debuginfo.Address]bool) (kept []debuginfo.Range) {
	for i, r := range functions {
		next := int64(math.MaxInt64)
		if i+1 < len(functions) {
			next = header(functions[i+1])
		}
		if int64(r.High) == next || int64(r.High) < next && !contested[r.Low] {
			kept = append(kept, r)
		}
	}
	return kept
}

func splitRuns(functions []debuginfo.Range) (runs []run) {
	first := 0
	for i := range functions {
		if i+1 == len(functions) || header(functions[i+1]) != int64(functions[i].High) {
			runs = append(runs, run{functions: functions[first : i+1]})
			first = i + 1
		}
	}
	return runs
}

// place finds the body of each function from order and sizes alone, since a shipped module has
// no names. A run that could be in several places is left out.
func (r *recovery) place(functions []debuginfo.Range) ([]debuginfo.Range, error) {
	// An empty run stands for the count of functions that starts the section.
	start := run{candidates: []int{0}}
	runs := append([]run{start}, splitRuns(functions)...)
	spare := len(r.bodies) - len(functions)
	if spare < 0 || len(functions) == 0 {
		return nil, fmt.Errorf("it describes %d functions and the module has %d", len(functions), len(r.bodies))
	}
	for i, before := 1, 0; i < len(runs); i++ {
		r.propose(&runs[i-1], &runs[i], before+spare)
		if r.work > maxPlacingWork {
			return nil, errors.New("too many of the module's functions have no debug info to place the others")
		}
		if len(runs[i].candidates) == 0 {
			return nil, fmt.Errorf("no code of the module fits its function at %#x", runs[i].functions[0].Low)
		}
		before += len(runs[i].functions)
	}
	for i := len(runs) - 2; i > 0; i-- {
		r.dropDeadEnds(&runs[i], &runs[i+1])
	}
	return r.placesOf(runs), nil
}

func (r *recovery) placesOf(runs []run) []debuginfo.Range {
	places := make([]debuginfo.Range, len(r.bodies))
	for _, run := range runs {
		if len(run.candidates) == 1 {
			copy(places[run.candidates[0]:], run.functions)
		}
	}
	return places
}

// gap returns the expanded bytes between two runs.
func (r *recovery) gap(previous, next *run) int64 {
	end := int64(r.bodies[0].Header)
	if n := len(previous.functions); n > 0 {
		end = int64(previous.functions[n-1].High)
	}
	return header(next.functions[0]) - end
}

// successors yields each ordinal at which a run can start after a gap that begins with a body.
// The bodies in the gap may be the linker's own, which never had padding.
func (r *recovery) successors(first int, gap int64) iter.Seq[int] {
	return func(yield func(int) bool) {
		var most int64
		for next := first; next < len(r.bodies) && r.work <= maxPlacingWork; next++ {
			r.work++
			if int64(r.bodies[next].Header-r.bodies[first].Header) > gap || most >= gap && !yield(next) {
				return
			}
			if gap == 0 {
				return
			}
			_, largest := r.sizeBounds(next)
			most += lebWidth(largest) + largest
		}
	}
}

// propose lists where a run may start, given where the one before may. Code is decoded only
// while that can settle a doubt.
func (r *recovery) propose(previous, next *run, last int) {
	for _, candidate := range previous.candidates {
		for ordinal := range r.successors(candidate+len(previous.functions), r.gap(previous, next)) {
			if ordinal <= last {
				next.candidates = append(next.candidates, ordinal)
			}
		}
	}
	slices.Sort(next.candidates)
	next.candidates = slices.Compact(next.candidates)
	for i, fits := range []func(int, debuginfo.Range) bool{r.couldGrowTo, r.sizeFits, r.rowsFit} {
		for j := 0; j < len(next.functions) && (i == 0 || len(next.candidates) > 1) && r.work <= maxPlacingWork; j++ {
			next.candidates = slices.DeleteFunc(next.candidates, func(first int) bool {
				r.work++
				return !fits(first+j, next.functions[j])
			})
		}
	}
}

func (r *recovery) dropDeadEnds(previous, next *run) {
	if len(previous.candidates) == 1 {
		return
	}
	previous.candidates = slices.DeleteFunc(previous.candidates, func(candidate int) bool {
		for ordinal := range r.successors(candidate+len(previous.functions), r.gap(previous, next)) {
			if _, found := slices.BinarySearch(next.candidates, ordinal); found {
				return false
			}
		}
		return r.work <= maxPlacingWork
	})
}

// couldGrowTo needs no decoding: at worst a 2-byte i64.const was 11 bytes.
func (r *recovery) couldGrowTo(ordinal int, function debuginfo.Range) bool {
	const maxGrowth = 6
	size := bodySize(r.bodies[ordinal])
	return size <= rangeSize(function) && rangeSize(function) <= size*maxGrowth
}

func (r *recovery) sizeFits(ordinal int, function debuginfo.Range) bool {
	least, most := r.sizeBounds(ordinal)
	return least <= rangeSize(function) && rangeSize(function) <= most
}

func (r *recovery) rowsFit(ordinal int, function debuginfo.Range) bool {
	const costPerByte = 16
	r.work += costPerByte * rangeSize(function)
	_, err := r.solve(ordinal, function)
	if errors.Is(err, errTooAmbiguous) {
		r.work += maxCandidates
	}
	return !errors.Is(err, errNoFit)
}

func (r *recovery) sizeBounds(ordinal int) (least, most int64) {
	bounds, known := r.bounds[ordinal]
	if !known {
		steps, err := readSteps(r.running, r.bodies[ordinal], r.wide)
		if bounds[0], bounds[1] = sizeBounds(steps); err != nil {
			bounds[1] = math.MaxInt32 // code that cannot be decoded may have had any size
		}
		if r.bounds == nil {
			r.bounds = map[int][2]int64{}
		}
		r.bounds[ordinal] = bounds
	}
	return bounds[0], bounds[1]
}
