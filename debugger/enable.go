package debugger

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/wasmscope/wasmscope/cdp"
)

// enable turns on debugging, without waiting: a service worker answers nothing until it is let run. A thread
// acts on calls in order, so the one returned, which is the last, stands for all. Each kind of target lacks
// some of the domains, and refuses those calls.
func (t *Thread) enable() *cdp.Pending {
	t.configuring.Lock()
	defer t.configuring.Unlock()
	if target := t.session.options.Target; t.Kind != WorkerThread && !target.Node {
		t.start("Inspector.enable", nil)
		if t.Kind == MainThread {
			t.start("Page.enable", nil)
		}
		if target.Hosted {
			t.start("Runtime.addBinding", cdp.Params{"name": ReportBinding})
		}
	}
	t.start("Runtime.enable", nil)
	// V8 otherwise keeps the text of every collected script, and each evaluation is one.
	enabled := t.start("Debugger.enable", cdp.Params{"maxScriptsCacheSize": 0})
	ignored := cdp.Params{"patterns": []string{"^" + ownURL + "$"}}
	if t.session.options.Guest {
		// V8 does not hold a script that this client ignores, which spares DevTools a flicker for each one.
		// And it steps through only what every client ignores, which leaves that choice to DevTools.
		ignored = cdp.Params{"patterns": []string{javaScriptURL}, "skipAnonymous": true}
	}
	t.start("Debugger.setBlackboxPatterns", ignored)
	if !t.session.options.Guest && t.Kind == MainThread {
		t.start("NodeWorker.enable", cdp.Params{"waitForDebuggerOnStart": true})
	}
	if target := t.session.options.Target; t.Kind == MainThread && target.Node && !target.Hosted {
		t.start("NodeRuntime.notifyWhenWaitingForDisconnect", cdp.Params{"enabled": true})
	}
	t.enabled = true
	want := t.session.threadSettings()
	if !want.hold {
		t.start("Target.setAutoAttach", autoAttachParams(false))
	}
	return cmp.Or(t.apply(want), enabled)
}

// javaScriptURL is a JavaScript regular expression for the URLs that are surely not a module's.
const javaScriptURL = `^(?!wasm:)(?!.*\.wasm).*(\.[cm]?[jt]sx?|\.html?|/)([?#].*)?$`

func (t *Thread) learnPageURL(ctx context.Context) error {
	if target := t.session.options.Target; target.URL != "" || target.Node {
		return nil
	}
	var reply struct{ FrameTree struct{ Frame pageFrame } }
	err := t.call(ctx, "Page.getFrameTree", nil, &reply)
	if _, refused := errors.AsType[*cdp.Error](err); refused {
		return nil // Node or a worker, connected to directly.
	}
	t.session.frameNavigated(reply.FrameTree.Frame)
	return err
}

// adopt enables a thread that has just appeared, and only then lets it run its first code.
func (t *Thread) adopt() {
	enabled := t.enable()
	t.release()
	if err := enabled.Wait(t.ctx, nil); err != nil && t.ctx.Err() == nil && !errors.Is(err, cdp.ErrDetached) {
		t.session.notice("cannot debug %s: %v", t.Name, err)
	}
}

const releaseMethod = "Runtime.runIfWaitingForDebugger"

// release lets a thread run that waits for its debugger.
func (t *Thread) release() *cdp.Pending {
	if t.session.options.Target.Node {
		// Node takes calls a moment before it begins to wait, and forgets a release that comes then. This
		// makes it say when it waits.
		t.start("NodeRuntime.enable", nil)
	}
	return t.start(releaseMethod, nil)
}

// threadSettings is the part of the session's settings that lives in each thread's V8.
type threadSettings struct{ hold, traps bool }

func (s *Session) threadSettings() threadSettings {
	s.mu.Lock()
	defer s.mu.Unlock()
	armed := slices.ContainsFunc(s.breakpoints, func(b *breakpoint) bool { return !b.spec.Disabled })
	return threadSettings{hold: !s.options.Guest || s.hold || armed, traps: s.traps}
}

// configure brings the thread in line with the session's settings.
func (t *Thread) configure(ctx context.Context) error {
	t.configuring.Lock()
	defer t.configuring.Unlock()
	if !t.enabled {
		return nil // Enabling will do it.
	}
	want := t.session.threadSettings()
	if t.applied.hold && !want.hold {
		var hold struct{ BreakpointID string }
		if err := t.hold.Wait(ctx, &hold); err != nil {
			return err
		}
		t.start("Debugger.removeBreakpoint", cdp.Params{"breakpointId": hold.BreakpointID})
	}
	if last := t.apply(want); last != nil {
		return last.Wait(ctx, nil)
	}
	return nil
}

// apply sends the settings that differ, and returns the last call that must succeed, if any.
func (t *Thread) apply(want threadSettings) (last *cdp.Pending) {
	had := t.applied
	t.applied = want
	if want.traps != had.traps {
		// JavaScript that catches a trap, as Emscripten's does, would hide it from "uncaught".
		last = t.start("Debugger.setPauseOnExceptions", cdp.Params{"state": map[bool]string{true: "all", false: "none"}[want.traps]})
	}
	if want.hold != had.hold {
		t.start("Target.setAutoAttach", autoAttachParams(want.hold))
	}
	if want.hold && !had.hold {
		t.hold = t.start("Debugger.setInstrumentationBreakpoint", cdp.Params{"instrumentation": "beforeScriptExecution"})
		last = t.hold
	}
	return last
}

func autoAttachParams(wait bool) cdp.Params {
	return cdp.Params{"autoAttach": true, "waitForDebuggerOnStart": wait, "flatten": true}
}
