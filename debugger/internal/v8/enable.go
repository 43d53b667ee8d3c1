package v8

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/debugger/internal/backend"
)

const releaseMethod = "Runtime.runIfWaitingForDebugger"

func (t *thread) Configure(want backend.Settings) backend.Reply {
	t.mu.Lock()
	defer t.mu.Unlock()
	had := t.settings
	t.settings = want
	switch {
	case t.enabled == nil:
		t.enabled = t.inTurn(func() error { return t.enable(want) })
		return t.enabled
	case want == had:
		return backend.Done
	}
	return t.inTurn(func() error { return t.apply(had, want)(t.ctx) })
}

func (t *thread) awaitEnabled(ctx context.Context) error {
	t.mu.Lock()
	enabled := t.enabled
	t.mu.Unlock()
	if enabled == nil {
		return context.Cause(t.ctx)
	}
	return enabled(ctx)
}

// enable turns on debugging, and only then lets a thread other than the main one run. All is sent before any
// reply is awaited, since a service worker answers nothing until it runs.
func (t *thread) enable(settings backend.Settings) error {
	enabled := t.enableDomains()
	if !settings.Hold {
		t.start("Target.setAutoAttach", autoAttachParams(false))
	}
	applied := t.apply(backend.Settings{}, settings)
	if t.Kind != backend.Main {
		t.release()
	}
	err := cmp.Or(enabled.Wait(t.ctx, nil), applied(t.ctx))
	if err != nil && t.Kind != backend.Main && t.ctx.Err() == nil && !errors.Is(err, cdp.ErrDetached) {
		t.emit(backend.Noticed{Text: fmt.Sprintf("cannot debug the %s %s: %v", t.Kind, t.URL, err)})
	}
	return err
}

// enableDomains turns on the protocol's domains, and returns the call for Debugger, which is the one that must succeed.
// Each kind of target lacks some of the others, and refuses those calls.
func (t *thread) enableDomains() *cdp.Pending {
	options, isMain := t.program.options, t.Kind == backend.Main
	if t.revived {
		t.start("Debugger.disable", nil) // Chrome has restored the settings from before the worker was stopped.
	}
	if t.Kind != backend.Worker && !options.Node {
		t.start("Inspector.enable", nil)
		if isMain {
			t.start("Page.enable", nil)
		}
		if options.Binding != "" {
			t.start("Runtime.addBinding", cdp.Params{"name": options.Binding})
		}
	}
	t.start("Runtime.enable", nil)
	// V8 otherwise keeps the text of every collected script, and each evaluation is one.
	enabled := t.start("Debugger.enable", cdp.Params{"maxScriptsCacheSize": 0})
	if options.Guest {
		t.ignoreJavaScript()
		t.insistOnBreakpoints(false)
	} else {
		t.ignoreOwnScripts()
	}
	if isMain && !options.Guest {
		t.start("NodeWorker.enable", cdp.Params{"waitForDebuggerOnStart": true})
	}
	if isMain && options.Node && options.Binding == "" {
		t.start("NodeRuntime.notifyWhenWaitingForDisconnect", cdp.Params{"enabled": true})
	}
	return enabled
}

// ignoreOwnScripts tells V8 not to pause in them, nor in scripts whose URLs match some more patterns.
func (t *thread) ignoreOwnScripts(also ...string) {
	t.start("Debugger.setBlackboxPatterns", cdp.Params{"patterns": append(also, "^"+ownURL, "^"+agentURL+"$")})
}

// release lets a thread run that waits for its debugger.
func (t *thread) release() *cdp.Pending {
	if t.program.options.Node {
		// Node takes calls a moment before it begins to wait, and forgets a release that comes then. This
		// makes it say when it waits.
		t.start("NodeRuntime.enable", nil)
	}
	return t.start(releaseMethod, nil)
}

// apply sends the settings that differ.
func (t *thread) apply(had, want backend.Settings) backend.Reply {
	var exceptions, hold *cdp.Pending
	injected := backend.Reply(backend.Done)
	if want.Checks != had.Checks {
		injected = t.inject(want.Checks)
	}
	if want.Exceptions != had.Exceptions {
		// JavaScript that catches a trap, as Emscripten's does, would hide it from "uncaught".
		state := map[bool]string{true: "all", false: "none"}[want.Exceptions]
		exceptions = t.start("Debugger.setPauseOnExceptions", cdp.Params{"state": state})
	}
	if want.Unheld != had.Unheld {
		t.ignoreJavaScript()
	}
	if want.Hold != had.Hold {
		t.start("Target.setAutoAttach", autoAttachParams(want.Hold))
		if want.Hold {
			hold = t.start("Debugger.setInstrumentationBreakpoint", cdp.Params{"instrumentation": "beforeScriptExecution"})
		} else {
			hold = t.removeHold()
		}
	}
	return func(ctx context.Context) (err error) {
		if hold != nil {
			var reply struct{ BreakpointID string }
			err = hold.Wait(ctx, &reply)
			t.mu.Lock()
			t.holdID = reply.BreakpointID
			t.mu.Unlock()
		}
		if exceptions != nil {
			err = cmp.Or(err, exceptions.Wait(ctx, nil))
		}
		return cmp.Or(err, injected(ctx))
	}
}

// removeHold lets new scripts start at once. It returns nil if they do so already.
func (t *thread) removeHold() *cdp.Pending {
	t.mu.Lock()
	id := t.holdID
	t.holdID = ""
	t.mu.Unlock()
	if id == "" {
		return nil
	}
	return t.start("Debugger.removeBreakpoint", cdp.Params{"breakpointId": id})
}

func autoAttachParams(wait bool) cdp.Params {
	return cdp.Params{"autoAttach": true, "waitForDebuggerOnStart": wait, "flatten": true}
}
