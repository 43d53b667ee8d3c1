package trust

import "github.com/wasmscope/wasmscope/debuginfo"

// findOptimised reports whether the compiler optimised the function. What wasm-opt does
// afterwards does not count, since it neither drops nor reorders stores.
func (f *Frame) findOptimised() bool {
	// Clang describes calls only when it optimises.
	if e := f.function.Entry; e.Flag(debuginfo.AttrCallAllCalls) || e.Flag(debuginfo.AttrGNUAllCallSites) {
		return true
	}
	code, err := f.code()
	switch {
	case err != nil:
		return false
	case f.hasCConvention():
		return (code.HasTee || code.IsAsyncified()) && f.program.surveyOf(f.function).values > 0
	case code.Padded && code.HasTee:
		return true // LLVM emits local.tee only when it optimises.
	}
	return f.program.isUnitOptimised(f.function.Entry.Unit())
}

// isUnitOptimised goes by where a sample of a unit's variables are. Without optimisation
// nearly all of them are in the frames of their functions, and with it few are.
func (p *Program) isUnitOptimised(u *debuginfo.Unit) bool {
	const enoughVariables = 200
	if known, ok := p.optimisedUnits.Load(u); ok {
		return known.(bool)
	}
	var inFrames, all int
	for _, function := range u.Functions() {
		s := p.surveyOf(function.Scope())
		if inFrames, all = inFrames+s.inFrame, all+s.inFrame+s.values; all >= enoughVariables {
			break
		}
	}
	optimised := inFrames == 0 || 4*inFrames < 3*all
	p.optimisedUnits.Store(u, optimised)
	return optimised
}
