package step

import (
	"github.com/wasmscope/wasmscope/debugger/internal/backend"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

// maxPassedRows bounds the look-ahead of one pause. A longer stretch costs another round trip.
const maxPassedRows = 512

// arrived decides whether the step ends at a pause, and how many inlined calls the stop then hides.
func (st *Step) arrived(stack []Frame) (hidden int, arrived bool) {
	top, depth := stack[0], len(stack)
	switch {
	case depth > st.depth && !st.descends():
		return 0, false
	case st.kind == Out && !st.returned && st.origin == nil:
		return 0, false
	case top.Code != nil:
		return st.endsAt(top.Code, top.Offset, depth)
	}
	// JavaScript that a library calls is as uninteresting as the library.
	return 0, depth <= st.depth+1 && (depth <= st.depth || !st.skipsFrame(stack[1])) && !st.skipsFrame(top)
}

// stretchFrom returns the code, from a frame's instruction on, in which the step would end nowhere.
func (st *Step) stretchFrom(f Frame, depth int) backend.Span {
	body, ok := f.Code.wasm.BodyAt(f.Offset)
	if !ok {
		return backend.Span{}
	}
	for n, line := range f.Code.linesFrom(f.Offset) {
		next := f.Code.firstOwn(symbols.Span{Start: max(line.Start, f.Offset), End: line.End})
		if next == f.Offset {
			continue
		}
		if _, ends := st.endsAt(f.Code, next, depth); ends || n >= maxPassedRows {
			return backend.Span{Start: f.Offset, End: next}
		}
	}
	return backend.Span{Start: f.Offset, End: body.End}
}

// endsAt decides whether the step would end at a WebAssembly instruction, in a call at some depth of the stack.
func (st *Step) endsAt(code *Code, offset objfile.CodeOffset, depth int) (hidden int, ends bool) {
	statement, ok := code.lineAt(offset)
	if !ok {
		return 0, false
	}
	calls := code.calls(offset)
	if failed := st.failedCall; failed != nil && len(calls) > 0 && calls[len(calls)-1].Line == failed.Line && calls[len(calls)-1].File == failed.File {
		return 0, false
	}
	if st.origin != nil && depth == st.depth {
		hidden, ends = st.endsInOrigin(calls, statement)
	} else {
		// A library function inlined into the program's line counts as that line.
		hidden = st.firstShown(calls)
		ends = hidden >= 0 && (statement || st.returned && depth == st.depth)
	}
	if ends && hidden > 0 && st.mode == Guest {
		return 0, st.showsInlined(calls, depth)
	}
	return hidden, ends
}

// endsInOrigin decides that within the call in which the step began, where a new line or the end of an inlined call ends it.
func (st *Step) endsInOrigin(calls []Call, statement bool) (hidden int, ends bool) {
	o := st.origin
	shared := 0 // the calls, from the outermost, that the instruction has in common with the origin
	for shared < min(len(calls), len(o.calls)) && calls[len(calls)-1-shared].instance == o.calls[len(o.calls)-1-shared].instance {
		shared++
	}
	if shared == 0 {
		return 0, statement
	}
	level := len(calls) - shared
	here, from := calls[level], o.calls[len(o.calls)-shared]
	if shared < len(o.calls) { // An inlined call has returned.
		hidden = st.firstShown(calls[level:])
		return level + hidden, hidden >= 0
	}
	if st.kind == Out || !statement {
		return 0, false
	}
	// A library's macro is passed like its functions, unless the user has chosen to stand in a library.
	moved := here.Line != 0 && (here.Line != from.Line || here.File != from.File)
	if moved && (!st.skip.Skips(here.Position) || st.skip.Skips(from.Position)) {
		return level, true
	}
	if st.kind == Into {
		for inner := level - 1; inner >= 0; inner-- {
			if !st.skip.Skips(calls[inner].Position) {
				return inner, true
			}
		}
	}
	return 0, false
}
