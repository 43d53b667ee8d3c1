package trust

import (
	"slices"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/objfile"
)

// passingMode is how WebAssembly's basic C ABI passes a type.
type passingMode uint8

const (
	unknownMode passingMode = iota
	ignored                 // void and empty records
	direct                  // in one wasm value, or in two for 128 bits
	byPointer
)

type passing struct {
	mode  passingMode
	types []objfile.ValueType
}

// The values of DW_AT_calling_convention that matter.
const (
	conventionNormal          = 1
	ConventionPassByReference = 4
)

func pointerType(size int) objfile.ValueType {
	if size == 8 {
		return objfile.I64
	}
	return objfile.I32
}

func classify(t *debuginfo.Type, pointerSize int) passing {
	t = t.Underlying()
	size, sized := t.Size()
	indirect := passing{byPointer, []objfile.ValueType{pointerType(pointerSize)}}
	switch convention, _ := t.Entry.Uint(debuginfo.AttrCallingConvention); {
	case t.Kind == debuginfo.KindVoid:
		return passing{mode: ignored}
	case !sized:
		return passing{}
	case !t.IsRecord():
		return classifyScalar(t, size, indirect)
	case convention == ConventionPassByReference:
		return indirect
	}
	scalars := appendScalars(nil, t, 0)
	if len(scalars) == 0 {
		return passing{mode: ignored}
	}
	if only, _ := scalars[0].Size(); len(scalars) == 1 && only == size {
		return classifyScalar(scalars[0], size, indirect)
	}
	return indirect
}

func classifyScalar(t *debuginfo.Type, size int64, indirect passing) passing {
	in := func(types ...objfile.ValueType) passing { return passing{direct, types} }
	isFloat := t.Encoding() == debuginfo.EncodingFloat
	switch {
	case t.Encoding() == debuginfo.EncodingComplexFloat,
		t.Kind == debuginfo.KindMemberPointer && t.Elem().Unaliased().Kind == debuginfo.KindFunction:
		return indirect
	case t.IsVector() && size == 16:
		return in(objfile.V128)
	case isFloat && size == 4:
		return in(objfile.F32)
	case isFloat && size == 8:
		return in(objfile.F64)
	case !t.IsInteger() && (!isFloat || size != 16):
		return passing{}
	case size <= 4:
		return in(objfile.I32)
	case size == 8:
		return in(objfile.I64)
	case size == 16:
		return in(objfile.I64, objfile.I64)
	}
	return indirect
}

// appendScalars lists the scalars that a type is made of, stopping at two.
func appendScalars(scalars []*debuginfo.Type, t *debuginfo.Type, depth int) []*debuginfo.Type {
	const maxDepth = 12 // past it, the type counts as having several
	t = t.Underlying()
	length, hasLength := t.Length()
	switch {
	case depth == maxDepth || t.IsIncomplete() || len(t.Members()) > maxDepth:
		return append(scalars, t, t)
	case t.Kind == debuginfo.KindArray && !hasLength:
		return append(scalars, t, t) // A struct with a flexible array member always goes by pointer.
	case t.Kind == debuginfo.KindArray && !t.IsVector():
		for range min(length, 2) {
			scalars = appendScalars(scalars, t.Elem(), depth+1)
		}
	case !t.IsRecord():
		return append(scalars, t)
	}
	for _, m := range t.Members() {
		if len(scalars) < 2 && !m.IsStatic {
			scalars = appendScalars(scalars, m.Type, depth+1)
		}
	}
	return scalars
}

// arrival is how one parameter comes in.
type arrival struct {
	passing
	local uint32 // the first of its locals
}

// arrivals lays a prototype over a wasm signature. It reports false unless they match.
func arrivals(function debuginfo.Entry, params []debuginfo.Entry, variadic bool, signature objfile.Signature) ([]arrival, bool) {
	pointerSize := function.Unit().AddressSize()
	var types []objfile.ValueType
	result := classify(function.Type(), pointerSize)
	results := result.types
	if result.mode == byPointer || len(results) > 1 {
		results = nil
		types = append(types, pointerType(pointerSize))
	}
	// A C++ constructor or destructor returns this, though its prototype does not say so.
	matches := result.mode == ignored && len(signature.Results) <= 1 || result.mode != unknownMode && slices.Equal(results, signature.Results)
	all := make([]arrival, len(params))
	for i, param := range params {
		all[i] = arrival{classify(param.Type(), pointerSize), uint32(len(types))}
		types, matches = append(types, all[i].types...), matches && all[i].mode != unknownMode
	}
	if variadic {
		types = append(types, pointerType(pointerSize))
	}
	return all, matches && slices.Equal(types, signature.Params)
}

// hasMultipleResults reports whether any function type has several results. The module may then
// follow clang's experimental convention, which passes a struct's members in place of a pointer.
func (p *Program) hasMultipleResults() bool {
	declared, _ := p.module.Wasm.Interface() // A damaged module has no code to ask about.
	return slices.ContainsFunc(declared.FunctionTypes, func(index uint32) bool {
		return int(index) < len(declared.Types) && len(declared.Types[index].Results) > 1
	})
}
