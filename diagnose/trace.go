package diagnose

import (
	"iter"
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

// Trace is a stack trace with one module's frames turned into source.
type Trace struct {
	// Text holds text from the module, so it must be escaped before it is shown.
	Text   string
	Frames []TraceFrame // those of the module, in order
	// Foreign counts the WebAssembly frames that were left alone, as being of another module or build.
	Foreign int
}

// TraceFrame is what is known of one frame of a trace.
type TraceFrame struct {
	Offset objfile.FileOffset
	Frames []symbols.Frame // innermost first; none if nothing is known
}

// IsTrace reports whether text holds a WebAssembly frame.
func IsTrace(text string) bool {
	return slices.ContainsFunc(splitTrace(text), func(line string) bool { return len(parseFrames(line)) > 0 })
}

// SymbolizeTrace rewrites the module's frames in a trace from V8, Firefox, DevTools or a sanitizer with
// their functions, lines and inlined calls. All else stays as it is.
func SymbolizeTrace(m *symbols.Module, text string) (trace Trace) {
	var out strings.Builder
	trace.Foreign = SymbolizeLog(m, slices.Values(slices.Collect(strings.Lines(text))), func(line string, frames []TraceFrame) {
		out.WriteString(line + "\n")
		trace.Frames = append(trace.Frames, frames...)
	})
	if trace.Text = out.String(); !strings.HasSuffix(text, "\n") {
		trace.Text = strings.TrimSuffix(trace.Text, "\n")
	}
	return trace
}

// SymbolizeLog is [SymbolizeTrace] for a text of any length. It goes through the text's lines twice, first to
// learn which frames are the module's, and keeps none of them. It hands each rewritten line, without its line
// break, to a function that must not keep the frames. It returns [Trace.Foreign].
func SymbolizeLog(m *symbols.Module, text iter.Seq[string], each func(line string, frames []TraceFrame)) (foreign int) {
	owner := newOwnership(m, traceLines(text))
	known := map[objfile.FileOffset][]symbols.Frame{}
	var frames []TraceFrame
	for line := range traceLines(text) {
		var out strings.Builder
		done := 0
		frames = frames[:0]
		for _, f := range parseFrames(line) {
			if !owner.owns(f) {
				foreign++
				continue
			}
			calls, isKnown := known[f.offset]
			if !isKnown {
				calls = callsAt(m, f.offset)
				known[f.offset] = calls
			}
			frames = append(frames, TraceFrame{f.offset, calls})
			if len(calls) > 0 {
				prefix := owner.withoutName(line[done:f.start], f)
				out.WriteString(f.rewrite(prefix, calls))
				done = f.end
			}
		}
		each(withSummaryPlace(out.String()+line[done:], known), frames)
	}
	return foreign
}

// callsAt takes a stack overflow, which engines report at the local declarations, to the first
// instruction: the line table may start only there.
func callsAt(m *symbols.Module, at objfile.FileOffset) []symbols.Frame {
	offset, _ := m.Wasm.CodeOffset(at)
	calls := m.Frames(offset)
	if body, _ := m.Wasm.BodyAt(offset); offset == body.Start && len(calls) == 1 && calls[0].Line == 0 {
		if first := m.Frames(m.Wasm.Decode(body).End()); len(first) > 0 {
			return first[len(first)-1:]
		}
	}
	return calls
}

// rewrite gives each call a line in the frame's own style, after the prefix that the frame had.
func (f traceFrame) rewrite(prefix string, calls []symbols.Frame) string {
	const maxRepeatedPrefix = 200
	var out strings.Builder
	for i, call := range calls {
		if i > 0 {
			out.WriteByte('\n')
			if len(prefix) > maxRepeatedPrefix {
				prefix = "    "
			}
		}
		place := f.location
		if call.Line > 0 {
			place = symbols.Place(call.File, call.Line, call.Column)
		}
		text := call.Function + f.separator + place
		switch f.separator {
		case "":
			text = "at " + call.Function + " (" + place + ")"
		case sanitizerStyle:
			text = "in " + text
		}
		if call.Inlined {
			text += " [inlined]"
		}
		if call.Uncertain {
			text += symbols.UncertainMark
		}
		out.WriteString(prefix + oneLine(text))
	}
	return out.String()
}
