package inspect

import (
	"context"
	"slices"
	"time"

	"github.com/wasmscope/wasmscope/debugger"
)

// Attach gives the breakpoints to a session, and adopts those that it has already. With nil, the
// model keeps them for the next one. The face must pass the session's events to [Model.Handle], and
// call [Model.BeforeStart] from the option of that name.
func (m *Model) Attach(ctx context.Context, session *debugger.Session) error {
	m.arming.Lock()
	stopAll := false
	m.read(func() {
		m.session, m.stepping, stopAll = session, nil, m.stopAll
		if m.adopt(session); session != nil {
			m.forgetRun()
		}
	})
	m.arming.Unlock()
	m.selectIf(ctx, nil, func() bool { return m.selected != nil && m.selected.stop != nil })
	if session != nil && stopAll {
		session.SetStopAll(true)
	}
	err := m.arm(ctx)
	if session != nil {
		go m.followLoaded(ctx, true)
	}
	m.notify(Change{Parts: Threads | Heap})
	return err
}

// Handle takes one of the session's events. It selects a new stop unless the user is busy with
// another thread. A face that chooses the selection itself does not pass on Stopped and Resumed.
func (m *Model) Handle(ctx context.Context, event debugger.Event) {
	switch e := event.(type) {
	case debugger.Stopped:
		if !m.selectIf(ctx, selectionOf(e.Stop, e.Focus), func() bool { return !m.isBusyWithAnother(e.Thread) }) {
			m.notify(Change{Parts: Threads | Breakpoints})
		}
	case debugger.Resumed:
		m.resumed(ctx, e.Stop)
	case debugger.ThreadsChanged:
		m.leaveEndedStep(ctx)
		m.notify(Change{Parts: Threads})
	case debugger.Navigated:
		m.change(Heap|Breakpoints, m.forgetRun)
		m.leaveEndedRun(ctx)
	case debugger.Exited:
		m.leaveEndedRun(ctx)
	case debugger.BreakpointChanged, debugger.ChecksChanged:
		m.notify(Change{Parts: Breakpoints})
	case debugger.ModulesChanged:
		m.notify(Change{Parts: Breakpoints}) // A module may lack checks.
		go m.followLoaded(ctx, true)
	case debugger.WatchpointEnded:
		m.Print("note", e.Text)
	case debugger.Leaked:
		m.read(func() { m.heap.Leaks = append(m.heap.Leaks, e.Allocations) })
		m.notify(Change{Parts: Heap, Passing: true})
	}
}

// forgetRun is for a program that starts again: its heap is another, and its values have not "changed" since
// the last stop. It needs the model's mutex.
func (m *Model) forgetRun() { m.heap, m.history = new(HeapView), new(history) }

// leaveEndedRun gives up the step and the stop of a program that has ended or been reloaded.
func (m *Model) leaveEndedRun(ctx context.Context) {
	m.read(func() { m.stepping = nil })
	if stop, _ := m.Selected(); stop == nil || stop.Thread.Stop() != stop {
		m.moveOn(ctx, stop)
	}
}

func (m *Model) attached() (session *debugger.Session) {
	m.read(func() { session = m.session })
	return session
}

// isBusyWithAnother reports that the user looks at another paused thread, or awaits the end of its step.
func (m *Model) isBusyWithAnother(thread *debugger.Thread) bool {
	if m.stepping != nil {
		return m.stepping != thread
	}
	if m.selected == nil || m.selected.stop == nil {
		return false
	}
	stop := m.selected.stop
	return stop.Thread != thread && stop.Thread.Stop() == stop
}

func (m *Model) resumed(ctx context.Context, stop *debugger.Stop) {
	switch selected, _ := m.Selected(); {
	case selected != stop:
		m.notify(Change{Parts: Threads, Passing: true})
	case m.options.Linger > 0:
		time.AfterFunc(m.options.Linger, func() { m.moveOn(ctx, stop) })
	default:
		m.moveOn(ctx, stop)
	}
}

// moveOn deselects a stop that is over, if it is still selected. It selects another paused thread in its
// place, unless the user is waiting for a step to end.
func (m *Model) moveOn(ctx context.Context, over *debugger.Stop) {
	threads := m.Threads()
	var next *selection
	if i := slices.IndexFunc(threads, func(t Thread) bool { return t.Stop != nil }); i >= 0 &&
		!slices.ContainsFunc(threads, func(t Thread) bool { return t.Stepping }) {
		next = selectionOf(threads[i].Stop, threads[i].Stop.Focus)
	}
	m.selectIf(ctx, next, func() bool {
		return m.selected == nil && over == nil || m.selected != nil && m.selected.stop == over
	})
}

// leaveEndedStep stops waiting for a thread that ended during its step.
func (m *Model) leaveEndedStep(ctx context.Context) {
	ended := false
	m.read(func() {
		if ended = m.stepping != nil && m.stepping.State() == debugger.Ended; ended {
			m.stepping = nil
		}
	})
	if ended {
		m.moveOn(ctx, nil)
	}
}
