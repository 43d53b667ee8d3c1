package step

import (
	"slices"

	"github.com/wasmscope/wasmscope/debugger/internal/backend"
	"github.com/wasmscope/wasmscope/objfile"
)

// route holds a step's shortcuts: the code in which it is known not to end, and the breakpoints on that code's exits.
type route struct {
	passed     map[backend.Script][]backend.Span // in order and apart
	javaScript []backend.JavaScriptPlace         // the functions that are passed
	loops      Breakpoints                       // the first instruction of each loop in the passed code
	exits      Breakpoints
	visits     map[place]int
}

type place struct {
	script backend.Script
	offset objfile.CodeOffset
}

func newRoute() route {
	return route{passed: map[backend.Script][]backend.Span{}, loops: Breakpoints{}, exits: Breakpoints{}, visits: map[place]int{}}
}

// visit counts a pause at a frame's instruction.
func (r *route) visit(f Frame) int {
	r.visits[place{f.Script, f.Offset}]++
	return r.visits[place{f.Script, f.Offset}]
}

func (r *route) passNothing() {
	clear(r.passed)
	r.javaScript = nil
}

// pass adds a stretch of a frame's function to the code that the engine steps through without pausing.
func (r *route) pass(f Frame, added backend.Span) {
	if added.Start >= added.End {
		return
	}
	r.passed[f.Script] = joined(r.passed[f.Script], added)
	for _, head := range f.Code.loopHeads(added) {
		if !slices.Contains(r.loops[f.Script], head) {
			r.loops[f.Script] = append(r.loops[f.Script], head)
		}
	}
}

func (r *route) passJavaScript(at backend.JavaScriptPlace) {
	same := func(other backend.JavaScriptPlace) bool {
		return other.ScriptID == at.ScriptID && other.Start == at.Start && other.End == at.End
	}
	if !slices.ContainsFunc(r.javaScript, same) {
		r.javaScript = append(r.javaScript, at)
	}
}

// motion returns what is passed, less the heads of loops and some other instructions that must pause.
func (r *route) motion(mustPause Breakpoints) backend.Motion {
	motion := backend.Motion{Pass: map[backend.Script][]backend.Span{}, PassJavaScript: slices.Clone(r.javaScript)}
	for script, spans := range r.passed {
		holes := slices.Concat(r.loops[script], mustPause[script])
		slices.Sort(holes)
		motion.Pass[script] = without(spans, holes)
	}
	return motion
}

// runToExits puts breakpoints on every way out of the code that is passed in a frame's function, and on some
// other instructions that must pause. It reports whether the thread can now run at full speed.
func (r *route) runToExits(f Frame, calls bool, mustPause []objfile.CodeOffset) bool {
	body, _ := f.Code.wasm.BodyAt(f.Offset)
	graph := f.Code.graphAt(f.Offset)
	if graph == nil {
		return false
	}
	found := exits(graph, r.passed[f.Script], calls)
	inBody := func(at objfile.CodeOffset) bool { return body.Start <= at && at < body.End }
	for _, at := range mustPause {
		if inBody(at) {
			found = append(found, at)
		}
	}
	if slices.Contains(found, f.Offset) {
		return false
	}
	r.exits[f.Script] = append(slices.DeleteFunc(slices.Clone(r.exits[f.Script]), inBody), found...)
	return true
}

// joined adds a span to others, merging those that it touches.
func joined(spans []backend.Span, added backend.Span) []backend.Span {
	var before, after []backend.Span
	for _, span := range spans {
		switch {
		case span.End < added.Start:
			before = append(before, span)
		case added.End < span.Start:
			after = append(after, span)
		default:
			added = backend.Span{Start: min(span.Start, added.Start), End: max(span.End, added.End)}
		}
	}
	return append(append(before, added), after...)
}

// without cuts the instructions at some sorted offsets out of spans.
func without(spans []backend.Span, holes []objfile.CodeOffset) (left []backend.Span) {
	for _, span := range spans {
		for _, hole := range holes {
			if span.Start <= hole && hole < span.End {
				left = append(left, backend.Span{Start: span.Start, End: hole})
				span.Start = hole + 1
			}
		}
		left = append(left, span)
	}
	return slices.DeleteFunc(left, func(span backend.Span) bool { return span.Start == span.End })
}

// covers reports whether an offset is in one of some spans that are in order and apart.
func covers(spans []backend.Span, offset objfile.CodeOffset) bool {
	i, _ := slices.BinarySearchFunc(spans, offset, func(span backend.Span, offset objfile.CodeOffset) int {
		if span.End <= offset {
			return -1
		}
		return 1
	})
	return i < len(spans) && spans[i].Start <= offset
}
