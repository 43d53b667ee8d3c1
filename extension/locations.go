package extension

import (
	"errors"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

// RawLocation is an instruction, and one of the calls that are inlined there, counted from the innermost.
type RawLocation struct {
	RawModuleID      string             `json:"rawModuleId"`
	CodeOffset       objfile.CodeOffset `json:"codeOffset"`
	InlineFrameIndex int                `json:"inlineFrameIndex"`

	halfDone bool // a check has interrupted the instruction, so its operands are not where DWARF says
}

// SourceLocation is a place in a source. A column of -1 stands for the whole line.
type SourceLocation struct {
	RawModuleID   string `json:"rawModuleId"`
	SourceFileURL string `json:"sourceFileURL"`
	LineNumber    int    `json:"lineNumber"`
	ColumnNumber  int    `json:"columnNumber"`
}

// RawRange is the code from StartOffset up to EndOffset.
type RawRange struct {
	RawModuleID string             `json:"rawModuleId"`
	StartOffset objfile.CodeOffset `json:"startOffset"`
	EndOffset   objfile.CodeOffset `json:"endOffset"`
}

func (m *rawModule) ranges(spans []symbols.Span) []RawRange {
	ranges := make([]RawRange, len(spans))
	for i, span := range spans {
		ranges[i] = m.runningRange(span)
	}
	return ranges
}

func (m *rawModule) sourceLocation(frame symbols.Frame) SourceLocation {
	return SourceLocation{m.id, m.sources.urlOf[frame.File], frame.Line - 1, frame.Column - 1}
}

func (p *Plugin) frameAt(at RawLocation) (*rawModule, symbols.Frame, bool) {
	m := p.module(at.RawModuleID)
	if m == nil {
		return nil, symbols.Frame{}, false
	}
	frames := m.symbols.Frames(at.CodeOffset)
	if at.InlineFrameIndex < 0 || at.InlineFrameIndex >= len(frames) {
		return m, symbols.Frame{}, false
	}
	return m, frames[at.InlineFrameIndex], true
}

// RawLocationToSourceLocation returns an instruction's line, if it has one. DevTools steps on
// through code that has none.
func (p *Plugin) RawLocationToSourceLocation(at RawLocation) []SourceLocation {
	p.noteLookup()
	at, ok := p.inOriginal(at)
	if !ok {
		return []SourceLocation{}
	}
	m, frame, ok := p.frameAt(at)
	if origin, ok := p.standIn(m, at, frame); ok {
		return []SourceLocation{origin}
	}
	if !ok || frame.Line == 0 || m.sources.urlOf[frame.File] == "" {
		return []SourceLocation{}
	}
	found := m.sourceLocation(frame)
	p.mu.Lock()
	m.lastLookup = lookup{at.CodeOffset, found} // Before any wait, during which later questions come.
	p.mu.Unlock()
	if p.hidesHold(m, at.CodeOffset) {
		return []SourceLocation{}
	}
	return []SourceLocation{found}
}

// MappedLines returns the lines of a source that have code.
func (p *Plugin) MappedLines(source SourceLocation) []int {
	lines := []int{}
	if m := p.module(source.RawModuleID); m != nil {
		for _, line := range m.symbols.MappedLines(m.sources.pathOf[source.SourceFileURL]) {
			lines = append(lines, line-1)
		}
	}
	return lines
}

// FunctionInfo names the calls at an instruction, innermost first, and the debug files that it lacks.
type FunctionInfo struct {
	Frames []functionName `json:"frames"`
	missingSymbols
}

type functionName struct {
	Name string `json:"name"`
}

// FunctionInfo returns the calls at an instruction.
func (p *Plugin) FunctionInfo(at RawLocation) FunctionInfo {
	m := p.anyModule(at.RawModuleID)
	info := FunctionInfo{Frames: []functionName{}}
	at, ok := p.inOriginal(at)
	if m != nil && m.module != nil && ok {
		info = m.functionInfo(at)
	}
	// For a call without a name, DevTools would open the disassembly.
	if len(info.Frames)+len(info.Files) == 0 && m != nil && (m.isMarked || m.symbols != nil && p.hidesHold(m, at.CodeOffset)) {
		info.Frames = append(info.Frames, functionName{"(wasmscope)"})
	}
	return info
}

func (m *rawModule) functionInfo(at RawLocation) FunctionInfo {
	info := FunctionInfo{Frames: []functionName{}}
	if missing, ok := errors.AsType[*symbols.MissingError](m.module.Problem()); ok {
		info.Files = []string{missing.Name}
	}
	if m.symbols == nil {
		return info
	}
	if name, missing := missingSplitFile(m.symbols, at.CodeOffset); missing {
		// DevTools reports missing files only where there are no frames.
		info.Files = []string{name}
		return info
	}
	for _, frame := range m.symbols.Frames(at.CodeOffset) {
		if frame.Uncertain {
			frame.Function += symbols.UncertainMark // DevTools' Call Stack has no other place for it
		}
		if frame.Scope != nil || frame.Line != 0 {
			info.Frames = append(info.Frames, functionName{frame.Function})
		}
	}
	return info
}

func missingSplitFile(m *symbols.Module, offset objfile.CodeOffset) (string, bool) {
	address, _, err := m.Addresses(offset)
	if err != nil {
		return "", false
	}
	unit := m.Info.UnitAt(address)
	if unit == nil || unit.IsComplete() {
		return "", false
	}
	split, ok := unit.Split()
	return split.Name, ok
}

// stepFrom is frameAt for a question that DevTools asks only before a certain kind of step.
func (p *Plugin) stepFrom(at RawLocation, kind debugger.StepKind) (*rawModule, symbols.Frame, bool) {
	at, ok := p.inOriginal(at)
	if !ok {
		return nil, symbols.Frame{}, false
	}
	m, frame, ok := p.frameAt(at)
	p.expectStep(m, at.CodeOffset, kind)
	return m, frame, ok
}

// InlinedFunctionRanges returns the code of the inlined call at an instruction, which Step out leaves.
func (p *Plugin) InlinedFunctionRanges(at RawLocation) []RawRange {
	m, frame, ok := p.stepFrom(at, debugger.StepOut)
	if !ok || !frame.Inlined {
		return []RawRange{}
	}
	return m.ranges(m.symbols.ScopeSpans(frame.Scope.Call()))
}

// InlinedCalleesRanges returns the code inlined into the call at an instruction, which Step over passes.
func (p *Plugin) InlinedCalleesRanges(at RawLocation) []RawRange {
	m, frame, ok := p.stepFrom(at, debugger.StepOver)
	if !ok || frame.Scope == nil {
		return []RawRange{}
	}
	return m.ranges(m.symbols.CalleeSpans(frame.Scope.Call()))
}
