package dwarfeval

import (
	"slices"
	"strings"
)

// SourceName spells the types of libc++ and of Rust's library as people write them: without the inline
// namespace and the default template arguments, and with std::string by that name.
func SourceName(name string) string {
	if !strings.Contains(name, "std::__") {
		return withoutRustPaths(name)
	}
	if strings.Count(name, "<") != strings.Count(name, ">") {
		return name
	}
	for _, namespace := range [...]string{"std::__1::", "std::__2::"} {
		name = strings.ReplaceAll(name, namespace, "std::")
	}
	// Each level holds the text before its '<', and then its arguments.
	levels := [][]string{{""}}
	for len(name) > 0 {
		end := strings.IndexAny(name, "<>,")
		if end < 0 {
			end = len(name)
		}
		top := levels[len(levels)-1]
		top[len(top)-1] += name[:end]
		switch rest := name[end:]; {
		case strings.HasPrefix(rest, "<"):
			levels = append(levels, []string{""})
		case len(levels) == 1:
			top[0] += rest[:min(len(rest), 1)]
		case strings.HasPrefix(rest, ","):
			levels[len(levels)-1] = append(top, "")
		case strings.HasPrefix(rest, ">"):
			levels = levels[:len(levels)-1]
			outer := levels[len(levels)-1]
			outer[len(outer)-1] = instance(outer[len(outer)-1], top)
		}
		name = name[min(end+1, len(name)):]
	}
	return levels[0][0]
}

// instance joins a template's name, with whatever stands before it, to its arguments.
func instance(template string, arguments []string) string {
	for i := range arguments {
		arguments[i] = strings.TrimSpace(arguments[i])
	}
	prefix, name, isStandard := "", "", false
	if i := strings.LastIndex(template, "std::"); i >= 0 && !strings.ContainsAny(template[i:], " >") {
		prefix, name, isStandard = template[:i], template[i+len("std::"):], true
	}
	for isStandard && len(arguments) > 1 && isDefaultArgument(arguments[len(arguments)-1], arguments[0]) {
		arguments = arguments[:len(arguments)-1]
	}
	if short, ok := strings.CutPrefix(name, "basic_"); ok && slices.Equal(arguments, []string{"char"}) {
		return prefix + "std::" + short
	}
	return template + "<" + strings.Join(arguments, ", ") + ">"
}

func isDefaultArgument(argument, first string) bool {
	template, rest, _ := strings.Cut(argument, "<")
	switch template {
	case "std::allocator":
		return true
	case "std::char_traits", "std::less", "std::hash", "std::equal_to", "std::default_delete":
		return rest == first+">"
	}
	return false
}

// withoutRustPaths writes alloc::vec::Vec<u8, alloc::alloc::Global> as Vec<u8>. It goes by the
// modules of the standard library, so that it leaves C++'s std:: alone.
func withoutRustPaths(name string) string {
	for _, argument := range [...]string{", alloc::alloc::Global", ", std::hash::random::RandomState"} {
		name = strings.ReplaceAll(name, argument, "")
	}
	var text strings.Builder
	for len(name) > 0 {
		end := strings.IndexAny(name, "<>()[]&*,; =")
		if end < 0 {
			end = len(name)
		}
		path, next := name[:end], min(end+1, len(name))
		if last := strings.LastIndex(path, "::"); last >= 0 && isFamiliarRustModule(path[:last]) {
			path = path[last+len("::"):]
		}
		text.WriteString(path + name[end:next])
		name = name[next:]
	}
	return text.String()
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
