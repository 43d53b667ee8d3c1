package crash

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/wasmscope/wasmscope/objfile"
)

// failedAssert reads the condition that C's assert gave to its library, which for Emscripten is JavaScript.
func (s Stack) failedAssert(Thrown) (Crash, bool) {
	var condition uint64
	call, known := s.callerOf("__assert_fail")
	if known {
		condition, known = call.trace().argument(0)
	} else if i, found := s.find("__assert_fail"); found {
		args, ok := s.arguments(i, 1)
		if !ok {
			return Crash{Abort, "assertion failed"}, true
		}
		call, condition, known = s[i], args[0], true
	}
	if !known {
		return Crash{}, false
	}
	m := call.memory()
	text := m.cString(condition)
	return Crash{Abort, "assertion failed: " + text}, m.err == nil
}

// labelledTrap reads the message that clang gives a trap by posing it as an inlined function. That is how
// __builtin_verbose_trap, the hardened libc++ and -fsanitize-trap say what went wrong.
func (s Stack) labelledTrap(Thrown) (Crash, bool) {
	for _, frame := range s[0].frames() {
		if _, label, found := strings.Cut(frame.Function, "__clang_trap_msg$"); found {
			category, text, _ := strings.Cut(label, "$")
			if strings.Contains(category, "Sanitizer") {
				return Crash{Sanitizer, category + ": " + text}, true
			}
			return Crash{Abort, category + ": " + text}, true
		}
	}
	return Crash{}, false
}

// abort explains a call of abort, with the message that the C++ library or Emscripten gave for it.
func (s Stack) abort(thrown Thrown) (Crash, bool) {
	if i, found := s.find("std::__2::__libcpp_verbose_abort", "std::__1::__libcpp_verbose_abort", "abort_message", "__abort_message"); found {
		if args, known := s.arguments(i, 2); known {
			m := s[i].memory()
			if text, ok := m.printf(args[0], args[1]); ok {
				return Crash{Abort, "abort: " + strings.TrimSpace(text)}, true
			}
		}
	}
	switch _, viaJavaScript := s.callerOf("_abort_js"); {
	case s.has("std::terminate"):
		return Crash{Abort, "std::terminate() was called"}, true
	case s.has("__cxa_pure_virtual"):
		return Crash{Abort, "a pure virtual function was called"}, true
	case viaJavaScript, s[0].trace().at.Op == objfile.OpUnreachable && s.has("abort", "std::process::abort"):
		return Crash{Abort, "abort() was called"}, true
	}
	// With WebAssembly exceptions, Emscripten's abort ends in a trap, which has none of its words.
	if i := slices.IndexFunc(s.innermost(), func(c Call) bool { return c.isScript("abort") }); i >= 0 && s[0].Script == nil {
		if what, err := s[i].Script.Evaluate("what"); err == nil && strings.HasPrefix(what, "Aborted(") {
			return fromText(Thrown{Class: thrown.Class, Text: what}), true
		}
	}
	return Crash{}, false
}

// printf fills in the few conversions that the C++ library's messages have, and fails at any other.
func (m *memory) printf(format, args uint64) (string, bool) {
	next := func(size uint64) uint64 {
		args = (args+size-1)&^(size-1) + size
		return m.uint(args-size, size)
	}
	var text strings.Builder
	for rest := m.cString(format); ; rest = rest[1:] {
		plain, conversion, found := strings.Cut(rest, "%")
		if text.WriteString(plain); !found || conversion == "" {
			return text.String(), m.err == nil
		}
		switch rest = conversion; rest[0] {
		case 's':
			text.WriteString(m.cString(next(m.word)))
		case 'd', 'i':
			text.WriteString(strconv.Itoa(int(int32(next(4)))))
		case 'p':
			fmt.Fprintf(&text, "%#x", next(m.word))
		case '%':
			text.WriteByte('%')
		default:
			return "", false
		}
	}
}
