package dwarfeval

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval/trust"
	"github.com/wasmscope/wasmscope/objfile"
)

// word is some bytes of an object that travel as one wasm value.
type word struct {
	offset, size int64
	signed       bool
	typ          objfile.ValueType
}

// passing is how an argument travels: as its words, or as the address of a copy.
type passing struct {
	words    []word
	indirect bool
}

// convention is how a function takes its arguments.
type convention struct {
	params []passing
	// resultPointer says that the first wasm argument is where to put the result.
	resultPointer bool
	// errorTrace says that the next is where Zig records how an error was returned.
	errorTrace bool
	// guessed says that another convention fits the wasm signature too.
	guessed bool
}

// ruleSet is one language's way to pass arguments.
type ruleSet struct {
	pass       func(*debuginfo.Type) (passing, bool)
	errorTrace bool
}

var errConvention = errors.New("its WebAssembly signature does not fit its prototype, as when the optimiser has changed its parameters")

// conventionOf finds how to call a function. DWARF does not say whether one of Rust or Zig follows C's
// convention or the language's own, so the wasm signature decides.
func (f *Frame) conventionOf(fn *Function, signature objfile.Signature) (convention, error) {
	if !trust.KeepsItsPrototype(fn.entry) {
		return convention{}, errConvention
	}
	unit, rules := fn.entry.Unit(), []ruleSet{{pass: f.passingInC}}
	switch unit.Language() {
	case debuginfo.LanguageRust:
		rules = append(rules, ruleSet{pass: f.passingInRust})
	case debuginfo.LanguageZig:
		rules = append(rules, ruleSet{pass: f.passingInZig, errorTrace: f.tracesErrors(unit)})
	default:
	}
	if linkageName(fn.entry) != fn.entry.Name() {
		slices.Reverse(rules) // A function that is meant for C keeps its plain name.
	}
	var fitting []convention
	for _, rule := range rules {
		if c, fits := f.layOver(fn, signature, rule); fits {
			fitting = append(fitting, c)
		}
	}
	if len(fitting) == 0 && unit.Language() == debuginfo.LanguageZig && len(signature.Results) == 0 {
		return convention{}, errors.New("it seems to return a struct, an optional or an error union, whose type Zig's debug info leaves out")
	}
	if len(fitting) == 0 {
		return convention{}, errConvention
	}
	chosen := fitting[0]
	chosen.guessed = !slices.EqualFunc(chosen.params, fitting[len(fitting)-1].params, func(a, b passing) bool { return a.indirect == b.indirect })
	return chosen, nil
}

// layOver passes each parameter by a rule, and reports whether that gives the wasm signature.
func (f *Frame) layOver(fn *Function, signature objfile.Signature, rule ruleSet) (c convention, fits bool) {
	var types []objfile.ValueType
	result := fn.Result()
	size, _ := result.Size()
	switch returned := signature.Results; {
	case result.Unaliased().Kind == debuginfo.KindVoid || size == 0 || isEmptyClass(result):
		if len(returned) > 0 {
			return c, false
		}
	case len(returned) == 0:
		c.resultPointer, types = true, append(types, f.addressType())
	case len(returned) > 1 || size > widthOf(returned[0]):
		return c, false
	}
	if c.errorTrace = rule.errorTrace; c.errorTrace {
		types = append(types, f.addressType())
	}
	if fn.Object != nil {
		types = append(types, f.addressType())
	}
	for _, t := range fn.Params {
		how, known := rule.pass(t)
		if !known {
			return c, false
		}
		if c.params = append(c.params, how); how.indirect {
			types = append(types, f.addressType())
		}
		for _, w := range how.words {
			types = append(types, w.typ)
		}
	}
	if fn.Variadic {
		types = append(types, f.addressType())
	}
	return c, slices.Equal(types, signature.Params)
}

// isEmptyClass reports whether a type has a size in C++ only so that it has an address.
func isEmptyClass(t *debuginfo.Type) bool {
	return t.Language() == debuginfo.LanguageCPP && t.Underlying().IsRecord() && !OwnsMemory(t) && len(scalarsOf(t, 0, 0)) == 0
}

func (f *Frame) addressType() objfile.ValueType { return integerType(int64(f.PointerSize())) }

func integerType(size int64) objfile.ValueType {
	if size > 4 {
		return objfile.I64
	}
	return objfile.I32
}

func widthOf(t objfile.ValueType) int64 {
	return map[objfile.ValueType]int64{objfile.I32: 4, objfile.F32: 4, objfile.I64: 8, objfile.F64: 8, objfile.V128: 16}[t]
}

func (f *Frame) passingInC(t *debuginfo.Type) (passing, bool) {
	types, indirect, ok := f.program.trust.PassingInC(t, f.PointerSize())
	how := passing{indirect: indirect}
	if size, _ := t.Size(); !indirect {
		for i, typ := range types {
			how.words = append(how.words, word{8 * int64(i), size / int64(len(types)), isSigned(t), typ})
		}
	}
	return how, ok
}

// passingInRust follows rustc: one or two scalars travel as they are, and anything else as an integer if it
// is no larger than a pointer.
func (f *Frame) passingInRust(t *debuginfo.Type) (passing, bool) {
	size, known := t.Size()
	switch scalars := scalarsOf(t, 0, 0); {
	case size == 0:
		return passing{}, known
	case len(scalars) == 1 && scalars[0].size == 16:
		return f.passingInC(t)
	case len(scalars) == 2, len(scalars) == 1 && scalars[0].size == size:
		return passing{words: scalars}, true
	case size <= int64(f.PointerSize()):
		return passing{words: []word{{size: size, typ: integerType(size)}}}, true
	}
	return passing{indirect: true}, true
}

// passingInZig follows Zig's LLVM back end: a slice travels as its two members, and other aggregates by address.
func (f *Frame) passingInZig(t *debuginfo.Type) (passing, bool) {
	size, known := t.Size()
	switch t := t.Underlying(); {
	case size == 0:
		return passing{}, known
	case !t.IsRecord() && t.Kind != debuginfo.KindArray:
		return f.passingInC(t)
	case t.IsRecord() && len(t.Members()) == 2 && strings.HasPrefix(t.Name(), "[") && t.Members()[1].Name == "len":
		return passing{words: scalarsOf(t, 0, 0)}, true
	}
	return passing{indirect: true}, true
}

// tracesErrors reports whether a unit's functions take Zig's hidden error trace, as they do in a Debug build.
// DWARF leaves that parameter out, so the signatures of some functions vote.
func (f *Frame) tracesErrors(unit *debuginfo.Unit) bool {
	const decisive = 16
	lead := 0
	for _, function := range unit.Functions() {
		fn := newFunction(function.Entry)
		index, err := f.indexOf(fn)
		signature, _ := f.program.module.Wasm.Signature(index)
		if err != nil || len(signature.Results) == 0 {
			continue
		}
		if _, with := f.layOver(fn, signature, ruleSet{f.passingInZig, true}); with {
			lead += 2 // An exported function has no trace in any build, so it counts for less.
		} else if _, without := f.layOver(fn, signature, ruleSet{f.passingInZig, false}); without {
			lead--
		}
		if max(lead, -lead) >= decisive {
			break
		}
	}
	return lead > 0
}

// scalarsOf lists the places of the scalars in a type, over all its variants. Where there are more than two,
// or an array, it only promises to list more than two.
func scalarsOf(t *debuginfo.Type, offset int64, depth int) (scalars []word) {
	const several = 3
	t = t.Underlying()
	size, _ := t.Size()
	switch {
	case size == 0:
		return nil
	case t.Kind == debuginfo.KindArray || depth == maxNesting:
		return []word{{offset: -3}, {offset: -2}, {offset: -1}}
	case !t.IsRecord() && t.Encoding() == debuginfo.EncodingFloat && size == 4:
		return []word{{offset, size, false, objfile.F32}}
	case !t.IsRecord() && t.Encoding() == debuginfo.EncodingFloat && size == 8:
		return []word{{offset, size, false, objfile.F64}}
	case !t.IsRecord():
		return []word{{offset, size, isSigned(t), integerType(size)}}
	}
	for _, m := range storedMembers(t) {
		for _, found := range scalarsOf(m.Type, offset+m.BitOffset/8, depth+1) {
			i := slices.IndexFunc(scalars, func(w word) bool { return w.offset == found.offset && w.size == found.size })
			if i < 0 {
				scalars = append(scalars, found)
			} else if scalars[i].typ != found.typ {
				scalars[i].typ = integerType(found.size)
			}
		}
		if len(scalars) >= several {
			break
		}
	}
	slices.SortFunc(scalars, func(a, b word) int { return cmp.Compare(a.offset, b.offset) })
	return scalars
}

func storedMembers(t *debuginfo.Type) []debuginfo.Member {
	part := t.Variants()
	if part == nil {
		return slices.DeleteFunc(slices.Clone(t.Members()), func(m debuginfo.Member) bool { return m.IsStatic })
	}
	var members []debuginfo.Member
	if part.Discriminant != nil {
		members = append(members, *part.Discriminant)
	}
	for _, variant := range part.Variants {
		members = append(members, variant.Members...)
	}
	return members
}
