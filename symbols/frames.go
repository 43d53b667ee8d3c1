package symbols

import (
	"cmp"
	"strconv"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/objfile"
)

// Frame is one source-level call. Line and Column count from 1, and are 0 if unknown.
type Frame struct {
	Function string `json:"function"`
	File     string `json:"file"`
	Line     int    `json:"line"`
	Column   int    `json:"column"`
	Inlined  bool   `json:"inlined"` // into the next frame
	// Uncertain says that the line, or the calls that are inlined here, may be wrong. Doubt says why.
	Uncertain bool   `json:"uncertain,omitempty"`
	Doubt     string `json:"doubt,omitempty"`
	// Scope is the call's innermost scope at this point, and Scope.Call() the call itself. It
	// is nil where DWARF does not describe the function.
	Scope *debuginfo.Scope `json:"-"`
}

// UncertainMark follows an uncertain frame in text.
const UncertainMark = " (uncertain)"

// String gives the frame as "function at file:line:column", as far as those are known.
func (f Frame) String() string {
	text := cmp.Or(f.Function, "(unknown function)")
	if f.File != "" {
		if text += " at " + Place(f.File, f.Line, f.Column); f.Line == 0 {
			text += " (no line)"
		}
	}
	if f.Inlined {
		text += " (inlined)"
	}
	if f.Uncertain {
		text += UncertainMark
	}
	return text
}

// Place gives "file:line:column", as far as those are known.
func Place(file string, line, column int) string {
	if file == "" || line == 0 {
		return file
	}
	if file += ":" + strconv.Itoa(line); column == 0 {
		return file
	}
	return file + ":" + strconv.Itoa(column)
}

// Addresses returns the DWARF address of an offset. It is one of those from low to high, which
// differ only where the offsets of compacted code had to be recovered.
func (m *Module) Addresses(offset objfile.CodeOffset) (low, high debuginfo.Address, err error) {
	if m.Info == nil {
		return 0, 0, m.NoInfo
	}
	return m.code.Expanded(offset)
}

// Offsets returns the first and last offset that a DWARF address may stand for.
func (m *Module) Offsets(address debuginfo.Address) (low, high objfile.CodeOffset, ok bool) {
	return m.code.Running(address)
}

// Frames returns the calls that are active at an offset, innermost first. Without DWARF that
// is one frame with the function's name, and without that too, none.
func (m *Module) Frames(offset objfile.CodeOffset) []Frame {
	body, ok := m.Wasm.BodyAt(offset)
	if !ok {
		return nil
	}
	var frames []Frame
	if m.Map != nil {
		frames = m.mapFrames(offset)
	} else if low, high, err := m.Addresses(offset); err == nil {
		frames = m.framesBetween(low, high)
		m.markRewritten(frames, body, offset, low)
	}
	if len(frames) == 0 {
		frames = []Frame{{}}
	}
	if outermost := &frames[len(frames)-1]; outermost.Function == "" {
		outermost.Function = m.BodyName(body)
	}
	if frames[0] == (Frame{}) {
		return nil
	}
	return frames
}

// FramesAt is Frames for a DWARF address.
func (m *Module) FramesAt(address debuginfo.Address) []Frame {
	return m.framesBetween(address, address)
}

// framesBetween returns what holds for every address from low to high.
func (m *Module) framesBetween(low, high debuginfo.Address) []Frame {
	line, _ := m.Info.LineAt(low)
	position, scope := line.Position, m.Info.ScopeAt(low)
	if high > low {
		position, scope = m.narrow(position, scope, low, high)
	}
	if scope == nil && position.File == nil {
		return nil
	}
	var frames []Frame
	for {
		frame := Frame{File: m.Path(position.File), Line: position.Line, Column: position.Column, Scope: scope}
		if scope == nil {
			return append(frames, frame)
		}
		call := scope.Call()
		frame.Function, frame.Inlined = FunctionNameOf(call.Entry), call.Parent != nil
		if frames = append(frames, frame); !frame.Inlined {
			return frames
		}
		position, scope = call.Entry.CallSite(), call.Parent
	}
}

// narrow keeps of a position and a scope what all addresses from low to high share.
func (m *Module) narrow(position debuginfo.Position, scope *debuginfo.Scope, low, high debuginfo.Address) (debuginfo.Position, *debuginfo.Scope) {
	shared := commonScope(scope, m.Info.ScopeAt(high))
	sameCall := true
	for line := range m.Info.LinesIn(debuginfo.Range{Low: low, High: high + 1}) {
		other := m.Info.ScopeAt(max(line.Low, low))
		shared = commonScope(shared, other)
		sameCall = sameCall && (other == scope || other != nil && scope != nil && other.Call() == scope.Call())
		if line.File != position.File || line.Line != position.Line {
			position = debuginfo.Position{}
		} else if line.Column != position.Column {
			position.Column = 0
		}
	}
	if !sameCall || shared != nil && shared.Call() != scope.Call() {
		position = debuginfo.Position{}
	}
	return position, shared
}

func commonScope(a, b *debuginfo.Scope) *debuginfo.Scope {
	for ; a != nil; a = a.Parent {
		for s := b; s != nil; s = s.Parent {
			if s == a {
				return a
			}
		}
	}
	return nil
}
