package dwarfeval

import (
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/internal/qualified"
)

// SourceName spells the types of libc++ and of Rust's library as people write them: without the inline
// namespace and the default template arguments, and with std::string by that name.
func SourceName(name string) string {
	switch {
	case !strings.Contains(name, "::"):
		return name
	case !strings.Contains(name, "std::__"):
		return withoutRustPaths(name)
	}
	for _, namespace := range [...]string{"std::__1::", "std::__2::"} {
		name = strings.ReplaceAll(name, namespace, "std::")
	}
	return qualified.Rewrite(name, func(template string, arguments []string) string {
		name, isStandard := strings.CutPrefix(template, "std::")
		if isStandard {
			arguments = withoutDefaults(arguments, libcxxDefaults(name, arguments))
		}
		if short, ok := strings.CutPrefix(name, "basic_"); ok && isStandard && slices.Equal(arguments, []string{"char"}) {
			return "std::" + short
		}
		return qualified.Instance(template, arguments)
	})
}

// withoutDefaults drops the last arguments for as long as they equal the default at their position.
func withoutDefaults(arguments, defaults []string) []string {
	for last := len(arguments) - 1; last > 0 && last < len(defaults) && arguments[last] == defaults[last]; last-- {
		arguments = arguments[:last]
	}
	return arguments
}

// libcxxDefaults gives the default of each argument of a standard template, or "" where it has none.
func libcxxDefaults(template string, arguments []string) []string {
	first := arguments[0]
	of := func(name string) string { return "std::" + name + "<" + first + ">" }
	entries := ""
	if len(arguments) > 1 {
		key := "const " + first
		if strings.HasSuffix(first, "*") {
			key = first + "const"
		}
		entries = "std::allocator<std::pair<" + key + ", " + arguments[1] + ">>"
	}
	switch template {
	case "vector", "deque", "list", "forward_list":
		return []string{"", of("allocator")}
	case "set", "multiset":
		return []string{"", of("less"), of("allocator")}
	case "map", "multimap":
		return []string{"", "", of("less"), entries}
	case "unordered_set", "unordered_multiset":
		return []string{"", of("hash"), of("equal_to"), of("allocator")}
	case "unordered_map", "unordered_multimap":
		return []string{"", "", of("hash"), of("equal_to"), entries}
	case "stack", "queue":
		return []string{"", of("deque")}
	case "priority_queue":
		return []string{"", of("vector"), of("less")}
	case "unique_ptr":
		return []string{"", of("default_delete")}
	}
	if strings.HasPrefix(template, "basic_") {
		return []string{"", of("char_traits"), of("allocator")}
	}
	return nil
}

// withoutRustPaths writes alloc::vec::Vec<u8, alloc::alloc::Global> as Vec<u8>. It goes by the
// modules of the standard library, so that it leaves C++'s std:: alone.
func withoutRustPaths(name string) string {
	if strings.Contains(name, rustAllocator) || strings.Contains(name, rustHasher) {
		name = qualified.Rewrite(name, func(template string, arguments []string) string {
			return qualified.Instance(template, withoutDefaults(arguments, rustDefaults(template, len(arguments))))
		})
	}
	var text strings.Builder
	for len(name) > 0 {
		end := strings.IndexAny(name, "<>()[]&*,; =")
		if end < 0 {
			end = len(name)
		}
		path, next := name[:end], min(end+1, len(name))
		if module, last := qualified.CutLast(path); isFamiliarRustModule(module) {
			path = last
		}
		text.WriteString(path + name[end:next])
		name = name[next:]
	}
	return text.String()
}

const (
	rustAllocator = "alloc::alloc::Global"
	rustHasher    = "std::hash::random::RandomState"
)

// rustDefaults is libcxxDefaults for Rust, where the types of alloc take their allocator last.
func rustDefaults(template string, count int) []string {
	switch {
	case template == "std::collections::hash::map::HashMap":
		return []string{"", "", rustHasher, rustAllocator}
	case template == "std::collections::hash::set::HashSet":
		return []string{"", rustHasher, rustAllocator}
	case strings.HasPrefix(template, "alloc::"), strings.HasPrefix(template, "std::collections::"):
		return append(make([]string, count-1), rustAllocator)
	}
	return nil
}

// isFamiliarRustModule reports whether everyone knows a module's types by their bare names.
func isFamiliarRustModule(module string) bool {
	switch module {
	case "alloc::vec", "alloc::string", "alloc::boxed", "alloc::borrow", "alloc::rc", "alloc::sync",
		"core::option", "core::result", "core::cell", "core::marker", "core::ops::function", "std::path":
		return true
	}
	return strings.HasPrefix(module, "alloc::collections::") || strings.HasPrefix(module, "std::collections::") ||
		strings.HasPrefix(module, "std::sync::poison::")
}
