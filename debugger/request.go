package debugger

import (
	"cmp"
	"context"
	"strings"
	"unicode/utf16"
)

// pauseRequest is why a thread was asked to pause.
type pauseRequest int

const (
	notPausing      pauseRequest = iota
	pauseAsked                   // by the user
	pauseAny                     // by the user, until some thread stops
	pauseWithOthers              // because another thread has stopped
	pauseUnwanted                // V8 will pause, but nobody is to see it
)

func (r pauseRequest) wanted() bool { return r != notPausing && r != pauseUnwanted }

// Pause asks the thread to stop, which a [Stopped] event confirms. An idle thread stops when it next runs.
func (t *Thread) Pause(ctx context.Context) error {
	s := t.session
	s.mu.Lock()
	if t.currentStop() != nil {
		s.mu.Unlock()
		return nil
	}
	t.pausing = pauseAsked
	s.events.push(ThreadsChanged{})
	s.mu.Unlock()
	t.requestPause()
	return cmp.Or(context.Cause(t.ctx), context.Cause(ctx))
}

// Pause stops the program: the first thread to pause reports a stop, and the others go on unless
// [Session.SetStopAll] holds them.
func (s *Session) Pause(ctx context.Context) error {
	s.mu.Lock()
	for _, t := range s.threads {
		if t.currentStop() == nil {
			t.pausing = pauseAny
		}
	}
	s.events.push(ThreadsChanged{})
	s.mu.Unlock()
	return s.eachThread(func(t *Thread) error {
		t.requestPause()
		return context.Cause(ctx)
	})
}

// owesPause needs the session's mutex.
func (t *Thread) owesPause() bool {
	return t.pause == nil && (t.stale || t.pausing.wanted() && (t.step == nil || t.pausing != pauseWithOthers))
}

// requestPause asks V8 for a pause if one is still owed. A request that came after the command to move on
// would cause a second pause, which nobody expects.
func (t *Thread) requestPause() {
	t.moving.Lock()
	defer t.moving.Unlock()
	t.session.mu.Lock()
	owed := t.owesPause()
	t.session.mu.Unlock()
	if owed {
		t.askedToPause.Store(true)
		t.start("Debugger.pause", nil)
	}
}

// isLateAnswer reports whether a pause without a cause comes of an earlier request of ours. V8 keeps a request
// even when a breakpoint is hit first, and gives the same reason for it as for a debugger statement.
func (p *pause) isLateAnswer() bool {
	if !p.thread.askedToPause.Load() || len(p.CallFrames) == 0 {
		return len(p.CallFrames) == 0
	}
	frame := p.CallFrames[0].frames()[0]
	if !frame.JavaScript {
		return true
	}
	source, _ := frame.Source(p.ctx)
	lines := strings.Split(string(source.Text), "\n")
	if frame.Line < 1 || frame.Line > len(lines) {
		return true
	}
	units := utf16.Encode([]rune(lines[frame.Line-1]))
	return !strings.HasPrefix(string(utf16.Decode(units[min(max(0, frame.Column-1), len(units)):])), "debugger")
}
