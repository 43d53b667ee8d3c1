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
	// In Rust and Zig a name that hides no local hides nothing, so its last value misleads no one.
	if !f.hasCConvention() && !f.hidesLocal(v) && o.code.AlwaysPasses(where(accesses, func(a flow.Access) bool { return !isLoad(a) }), f.offset) {
		return false
	}
	ahead := o.code.Ahead(f.offset, where(accesses, isStore))
	return !slices.ContainsFunc(accesses, func(a flow.Access) bool {
		return isLoad(a) && ahead.Has(a) || f.isLineSure && f.lineOf(a.Offset) >= f.line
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

// declaration is a local variable of a call, whether or not its block has any code.
type declaration struct {
	entry debuginfo.Entry
	line  int
	// blocks are the scopes around it, outermost first, as the function's definition has them.
	blocks []debuginfo.Entry
}

// definition leads from an entry of an inlined or cloned function to the one that it copies.
func definition(e debuginfo.Entry) debuginfo.Entry {
	if origin := e.OwnAttr(debuginfo.AttrAbstractOrigin).Entry(); origin.Exists() {
		return origin
	}
	return e
}

// listDeclarations lists the call's locals where the ranges of its blocks cannot be relied on.
func (f *Frame) listDeclarations() (all []declaration) {
	if !f.isOptimised() && !f.isRewritten() {
		return nil
	}
	for pending := [][]debuginfo.Entry{{definition(f.scope.Call().Entry)}}; len(pending) > 0; pending = pending[1:] {
		blocks := pending[0]
		for e := range blocks[len(blocks)-1].Children() {
			switch e.Tag() {
			case debuginfo.TagVariable:
				all = append(all, declaration{e, e.Declared().Line, blocks})
			case debuginfo.TagLexicalBlock:
				pending = append(pending, append(slices.Clip(blocks), e))
			}
		}
	}
	return all
}

// MayBeUnlisted reports whether a name may mean a local that is not among the frame's variables.
// The optimiser drops a block that has no code of its own, and moves code out of others.
func (f *Frame) MayBeUnlisted(name string) bool {
	return f.mayBeHidden(name, definition(f.scope.Call().Entry))
}

// mayBeHidden reports whether the source may be within an unlisted variable's scope, inside some block.
func (f *Frame) mayBeHidden(name string, within debuginfo.Entry) bool {
	return slices.ContainsFunc(f.declarations(), func(d declaration) bool {
		if d.entry.Name() != name || !slices.Contains(d.blocks, within) || f.isListed(d) {
			return false
		}
		// Its block has ended by the line that declares a later variable outside it.
		return !f.isLineSure || d.line <= f.line && !slices.ContainsFunc(f.declarations(), func(later declaration) bool {
			return d.line < later.line && later.line < f.line && !slices.Contains(later.blocks, d.blocks[len(d.blocks)-1])
		})
	})
}

func (f *Frame) isListed(d declaration) bool {
	return slices.ContainsFunc(f.Scopes(), func(s *debuginfo.Scope) bool {
		return definition(s.Entry) == d.blocks[len(d.blocks)-1] ||
			slices.ContainsFunc(variablesUnder(s.Entry), func(e debuginfo.Entry) bool { return definition(e) == d.entry })
	})
}

// mayBeMistaken reports whether the source may mean another variable by a variable's name.
func (f *Frame) mayBeMistaken(v Variable) bool {
	switch {
	case v.Scope == nil:
		return false
	case (f.line == 0 || !f.isLineSure) && f.isOptimised() && f.unit.Language() != debuginfo.LanguageZig:
		return true // Code without a line of its own was merged from several places, whose blocks may have left no trace.
	case f.declarations() == nil:
		return false
	}
	// A block that wasm-opt stretched, or that was rebuilt from a wrong line, may not hold this instruction.
	isBlockUnsure := f.isRewritten() && f.isOptimised() || !f.isLineSure && v.Scope.IsRebuilt()
	return f.mayBeHidden(v.Entry.Name(), definition(v.Entry).Parent()) || isBlockUnsure && f.hidesLocal(v)
}

// hidesLocal reports whether a scope around a variable's declares its name too.
func (f *Frame) hidesLocal(v Variable) bool {
	for s := v.Scope; !s.IsCall(); s = s.Parent {
		if slices.ContainsFunc(DeclaredIn(s.Parent.Entry), func(e debuginfo.Entry) bool { return e.Name() == v.Entry.Name() }) {
			return true
		}
	}
	return false
}
