package trust

import (
	"errors"
	"slices"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval/location"
	"github.com/wasmscope/wasmscope/dwarfeval/trust/flow"
)

// FrameBase returns the wasm local that holds the frame base, if the code confirms that it is set.
func (f *Frame) FrameBase() (uint32, error) { return f.base() }

func (f *Frame) findFrameBase() (uint32, error) {
	local, ok := frameBaseLocal(f.function.Entry)
	if !ok {
		// LLVM names the stack pointer where it keeps no frame base, but that global
		// moves with each call, and a function that calls none does not lower it.
		return 0, OptimisedOut("the function keeps no frame base")
	}
	code, err := f.code()
	if err != nil {
		return 0, err
	}
	frame, found := code.Frame()
	// DWARF's local need not be right in code that a tool has rewritten.
	isRewritten := !code.Padded && frame.Allocated && f.describesBody(code)
	switch {
	case !found || !isRewritten && !code.SetsFrameBase(local):
		return 0, errors.New("the code does not set the frame base that the debug info names: was it rewritten after linking?")
	case code.IsAsyncified() && !code.IsReachable(f.offset):
		return 0, errors.New("not available here: Asyncify is leaving or re-entering the function")
	case f.offset <= frame.Ready:
		return 0, errPrologue
	}
	if end, marked := f.program.module.PrologueEnd(f.offset); marked && f.offset < end {
		return 0, errPrologue
	}
	if content, sure := code.Content(local, f.offset); sure && content == frame.Base {
		return local, nil
	}
	if holder, held := code.Holder(frame.Base, f.offset); held {
		return holder, nil
	}
	if code.IsOnItsWayToLocal(frame.Base, f.offset) {
		return 0, errPrologue
	}
	return 0, OptimisedOut("no wasm local holds the frame base any more")
}

// describesBody reports whether the debug info's function starts where the code's does. It does
// not if a tool has moved the code and left the debug info as it was.
func (f *Frame) describesBody(code *flow.Function) bool {
	low, high, ok := f.program.module.Offsets(f.function.Ranges[0].Low)
	body, _ := f.program.module.Wasm.BodyAt(f.offset)
	return ok && low <= code.Entry() && high >= body.Header
}

// frameBaseLocal returns the local that DWARF gives as a function's frame base.
func frameBaseLocal(function debuginfo.Entry) (uint32, bool) {
	expression, _ := function.Attr(debuginfo.AttrFrameBase).Block()
	pieces, err := location.Parse(expression, FormatOf(function.Unit()))
	if err != nil || len(pieces) != 1 {
		return 0, false
	}
	return plainLocal(pieces[0], function.Unit())
}

// plainLocal returns the local that a piece names, if it does nothing else.
func plainLocal(p location.Piece, u *debuginfo.Unit) (uint32, bool) {
	form, ok := p.Form(IndexedAddress(u))
	return form.Slot.Index, ok && form.Slot.Space == location.Local && slices.Equal(form.Offsets, []int64{0})
}

func (f *Frame) checkStackSlot(v Variable, p Piece) error {
	if _, err := f.base(); err != nil {
		return err
	}
	form, ok := p.Form(IndexedAddress(v.Entry.Unit()))
	if v.Kind != Argument || !ok || form.IsValue {
		return nil
	}
	size := int64(f.unit.AddressSize())
	if len(form.Offsets) == 1 {
		size, _ = v.Type().Size()
	}
	code, _ := f.code() // the frame base would have failed
	frame, _ := code.Frame()
	if code.AwaitsArgument(frame.Base.Plus(form.Offsets[0]), uint64(size), f.offset) {
		return errPrologue
	}
	return nil
}
