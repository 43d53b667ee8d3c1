package debugger

import (
	"context"
	"sync"

	"github.com/wasmscope/wasmscope/debugger/internal/backend"
	"github.com/wasmscope/wasmscope/debugger/internal/step"
)

// Each thread has one goroutine, its loop, and only that changes what the thread is doing. The backend's events
// and the user's commands reach it as messages. It never waits for the program: whatever needs an answer, such
// as a breakpoint's condition, is done by another goroutine, whose result comes back as a message.

// phase is where a thread is in its cycle: running, judging, and then stopped or running again.
type phase int

const (
	running phase = iota
	judging       // paused, while the session decides whether that is a stop
	stopped       // paused, for the user to see
)

// loop is a thread's state.
type loop struct {
	thread *Thread
	phase  phase
	pause  *pause // nil while running
	stop   *Stop  // nil unless stopped
	// journey is what the thread is moving for, such as a step. It is nil if the thread just runs.
	journey journey
	request pauseRequest
	asked   bool            // a request to pause has been sent, or must wait until the thread is running again
	judged  <-chan struct{} // closed once the latest judging is over
}

// journey is a movement, such as a step, that pauses several times on its way.
type journey interface {
	// advance decides what follows a pause at which no breakpoint or trap stops the thread. Calls never overlap.
	advance(*pause) verdict
	// end says that no more pauses will come. It is called by the loop, perhaps during advance.
	end()
}

// verdict is what becomes of a pause: a stop, or else a motion.
type verdict struct {
	stop *Stop

	motion      backend.Motion
	journey     journey          // the journey that the motion continues, or nil
	breakpoints step.Breakpoints // the temporary breakpoints that the journey needs
	skipsCalls  bool             // the motion misses what calls return
}

// mailbox is a queue of messages that never blocks its writers.
type mailbox struct {
	arrived chan struct{}

	mu       sync.Mutex
	messages []func(*loop)
}

// post hands a message to the thread's loop, which drops it if the thread has ended.
func (t *Thread) post(message func(*loop)) {
	if t.ctx.Err() != nil {
		return
	}
	t.mailbox.mu.Lock()
	t.mailbox.messages = append(t.mailbox.messages, message)
	t.mailbox.mu.Unlock()
	select {
	case t.mailbox.arrived <- struct{}{}:
	default:
	}
}

// do posts a message and waits until its effects can be seen. The caller must not hold the session's mutex.
func (t *Thread) do(message func(*loop) error) error {
	result := make(chan error, 1)
	t.post(func(l *loop) {
		err := message(l)
		l.settle()
		result <- err
	})
	select {
	case err := <-result:
		return err
	case <-t.loopEnded:
		select {
		case err := <-result:
			return err
		default:
			return context.Cause(t.ctx)
		}
	}
}

func (t *Thread) runLoop() {
	defer close(t.loopEnded)
	l := &loop{thread: t}
	for l.settle(); t.ctx.Err() == nil; {
		select {
		case <-t.mailbox.arrived:
		case <-t.ctx.Done():
		}
		t.mailbox.mu.Lock()
		messages := t.mailbox.messages
		t.mailbox.messages = nil
		t.mailbox.mu.Unlock()
		for _, message := range messages {
			if t.ctx.Err() == nil {
				message(l)
				l.settle()
			}
		}
	}
	l.abandon()
	l.show()
}

// settle runs after each message. It publishes the new state, and asks for a pause if one is wanted.
func (l *loop) settle() {
	l.show()
	l.followOthers()
	// The backend drops a request that comes during any pause, so it is sent again each time the thread resumes.
	if l.phase == running && l.wantsPause() && !l.asked {
		l.asked = true
		l.thread.engine.RequestPause()
	}
	l.show()
}

// paused begins to judge a pause.
func (l *loop) paused(paused backend.Pause) {
	l.resumed()
	if paused.Context().Err() == nil {
		l.phase, l.pause = judging, newPause(l.thread, paused)
		l.judge()
	}
}

// judge works out a verdict on another goroutine, after any earlier one, and posts it back to the loop.
func (l *loop) judge() {
	p, journey, request := l.pause, l.journey, l.request
	if !l.wantsPause() {
		request = noRequest
	}
	previous, done := l.judged, make(chan struct{})
	l.judged = done
	go func() {
		defer close(done)
		if previous != nil {
			<-previous
		}
		v := p.judge(journey, request)
		p.thread.post(func(l *loop) { l.carryOut(p, journey, v) })
	}()
}

// carryOut acts on a verdict, unless its pause has ended. If the request that it would stop for has been withdrawn
// meanwhile, the pause is judged again.
func (l *loop) carryOut(p *pause, judgedFor journey, v verdict) {
	switch {
	case l.pause != p:
	case p.ctx.Err() != nil:
		l.resumed()
	case v.stop == nil:
		_, _ = l.leave(v) // It fails if another client has moved the thread.
	case !v.stop.requested:
		l.stopAt(v.stop)
	case l.journey == judgedFor && l.claimRequest():
		v.stop.withOthers = l.request == pauseWithOthers
		l.stopAt(v.stop)
	default:
		p.withdrawn = true
		l.judge()
	}
}

// stopAt shows a stop, in place of any other at the same pause.
func (l *loop) stopAt(stop *Stop) {
	if l.stop != nil {
		l.stop.life.end(ErrResumed)
	}
	l.phase, l.stop, l.request = stopped, stop, noRequest
	l.setJourney(nil)
	if !stop.withOthers {
		l.thread.session.pauseWanted.Store(false)
		l.thread.dropGoal()
	}
}

// leave ends the pause with a motion.
func (l *loop) leave(v verdict) (backend.Reply, error) {
	p := l.pause
	l.setJourney(v.journey)
	l.resumed()
	l.asked = true // A request sent now could be dropped, so wait for the backend to report the resume.
	l.show()       // The Resumed event must come before those of the running program.
	return p.engine.Move(v.motion)
}

// resumed notes that the thread runs again, whichever client resumed it.
func (l *loop) resumed() {
	if l.stop != nil {
		l.stop.life.end(context.Cause(l.thread.ctx))
	}
	l.phase, l.pause, l.stop, l.asked = running, nil, nil, false
}

// abandon drops all that belongs to a page that is going away.
func (l *loop) abandon() {
	l.resumed()
	l.setJourney(nil)
	l.thread.dropGoal()
}

func (l *loop) setJourney(next journey) {
	if l.journey != nil && l.journey != next {
		l.journey.end()
	}
	l.journey = next
}

// show publishes the thread's state, together with the events that tell of it.
func (l *loop) show() {
	t, s := l.thread, l.thread.session
	now := threadView{Running, l.stop}
	if l.stop != nil {
		now.state = Paused
	} else if l.request != noRequest {
		now.state = Pausing
	}
	was := t.view // Only this goroutine writes it.
	if now == was {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	t.view = now
	if was.ownStop() != nil {
		s.events.push(Resumed{was.stop})
	}
	if now.ownStop() != nil {
		s.events.push(Stopped{now.stop})
	} else if was.ownStop() == nil || now.state != Running {
		s.events.push(ThreadsChanged{})
	}
	if (was.ownStop() == nil) != (now.ownStop() == nil) {
		s.wakeLoops()
	}
}
