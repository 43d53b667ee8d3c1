package debugger

// SetStopAll makes all threads pause while any has a stop. Those that merely follow report no [Stopped], but
// [Thread.Stop] shows where they are. They run again once no thread has a stop of its own, so also in a step.
func (s *Session) SetStopAll(stopAll bool) {
	s.mu.Lock()
	s.stopAll = stopAll
	s.mu.Unlock()
	s.pauseOthers()
	s.releaseOthers()
}

// othersHeld needs the session's mutex.
func (s *Session) othersHeld() bool {
	for _, t := range s.threads {
		if stop := t.currentStop(); s.stopAll && stop != nil && !stop.withOthers {
			return true
		}
	}
	return false
}

// pauseOthers pauses the threads that are to be held.
func (s *Session) pauseOthers() {
	var asked []*Thread
	s.mu.Lock()
	held := s.othersHeld()
	for _, t := range s.threads {
		if held && t.currentStop() == nil && t.pausing != pauseAsked && t.pausing != pauseWithOthers {
			t.pausing, asked = pauseWithOthers, append(asked, t)
		}
	}
	if len(asked) > 0 {
		s.events.push(ThreadsChanged{})
	}
	s.mu.Unlock()
	for _, t := range asked {
		t.requestPause()
	}
}

// releaseOthers resumes the threads that were held, unless there is still a reason to hold them.
func (s *Session) releaseOthers() {
	var held []*pause
	s.mu.Lock()
	if !s.othersHeld() {
		for _, t := range s.threads {
			if stop := t.currentStop(); stop != nil && stop.withOthers {
				held = append(held, stop.pause)
			} else if t.pausing == pauseWithOthers {
				t.pausing = pauseUnwanted
				s.events.push(ThreadsChanged{})
			}
		}
	}
	s.mu.Unlock()
	for _, p := range held {
		p.resume()
	}
}
