package debugger

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/wasmscope/wasmscope/cdp"
)

// ErrResumed is the error of using a stop, or a frame of it, after its thread has moved on.
var ErrResumed = errors.New("the program has moved on from this stop")

// pauseCause is V8's reason for a pause. With several, Reason is "ambiguous" and Data lists them.
type pauseCause struct {
	Reason string
	Data   struct {
		causeData
		Reasons []struct {
			Reason  string
			AuxData causeData
		}
	}
}

type causeData struct {
	remoteObject // what was thrown
	Uncaught     bool
	ScriptID     string // the script that is held
}

// find returns what goes with any of some reasons, or nil if the pause has none of them.
func (c *pauseCause) find(reasons ...string) *causeData {
	if slices.Contains(reasons, c.Reason) {
		return &c.Data.causeData
	}
	for i, one := range c.Data.Reasons {
		if slices.Contains(reasons, one.Reason) {
			return &c.Data.Reasons[i].AuxData
		}
	}
	return nil
}

func (c *pauseCause) has(reason string) bool { return c.find(reason) != nil }

type pausedEvent struct {
	pauseCause
	CallFrames     []*callFrame
	HitBreakpoints []string // ours only
}

// pause is V8 standing still. Many are the session's own business, and never become a [Stop].
type pause struct {
	pausedEvent
	thread *Thread
	ctx    context.Context // ends with the pause
	end    context.CancelCauseFunc
	stop   *Stop // guarded by the session's mutex
}

// callFrame is a frame of V8's stack, which holds any number of inlined calls.
type callFrame struct {
	CallFrameID, FunctionName string
	Location                  location
	ScopeChain                []scope

	pause   *pause
	once    sync.Once
	machine *machine
}

type scope struct {
	Type                       string
	Object                     struct{ ObjectID string }
	StartLocation, EndLocation *location
}

func (c *callFrame) scope(kind string) *scope {
	if i := slices.IndexFunc(c.ScopeChain, func(s scope) bool { return s.Type == kind }); i >= 0 {
		return &c.ScopeChain[i]
	}
	return nil
}

func (t *Thread) paused(event pausedEvent) {
	p := &pause{pausedEvent: event, thread: t}
	p.ctx, p.end = context.WithCancelCause(t.ctx)
	for _, call := range p.CallFrames {
		call.pause = p
	}
	t.session.mu.Lock()
	defer t.session.mu.Unlock()
	t.endPause()
	t.pause = p
	if !p.has("instrumentation") {
		t.stepped, t.stale = false, false
	}
	go p.handle()
}

func (t *Thread) resumed() {
	t.session.mu.Lock()
	defer t.session.mu.Unlock()
	t.endPause()
	// V8 ignores a request that comes during a pause, even one that was only the session's business.
	if t.owesPause() {
		go t.requestPause()
	}
}

// endPause needs the session's mutex.
func (t *Thread) endPause() {
	p := t.pause
	if p == nil {
		return
	}
	t.pause = nil
	p.end(ErrResumed)
	switch {
	case p.stop == nil:
	case p.stop.withOthers:
		t.session.events.push(ThreadsChanged{})
	default:
		t.session.events.push(Resumed{p.stop})
	}
}

// leave ends the pause with a command, unless it is over already. The step, if any, goes on.
func (p *pause) leave(st *step, method string, params any) (*cdp.Pending, error) {
	t := p.thread
	t.moving.Lock()
	defer t.moving.Unlock()
	t.session.mu.Lock()
	if p.ctx.Err() != nil {
		t.session.mu.Unlock()
		return nil, context.Cause(p.ctx)
	}
	t.step, t.stepped = st, t.stepped || method != resumeMethod
	t.endPause()
	t.session.mu.Unlock()
	return t.start(method, params), nil
}

// handle decides whether the pause is a stop, and otherwise ends it.
func (p *pause) handle() {
	t, s := p.thread, p.thread.session
	holding := p.has("instrumentation")
	s.mu.Lock()
	st, request, exited := t.step, t.pausing, s.exited
	if request == pauseUnwanted && !holding {
		t.pausing = notPausing
	}
	s.mu.Unlock()

	switch {
	case holding && s.options.Guest:
		p.holdAsGuest(st)
	case holding:
		p.holdStart()
		_, _ = p.leave(st, resumeMethod, nil) // V8 keeps a step going through this kind of pause.
	case p.has("Break on start") && !s.options.Guest:
		if s.options.Target.Launched {
			// A process that Node forks inherits its flags, and would wait for a debugger of its own.
			t.start("Runtime.evaluate", cdp.Params{"expression": `process.execArgv = process.execArgv.filter(a => !a.startsWith("--inspect"))`})
		}
		p.resume()
	case exited, len(p.CallFrames) == 0 && !request.wanted():
		p.resume()
	default:
		if stop := p.judge(st, request); stop != nil {
			p.publish(stop)
		}
	}
}

func (p *pause) resume() {
	p.letOthersLook()
	_, _ = p.leave(nil, resumeMethod, nil)
}

// judge returns the stop that the pause amounts to, or moves the thread on and returns nil.
func (p *pause) judge(st *step, request pauseRequest) (stop *Stop) {
	thrown := p.find("exception", "promiseRejection")
	threw := thrown != nil
	ours := len(p.HitBreakpoints) > 0
	guest := p.thread.session.options.Guest
	if threw {
		stop = p.judgeThrow(thrown)
	} else if len(p.CallFrames) > 0 && (ours || st != nil || p.has("step")) {
		stop = p.judgeBreakpoints()
	}
	switch {
	case stop != nil:
		return stop
	case request.wanted() && (st == nil || request != pauseWithOthers): // Another thread's stop lets a step finish.
		return &Stop{Reason: ReasonPause, requested: true}
	case st != nil && len(p.CallFrames) > 0:
		return st.advance(p, threw)
	case guest && !ours && p.has("step"):
		return &Stop{Reason: ReasonStep}
	case !ours && (guest || !threw && !p.has("step") && !p.isLateAnswer()):
		return &Stop{Reason: ReasonPause} // Another client's doing, or a debugger statement.
	}
	p.resume()
	return nil
}

// holdStart waits until a script that is about to run has its breakpoints.
func (p *pause) holdStart() {
	s := p.thread.session
	sc := p.thread.script(p.Data.ScriptID)
	if sc == nil {
		return
	}
	if m := sc.await(p.ctx); m != nil && s.options.BeforeStart != nil {
		s.options.BeforeStart(p.ctx, m)
	}
}

func (t *Thread) script(id string) *script {
	t.session.mu.Lock()
	defer t.session.mu.Unlock()
	return t.scripts[id]
}

// publish makes the pause a stop that the user sees.
func (p *pause) publish(stop *Stop) {
	t, s := p.thread, p.thread.session
	stop.Thread, stop.pause = t, p
	stop.readFrames()

	s.mu.Lock()
	disarm := t.step != nil && len(t.step.exits) > 0
	if t.step = nil; !stop.requested || t.pausing != pauseWithOthers {
		disarm = s.dropBreakpoints(func(b *breakpoint) bool { return b.runTo == t }) || disarm
	}
	s.mu.Unlock()
	if disarm {
		t.armScripts(p.ctx)
	}

	if !p.record(stop) {
		p.resume()
	} else if !stop.withOthers {
		s.pauseOthers()
	}
}

// record reports the stop, unless the pause is over or the request for it was withdrawn meanwhile.
func (p *pause) record(stop *Stop) bool {
	t, s := p.thread, p.thread.session
	s.mu.Lock()
	defer s.mu.Unlock()
	if t.pause != p {
		return false
	}
	request := t.pausing
	t.pausing = notPausing
	if stop.requested && !request.wanted() {
		return false
	}
	p.stop, stop.withOthers = stop, stop.requested && request == pauseWithOthers
	if stop.withOthers {
		s.events.push(ThreadsChanged{})
		return true
	}
	for _, other := range s.threads {
		if other.pausing == pauseAny {
			other.pausing = pauseUnwanted
		}
	}
	s.events.push(Stopped{stop})
	return true
}

// armScripts is for changes that concern one paused thread. A failure means that the thread has gone.
func (t *Thread) armScripts(ctx context.Context) {
	for _, sc := range t.wasmScripts() {
		if sc.await(ctx) != nil {
			_ = sc.arm(ctx)
		}
	}
}
