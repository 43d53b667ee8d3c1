package view

import (
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/internal/qualified"
	"github.com/wasmscope/wasmscope/symbols"
)

// maxOwnName is the length up to which a function of the program keeps its template arguments.
const maxOwnName = 72

// A Frame is a place on a call stack.
type Frame debugger.Position

// Place gives the frame's file name and line, such as "main.c:12", or "" if there is no file.
func (f Frame) Place() string {
	return strings.TrimSpace(symbols.Place(FileName(f.File), f.Line, 0) + f.mark())
}

// mark is what follows the place of a frame that may be wrong.
func (f Frame) mark() string {
	if f.Uncertain {
		return symbols.UncertainMark
	}
	return ""
}

// String gives the frame as "function (path:line)", or only the function if there is no line.
func (f Frame) String() string {
	if f.Line == 0 {
		return f.Function + f.mark()
	}
	return f.Function + " (" + symbols.Place(f.File, f.Line, 0) + ")" + f.mark()
}

// LogLine gives a logpoint's message after the place that it came from.
func LogLine(e debugger.Logged) string { return Frame(e.Position).Place() + ": " + e.Text }

func (f Frame) isLibrary() bool { return !f.JavaScript && symbols.IsLibrary(f.File) }

// IsOwn reports whether the frame is in the program's own source, and not a toolchain's or JavaScript.
func (f Frame) IsOwn() bool { return !f.JavaScript && f.File != "" && !f.isLibrary() }

// Brief shortens a frame for a terminal. A toolchain's loses its template arguments and the start
// of its path; the program's own loses its arguments only if they make its name very long.
func (f Frame) Brief() Frame {
	for _, inline := range []string{"std::__1::", "std::__2::"} {
		f.Function = strings.ReplaceAll(f.Function, inline, "std::")
	}
	if f.isLibrary() || len(f.Function) > maxOwnName {
		f.Function = qualified.Rewrite(f.Function, func(template string, _ []string) string { return template + "<…>" })
	}
	if parts := strings.Split(f.File, "/"); f.isLibrary() && len(parts) > 3 {
		f.File = "…/" + strings.Join(parts[len(parts)-2:], "/")
	}
	return f
}

// OwnFrame returns the innermost call of a recorded stack that is in the program's own source.
func OwnFrame(stack []debugger.Position) Frame {
	if len(stack) == 0 {
		return Frame{Function: "a stack that was not recorded"}
	}
	return Frame(stack[FirstOwn(stack)])
}

// FirstOwn returns the index of that call, or 0 if there is none.
func FirstOwn(stack []debugger.Position) int {
	return max(0, slices.IndexFunc(stack, func(at debugger.Position) bool { return Frame(at).IsOwn() }))
}

// BlocksTotal gives the size and number of some blocks, such as "72 bytes in 3 blocks".
func BlocksTotal(blocks debugger.Allocations) string {
	return Count(int(blocks.Bytes), "byte") + " in " + Count(int(blocks.Count), "block")
}
