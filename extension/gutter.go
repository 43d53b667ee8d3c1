package extension

import (
	"context"
	"slices"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

// DevTools tells a plugin nothing of its gutter breakpoints. All that is known of them is which
// instructions it has asked for, and that includes those of steps and of breakpoints since removed.

func (p *Plugin) noteBreakpoint(m *rawModule, path string, spans []symbols.Span) {
	if len(spans) == 0 {
		return
	}
	p.mu.Lock()
	if p.given[m.url] == nil {
		p.given[m.url] = map[objfile.FileOffset]bool{}
	}
	for _, span := range spans {
		m.breakpoints[span.Start] = true
		p.given[m.url][m.runningOffset(span.Start)] = true
	}
	p.mu.Unlock()
	p.tab.noteGutterUse(path)
}

// breaksAt reports whether DevTools may have a breakpoint on an instruction of this build.
func (p *Plugin) breaksAt(module *debugger.Module, offset objfile.CodeOffset) bool {
	handed, _ := p.handedOver(module)
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.ContainsFunc(handed, func(m *rawModule) bool { return m.breakpoints[offset] })
}

// isStale reports whether a frame stands at a breakpoint's offset from an earlier build. DevTools keeps such an
// offset when the new build lacks the breakpoint's file.
func (p *Plugin) isStale(frame *debugger.Frame) bool {
	if frame.JavaScript {
		return false
	}
	handed, loading := p.handedOver(frame.Module)
	p.mu.Lock()
	defer p.mu.Unlock()
	stale := false
	for _, m := range handed {
		for offset := range p.given[m.url] {
			if offset = m.originalOffset(offset); m.symbols == nil || !frame.IsAt(offset) {
				continue
			}
			if current, _ := m.symbols.Wasm.CodeOffset(offset); m.breakpoints[current] {
				return false
			}
			stale = true
		}
	}
	return stale && !loading
}

func (t *Tab) passStaleBreakpoint(ctx context.Context, stop *debugger.Stop) bool {
	if stop.Reason != debugger.ReasonPause || len(stop.Frames) == 0 || !t.plugin.isStale(stop.Frames[0]) {
		return false
	}
	t.showNotice("DevTools has a breakpoint in code that this build lacks. It is being passed over: remove it in the Breakpoints pane.")
	return stop.Resume(ctx) == nil
}
