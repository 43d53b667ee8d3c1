package extension

import (
	"slices"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/objfile"
)

// While the extension is attached, its session has to finish DevTools' steps: debugger.GuestStep says why.
// DevTools announces no step, but before each one it asks the plugin questions that give its kind away.
//
// DevTools hears of every pause on the way. Before it shows one, it asks the plugin for its line, so
// leaving that question unanswered hides the pause.

func (p *Plugin) expectStep(m *rawModule, offset objfile.CodeOffset, kind debugger.StepKind) {
	if m == nil || p.tab == nil {
		return
	}
	var steps []*debugger.GuestStep
	for _, found := range p.tab.findFrames(func(f *debugger.Frame) bool { return f.Module == m.module && f.Offset == offset }) {
		if found.index != 0 {
			continue
		}
		if step := found.stop.ExpectStep(kind); step != nil {
			steps = append(steps, step)
		}
	}
	if len(steps) > 0 {
		p.tab.mu.Lock()
		defer p.tab.mu.Unlock()
		p.tab.steps = steps
	}
}

// stepPassed reports whether DevTools is asking about a pause that a step has already left behind.
func (t *Tab) stepPassed(m *rawModule, offset objfile.CodeOffset) bool {
	t.mu.Lock()
	steps := t.steps
	t.mu.Unlock()
	return slices.ContainsFunc(steps, func(step *debugger.GuestStep) bool { return step.Passed(m.module, offset) })
}
