package v8

import (
	"cmp"
	"context"

	"github.com/wasmscope/wasmscope/debugger/internal/backend"
	"github.com/wasmscope/wasmscope/objfile"
)

// Every WebAssembly offset goes to V8 through script.pointOf or pointsOf, and comes back through script.offsetAt.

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
	at := sc.shown().info.CodeStart + objfile.FileOffset(offset)
	if sc.original != nil {
		at = sc.offsets.ToTwin(at)
	}
	return point{Column: int(at)}
}

// pointsOf returns the ends of a span, with all the checks that a twin has for it.
func (sc *script) pointsOf(span backend.Span) (start, end point) {
	if sc.original == nil {
		return sc.pointOf(span.Start), sc.pointOf(span.End)
	}
	code := sc.original.info.CodeStart
	from, to := sc.offsets.SpanToTwin(code+objfile.FileOffset(span.Start), code+objfile.FileOffset(span.End))
	return point{Column: int(from)}, point{Column: int(to)}
}

func (sc *script) offsetAt(at point) objfile.CodeOffset {
	offset := objfile.FileOffset(at.Column)
	if sc.original != nil {
		offset, _ = sc.offsets.ToOriginal(offset)
	}
	return objfile.CodeOffset(max(0, offset-sc.shown().info.CodeStart))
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
	entries = withoutAdded(entries)
	calls := make([]backend.Call, len(entries))
	for i, entry := range entries {
		call := backend.Call{Function: entry.function}
		if entry.script != nil {
			call.Script, call.Offset = entry.script.shown(), entry.script.offsetAt(entry.at.point)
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
