package crash

import (
	"strings"

	"github.com/wasmscope/wasmscope/symbols"
)

// zigFunction returns the last part of the name of a function from Zig's std.debug, and "" for any other.
func zigFunction(f symbols.Frame) string {
	if !strings.HasSuffix(f.File, "std/debug.zig") && (f.File != "" || !strings.HasPrefix(f.Function, "debug.")) {
		return ""
	}
	name, _, _ := strings.Cut(f.Function[strings.LastIndexByte(f.Function, '.')+1:], "__anon_")
	return name
}

// zigPanic finds the message that Zig's panic handler was given. Without an operating system that handler only
// traps, so an optimised build keeps little more than the messages that it formats.
func (s Stack) zigPanic(Thrown) (Crash, bool) {
	panicked, check := false, ""
	for _, c := range s.innermost() {
		frames := c.frames()
		for depth, frame := range frames {
			var text string
			var known bool
			switch name := zigFunction(frame); {
			case name == "defaultPanic":
				panicked = true
				text, known = c.zigString(depth, "msg")
			case name == "panicExtra":
				panicked = true
				text, known = c.zigFormatted()
			case panicked && check == "" && name != "" && name != "panic":
				check = " in the safety check " + name
			}
			if known {
				return Crash{Panic, "panic: " + text}, true
			}
		}
	}
	return Crash{Panic, "panic" + check}, panicked
}

func (c Call) zigString(inlineIndex int, name string) (string, bool) {
	value, known := c.variable(inlineIndex, name)
	if !known {
		return "", false
	}
	text, err := value.StringBytes()
	return message(text), err == nil
}

// zigFormatted reads the buffer that panicExtra formats into. Its writer, which lies in the same frame, has the
// buffer's address and size, and then how much was written.
func (c Call) zigFormatted() (string, bool) {
	const bufferSize = 0x1000
	frame, found := c.shadowFrame()
	base, err := c.Machine.Global(frame.pointer)
	if !found || err != nil || frame.size > 4*bufferSize {
		return "", false
	}
	m := c.memory()
	for at := base.Lo; at < base.Lo+frame.size && m.err == nil; at += m.word {
		buffer, size, written := m.pointer(at, 0), m.pointer(at, 1), m.pointer(at, 2)
		if buffer-base.Lo < frame.size && size == bufferSize && written <= size {
			return m.text(buffer, written), m.err == nil
		}
	}
	return "", false
}
