// Package library shows the types of libc++, Rust and Zig as people think of them: a vector as its
// elements, an optional as what it holds.
//
// Each formatter goes by the names of members, and returns nil for a layout that it does not
// know. The value is then shown by its members.
package library

import (
	"cmp"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval"
)

type (
	// Value is an object of the paused program.
	Value = dwarfeval.Value
	// Content is what a formatter makes of one.
	Content = dwarfeval.Content

	formatter = dwarfeval.Formatter
)

// Format is the [dwarfeval.Formatter] for all the libraries that are known.
func Format(v *Value) *Content {
	switch v.Type.Unaliased().Language() {
	case debuginfo.LanguageCPP:
		if t := v.Type.Unaliased(); t.Kind == debuginfo.KindStruct && t.Name() == emscriptenVal {
			return formatVal(v)
		}
		return formatLibcxx(v)
	case debuginfo.LanguageRust:
		return formatRust(v)
	case debuginfo.LanguageZig:
		return formatZig(v)
	}
	return nil
}

// MayWrap reports whether a record may stand for another value or for one of several
// variants. If not, [Value.Member] finds just what [Frame.FindMember] does.
func MayWrap(t *debuginfo.Type) bool {
	switch t = t.Unaliased(); t.Language() {
	case debuginfo.LanguageRust:
		return t.Variants() != nil || rustLibraryFormatter(t) != nil || isFatPointer(t)
	case debuginfo.LanguageZig:
		return zigWrapperFormatter(t) != nil
	default:
		name := libcxxTemplate(t)
		return name != "" && name != "pair"
	}
}

// maxLayers is how many layers of a library's inner structs are passed on the way to a member.
const maxLayers = 16

var charType = debuginfo.NewBase("char", debuginfo.EncodingSignedChar, 1)

// addressOf is for a node that was reached through a pointer. It is 0 for an object outside memory.
func addressOf(v *Value) uint64 {
	address, _ := v.Address()
	return address
}

// firstField returns the member that has the first of the names to exist. Before
// LLVM 20, libc++ keeps many members as the first half of a __compressed_pair.
func firstField(v *Value, names ...string) *Value {
	var found *Value
	for _, name := range names {
		if found = v.Field(name); found.Exists() {
			break
		}
	}
	if libcxxTemplate(found.Type) == "__compressed_pair" {
		if halves := found.Type.Underlying().Members(); len(halves) > 0 {
			return found.FieldOf(halves[0]).Field("__value_")
		}
	}
	return found
}

// allExist reports whether a formatter found every member that it needs.
func allExist(members ...*Value) bool {
	for _, m := range members {
		if !m.Exists() {
			return false
		}
	}
	return true
}

// counted applies dwarfeval.StringContent or dwarfeval.SliceContent to a pointer and a length.
func counted(build func(first *Value, count int64) *Content, pointer, length *Value) *Content {
	if !allExist(pointer, length) {
		return nil
	}
	count, err := length.Int()
	if err != nil {
		return dwarfeval.ErrorContent(err)
	}
	return build(pointer.Index(0), count)
}

// between is counted for a pointer to the first element and one past the last.
func between(build func(first *Value, count int64) *Content, begin, end *Value) *Content {
	if begin.Type.Unaliased().Kind != debuginfo.KindPointer || end.Type.Unaliased().Kind != debuginfo.KindPointer {
		return nil
	}
	from, errFrom := begin.Uint()
	to, errTo := end.Uint()
	first := begin.Index(0)
	if errFrom == nil && errTo == nil && from == to {
		return build(first, 0) // The element's type may be only declared.
	}
	size, errSize := first.Size()
	if err := cmp.Or(errFrom, errTo, errSize); err != nil {
		return dwarfeval.ErrorContent(err)
	}
	if size == 0 || to < from || (to-from)%uint64(size) != 0 {
		return dwarfeval.ErrorContent(dwarfeval.ErrInvalid)
	}
	return build(first, int64((to-from)/uint64(size)))
}

// templateType returns a type argument of a template, or Void.
func templateType(t *debuginfo.Type, index int) *debuginfo.Type {
	if arguments := t.Underlying().TemplateArgs(); index < len(arguments) {
		return arguments[index].Type
	}
	return debuginfo.Void
}

// descend goes down through members that have any of the names for as long as there is
// one, which passes the layers that the library adds and removes between releases.
func descend(v *Value, names ...string) *Value {
	for range maxLayers {
		inner := firstField(v, names...)
		if !inner.Exists() {
			break
		}
		v = inner
	}
	return v
}

func ifExists(build func(*Value) *Content, member *Value) *Content {
	if !member.Exists() {
		return nil
	}
	return build(member)
}
