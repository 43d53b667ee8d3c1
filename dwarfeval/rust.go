package dwarfeval

import (
	"strconv"
	"strings"

	"github.com/wasmscope/wasmscope/debuginfo"
)

// formatRust knows Rust's own types, and those of its standard library.
func formatRust(v *Value) *content {
	t := v.Type.Underlying()
	switch {
	case t.Kind == debuginfo.KindBase && t.Entry.Name() == "()":
		return textContent("()")
	case t.Kind == debuginfo.KindArray && t.Elem().Encoding() == debuginfo.EncodingUTF:
		length, _ := t.Length()
		return sliceContent(v.As(t.Elem()), length) // Unlike C's, an array of char is no string.
	case IsRustReference(t):
		return innerContent(v.Deref())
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
func rustClosure(v *Value) *content {
	var captures []*Value
	for _, m := range v.Type.Underlying().Members() {
		captures = append(captures, v.field(m).Named(strings.TrimPrefix(m.Name, "_ref__")))
	}
	return recordContent("", captures)
}

// rustPath is the name of a type without its generic arguments, such as alloc::vec::Vec.
func rustPath(t *debuginfo.Type) string {
	path, _, _ := strings.Cut(t.Name(), "<")
	return path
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
		return func(v *Value) *content { return rustBTree(v, true) }
	case "alloc::collections::btree::set::BTreeSet":
		return func(v *Value) *content { return rustBTree(v.member("map"), false) }
	case "std::collections::hash::map::HashMap", "hashbrown::map::HashMap":
		return func(v *Value) *content { return rustHashTable(v.descend("base").member("table"), true) }
	case "std::collections::hash::set::HashSet", "hashbrown::set::HashSet":
		return func(v *Value) *content { return rustHashTable(v.descend("base").member("map", "table"), false) }
	default:
		return rustWrapperFormatter(path)
	}
}

// descend goes down through members that have any of the names for as long as there is
// one, which passes the layers that the library adds and removes between releases.
func (v *Value) descend(names ...string) *Value {
	for range maxWrappers {
		inner := v.first(names...)
		if !inner.exists() {
			break
		}
		v = inner
	}
	return v
}

func rustEnum(v *Value) *content {
	variant, err := v.activeVariant()
	switch {
	case err != nil:
		return errorContent(err)
	case len(variant.Members) != 1:
		return nil
	}
	return rustFields(v.field(variant.Members[0]))
}

// rustFields shows a tuple, a tuple struct or a variant as Rust writes it: (1, 2), None,
// Some(1) or Move {x: 1}.
func rustFields(v *Value) *content {
	t := v.Type.Underlying()
	label, _, _ := strings.Cut(t.Entry.Name(), "<")
	if strings.HasPrefix(label, "(") {
		label = ""
	}
	members := t.Members()
	if len(members) == 0 && label == "None" {
		return nullContent(label)
	}
	if len(members) == 0 {
		return textContent(label)
	}
	fields := make([]*Value, len(members))
	build := tupleContent
	for i, m := range members {
		if fields[i] = v.field(m); m.Name == "__"+strconv.Itoa(i) {
			fields[i].Name = strconv.Itoa(i)
		} else {
			build = recordContent
		}
	}
	return build(label, fields)
}
