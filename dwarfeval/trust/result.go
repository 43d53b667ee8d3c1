package trust

import (
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval/trust/flow"
	"github.com/wasmscope/wasmscope/objfile"
)

// Result is how a function hands its value to its caller.
type Result struct {
	Type *debuginfo.Type
	// InMemory says that the function writes the value where its first argument points. Otherwise the value is in
	// the low bytes of the one wasm value that it returns.
	InMemory bool
}

// Result describes the value of the frame's wasm function. It reports false if there is none, or if the function's
// wasm signature leaves any doubt about where it is.
func (f *Frame) Result() (Result, bool) {
	function, wasm := f.function.Entry, f.program.module.Wasm
	body, _ := wasm.BodyAt(f.offset)
	signature, known := wasm.Signature(wasm.FunctionIndex(body))
	t := function.Type()
	size, _ := t.Underlying().Size()
	language := f.unit.Language()
	if !known || size == 0 || !f.hasCConvention() && language != debuginfo.LanguageRust && language != debuginfo.LanguageZig {
		return Result{}, false
	}
	pointerSize := function.Unit().AddressSize()
	passed := classify(t, pointerSize)
	isDirect := passed.mode == direct && len(passed.types) == 1
	fits := isDirect && slices.Equal(passed.types, signature.Results)
	switch {
	case isDirect && !t.Underlying().IsRecord():
		return Result{Type: t}, fits // The optimiser either keeps a scalar result or removes it.
	case !keepsItsSignature(function):
		return Result{}, false // It may return only those members that its callers use.
	case f.hasCConvention() && isDirect:
		return Result{Type: t}, fits
	case f.hasCConvention():
		_, variadic := function.Declaration().Params()
		_, matches := arrivals(function, parametersOf(function), variadic, signature)
		return Result{t, true}, matches && passed.mode != ignored
	case len(signature.Results) == 0:
		// Rust and Zig fix no convention, but a value that is not a wasm result can only go through LLVM's hidden pointer.
		return Result{t, true}, len(signature.Params) > 0 && signature.Params[0] == pointerType(pointerSize)
	}
	// Rust returns a small struct or enum as an integer with the same bytes.
	widths := map[objfile.ValueType]int64{objfile.I32: 4, objfile.F32: 4, objfile.I64: 8, objfile.F64: 8}
	return Result{Type: t}, language == debuginfo.LanguageRust && len(signature.Results) == 1 && size <= widths[signature.Results[0]]
}

// keepsItsSignature is false for a function that the optimiser has given other parameters or results, and for a clone,
// such as a coroutine's .resume, which has its original's prototype.
func keepsItsSignature(function debuginfo.Entry) bool {
	convention, stated := function.Uint(debuginfo.AttrCallingConvention)
	name := function.Attr(debuginfo.AttrLinkageName).Text()
	// Rust's older mangling writes :: as two dots, and Zig's names have dots of their own.
	isClone := function.Unit().Language() != debuginfo.LanguageRust && function.Unit().Language() != debuginfo.LanguageZig && strings.Contains(name, ".")
	return (!stated || convention == conventionNormal) && !isClone
}

// FirstArgument finds a local that still holds the first wasm argument of the frame's function.
func (f *Frame) FirstArgument() (local uint32, found bool) {
	code, err := f.code()
	if err != nil {
		return 0, false
	}
	return code.Holder(flow.Parameter(0), f.offset)
}
