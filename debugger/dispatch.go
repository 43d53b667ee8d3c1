package debugger

import (
	"slices"

	"github.com/wasmscope/wasmscope/debugger/internal/backend"
)

// handle takes the backend's events, in order. It must not wait for the program, whose answers come the same way.
func (s *Session) handle(engine backend.Thread, event backend.Event) {
	switch event := event.(type) {
	case backend.ThreadStarted:
		s.addThread(engine, event)
	case backend.Printed:
		s.printed(event)
	case backend.Reported:
		s.reported(event.Payload)
	case backend.Noticed:
		s.events.push(Notice(event))
	case backend.Ended:
		s.ended(event)
	default:
		if t := s.threadOf(engine); t != nil {
			t.handle(event)
		}
	}
}

func (s *Session) threadOf(engine backend.Thread) *Thread {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.IndexFunc(s.threads, func(t *Thread) bool { return t.engine == engine }); i >= 0 {
		return s.threads[i]
	}
	return nil
}

func (t *Thread) handle(event backend.Event) {
	s := t.session
	switch event := event.(type) {
	case backend.ScriptLoaded:
		t.addScript(event.Script)
	case backend.Paused:
		s.moves.Add(1)
		t.post(func(l *loop) { l.paused(event.Pause) })
	case backend.Resumed:
		s.moves.Add(1)
		t.post((*loop).resumed)
	case backend.HitsReported:
		t.hitsReported(event.Text)
	case backend.Uncaught:
		t.uncaught(event)
	case backend.Instantiating:
		go t.instantiating(event)
	case backend.Unchecked:
		t.unchecked(event)
	case backend.PageLeft:
		t.pageLeft()
	case backend.ThreadEnded:
		s.removeThread(t)
	}
}

func (t *Thread) pageLeft() {
	s := t.session
	_ = t.do(func(l *loop) error { l.abandon(); return nil }) // A thread that has ended has nothing to abandon.
	t.forgetScripts()
	t.lastThrow.Store(nil)
	if t.Kind == MainThread {
		s.leaksReported.Store(false)
		s.twins.forget()
		s.mu.Lock()
		defer s.mu.Unlock()
		s.exited = false
		if t.unheld != "" {
			t.unheld = ""
			t.engine.Configure(t.settings())
		}
		s.options.Modules.pageChanged()
		s.events.push(Navigated{})
	}
}

// ended ends the session, after queueing any events that are still being built.
func (s *Session) ended(event backend.Ended) {
	why := event.Why
	s.mu.Lock()
	if event.Code != 0 {
		s.pushInTurn(func() Event { return Exited{Code: event.Code} })
	}
	last := s.lastInTurn
	s.mu.Unlock()
	if last == nil {
		s.end(why)
		return
	}
	go func() {
		<-last
		s.end(why)
	}()
}
