package library

import (
	"strings"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval"
)

// A rustTail is what the second half of a fat pointer says about the end of its target: the
// type behind a trait object, or else the length of a slice.
type rustTail struct {
	concrete *debuginfo.Type
	length   *Value
}

// readRustTail fails for a trait object whose vtable the debug info does not describe.
func readRustTail(pointer *Value) (tail rustTail, ok bool) {
	if tail.length = pointer.Field("length"); tail.length.Exists() {
		return tail, true
	}
	tail.concrete = pointer.Frame().Implementor(pointer.Field("vtable"))
	return tail, tail.concrete != nil
}

// show shows an unsized value. The debug info describes a str or a slice only by its
// first element, so the name that the pointer's type has for it must tell which it is.
func (tail rustTail) show(name string, v *Value) *Content {
	if !v.Exists() {
		return nil
	}
	if tail.concrete == nil {
		if c := rustSequence(name, v, tail.length); c != nil {
			return c
		}
	}
	whole := tail.complete(v, 0)
	if whole == nil {
		return nil
	}
	return dwarfeval.InnerContent(whole).Behind(tail.concrete)
}

// complete gives a trait object its real type, also as the last field of nested structs,
// as in Mutex<dyn T>. It returns nil if it does not find the unsized field.
func (tail rustTail) complete(v *Value, depth int) *Value {
	t := v.Type.Underlying()
	if tail.concrete != nil && isTraitObject(t.Entry.Name()) {
		return v.At(tail.concrete, addressOf(v)).Named(v.Name)
	}
	members := t.Members()
	if len(members) == 0 || depth == maxLayers {
		return nil
	}
	last := tail.lastField(v)
	if last = tail.completeField(t, last, depth); last == nil {
		return nil
	}
	if rustLibraryFormatter(t) != nil {
		return v.Showing(dwarfeval.InnerContent(last))
	}
	fields := make([]*Value, len(members))
	for i, m := range members[:len(members)-1] {
		fields[i] = v.FieldOf(m)
	}
	fields[len(members)-1] = last
	for _, field := range fields {
		field.Name = strings.TrimPrefix(field.Name, "__")
	}
	return v.Showing(dwarfeval.RecordContent("", fields))
}

func (tail rustTail) completeField(owner *debuginfo.Type, field *Value, depth int) *Value {
	if tail.concrete != nil {
		return tail.complete(field, depth+1)
	}
	// Only a generic argument tells a slice of structs from a struct that ends in a slice.
	name := "[]"
	switch element := field.Type.Name(); {
	case endsInArgument(owner, "["+element+"]"):
	case endsInArgument(owner, "str") && element == "u8":
		name = "str"
	case endsInArgument(field.Type, "str") && endsInArgument(owner, "str"),
		strings.HasSuffix(element, "]>") && strings.HasSuffix(owner.Name(), element[strings.Index(element, "<")+1:]):
		return tail.complete(field, depth+1)
	case field.Type.IsRecord():
		return nil
	}
	whole := field.Showing(rustSequence(name, field, tail.length))
	count, _ := whole.Len()
	whole.Type = debuginfo.ArrayOf(field.Type, count)
	return whole
}

func endsInArgument(t *debuginfo.Type, argument string) bool {
	return strings.HasSuffix(t.Name(), "<"+argument+">") || strings.HasSuffix(t.Name(), ", "+argument+">")
}

// lastField returns the unsized field of a struct. The debug info places a trait object as if
// it needed no alignment, so the field may lie further on.
func (tail rustTail) lastField(v *Value) *Value {
	members := v.Type.Underlying().Members()
	if len(members) == 0 {
		return v.Nothing("", dwarfeval.ErrInvalid)
	}
	m := members[len(members)-1]
	if tail.concrete != nil {
		m.BitOffset = 8 * int64(newNodeReader(tail.concrete, m.BitOffset/8).offset)
	}
	return v.FieldOf(m)
}

// rustSequence shows a str, a slice or their like, given the first element. It is nil for other names.
func rustSequence(name string, first, length *Value) *Content {
	count, err := length.Int()
	text := first.As(charType)
	switch {
	case err != nil:
		return dwarfeval.ErrorContent(err)
	case strings.HasPrefix(name, "["):
		return dwarfeval.SliceContent(first, count)
	case startsWithType(name, "str"):
		return dwarfeval.StringContent(first, count)
	case startsWithType(name, "std::path::Path"), startsWithType(name, "std::ffi::os_str::OsStr"):
		return dwarfeval.StringContent(text, count)
	case startsWithType(name, "core::ffi::c_str::CStr"):
		return withoutTerminator(text, count)
	}
	return nil
}
