package v8

import (
	"context"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/wasmscope/wasmscope/debugger/internal/backend"
)

// pausedEvent has V8's reason for a pause. With several, Reason is "ambiguous" and Data lists them.
type pausedEvent struct {
	Reason string
	Data   struct {
		causeData
		Reasons []struct {
			Reason  string
			AuxData causeData
		}
	}
	CallFrames     []*frame
	HitBreakpoints []string // ours only
}

type causeData struct {
	remoteObject // what was thrown
	Uncaught     bool
	ScriptID     string // the script that is held
}

// find returns what goes with any of some reasons, or nil if the pause has none of them.
func (e *pausedEvent) find(reasons ...string) *causeData {
	if slices.Contains(reasons, e.Reason) {
		return &e.Data.causeData
	}
	for i, one := range e.Data.Reasons {
		if slices.Contains(reasons, one.Reason) {
			return &e.Data.Reasons[i].AuxData
		}
	}
	return nil
}

// pause implements [backend.Pause].
type pause struct {
	thread  *thread
	ctx     context.Context
	end     context.CancelCauseFunc
	cause   backend.Cause
	entries []stackEntry
	answers answer
}

func (t *thread) paused(e pausedEvent) {
	t.closeTally(&e)
	p := &pause{thread: t, cause: backend.Cause{Breakpoint: len(e.HitBreakpoints) > 0, Stepped: e.find("step") != nil}}
	p.ctx, p.end = context.WithCancelCause(t.ctx)
	if data := e.find("exception", "promiseRejection"); data != nil {
		thrown := data.thrown()
		thrown.Uncaught = data.Uncaught
		p.cause.Thrown = &thrown
	}
	t.mu.Lock()
	if data := e.find("instrumentation"); data != nil {
		p.cause.Holding = true
		if sc := t.scripts[data.ScriptID]; sc != nil {
			p.cause.Held = sc.shown()
		}
	}
	for _, f := range e.CallFrames {
		entry := t.entryAt(f.FunctionName, f.Location)
		f.pause, entry.frame = p, f
		p.entries = append(p.entries, entry)
	}
	t.endPause()
	t.pause, p.answers = p, t.owed.paused(p.cause, len(e.CallFrames), t.settings)
	concernsChecks := p.concernsChecks()
	t.mu.Unlock()
	if !p.cause.Holding {
		t.insistOnBreakpoints(false)
	}

	if p.passNodeStart(&e) {
		return
	}
	if concernsChecks {
		go p.passChecks()
		return
	}
	t.emit(backend.Paused{Pause: p})
}

func (t *thread) resumed() {
	t.mu.Lock()
	t.endPause()
	owed := t.owed
	t.mu.Unlock()
	t.emit(backend.Resumed{})
	if owed.stale {
		go t.unstick()
	} else if owed.mayBeLost() {
		go t.forgetLostRequests(owed.changes)
	}
}

// endPause needs the thread's mutex.
func (t *thread) endPause() {
	if t.pause != nil {
		t.pause.end(backend.ErrResumed)
		t.pause = nil
	}
}

// isPaused is false for a hold, which ends by itself.
func (t *thread) isPaused() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.pause != nil && !t.pause.cause.Holding
}

func (t *thread) IsHeld() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.pause != nil && t.pause.cause.Holding
}

// moduleScope returns the ID of the innermost frame's module scope. It is empty unless p is a pause in WebAssembly
// that still lasts.
func (p *pause) moduleScope() string {
	if p == nil || p.ctx.Err() != nil || len(p.entries) == 0 || p.entries[0].script == nil {
		return ""
	}
	if module := p.entries[0].frame.scope("module"); module != nil {
		return module.Object.ObjectID
	}
	return ""
}

func (p *pause) Context() context.Context { return p.ctx }

func (p *pause) Cause() backend.Cause { return p.cause }

func (p *pause) Stack(ctx context.Context) []backend.Call { return callsOf(ctx, p.entries) }

func (p *pause) Expected(ctx context.Context) bool {
	if p.answers == answersOrder {
		return !p.thread.program.options.Guest // DevTools may have given the same order.
	}
	// V8 gives the same reason for a requested pause as for a debugger statement.
	return p.answers == answersRequest && !p.isAtDebuggerStatement(ctx)
}

func (p *pause) isAtDebuggerStatement(ctx context.Context) bool {
	if len(p.entries) == 0 || p.entries[0].script != nil {
		return false
	}
	at := p.entries[0].at
	source, _ := p.thread.Source(ctx, at.ScriptID)
	lines := strings.Split(source, "\n")
	if at.Line < 0 || at.Line >= len(lines) {
		return false
	}
	units := utf16.Encode([]rune(lines[at.Line]))
	return strings.HasPrefix(string(utf16.Decode(units[min(max(0, at.Column), len(units)):])), "debugger")
}
