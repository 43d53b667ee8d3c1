package view

import (
	"cmp"
	"strings"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/symbols"
)

// maxOwnName is the length up to which a function of the program keeps its template arguments.
const maxOwnName = 72

// A Frame is a place on a call stack.
type Frame debugger.Position

// Place gives the frame's file name and line, such as "main.c:12", or "" if there is no file.
func (f Frame) Place() string { return symbols.Place(FileName(f.File), f.Line, 0) }

// String gives the frame as "function (path:line)", or only the function if there is no line.
func (f Frame) String() string {
	if f.Line == 0 {
		return f.Function
	}
	return f.Function + " (" + symbols.Place(f.File, f.Line, 0) + ")"
}

// LogLine gives a logpoint's message after the place that it came from.
func LogLine(e debugger.Logged) string { return Frame(e.Position).Place() + ": " + e.Text }

func (f Frame) isLibrary() bool { return !f.JavaScript && symbols.IsLibrary(f.File) }

// Brief shortens a frame for a terminal. A toolchain's loses its template arguments and the start
// of its path; the program's own loses its arguments only if they make its name very long.
func (f Frame) Brief() Frame {
	for _, inline := range []string{"std::__1::", "std::__2::"} {
		f.Function = strings.ReplaceAll(f.Function, inline, "std::")
	}
	if f.isLibrary() || len(f.Function) > maxOwnName {
		f.Function = cmp.Or(withoutArguments(f.Function), f.Function)
	}
	if parts := strings.Split(f.File, "/"); f.isLibrary() && len(parts) > 3 {
		f.File = "…/" + strings.Join(parts[len(parts)-2:], "/")
	}
	return f
}

// withoutArguments writes each list of template arguments as <…>. It returns "" if the brackets do
// not match.
func withoutArguments(name string) string {
	var short strings.Builder
	depth := 0
	for i := 0; i < len(name); i++ {
		c, before := name[i], name[:i]
		switch {
		case depth == 0 && endsInOperator(before, c):
			short.WriteByte(c)
		case c == '<' && (depth > 0 || i > 0 && name[i-1] != ':'):
			depth++
		case c == '>' && depth > 0 && name[i-1] != '-':
			if depth--; depth == 0 {
				short.WriteString("<…>")
			}
		case depth == 0:
			short.WriteByte(c)
		}
	}
	if depth > 0 {
		return ""
	}
	return short.String()
}

// endsInOperator reports whether next is a bracket of operator<, operator<< or their like.
func endsInOperator(before string, next byte) bool {
	return next == '<' && strings.HasSuffix(strings.TrimSuffix(before, "<"), "operator")
}
