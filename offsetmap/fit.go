package offsetmap

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"sort"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/objfile"
)

// Fits reports whether a range starts where a body starts and ends where one ends.
func Fits(w *objfile.Wasm, r debuginfo.Range) bool {
	start, end := fit(w, r)
	return start && end
}

func fit(w *objfile.Wasm, r debuginfo.Range) (start, end bool) {
	body, ok := w.BodyAt(objfile.CodeOffset(r.Low))
	if !ok {
		return false, false
	}
	// A range may start late: one taken from a line table at the first row, and one of
	// wasm-bindgen's as far from the size field as it was before that field shrank.
	if r.High == bodyRange(body).High {
		return true, true
	}
	if r.Low != bodyRange(body).Low {
		return false, false
	}
	last, _ := w.BodyAt(objfile.CodeOffset(r.High - 1))
	return true, bodyRange(last).High == r.High
}

// Misfits counts the functions of the debug info that do not start with a body, and those that
// do but end elsewhere. Removed padding shifts all code after it, so it cannot hide from this.
func Misfits(w *objfile.Wasm, info *debuginfo.Info) (starts, ends int) {
	bodies, _ := w.Bodies()
	next := 0 // ranges come nearly in the order of the bodies, which spares most of a search
	for r := range functionRanges(info) {
		if next < len(bodies) && bodyRange(bodies[next]) == r {
			next++
			continue
		}
		const nearby = 8
		from, to := next, min(next+1, len(bodies))
		for reach := nearby; from > 0 && bodyRange(bodies[from-1]).Low >= r.Low || to < len(bodies) && bodyRange(bodies[to]).Low <= r.Low; reach *= nearby {
			from, to = max(0, next-reach), min(next+reach, len(bodies))
		}
		i := from + sort.Search(to-from, func(i int) bool { return bodyRange(bodies[from+i]).Low >= r.Low })
		if i < len(bodies) && bodyRange(bodies[i]) == r {
			next = i + 1
			continue
		}
		if start, end := fit(w, r); !start {
			starts++
		} else if !end {
			ends++
		}
	}
	return starts, ends
}

// Functions returns the range of each function that the debug info describes, in order.
func Functions(info *debuginfo.Info) []debuginfo.Range {
	return slices.SortedFunc(functionRanges(info), func(a, b debuginfo.Range) int { return cmp.Compare(a.Low, b.Low) })
}

// functionRanges leaves out those whose end Binaryen made overflow.
func functionRanges(info *debuginfo.Info) iter.Seq[debuginfo.Range] {
	return func(yield func(debuginfo.Range) bool) {
		for r := range info.CompiledRanges() {
			if r.High <= math.MaxInt32 && !yield(r) {
				return
			}
		}
	}
}
