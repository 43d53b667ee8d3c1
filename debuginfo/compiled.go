package debuginfo

import "iter"

// CompiledRanges lists the code that compilers' units describe, unit by unit: a range for each
// function, in WebAssembly. It leaves out assembly files, whose ranges Binaryen does not update.
func (info *Info) CompiledRanges() iter.Seq[Range] {
	const mipsAssembler = 0x8001 // which LLVM's assembler states for every target
	return func(yield func(Range) bool) {
		owner, compiled := nobody, false
		for _, claim := range info.unitMap().claims {
			if claim.owner != owner {
				owner = claim.owner
				compiled = owner != nobody && info.Units()[owner].rootAttr(AttrLanguage).number != mipsAssembler
			}
			if compiled && !yield(claim.Range) {
				return
			}
		}
	}
}

// Contested returns the starts of the functions that units give different lengths. Without the
// code to measure, the copy that is taken for the linked one may not be it.
func (info *Info) Contested() map[Address]bool {
	contested := map[Address]bool{}
	var ranges []Range
	for _, u := range info.Units() {
		ranges = u.appendRootRanges(ranges[:0])
		for _, r := range ranges {
			if held := info.unitMap().find(r.Low); held != nil && held.High != r.High {
				contested[r.Low] = true
			}
		}
	}
	return contested
}
