// Package qualified takes apart the qualified names of C++ and Rust, as compilers and demanglers
// spell them. It knows that the separators within brackets and the brackets in an operator's name
// do not count. Any text is accepted: a bracket that never closes runs to the end.
package qualified

import "strings"

// Text is a name. The name index has them as bytes, and must not copy them.
type Text interface{ string | []byte }

// tokenEnd returns the end of what starts at i: an operator's name, a pair of brackets with all
// that is between them, or one byte.
func tokenEnd[T Text](name T, i int) int {
	switch name[i] {
	case '<', '(', '[', '{':
		end, _ := groupEnd(name, i)
		return end
	case 'o':
		return max(operatorEnd(name, i), i+1)
	}
	return i + 1
}

// groupEnd returns the index after the bracket that closes the one at i, and whether there is one.
func groupEnd[T Text](name T, i int) (end int, closed bool) {
	// Within round brackets, < and > may be comparisons, so they are counted only outside them.
	angles, others := 0, 0
	for ; i < len(name); i++ {
		switch c := name[i]; {
		case c == 'o':
			i = max(i, symbolEnd(name, i)-1)
		case c == '\'' && i+2 < len(name) && name[i+2] == '\'':
			i += 2
		case c == '(' || c == '[' || c == '{':
			others++
		case (c == ')' || c == ']' || c == '}') && others > 0:
			others--
		case c == '<' && others == 0:
			angles++
		case c == '>' && others == 0 && name[i-1] != '-':
			angles--
		}
		if angles == 0 && others == 0 {
			return i + 1, true
		}
	}
	return len(name), false
}

const operator = "operator"

// bracketed are the operators that are spelt with a bracket or a comma, longest first.
var bracketed = [...]string{"<=>", "<<=", ">>=", "->*", "()", "[]", "<<", ">>", "<=", ">=", "->", "<", ">", ","}

func hasAt[T Text](name T, i int, text string) bool {
	return i+len(text) <= len(name) && string(name[i:i+len(text)]) == text
}

func isWordAt[T Text](name T, i int) bool {
	if i < 0 || i >= len(name) {
		return false
	}
	c := name[i]
	return c == '_' || c == '$' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// symbolEnd returns the end of a name such as operator<< that starts at i, or 0 if none does.
func symbolEnd[T Text](name T, i int) int {
	if !hasAt(name, i, operator) || isWordAt(name, i-1) {
		return 0
	}
	i += len(operator)
	for _, symbol := range bracketed {
		// clang writes operator< with the argument int as operator<<int>.
		if hasAt(name, i, symbol) && (symbol != "<<" || !isWordAt(name, i+len(symbol))) {
			return i + len(symbol)
		}
	}
	start := i
	for i < len(name) && strings.IndexByte("+-*/%^&|~!=", name[i]) >= 0 {
		i++
	}
	if i == start {
		return 0
	}
	return i
}

// operatorEnd is symbolEnd for all operators. Those such as "operator new" and
// "operator std::string" run up to their parameters.
func operatorEnd[T Text](name T, i int) int {
	if end := symbolEnd(name, i); end > 0 {
		if hasAt(name, end, " <") {
			end++
		}
		return end
	}
	if !hasAt(name, i, operator+" ") || isWordAt(name, i-1) {
		return 0
	}
	for i < len(name) && name[i] != '(' {
		if name[i] == '<' {
			i, _ = groupEnd(name, i)
		} else {
			i++
		}
	}
	return i
}
