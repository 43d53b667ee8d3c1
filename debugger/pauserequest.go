package debugger

import (
	"cmp"
	"context"
)

// pauseRequest is why a thread is to pause.
type pauseRequest int

const (
	noRequest       pauseRequest = iota
	pauseAsked                   // by the user
	pauseAny                     // by the user, of all threads; the first stop ends the request
	pauseWithOthers              // because another thread has stopped
)

// Pause asks the thread to stop, which a [Stopped] event confirms. An idle thread stops when it next runs.
func (t *Thread) Pause(ctx context.Context) error {
	return cmp.Or(t.request(pauseAsked), context.Cause(ctx))
}

// Pause stops the program: the first thread to pause reports a stop, and the others go on unless
// [Session.SetStopAll] holds them.
func (s *Session) Pause(ctx context.Context) error {
	s.pauseWanted.Store(true)
	return s.eachThread(func(t *Thread) error { return cmp.Or(t.request(pauseAny), context.Cause(ctx)) })
}

func (t *Thread) request(request pauseRequest) error {
	return t.do(func(l *loop) error {
		if l.phase != stopped && l.request != pauseAsked {
			l.request = request
		}
		return nil
	})
}

// wantsPause reports whether the thread should pause now. A step is not interrupted merely because another thread has stopped.
func (l *loop) wantsPause() bool {
	return l.request != noRequest && (l.journey == nil || l.request != pauseWithOthers)
}

// claimRequest reports whether the thread is still to stop for a request. Of the threads that
// [Session.Pause] asked, only the first may.
func (l *loop) claimRequest() bool {
	if l.request == pauseAny && !l.thread.session.pauseWanted.Swap(false) {
		l.request = noRequest
	}
	return l.wantsPause()
}
