package dwarfeval

import (
	"slices"
	"strings"
)

// SourceName spells libc++'s types as people write them: without the inline
// namespace and the default template arguments, and with std::string by that name.
func SourceName(name string) string {
	if !strings.Contains(name, "std::__") || strings.Count(name, "<") != strings.Count(name, ">") {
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
