package dwarfeval

import (
	"fmt"
	"slices"

	"github.com/wasmscope/wasmscope/debuginfo"
)

// checkEdit says why the program might not see a change to some bytes of memory, or nil.
// It goes by address, so that it does not matter how an expression got there.
func (f *Frame) checkEdit(address, size uint64, isVolatile bool) error {
	var edited []Variable
	for _, v := range slices.Concat(f.Variables(), f.Globals(), f.globalsNamed()) {
		if v.capture != nil {
			continue
		}
		where, err := f.trust.SiteOf(v.declared())
		if err != nil || where.Unset != nil {
			continue
		}
		objectSize, _ := v.Type().Size()
		for _, p := range where.Pieces {
			located := f.locatePiece(where.Unit, p, objectSize)
			start := int64(address - located.address)
			if located.err != nil || located.data != nil || start >= located.BitSize/8 || start+int64(size) <= 0 {
				continue
			}
			if err := f.trust.CheckEdit(v.declared(), p, start, size); err != nil {
				return err
			}
			if v.Kind != Global && !slices.Contains(edited, v) {
				edited = append(edited, v)
			}
		}
	}
	// In C and C++ that is a union or a structured binding, but Rust merges a variable with its copy.
	if len(edited) > 1 && (f.Language() == debuginfo.LanguageRust || f.Language() == debuginfo.LanguageZig) {
		return fmt.Errorf("the compiler has given %s and %s one place, so both would change", edited[0].Name, edited[1].Name)
	}
	if isVolatile {
		return nil
	}
	return f.trust.CheckEditAt(address, size, f.machine.Local)
}

// globalsNamed lists the globals that have been read through this frame, which may be of any unit.
func (f *Frame) globalsNamed() (globals []Variable) {
	for entry := range f.named.Range {
		globals = append(globals, Variable{Kind: Global, entry: entry.(debuginfo.Entry)})
	}
	return globals
}
