package library

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/internal/qualified"
)

// formatRust knows Rust's own types, and those of its standard library.
func formatRust(v *Value) *Content {
	t := v.Type.Underlying()
	switch {
	case t.Kind == debuginfo.KindBase && t.Entry.Name() == "()":
		return dwarfeval.TextContent("()")
	case t.Kind == debuginfo.KindArray && t.Elem().Encoding() == debuginfo.EncodingUTF:
		length, _ := t.Length()
		return dwarfeval.SliceContent(v.As(t.Elem()), length) // Unlike C's, an array of char is no string.
	case IsRustReference(t):
		return dwarfeval.InnerContent(v.Deref())
	case t.Kind != debuginfo.KindStruct:
		return nil
	case t.Variants() != nil:
		return rustEnum(v)
	case isFatPointer(t):
		return rustFatPointer(v)
	}
	if format := rustLibraryFormatter(t); format != nil {
		return format(v)
	}
	if members := t.Members(); len(members) == 0 || members[0].Name == "__0" {
		return rustFields(v)
	}
	if strings.HasPrefix(t.Entry.Name(), "{closure_env#") {
		return rustClosure(v)
	}
	return nil
}

// rustClosure names what a closure borrows as the source does.
func rustClosure(v *Value) *Content {
	var captures []*Value
	for _, m := range v.Type.Underlying().Members() {
		captures = append(captures, v.FieldOf(m).Named(strings.TrimPrefix(m.Name, "_ref__")))
	}
	return dwarfeval.RecordContent("", captures)
}

// rustPath is the name of a type without its generic arguments, such as alloc::vec::Vec.
func rustPath(t *debuginfo.Type) string {
	return qualified.Stem(t.Name())
}

// rustLibraryFormatter gives the formatter of a type of the standard library, or nil.
func rustLibraryFormatter(t *debuginfo.Type) formatter {
	switch path := rustPath(t); path {
	case "alloc::vec::Vec":
		return rustVec
	case "alloc::string::String", "std::path::PathBuf", "std::ffi::os_str::OsString":
		return rustString
	case "alloc::ffi::c_str::CString":
		return rustCString
	case "alloc::collections::vec_deque::VecDeque":
		return rustDeque
	case "alloc::collections::linked_list::LinkedList":
		return rustLinkedList
	case "alloc::collections::btree::map::BTreeMap":
		return func(v *Value) *Content { return rustBTree(v, true) }
	case "alloc::collections::btree::set::BTreeSet":
		return func(v *Value) *Content { return rustBTree(v.Field("map"), false) }
	case "std::collections::hash::map::HashMap", "hashbrown::map::HashMap":
		return func(v *Value) *Content { return rustHashTable(descend(v, "base").Field("table"), true) }
	case "std::collections::hash::set::HashSet", "hashbrown::set::HashSet":
		return func(v *Value) *Content { return rustHashTable(descend(v, "base").Field("map", "table"), false) }
	case "core::time::Duration":
		return rustDuration
	default:
		if format := rustIteratorFormatter(path); format != nil {
			return format
		}
		return rustWrapperFormatter(path)
	}
}

func rustEnum(v *Value) *Content {
	variant, err := v.ActiveVariant()
	switch {
	case err != nil:
		return dwarfeval.ErrorContent(err)
	case len(variant.Members) != 1:
		return nil
	}
	return rustFields(v.FieldOf(variant.Members[0]))
}

// rustFields shows a tuple, a tuple struct or a variant as Rust writes it: (1, 2), None,
// Some(1) or Move {x: 1}.
func rustFields(v *Value) *Content {
	t := v.Type.Underlying()
	label := qualified.Stem(t.Entry.Name())
	if strings.HasPrefix(label, "(") {
		label = ""
	}
	members := t.Members()
	if len(members) == 0 && label == "None" {
		return dwarfeval.NullContent(label)
	}
	if len(members) == 0 {
		return dwarfeval.TextContent(label)
	}
	fields := make([]*Value, len(members))
	build := dwarfeval.TupleContent
	for i, m := range members {
		if fields[i] = v.FieldOf(m); m.Name == "__"+strconv.Itoa(i) {
			fields[i].Name = strconv.Itoa(i)
		} else {
			build = dwarfeval.RecordContent
		}
	}
	return build(label, fields)
}

// rustDuration writes a Duration as its Debug does, in the largest unit of which it has a whole one.
func rustDuration(v *Value) *Content {
	seconds, nanoseconds := v.Field("secs"), descend(v.Field("nanos"), "__0")
	if !allExist(seconds, nanoseconds) {
		return nil
	}
	whole, errWhole := seconds.Uint()
	fraction, errFraction := nanoseconds.Uint()
	if err := cmp.Or(errWhole, errFraction); err != nil || fraction >= 1e9 {
		return nil
	}
	digits, units := 9, []string{"s", "ms", "µs", "ns"}
	for scale := uint64(1e6); whole == 0 && digits > 0; scale /= 1000 {
		whole, fraction, digits, units = fraction/scale, fraction%scale, digits-3, units[1:]
	}
	number := strings.TrimRight(fmt.Sprintf("%d.%0*d", whole, digits, fraction), "0")
	return dwarfeval.TextContent(strings.TrimSuffix(number, ".") + units[0])
}
