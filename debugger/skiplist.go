package debugger

import (
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/symbols"
)

// HostScript is the name of the script with which package launch hosts a bare module. Steps never stop in it.
const HostScript = "wasmscope-host.js"

// DefaultSkipList returns the patterns that a session starts with: the standard libraries of C, C++, Rust
// and Zig, and Node's own code.
func DefaultSkipList() []string {
	var patterns []string
	for _, mark := range symbols.LibraryMarks {
		patterns = append(patterns, "*"+mark+"*")
	}
	return append(patterns, "node:*")
}

// SkipList returns the patterns of the code that steps pass through.
func (s *Session) SkipList() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.skipList)
}

// SetSkipList replaces the skip list. A pattern is matched against the whole of a source path, a script's
// URL or a function's name, and * in it stands for any text. Code without lines is always skipped.
func (s *Session) SetSkipList(patterns []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.skipList = slices.Clone(patterns)
}

type skipList []string

func (list skipList) skips(p Position) bool {
	if p.Line == 0 || p.inHost() || p.JavaScript && isTrampoline(p.Function) {
		return true
	}
	file := strings.ReplaceAll(p.File, `\`, "/")
	return slices.ContainsFunc(list, func(pattern string) bool {
		path := strings.ReplaceAll(pattern, `\`, "/")
		// A relative path counts as starting with a slash too, so that "*/vendor/*" fits "vendor/a.c".
		return matches(pattern, p.Function) || matches(path, file) || matches(path, "/"+file)
	})
}

func (p Position) inHost() bool { return p.JavaScript && strings.HasSuffix(p.File, "/"+HostScript) }

// isTrampoline recognises the functions, such as invoke_vii, through which Emscripten makes calls that may
// throw.
func isTrampoline(function string) bool {
	signature, found := strings.CutPrefix(function, "invoke_")
	return found && strings.Trim(signature, "vijfdp") == ""
}

// matches reports whether text fits a pattern in which * stands for any text.
func matches(pattern, text string) bool {
	prefix, rest, wild := strings.Cut(pattern, "*")
	if !wild {
		return pattern == text && text != ""
	}
	text, ok := strings.CutPrefix(text, prefix)
	for ok {
		var part string
		if part, rest, wild = strings.Cut(rest, "*"); !wild {
			return strings.HasSuffix(text, part)
		}
		_, text, ok = strings.Cut(text, part)
	}
	return false
}
