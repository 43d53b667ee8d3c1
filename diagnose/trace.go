package diagnose

import (
	"fmt"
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
func SymbolizeTrace(m *symbols.Module, text string) Trace {
	lines := splitTrace(text)
	frames := make([][]traceFrame, len(lines))
	for i, line := range lines {
		frames[i] = parseFrames(line)
	}
	owner := newOwnership(m, lines, frames)
	var trace Trace
	for i, line := range lines {
		var out strings.Builder
		done := 0
		for _, f := range frames[i] {
			if !owner.owns(f) {
				trace.Foreign++
				continue
			}
			calls := callsAt(m, f.offset)
			trace.Frames = append(trace.Frames, TraceFrame{f.offset, calls})
			if len(calls) > 0 {
				prefix := owner.withoutName(line[done:f.start], f)
				out.WriteString(f.rewrite(prefix, calls))
				done = f.end
			}
		}
		lines[i] = withSummaryPlace(out.String()+line[done:], trace.Frames)
	}
	trace.Text = strings.Join(lines, "\n")
	return trace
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
		if f.separator == "" {
			text = fmt.Sprintf("at %s (%s)", call.Function, place)
		} else if f.separator == sanitizerStyle {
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
