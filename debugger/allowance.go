package debugger

import (
	"slices"

	"github.com/wasmscope/wasmscope/debugger/internal/backend"
)

const (
	// maxAllowance bounds the search for the next count that stops.
	maxAllowance = 1 << 20
	// maxTakenBack is how often threads may take an allowance from each other. After that all their hits pause.
	maxTakenBack = 16
)

// allowance lets one thread report a breakpoint's hits without pausing, up to the next count that stops. All threads
// share that count, so another thread that hits the breakpoint first takes the allowance back. The session's mutex
// guards it.
type allowance struct {
	key       int // names it in filters; 0 until one needs it
	holder    *Thread
	returning *backend.Reply // waits until the last holder's reports have all arrived
	takenBack int
}

// allowanceKey returns the key of a breakpoint's allowance. An edit resets the allowance, so the edited breakpoint gets
// a new key, and cannot use what a thread has left under the old one.
func (s *Session) allowanceKey(b *breakpoint) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	if b.allowance.key == 0 {
		b.allowance.key = int(s.lastReport.Add(1))
	}
	return b.allowance.key
}

// takeBack ends the allowance, unless it is the keeper's.
func (a *allowance) takeBack(keeper *Thread) {
	if a.holder != nil && a.holder != keeper {
		if reporter, ok := a.holder.engine.(backend.HitReporter); ok {
			a.returning = new(reporter.AllowHits(nil))
		}
		a.holder = nil
		a.takenBack++
	}
}

// countHit counts a hit at a pause, after all those that other threads have made without one.
func (p *pause) countHit(b *breakpoint) int {
	s, a := p.thread.session, &b.allowance
	s.mu.Lock()
	defer s.mu.Unlock()
	// A third thread may be given the allowance during the wait.
	for a.takeBack(p.thread); a.returning != nil && p.ctx.Err() == nil; a.takeBack(p.thread) {
		returning := a.returning
		s.mu.Unlock()
		_ = (*returning)(p.ctx) // It fails if the holder has ended, and then no more reports come.
		s.mu.Lock()
		if a.returning == returning && p.ctx.Err() == nil {
			a.returning = nil
		}
	}
	b.hits++
	return b.hits
}

// renewAllowances tells the thread how far off each next stop is, now that some hits have been counted.
func (p *pause) renewAllowances(hits []hit) {
	t, s := p.thread, p.thread.session
	reporter, ok := t.engine.(backend.HitReporter)
	if !ok {
		return
	}
	s.mu.Lock()
	for _, h := range hits {
		a := &h.allowance
		if h.site.report != nil && h.site.report.Allowance != 0 && a.holder == nil && a.returning == nil && a.takenBack < maxTakenBack {
			a.holder = t
		}
	}
	renewed := backend.Reply(backend.Done)
	if slices.ContainsFunc(hits, func(h hit) bool { return h.allowance.holder == t }) {
		if allowances := t.allowancesDue(); len(allowances) > 0 || t.hasAllowances {
			renewed, t.hasAllowances = reporter.AllowHits(allowances), len(allowances) > 0
		}
	}
	s.mu.Unlock()
	_ = renewed(p.ctx) // If that fails, the hits pause.
}

// allowancesDue returns, by key, how many hits of each breakpoint whose allowance the thread holds are sure not to
// stop. It needs the session's mutex.
func (t *Thread) allowancesDue() map[int]int {
	due := map[int]int{}
	for _, b := range t.session.breakpoints {
		if acts, err := parseHits(b.spec.Hits); err == nil && b.allowance.holder == t {
			count := 0
			for count < maxAllowance && !acts(b.hits+count+1) {
				count++
			}
			if count > 0 {
				due[b.allowance.key] = count
			}
		}
	}
	return due
}
