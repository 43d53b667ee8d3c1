package debugger

import (
	"slices"

	"github.com/wasmscope/wasmscope/debugger/internal/step"
	"github.com/wasmscope/wasmscope/symbols"
)

// HostScript is the name of the script with which package launch hosts a bare module. Steps never stop in it.
const HostScript = step.HostScript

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
