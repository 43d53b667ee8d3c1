package extension

import (
	"context"
	"slices"
	"time"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/debugger/guest"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

// devTools describes DevTools for package guest, which has the guesses about its timing.
func (t *Tab) devTools() guest.DevTools {
	return guest.DevTools{Clock: t.plugin.clock, CatchUp: t.browser.CatchUp, LastCall: func() time.Time {
		t.plugin.mu.Lock()
		defer t.plugin.mu.Unlock()
		return t.plugin.lastCall
	}}
}

func (t *Tab) updateHold(ctx context.Context) {
	if session := t.session(); session != nil {
		_ = session.SetHold(ctx, len(t.gutterFiles()) > 0) // It fails only when the session ends, which is reported.
	}
}

// holdStart keeps a module from starting until DevTools has set its gutter breakpoints.
func (t *Tab) holdStart(ctx context.Context, module *debugger.Module) {
	if !isForPlugins(module) {
		return
	}
	found, _ := module.Symbols()
	// The module waits even if no file of its own has breakpoints. DevTools is busy drawing this pause, and would
	// still show it if it ended now.
	expected := slices.DeleteFunc(slices.Clone(t.gutterFiles()), func(path string) bool {
		return !slices.Contains(found.Sources(), path)
	})
	hold := guest.HoldOf(ctx)
	ctx, cancel := context.WithTimeout(ctx, guest.HoldLimit(module.Size))
	defer cancel()
	if t.devTools().AwaitBinding(ctx, hold, func() guest.Binding { return t.bindingStage(module, expected) }) {
		t.forgetGutterFiles(ctx, t.plugin.unaskedSince(module, expected, time.Time{}))
		hold.Stay = t.plugin.breaksAt(module, hold.Offset)
	}
}

func (t *Tab) bindingStage(module *debugger.Module, expected []string) guest.Binding {
	t.mu.Lock()
	compiled := t.lastScript
	t.mu.Unlock()
	switch handed, loading := t.plugin.handedOver(module); {
	case t.isTaken(module):
		return guest.Elsewhere
	case len(handed) == 0 || loading || t.plugin.delayedAnswers.Load() > 0:
		return guest.Loading
	case len(t.plugin.unaskedSince(module, expected, compiled)) > 0:
		return guest.Unasked
	}
	return guest.Asked
}

// unaskedSince returns those of a module's files in which DevTools has not asked for the code of any line.
func (p *Plugin) unaskedSince(module *debugger.Module, paths []string, since time.Time) []string {
	handed, _ := p.handedOver(module)
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		return slices.ContainsFunc(handed, func(m *rawModule) bool { return m.asked[path].After(since) })
	})
}

// hidesHold reports whether to deny that an instruction has a line. That is so while a module waits there at
// start-up, or DevTools would open the line in the editor. DevTools remembers the answer, so an instruction
// that has a breakpoint always keeps its line.
func (p *Plugin) hidesHold(m *rawModule, offset objfile.CodeOffset) bool {
	if p.tab == nil {
		return false
	}
	p.delayedAnswers.Add(1)
	defer p.delayedAnswers.Add(-1)
	defer p.noteCall() // DevTools has yet to draw the stack.
	if session := p.tab.session(); session == nil || p.breaksAt(m.module, offset) || !session.IsHeldAt(m.module, offset) {
		return false
	}
	if p.mayGetBreakpoint(m, offset) {
		p.tab.devTools().AwaitQuestions(context.Background())
	}
	return !p.breaksAt(m.module, offset)
}

// mayGetBreakpoint reports whether DevTools could be about to put a gutter breakpoint on an instruction.
func (p *Plugin) mayGetBreakpoint(m *rawModule, offset objfile.CodeOffset) bool {
	prologueEnd, _ := m.symbols.PrologueEnd(offset)
	return offset >= prologueEnd && slices.ContainsFunc(m.symbols.Frames(offset), func(frame symbols.Frame) bool {
		return slices.Contains(p.tab.gutterFiles(), frame.File)
	})
}

// awaitGlance delays the end of a pause that is not to be seen, until DevTools has asked the plugin about it.
func (t *Tab) awaitGlance(ctx context.Context, module *debugger.Module) {
	if module != nil {
		if handed, _ := t.plugin.handedOver(module); len(handed) == 0 {
			return
		}
	}
	t.devTools().AwaitGlance(ctx)
}

// resumeIfMissed ends a stop that DevTools has not heard of, which would otherwise freeze the page.
func (t *Tab) resumeIfMissed(ctx context.Context, stop *debugger.Stop, resumed time.Time) {
	if stop.Reason == debugger.ReasonStep || len(stop.Frames) == 0 || stop.Frames[0].JavaScript {
		return
	}
	// DevTools asks nothing about a module that the plugin lacks, nor about a thread while it shows another.
	shouldAsk := func() bool {
		handed, _ := t.plugin.handedOver(stop.Frames[0].Module)
		others := t.findFrames(func(f *debugger.Frame) bool { return !slices.Contains(stop.Frames, f) })
		return len(handed) > 0 && t.plugin.module(handed[0].id) != nil && len(others) == 0
	}
	t.mu.Lock()
	paused := t.lastPause
	t.mu.Unlock()
	if t.devTools().Missed(ctx, resumed, paused, t.plugin.lookupsSince) && shouldAsk() {
		_ = stop.Resume(ctx) // It fails if the stop has ended meanwhile.
	}
}

// noteLookup records that DevTools has asked for the line of an instruction.
func (p *Plugin) noteLookup() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.lookupTimes = [...]time.Time{p.lookupTimes[1], p.clock.Now()}
}

// lookupsSince counts no further than two.
func (p *Plugin) lookupsSince(since time.Time) (count int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, at := range p.lookupTimes {
		if at.After(since) {
			count++
		}
	}
	return count
}

func (t *Tab) noteWhenDrawn(ctx context.Context, stop *debugger.Stop) {
	ctx, cancel := context.WithCancel(ctx)
	go func() { <-stop.Done(); cancel() }()
	if t.devTools().AwaitDrawing(ctx); ctx.Err() == nil {
		t.browser.NotePause("drawn")
	}
}
