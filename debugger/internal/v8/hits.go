package v8

import (
	_ "embed"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/debugger/internal/backend"
)

// A filter reports hits by calling a binding, which is a global function that the protocol adds to a thread.
// A second binding is never called, and only holds the allowances as its properties. Adding it again replaces it
// with an empty one in every frame of the thread, without running any JavaScript there.

// newHitsBinding returns a name that no other session has, because V8 tells every client that has a binding of
// some name about each call of it.
func newHitsBinding() string { return "wasmscopeHits" + strconv.FormatUint(rand.Uint64()>>24, 36) }

func (p *Program) allowancesBinding() string { return p.hitsBinding + "Left" }

// withBindings puts the bindings' names in a filter's text.
func (p *Program) withBindings(text string) string {
	log := p.hitsBinding
	if p.options.OutputMark != "" {
		log = "(text=>" + p.markingFunction() + "(" + p.hitsBinding + ",text))"
	}
	return strings.NewReplacer(backend.SendHits, p.hitsBinding, backend.SendMessages, log, backend.Allowances, p.allowancesBinding()).Replace(text)
}

//go:embed marked.js
var markedJS string

func (p *Program) markingFunction() string { return p.hitsBinding + "Marked" }

// prepareMarks gives Node's main thread the function that marks its output. Workers have none, so their logpoints
// pause: their messages pass through the main thread, which may be busy.
func (t *thread) prepareMarks() {
	if p := t.program; p.options.OutputMark != "" && t.Kind == backend.Main {
		define := fmt.Sprintf("(%s)(%q,%q)", markedJS, p.markingFunction(), p.options.OutputMark)
		t.start("Runtime.evaluate", cdp.Params{"expression": p.own(define), "includeCommandLineAPI": true})
	}
}

// prepareReports adds the binding before the script's first filter that needs it. Until the thread gets round to
// that, the filter throws, and so pauses. It runs within the thread's inTurn.
func (sc *script) prepareReports(filter backend.Filter) {
	if !sc.reportsHits && (strings.Contains(filter.Text, backend.SendHits) || strings.Contains(filter.Text, backend.SendMessages)) {
		sc.reportsHits = true
		sc.thread.start("Runtime.addBinding", cdp.Params{"name": sc.thread.program.hitsBinding})
	}
}

func (t *thread) AllowHits(allowances map[int]int) backend.Reply {
	isTakenBack, mayPass := allowances == nil, t.mayPassHits()
	t.mu.Lock()
	defer t.mu.Unlock()
	p, name := t.pause, t.program.allowancesBinding()
	return t.inTurn(func() error {
		t.start("Runtime.removeBinding", cdp.Params{"name": name})
		last := t.start("Runtime.addBinding", cdp.Params{"name": name})
		if module := p.moduleScope(); module != "" && len(allowances) > 0 && mayPass {
			// The function runs with the global object of the page or frame that the module belongs to.
			last = t.start("Runtime.callFunctionOn", cdp.Params{
				"objectId": module, "arguments": []cdp.Params{{"value": allowances}}, "silent": true,
				"functionDeclaration": t.program.own("function(given){Object.assign(" + name + ",given)}"),
			})
		}
		// A page may be spinning until another thread goes on, and that one waits for this reply.
		err := t.interrupt(t.ctx, func() error { return last.Wait(t.ctx, nil) })
		if isTakenBack {
			t.settleTally(t.ctx)
		}
		return err
	})
}
