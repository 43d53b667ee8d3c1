package offsetmap

import (
	"cmp"
	"math"
	"slices"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/objfile"
)

// Fits reports whether a range starts where a body starts and ends where one ends.
func Fits(w *objfile.Wasm, r debuginfo.Range) bool {
	// wasm-bindgen keeps a start's distance from the size field even if that field gets shorter.
	const slack = 1
	first, ok := w.BodyAt(objfile.CodeOffset(r.Low))
	if !ok || r.Low-debuginfo.Address(first.Start) > slack {
		return false
	}
	last, ok := w.BodyAt(objfile.CodeOffset(r.High - 1))
	return ok && debuginfo.Address(last.End) == r.High
}

// SampleFits reports whether the ranges of a few units, spread from the last one back, all fit.
// Removed padding shifts all code after it, so it cannot hide from this.
func SampleFits(w *objfile.Wasm, info *debuginfo.Info) bool {
	const sampledUnits = 8
	units := info.Units()
	for i := len(units) - 1; i >= 0; i-- {
		ranges := functionRanges(units[i])
		if slices.ContainsFunc(ranges, func(r debuginfo.Range) bool { return !Fits(w, r) }) {
			return false
		}
		if len(ranges) > 0 {
			i -= len(units) / sampledUnits
		}
	}
	return true
}

// Functions returns the range of each function that the debug info describes, in order.
func Functions(info *debuginfo.Info) (ranges []debuginfo.Range) {
	for _, u := range info.Units() {
		ranges = append(ranges, functionRanges(u)...)
	}
	slices.SortFunc(ranges, func(a, b debuginfo.Range) int { return cmp.Or(cmp.Compare(a.Low, b.Low), cmp.Compare(a.High, b.High)) })
	return slices.Compact(ranges)
}

// functionRanges leaves out what says nothing about where the code is: ends that Binaryen made
// overflow, and assembly files, whose ranges it does not update.
func functionRanges(u *debuginfo.Unit) []debuginfo.Range {
	if u.IsAssembly() {
		return nil
	}
	return slices.DeleteFunc(u.Ranges(), func(r debuginfo.Range) bool { return r.High > math.MaxInt32 })
}

// LineRows lists the rows of a function from the line tables.
func LineRows(info *debuginfo.Info) RowFunc {
	return func(function debuginfo.Range) (rows []debuginfo.Address) {
		for line := range info.LinesIn(function) {
			if function.Contains(line.Low) {
				rows = append(rows, line.Low)
			}
		}
		return rows
	}
}
