package inspect

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/wasmscope/wasmscope/debugger"
)

// countInterval is how often hit counts are looked at while they can change without a stop.
const countInterval = 250 * time.Millisecond

// adopt takes over the breakpoints and checks that a new session already has. It needs the model's mutex.
func (m *Model) adopt(session *debugger.Session) {
	s := &m.setup
	s.armed = nil
	for _, e := range s.entries {
		e.sessionID, e.refusal = 0, nil
	}
	if session == nil {
		return
	}
	s.givenChecks, _ = session.Checks()
	m.chooseChecks(union(s.checks, s.givenChecks))
	for _, b := range session.Breakpoints() {
		i := slices.IndexFunc(s.entries, func(e *entry) bool { return e.spec() == b.BreakpointSpec })
		if i < 0 {
			added := SavedBreakpoint{BreakpointSpec: b.BreakpointSpec}
			i, s.entries = len(s.entries), append(s.entries, s.newEntry(added))
			m.save(edit{Add: Saved{Breakpoints: []SavedBreakpoint{added}}})
		}
		s.entries[i].sessionID, s.entries[i].given = b.ID, b.BreakpointSpec
		s.armed = append(s.armed, b.ID)
	}
}

// arm makes the session's breakpoints and checks those of the list.
func (m *Model) arm(ctx context.Context) error {
	defer m.notify(Change{Parts: Breakpoints})
	m.arming.Lock()
	defer m.arming.Unlock()
	var session *debugger.Session
	var unwanted []int
	var entries []*entry
	m.read(func() {
		s := &m.setup
		session, entries, unwanted, s.armed = m.session, slices.Clone(s.entries), s.armed, nil
		for _, e := range entries {
			if i := slices.Index(unwanted, e.sessionID); i >= 0 {
				s.armed, unwanted = append(s.armed, e.sessionID), slices.Delete(unwanted, i, i+1)
			}
		}
	})
	if session == nil {
		return nil
	}
	failures := []error{m.giveChecks(ctx, session)}
	for _, id := range unwanted {
		failures = append(failures, session.RemoveBreakpoint(ctx, id))
	}
	for _, e := range entries {
		failures = append(failures, m.give(ctx, session, e))
	}
	m.read(func() {
		if !m.setup.counting && m.countsSilently() {
			m.setup.counting = true
			go m.watchCounts()
		}
	})
	return errors.Join(failures...)
}

// give hands one breakpoint to the session, unless that has it as it is.
func (m *Model) give(ctx context.Context, session *debugger.Session, e *entry) (err error) {
	var now entry
	m.read(func() { now, e.frame = *e, nil })
	var b debugger.Breakpoint
	if now.frame != nil {
		// If it cannot be placed in that frame, it is added below, where it waits and says why.
		b, _ = now.frame.AddWatchpoint(ctx, now.spec())
	}
	switch {
	case b.ID != 0 && now.sessionID != 0:
		err = session.RemoveBreakpoint(ctx, now.sessionID)
	case b.ID != 0:
	case now.given == now.spec() && (now.sessionID != 0 || now.refusal != nil):
		return nil
	case now.sessionID == 0:
		b, err = session.AddBreakpoint(ctx, now.spec())
	default:
		b, err = session.UpdateBreakpoint(ctx, now.sessionID, now.spec())
	}
	m.read(func() {
		if e.given, e.refusal = now.spec(), nil; b.ID == 0 {
			e.refusal = err
		} else if e.sessionID != b.ID {
			m.setup.armed = slices.DeleteFunc(m.setup.armed, func(id int) bool { return id == e.sessionID })
			e.sessionID, m.setup.armed = b.ID, append(m.setup.armed, b.ID)
		}
	})
	return err
}

// countsSilently reports whether a breakpoint can be hit without a stop. It needs the model's mutex.
func (m *Model) countsSilently() bool {
	return m.session != nil && slices.ContainsFunc(m.setup.entries, func(e *entry) bool { return !e.Disabled && e.Hits+e.Log != "" })
}

// watchCounts reports hit counts that change while the program runs, which no event announces.
func (m *Model) watchCounts() {
	for before, goesOn := 0, true; goesOn; time.Sleep(countInterval) {
		total := 0
		m.read(func() {
			for _, b := range m.breakpoints() {
				total += b.HitCount
			}
			goesOn = m.countsSilently()
			m.setup.counting = goesOn
		})
		if total != before {
			before = total
			m.notify(Change{Parts: Breakpoints})
		}
	}
}
