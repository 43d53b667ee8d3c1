package extension

import (
	"slices"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/debugger/guest"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

// While the extension is attached, its session has to finish DevTools' steps: guest.Step says why.
// DevTools announces no step, but before each one it asks the plugin questions that give its kind away.

// expectedStep is the latest step that DevTools may have begun.
type expectedStep struct {
	from    SourceLocation
	threads []*guest.Step // several can stand at one instruction
}

// expectStepFrom prepares for Step into, if DevTools asks for the code of the very place at which a thread stands.
// Step over shows itself by a further question.
func (p *Plugin) expectStepFrom(m *rawModule, at SourceLocation) {
	if p.tab == nil {
		return
	}
	for _, found := range p.tab.findFrames(func(f *debugger.Frame) bool { return f.Module == m.module }) {
		offset := found.stop.Frames[found.index].Offset
		if calls := m.symbols.Frames(offset); found.index == 0 && len(calls) > 0 && m.sourceLocation(calls[0]) == at {
			p.expectStep(m, offset, debugger.StepInto)
			return
		}
	}
}

func (p *Plugin) expectStep(m *rawModule, offset objfile.CodeOffset, kind debugger.StepKind) {
	if m == nil || p.tab == nil {
		return
	}
	var steps []*guest.Step
	for _, found := range p.tab.findFrames(func(f *debugger.Frame) bool { return f.Module == m.module && f.Offset == offset }) {
		if found.index != 0 {
			continue
		}
		if step := found.stop.ExpectStep(kind); step != nil {
			steps = append(steps, step)
		}
	}
	if len(steps) > 0 {
		call := m.symbols.Frames(offset)
		p.mu.Lock()
		defer p.mu.Unlock()
		p.step = expectedStep{threads: steps}
		if len(call) > 0 {
			p.step.from = m.sourceLocation(call[0])
		}
	}
}

// standIn returns the line that a step began on, for a pause that it passed and that has no line worth
// showing. DevTools hears of every pause on the way, and would open disassembly or a library's file.
// It also remembers answers, so this leaves alone any instruction at which the program could later stop.
func (p *Plugin) standIn(m *rawModule, at RawLocation, frame symbols.Frame) (SourceLocation, bool) {
	offset := at.CodeOffset
	p.mu.Lock()
	step := p.step
	p.mu.Unlock()
	if m == nil || step.from.RawModuleID != m.id || step.from.LineNumber < 0 {
		return SourceLocation{}, false
	}
	here := guest.Place{Module: m.module, Offset: offset}
	prologueEnd, _ := m.symbols.PrologueEnd(offset)
	passed := at.InlineFrameIndex == 0 && (frame.Line == 0 || offset < prologueEnd) &&
		slices.ContainsFunc(step.threads, func(s *guest.Step) bool { return s.Passed(here) })
	for _, s := range step.threads {
		s.NoteQuestion(here)
	}
	return step.from, passed
}
