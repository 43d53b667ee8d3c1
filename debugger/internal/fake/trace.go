// Package fake is a backend for tests, which needs no browser. Its threads play a made-up run of a real module,
// and move only when the test tells them to.
package fake

import (
	"math/rand/v2"
	"slices"

	"github.com/wasmscope/wasmscope/debugger/internal/backend"
	"github.com/wasmscope/wasmscope/objfile"
)

// maxDepth is where a trace stops entering calls, so that recursion ends.
const maxDepth = 7

// Moment is an instruction that is about to run, or the JavaScript that calls the module.
type Moment struct {
	Offset objfile.CodeOffset // 0 in JavaScript
	Caller *Moment
	Depth  int // 1 in JavaScript
}

// Trace is a path through a module's control flow, on which every branch goes a random way. It lists the
// instructions on which V8 can pause.
type Trace []*Moment

// NewTrace calls a function again and again, until the trace has about some length.
func NewTrace(wasm *objfile.Wasm, entry objfile.Body, random *rand.Rand, length int) (trace Trace) {
	var call func(body objfile.Body, caller *Moment)
	call = func(body objfile.Body, caller *Moment) {
		graph, err := wasm.Graph(body)
		if err != nil {
			return
		}
		callees := map[objfile.CodeOffset]uint32{}
		for d := wasm.Decode(body); d.Next(); {
			if d.Op == objfile.OpCall {
				callees[d.Offset] = d.Index()
			}
		}
		for at := objfile.Node(0); graph.IsInstruction(at); {
			now := &Moment{graph.Offset(at), caller, caller.Depth + 1}
			if !slices.Contains([]objfile.Opcode{objfile.OpBlock, objfile.OpLoop, objfile.OpElse}, graph.Op(at)) {
				trace = append(trace, now)
			}
			if index, calls := callees[now.Offset]; calls && now.Depth < maxDepth {
				if callee, defined := wasm.BodyOf(index); defined {
					call(callee, now)
				}
			}
			ways := slices.DeleteFunc(slices.Collect(graph.Successors(at)), graph.IsException)
			if len(ways) == 0 {
				return
			}
			at = ways[random.IntN(len(ways))]
		}
	}
	for javaScript := (&Moment{Depth: 1}); len(trace) < length; {
		trace = append(trace, javaScript)
		call(entry, javaScript)
	}
	return trace
}

// Cursor moves along a trace as V8 would, and starts over at its end.
type Cursor struct {
	Trace  Trace
	Script backend.Script
	// Time counts the moments that have passed.
	Time int

	motion backend.Motion
	depth  int // at which the motion began
}

// Now returns the moment that the cursor is at.
func (c *Cursor) Now() *Moment { return c.Trace[c.Time%len(c.Trace)] }

// Stack returns the calls, innermost first.
func (c *Cursor) Stack() (stack []backend.Call) {
	for m := c.Now(); m.Caller != nil; m = m.Caller {
		stack = append(stack, backend.Call{Script: c.Script, Offset: m.Offset})
	}
	return append(stack, backend.Call{Function: "drive", JavaScript: backend.JavaScriptPlace{ScriptID: "1", URL: "drive.js"}})
}

// Begin sets the motion that [Cursor.Advance] carries out.
func (c *Cursor) Begin(motion backend.Motion) { c.motion, c.depth = motion, c.Now().Depth }

// Advance goes to the next moment, and reports whether the motion ends there.
func (c *Cursor) Advance() bool {
	c.Time++
	now := c.Now()
	switch kind := c.motion.Kind; {
	case kind == backend.Continue, kind == backend.StepOver && now.Depth > c.depth, kind == backend.StepOut && now.Depth >= c.depth:
		return false
	}
	c.depth = now.Depth
	return !slices.ContainsFunc(c.motion.Pass[c.Script], func(span backend.Span) bool { return span.Start <= now.Offset && now.Offset < span.End })
}
