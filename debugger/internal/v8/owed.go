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
	// askedOverHold says that a request was unanswered when V8 held a script at its start. V8 may answer such a
	// request by stepping, and then names a step as the reason for the pause.
	askedOverHold bool
	// stepping says that V8 was told to step, and has not paused since.
	stepping bool
	// stale says that the tab navigated while a step or a request to pause was still pending. V8 then ignores all
	// breakpoints in the new page, until it is asked to pause there.
	stale bool
	// hasSkipList says that V8 may still have the ranges that an earlier step told it to pass.
	hasSkipList bool
	// changes counts requests and pauses, so that a goroutine can tell whether any has come while it waited.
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
		o.askedOverHold = o.asked
		return answersOrder // V8 keeps steps and requests through this kind of pause.
	}
	cause.Stepped = cause.Stepped && !o.askedOverHold
	stepping, dormant := o.stepping, o.dormant
	o.stepping, o.stale, o.asked, o.askedOverHold, o.dormant = false, false, false, false, 0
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

// pageLeft notes a navigation, and reports whether V8 must be asked to pause before it heeds breakpoints again. A
// guest does not ask, because DevTools would show that pause.
func (o *owedPauses) pageLeft(guest bool) bool {
	o.stale = !guest && (o.asked || o.stepping || o.stale)
	return o.stale
}

// mayBeLost reports whether all the requests still counted were sent before the last pause, which may have made V8 drop them.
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
