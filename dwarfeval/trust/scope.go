package trust

import (
	"slices"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval/trust/flow"
)

// mayBeOutOfScope reports whether a variable is listed only because wasm-opt lost an end of its block.
// The block has not ended if the variable is still to be read, or is named on a later line.
func (f *Frame) mayBeOutOfScope(v Variable, p Piece) bool {
	if !v.Scope.MayHaveEnded(f.address.low) {
		return false
	}
	o, found := f.objectOf(v, p)
	if !found {
		return true
	}
	accesses := o.accesses()
	ahead := o.code.Ahead(f.offset, where(accesses, isStore))
	return !slices.ContainsFunc(accesses, func(a flow.Access) bool {
		return isLoad(a) && ahead.Has(a) || f.line > 0 && f.lineOf(a.Offset) >= f.line
	})
}

// PrecedesScope reports whether a variable of Rust is listed only because wasm-opt lost the start of
// its block. Until its initialiser has run, its name means the variable that it is going to hide.
func (f *Frame) PrecedesScope(v Variable) bool {
	if f.unit.Language() != debuginfo.LanguageRust || !v.Scope.MayHaveEnded(f.address.low) {
		return false
	}
	site, _ := f.SiteOf(v)
	return site.Unset != nil
}
