package qualified

import "strings"

const separator = "::"

// index finds the first of some text that is outside all brackets and operators, or returns -1.
func index[T Text](name T, text string) int {
	for i := 0; i < len(name); i = tokenEnd(name, i) {
		if name[i] == text[0] && hasAt(name, i, text) {
			return i
		}
	}
	return -1
}

func cut(name, text string) (before, after string, found bool) {
	if i := index(name, text); i >= 0 {
		return name[:i], name[i+len(text):], true
	}
	return name, "", false
}

func split(name, text string) (parts []string) {
	for more := true; more; {
		var part string
		part, name, more = cut(name, text)
		parts = append(parts, strings.TrimSpace(part))
	}
	return parts
}

// Parts splits a name into its scopes and its own name, outermost first.
func Parts(name string) []string { return split(name, separator) }

// Last returns a name without its scopes.
func Last[T Text](name T) T {
	for i := index(name, separator); i >= 0; i = index(name, separator) {
		name = name[i+len(separator):]
	}
	return name
}

// CutLast splits a name into the scope that holds it, which may be "", and its own name.
func CutLast(name string) (scope, last string) {
	last = Last(name)
	return strings.TrimSuffix(name[:len(name)-len(last)], separator), last
}

// EndsIn reports whether a name is another, or that other within some scope.
func EndsIn(name, end string) bool {
	rest, ok := strings.CutSuffix(name, end)
	return ok && (rest == "" || strings.HasSuffix(rest, separator))
}

// Stem cuts the template arguments from one part of a name.
func Stem[T Text](part T) T {
	for i := max(1, symbolEnd(part, 0)); i < len(part); i++ {
		if part[i] == '<' {
			for i > 1 && part[i-1] == ' ' {
				i--
			}
			return part[:i]
		}
	}
	return part
}

// Arguments returns the template arguments of a name's last part.
func Arguments(name string) []string {
	last := Last(name)
	list, isTemplate := strings.CutPrefix(strings.TrimSpace(last[len(Stem(last)):]), "<")
	if !isTemplate {
		return nil
	}
	return split(strings.TrimSuffix(list, ">"), ",")
}

// maxNesting bounds the recursion of Rewrite. A browser Worker's stack is small.
const maxNesting = 32

// Rewrite replaces each instance of a template in a name, innermost first, by what write returns.
// That gets the template's name with its scopes, and its arguments, both already rewritten.
func Rewrite(name string, write func(template string, arguments []string) string) string {
	return rewrite(name, write, 0)
}

func rewrite(name string, write func(string, []string) string, depth int) string {
	if depth == maxNesting || !strings.Contains(name, "<") {
		return name
	}
	var text []byte
	start := 0 // where the latest qualified name starts in text
	for i := 0; i < len(name); {
		end := max(operatorEnd(name, i), i+1)
		switch c := name[i]; {
		case c == '<' && len(text) > start && name[i-1] != ':':
			var closed bool
			if end, closed = groupEnd(name, i); !closed {
				return string(text) + name[i:]
			}
			arguments := split(name[i+1:end-1], ",")
			for n, argument := range arguments {
				arguments[n] = rewrite(argument, write, depth+1)
			}
			text = append(text[:start], write(string(text[start:]), arguments)...)
		case strings.IndexByte(" ,<(&*=;", c) >= 0, c == '[' && !isWordAt(name, i-1):
			text = append(text, c)
			start = len(text)
		default:
			text = append(text, name[i:end]...)
		}
		i = end
	}
	return string(text)
}

// Instance spells a template with its arguments.
func Instance(template string, arguments []string) string {
	return template + "<" + strings.Join(arguments, ", ") + ">"
}

// WithoutArguments removes the template arguments from each part of a name.
func WithoutArguments(name string) string {
	return Rewrite(name, func(template string, _ []string) string { return strings.TrimSpace(template) })
}

// WithoutSignature cuts the parameters, and a template's result type, from a demangled C++ function.
func WithoutSignature(name string) string {
	start, plain := 0, name
	for i := 0; i < len(name); {
		end := tokenEnd(name, i)
		switch {
		case name[i] == '(' && i > start && name[end-1] == ')':
			plain = name[start:i]
		case name[i] == ':':
			plain = name // What looked like parameters belongs to a scope.
		case name[i] == ' ' && !hasAt(name, end, "const::"):
			start = end
		}
		i = end
	}
	return plain
}

// Implementation takes apart the scope of a Rust method: <Type as Trait>, <impl Trait for Type>,
// <impl Type> or <Type>. It returns "" for any other part of a name.
func Implementation(part string) (self, trait string) {
	if len(part) < len("<>") || part[0] != '<' || part[len(part)-1] != '>' {
		return "", ""
	}
	header, isImpl := strings.CutPrefix(part[1:len(part)-1], "impl ")
	if trait, self, found := cut(header, " for "); found && isImpl {
		return self, trait
	}
	self, trait, _ = cut(header, " as ")
	return self, trait
}
