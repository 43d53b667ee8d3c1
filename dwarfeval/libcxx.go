package dwarfeval

import (
	"strings"

	"github.com/wasmscope/wasmscope/debuginfo"
)

// formatLibcxx knows the types of libc++, from LLVM 19 (Emscripten 4) to 22.
func formatLibcxx(v *Value) *content {
	switch name := libcxxTemplate(v.Type); name {
	case "basic_string":
		return libcxxString(v)
	case "basic_string_view":
		return counted(stringContent, v.first("__data_", "__data"), v.first("__size_", "__size"))
	case "vector":
		return libcxxVector(v)
	case "array":
		return libcxxArray(v)
	case "span":
		return libcxxSpan(v)
	case "initializer_list":
		return counted(sliceContent, v.member("__begin_"), v.member("__size_"))
	case "deque":
		return libcxxDeque(v)
	case "list":
		return libcxxList(v)
	case "forward_list":
		return libcxxForwardList(v)
	case "map", "multimap", "set", "multiset":
		return libcxxTree(v.member("__tree_"), strings.HasSuffix(name, "map"))
	case "unordered_map", "unordered_multimap", "unordered_set", "unordered_multiset":
		return libcxxHashTable(v.member("__table_"), strings.HasSuffix(name, "map"))
	case "__wrap_iter", "__deque_iterator", "__list_iterator", "__list_const_iterator",
		"__tree_iterator", "__tree_const_iterator", "__map_iterator", "__map_const_iterator",
		"__hash_iterator", "__hash_const_iterator", "__hash_map_iterator", "__hash_map_const_iterator":
		return libcxxIterator(v, name)
	case "bitset":
		return libcxxBitset(v)
	default:
		return libcxxWrapper(v, name)
	}
}

// libcxxTemplate returns the name of a class template of libc++, such as "vector", or "".
func libcxxTemplate(t *debuginfo.Type) string {
	if t = t.Unaliased(); t.Kind != debuginfo.KindStruct {
		return ""
	}
	rest, ok := strings.CutPrefix(t.Name(), "std::")
	if !ok {
		return ""
	}
	if namespace, inside, ok := strings.Cut(rest, "::"); ok && strings.HasPrefix(namespace, "__") && !strings.Contains(namespace, "<") {
		rest = inside
	} else if !strings.HasPrefix(rest, "initializer_list<") { // the one that is outside the inline namespace
		return ""
	}
	name, arguments, _ := strings.Cut(rest, "<")
	// The arguments must close at the very end, or this is a class within the template.
	if withoutArguments("<"+arguments) != "" {
		return ""
	}
	return name
}

// first returns the member that has the first of the names to exist. Before
// LLVM 20, libc++ keeps many members as the first half of a __compressed_pair.
func (v *Value) first(names ...string) *Value {
	var found *Value
	for _, name := range names {
		if found = v.member(name); found.exists() {
			break
		}
	}
	if libcxxTemplate(found.Type) == "__compressed_pair" {
		if halves := found.Type.Underlying().Members(); len(halves) > 0 {
			return found.field(halves[0]).member("__value_")
		}
	}
	return found
}

// allExist reports whether a formatter found every member that it needs.
func allExist(members ...*Value) bool {
	for _, m := range members {
		if !m.exists() {
			return false
		}
	}
	return true
}

// counted applies stringContent or sliceContent to a pointer and a length.
func counted(build func(first *Value, count int64) *content, pointer, length *Value) *content {
	if !allExist(pointer, length) {
		return nil
	}
	count, err := length.Int()
	if err != nil {
		return errorContent(err)
	}
	return build(pointer.Index(0), count)
}

// templateType returns a type argument of a template, or Void.
func templateType(t *debuginfo.Type, index int) *debuginfo.Type {
	if arguments := t.Underlying().TemplateArgs(); index < len(arguments) {
		return arguments[index].Type
	}
	return debuginfo.Void
}
