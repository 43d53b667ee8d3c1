package debugger

import (
	"context"
	"slices"
	"time"
)

const (
	// heldTimeout bounds [Session.AwaitHeld], since a thread that is blocked outside JavaScript answers nothing.
	heldTimeout = 5 * time.Second
	// A thread is idle if it gives idleAnswers, idleGap apart, without pausing. A busy one may answer several
	// commands in the interruption in which it takes the request to pause.
	idleAnswers = 3
	idleGap     = 5 * time.Millisecond
)

// SetStopAll makes all threads pause while any has a stop. Those that merely follow report no [Stopped], but
// [Thread.Stop] shows where they are. They run again once no thread has a stop of its own, so also in a step.
// Resuming any thread then resumes all, unless a stop is yet to be read from [Session.Next].
func (s *Session) SetStopAll(stopAll bool) {
	s.mu.Lock()
	s.stopAll = stopAll
	s.mu.Unlock()
	s.settleLoops()
}

// AwaitHeld returns once the threads that [Session.SetStopAll] is pausing have paused, or have shown that
// they are idle or in a step. It waits a few seconds at most.
func (s *Session) AwaitHeld(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, heldTimeout)
	defer cancel()
	s.settleLoops()
	_ = s.eachThread(func(t *Thread) error {
		for answers := 0; answers < idleAnswers && t.State() == Pausing && ctx.Err() == nil; answers++ {
			t.engine.CatchUp(ctx)
			time.Sleep(idleGap)
			_ = t.do(func(l *loop) error { // A thread that has ended is no longer Pausing.
				if l.phase == judging && l.journey == nil {
					answers = -1
				}
				return nil
			})
		}
		return nil
	})
}

// wakeLoops makes every loop look at the other threads again. It needs the session's mutex.
func (s *Session) wakeLoops() {
	for _, t := range s.threads {
		t.post(func(*loop) {})
	}
}

// settleLoops is wakeLoops for a caller that waits for the outcome, and holds no mutex.
func (s *Session) settleLoops() {
	for _, t := range s.Threads() {
		_ = t.do(func(*loop) error { return nil }) // A thread may end meanwhile.
	}
}

// holdingStops lists the stops for which the other threads are kept paused. There are none without [Session.SetStopAll].
func (s *Session) holdingStops() (stops []*Stop) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, t := range s.threads {
		if stop := t.view.ownStop(); s.stopAll && stop != nil {
			stops = append(stops, stop)
		}
	}
	return stops
}

// followOthers pauses the thread while another has a stop that holds it, and resumes it once none has.
func (l *loop) followOthers() {
	s := l.thread.session
	if l.request == pauseAny && !s.pauseWanted.Load() {
		l.request = noRequest
	}
	switch held := len(s.holdingStops()) > 0; {
	case held && l.phase != stopped && l.request == noRequest:
		l.request = pauseWithOthers
	case !held && l.request == pauseWithOthers:
		l.request = noRequest
	case !held && l.phase == stopped && l.stop.withOthers:
		_, _ = l.leave(verdict{}) // It fails if another client has moved the thread.
	}
}

// resumeAll ends this stop and the others that the user has been told of. Their threads stay paused like the rest
// for as long as any stop is left, and then all run.
func (stop *Stop) resumeAll(holding []*Stop) {
	for _, own := range slices.DeleteFunc(holding, func(own *Stop) bool { return own != stop && !own.life.reported.Load() }) {
		follower := &Stop{Reason: ReasonPause, hidden: own.hidden, requested: true, withOthers: true}
		_ = own.replace(follower) // A stop that is over holds nothing.
	}
	stop.Thread.session.settleLoops()
}
