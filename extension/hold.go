package extension

import (
	"context"
	"slices"
	"time"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/debugger/guest"
)

// DevTools binds gutter breakpoints while a module already runs, and does not say when it is done.
// So a module waits before its first instruction until DevTools' calls to the plugin go quiet.
const (
	// quietAfterAsking is enough once DevTools has asked where each file's breakpoints go.
	quietAfterAsking = 200 * time.Millisecond
	// quietWithoutAsking is how long it has to begin asking.
	quietWithoutAsking = 2 * time.Second
	holdDeadline       = 15 * time.Second
	holdPoll           = 20 * time.Millisecond
)

func (t *Tab) updateHold(ctx context.Context) {
	if session := t.session(); session != nil {
		_ = session.SetHold(ctx, len(t.gutterFiles()) > 0) // It fails only when the session ends, which is reported.
	}
}

// holdStart is debugger.Options.BeforeStart.
func (t *Tab) holdStart(ctx context.Context, module *debugger.Module) {
	if !isForPlugins(module) {
		return
	}
	symbols, _ := module.Symbols()
	// Even with none, DevTools is busy showing this pause, and would show it late if it ended now.
	expected := slices.DeleteFunc(slices.Clone(t.gutterFiles()), func(path string) bool {
		return !slices.Contains(symbols.Sources(), path)
	})
	hold := guest.HoldOf(ctx)
	ctx, cancel := context.WithTimeout(ctx, holdDeadline+copyTime(module))
	defer cancel()
	for ; ctx.Err() == nil && !t.isTaken(module); time.Sleep(holdPoll) {
		if _, over := t.bindingIsOver(module, expected); !over {
			continue
		}
		// DevTools may be quiet only because it, or the page that it waits for, is behind.
		hold.CatchUp(ctx)
		t.browser.CatchUp(ctx)
		if unused, over := t.bindingIsOver(module, expected); over {
			t.forgetGutterFiles(ctx, unused)
			hold.Stay = t.plugin.breaksAt(module, hold.Offset)
			return
		}
	}
}

// bindingIsOver also returns the expected files that DevTools turned out to have no breakpoints in.
func (t *Tab) bindingIsOver(module *debugger.Module, expected []string) (unused []string, over bool) {
	handed, loading := t.plugin.handedOver(module)
	if len(handed) == 0 || loading {
		return nil, false
	}
	t.mu.Lock()
	compiled := t.lastScript
	t.mu.Unlock()

	p := t.plugin
	p.mu.Lock()
	defer p.mu.Unlock()
	quiet := quietAfterAsking
	for _, path := range expected {
		if !slices.ContainsFunc(handed, func(m *rawModule) bool { return m.asked[path].After(compiled) }) {
			quiet = quietWithoutAsking
		}
		if !slices.ContainsFunc(handed, func(m *rawModule) bool { return !m.asked[path].IsZero() }) {
			unused = append(unused, path)
		}
	}
	return unused, time.Since(p.lastCall) > quiet && time.Since(compiled) > quiet
}

// awaitGlance lets DevTools finish its first questions about a pause that is about to end. Answered any
// later, they would leave it showing the program as paused.
func (p *Plugin) awaitGlance(ctx context.Context, module *debugger.Module) {
	const quiet, deadline = 15 * time.Millisecond, 500 * time.Millisecond
	if handed, _ := p.handedOver(module); len(handed) == 0 {
		return
	}
	for began := time.Now(); ctx.Err() == nil && time.Since(began) < deadline; time.Sleep(quiet / 3) {
		p.mu.Lock()
		last := p.lastCall
		p.mu.Unlock()
		// The questions may have come just before this session heard of the pause.
		if last.After(began.Add(-quiet)) && time.Since(last) >= quiet {
			return
		}
	}
}
