package trust

import (
	"errors"
	"slices"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval/location"
	"github.com/wasmscope/wasmscope/dwarfeval/trust/flow"
)

var (
	errNotRead  = errors.New("the program would not read the new value: from here on it uses a copy in a wasm local, a constant, or nothing")
	errConstant = errors.New("the program would not read the new value: it is constant, and the compiler may have copied it to where it is used")
	errCached   = errors.New("the program might not read the new value: this function is optimised, and may be working on a copy (compile it with -O0)")
	errBorrowed = errors.New("an argument is constant in Zig, and may share its memory with a variable of the caller")
	errOriginal = errors.New("the program would not read the new value: a coroutine works on a copy of its argument")
)

// CheckEdit says why the program might ignore a change to size bytes of a variable,
// counted from the start of one of its pieces, or nil if it would see the change.
func (f *Frame) CheckEdit(v Variable, p Piece, start int64, size uint64) error {
	o, found := f.objectOf(v, p)
	isConst := hasQualifier(v.Type(), debuginfo.KindConst) && !needsConstructor(v.Type())
	switch {
	case IsVolatile(v.Type()):
		return nil
	case isStatic(v, p):
		if form, _ := p.Form(IndexedAddress(v.Entry.Unit())); isConst || form.Slot.Space == 0 && f.program.module.Wasm.IsReadOnly(form.Address) {
			return errConstant
		}
		return nil
	case f.isOptimised():
		return errCached
	case v.Kind == Argument && f.unit.Language() == debuginfo.LanguageZig:
		return errBorrowed
	case f.hasCConvention():
		if v.Kind == Argument && f.isCoroutine() && o.onStack {
			return errOriginal
		}
		if isConst && v.Kind == Local && (!found || !f.isComputedConstant(v, o)) {
			return errConstant
		}
		return nil
	case !found, !o.onStack && f.isResumable(v):
		return nil // What a future holds is read when it is next polled.
	}
	// Rust and Zig keep what never changes in wasm locals, and store a copy only for debuggers to see.
	accesses := o.accesses()
	if !slices.ContainsFunc(accesses, escapes) && !f.isLoadedLater(o, start, size) {
		return errNotRead
	}
	return nil
}

// isComputedConstant reports whether a const variable of C or C++ gets its value only
// when the program runs. Otherwise clang uses that value directly, even at -O0.
func (f *Frame) isComputedConstant(v Variable, o object) bool {
	t := v.Type().Unaliased()
	return !t.IsRecord() && t.Kind != debuginfo.KindArray && f.isLoadedLater(o, 0, o.size) &&
		!slices.ContainsFunc(where(o.accesses(), isStore), o.code.StoresConstant)
}

func (f *Frame) isLoadedLater(o object, start int64, size uint64) bool {
	ahead := o.code.Ahead(f.offset, nil)
	return slices.ContainsFunc(o.accesses(), func(a flow.Access) bool { return isLoad(a) && a.Touches(start, size) && ahead.Has(a) })
}

// CheckEditAt says why optimised code might ignore a change to size bytes at an address: it
// has used them already, and need not read them again. The function local reads a wasm local.
func (f *Frame) CheckEditAt(address, size uint64, local func(index uint32) (location.Slot, error)) error {
	code, err := f.code()
	if err != nil || !f.isOptimised() {
		return err
	}
	ahead := code.Ahead(f.offset, nil)
	for _, pointer := range code.Pointers() {
		base := uint64(0)
		if pointer != flow.Constant(0) {
			holder, held := code.Holder(pointer, f.offset)
			if !held {
				continue
			}
			slot, err := local(holder)
			if err != nil {
				return err
			}
			base = slot.Lo
		}
		accesses := code.Accesses(pointer.Plus(int64(address-base)), size)
		isReadAgain := slices.ContainsFunc(accesses, func(a flow.Access) bool { return isLoad(a) && ahead.Has(a) })
		for _, a := range where(accesses, f.before().Has) {
			if isLoad(a) && code.IsKeptInLocal(a) || !escapes(a) && !isReadAgain {
				return errCached
			}
		}
	}
	return nil
}
