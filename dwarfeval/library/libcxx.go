package library

import (
	"strings"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/internal/qualified"
)

// formatLibcxx knows the types of libc++, from LLVM 19 (Emscripten 4) to 23.
func formatLibcxx(v *Value) *Content {
	switch name := libcxxTemplate(v.Type); name {
	case "basic_string":
		return libcxxString(v)
	case "basic_string_view":
		return counted(dwarfeval.StringContent, firstField(v, "__data_", "__data"), firstField(v, "__size_", "__size"))
	case "vector":
		return libcxxVector(v)
	case "array":
		return libcxxArray(v)
	case "span":
		return libcxxSpan(v)
	case "initializer_list":
		return counted(dwarfeval.SliceContent, v.Field("__begin_"), v.Field("__size_"))
	case "deque":
		return libcxxDeque(v)
	case "list":
		return libcxxList(v)
	case "forward_list":
		return libcxxForwardList(v)
	case "map", "multimap", "set", "multiset":
		return libcxxTree(v.Field("__tree_"), strings.HasSuffix(name, "map"))
	case "unordered_map", "unordered_multimap", "unordered_set", "unordered_multiset":
		return libcxxHashTable(v.Field("__table_"), strings.HasSuffix(name, "map"))
	case "__wrap_iter", "__deque_iterator", "__list_iterator", "__list_const_iterator",
		"__tree_iterator", "__tree_const_iterator", "__map_iterator", "__map_const_iterator",
		"__hash_iterator", "__hash_const_iterator", "__hash_map_iterator", "__hash_map_const_iterator":
		return libcxxIterator(v, name)
	case "reverse_iterator":
		return libcxxReverseIterator(v)
	case "filesystem::path", "__fs::filesystem::path":
		return ifExists(dwarfeval.InnerContent, v.Field("__pn_"))
	case "valarray":
		return between(dwarfeval.SliceContent, v.Field("__begin_"), v.Field("__end_"))
	case "ranges::subrange":
		return between(dwarfeval.SliceContent, descend(v.Field("__begin_"), "__i_"), descend(v.Field("__end_"), "__i_"))
	case "function":
		return libcxxFunction(v)
	case "coroutine_handle":
		return libcxxCoroutine(v)
	case "strong_ordering", "weak_ordering", "partial_ordering":
		return libcxxOrdering(v, name)
	case "bitset":
		return libcxxBitset(v)
	default:
		if name, ok := strings.CutPrefix(name, "chrono::"); ok {
			return libcxxChrono(v, name)
		}
		return libcxxWrapper(v, name)
	}
}

// libcxxTemplate returns the name of a class template of libc++, such as "vector" or "chrono::duration", or "".
func libcxxTemplate(t *debuginfo.Type) string {
	if t = t.Unaliased(); t.Kind != debuginfo.KindStruct {
		return ""
	}
	rest, ok := strings.CutPrefix(t.Name(), "std::")
	if !ok {
		return ""
	}
	// The scopes are read from the entries, since a name with all its arguments can be very long.
	name := qualified.Stem(t.Entry.Name())
	if strings.HasPrefix(rest, "initializer_list<") { // It alone is outside the inline namespace.
		return name
	}
	for scope := t.Entry.Declaration().Parent(); scope.Tag() == debuginfo.TagNamespace; scope = scope.Parent() {
		if scope.Parent().Name() == "std" && strings.HasPrefix(scope.Name(), "__") {
			return name
		}
		name = scope.Name() + "::" + name
	}
	return ""
}

func libcxxOrdering(v *Value, template string) *Content {
	member := v.Field("__value_")
	switch order, err := member.Int(); {
	case !member.Exists():
		return nil
	case err != nil:
		return dwarfeval.ErrorContent(err)
	case order == -1:
		return dwarfeval.TextContent("less")
	case order == 1:
		return dwarfeval.TextContent("greater")
	case order == 0 && template == "strong_ordering":
		return dwarfeval.TextContent("equal")
	case order == 0:
		return dwarfeval.TextContent("equivalent")
	case order == -127 && template == "partial_ordering":
		return dwarfeval.TextContent("unordered")
	}
	return nil
}
