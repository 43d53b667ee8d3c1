package v8

import "github.com/wasmscope/wasmscope/debugger/internal/backend"

// owedPauses keeps track of the pauses that V8 owes this client. V8 does not say whose step or request a pause
// answers, and ending another client's pause would take its stop away.
type owedPauses struct {
	// requests counts those that may yet be answered. V8 drops one that comes during a pause, but keeps one
	// that a breakpoint overtakes, so the count can be too high.
	requests int
	// dormant counts the requests that were either dropped, or came too late in a task to interrupt it. Those
	// pause the thread as the next task begins.
	dormant int
	// asked says that a request was sent since the last pause.
	asked bool
	// stepping says that V8 was told to step, and has not paused since.
	stepping bool
	// stale says that a step or a request was left unanswered in an earlier page. V8 then ignores all
	// breakpoints, until a pause is asked for in the new one.
	stale bool
	// hasSkipList says that V8 may still hold one from a step.
	hasSkipList bool
	// changes counts requests and pauses.
	changes int
}

// answer is what a pause may be the answer to.
type answer int

const (
	answersNothing answer = iota
	answersOrder          // a step, or the setting to pause at exceptions
	answersRequest
)

// paused works out what a pause with a stack of some depth answers, and stops counting that.
func (o *owedPauses) paused(cause backend.Cause, depth int, settings backend.Settings) answer {
	o.changes++
	if cause.Holding {
		return answersOrder // V8 keeps steps and requests through this kind of pause.
	}
	stepping, dormant := o.stepping, o.dormant
	o.stepping, o.stale, o.asked, o.dormant = false, false, false, 0
	switch {
	case cause.Thrown != nil && settings.Exceptions, cause.Thrown == nil && stepping:
		return answersOrder
	case cause == backend.Cause{} && o.requests > 0:
		o.requests += dormant - 1
		return answersRequest
	case cause == backend.Cause{} && dormant > 0 && depth <= 1:
		o.requests = dormant - 1
		return answersRequest
	}
	return answersNothing
}

// pageLeft reports whether the new page needs a request to pause. Beside DevTools it would be seen.
func (o *owedPauses) pageLeft(guest bool) bool {
	o.stale = !guest && (o.asked || o.stepping || o.stale)
	return o.stale
}

// mayBeLost says that the requests still counted are all older than the last pause.
func (o *owedPauses) mayBeLost() bool { return o.requests > 0 && !o.asked && !o.stepping }

// forgetLostRequests counts requests as dormant once the thread has answered a later command. If it were running
// code, it would have acted on them first.
func (t *thread) forgetLostRequests(changes int) {
	t.CatchUp(t.ctx)
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.owed.changes == changes {
		t.owed.dormant, t.owed.requests = t.owed.dormant+t.owed.requests, 0
	}
}

func (t *thread) RequestPause() { t.requestPauseIf(func() bool { return true }) }

// unstick asks for the pause that makes V8 heed breakpoints again.
func (t *thread) unstick() { t.requestPauseIf(func() bool { return t.owed.stale }) }

func (t *thread) requestPauseIf(needed func() bool) {
	t.moving.Lock()
	defer t.moving.Unlock()
	t.mu.Lock()
	send := t.pause == nil && needed()
	if send {
		t.owed.requests, t.owed.asked, t.owed.changes = t.owed.requests+1, true, t.owed.changes+1
	}
	t.mu.Unlock()
	if send {
		t.start("Debugger.pause", nil)
	}
}
