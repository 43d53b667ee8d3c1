package v8

import (
	"cmp"
	"context"

	"github.com/wasmscope/wasmscope/debugger/internal/backend"
	"github.com/wasmscope/wasmscope/objfile"
)

// Every WebAssembly offset goes to V8 through script.pointOf, and comes back through script.offsetAt.

// point is a position in a script. In WebAssembly the line is 0 and the column counts the module's bytes.
type point struct {
	Line   int `json:"lineNumber"`
	Column int `json:"columnNumber"`
}

func (a point) compare(b point) int {
	return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
}

type location struct {
	ScriptID string `json:"scriptId"`
	point
}

func (sc *script) pointOf(offset objfile.CodeOffset) point {
	return point{Column: int(sc.info.CodeStart) + int(offset)}
}

func (sc *script) offsetAt(at point) objfile.CodeOffset {
	return objfile.CodeOffset(max(0, at.Column-int(sc.info.CodeStart)))
}

// stackEntry is a frame as V8 reports it, in a pause or in an exception's stack.
type stackEntry struct {
	function string
	at       location
	script   *script // nil for JavaScript
	url      string  // of a JavaScript script
	frame    *frame  // nil unless the thread is paused
}

// entryAt needs the thread's mutex. It is called as an event arrives, while its scripts are still known.
func (t *thread) entryAt(function string, at location) stackEntry {
	return stackEntry{function: function, at: at, script: t.scripts[at.ScriptID], url: t.javaScript[at.ScriptID].URL}
}

// callsOf turns V8's stack into the backend's. It never runs on the goroutine that reads the connection.
func callsOf(_ context.Context, entries []stackEntry) []backend.Call {
	calls := make([]backend.Call, len(entries))
	for i, entry := range entries {
		call := backend.Call{Function: entry.function}
		if entry.script != nil {
			call.Script, call.Offset = entry.script, entry.script.offsetAt(entry.at.point)
		} else {
			call.JavaScript = backend.JavaScriptPlace{ScriptID: entry.at.ScriptID, URL: entry.url, Point: backend.Point(entry.at.point)}
			call.JavaScript.Start, call.JavaScript.End = entry.frame.extent()
		}
		if entry.frame != nil {
			call.Frame = entry.frame
		}
		calls[i] = call
	}
	return calls
}
