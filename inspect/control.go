package inspect

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/wasmscope/wasmscope/debugger"
)

// Thread is a thread at one moment.
type Thread struct {
	ID        int
	Name, URL string
	State     debugger.State
	Stop      *debugger.Stop // nil unless it is paused
	// Selected marks the thread that the user is looking at. Stepping says that its step has yet to end.
	Selected, Stepping bool
}

// IsLeftPaused reports that the thread is paused while the user is looking at another.
func (t Thread) IsLeftPaused() bool { return t.Stop != nil && !t.Selected }

// Threads lists the session's threads.
func (m *Model) Threads() (list []Thread) {
	m.read(func() { list = m.threads() })
	return list
}

func (m *Model) threads() (list []Thread) {
	if m.session == nil {
		return nil
	}
	for _, t := range m.session.Threads() {
		selected := t == m.stepping || m.selected != nil && m.selected.stop != nil && m.selected.stop.Thread == t
		list = append(list, Thread{t.ID, t.Name, t.URL, t.State(), t.Stop(), selected, t == m.stepping})
	}
	return list
}

// Attach gives the breakpoints to a session, and adopts those that it has already. With nil, the
// model keeps them for the next one. The face must pass the session's events to [Model.Handle], and
// call [Model.BeforeStart] from the option of that name.
func (m *Model) Attach(ctx context.Context, session *debugger.Session) error {
	m.arming.Lock()
	stopAll := false
	m.read(func() {
		m.session, m.stepping, stopAll = session, nil, m.stopAll
		if m.adopt(session); session != nil {
			m.heap = new(HeapView)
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
		m.change(Heap|Breakpoints, func() { m.heap = new(HeapView) })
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

// move resumes or steps from the selected stop. A held key repeats the request, so a stop that has just ended is no error.
func (m *Model) move(isStep bool, act func(*debugger.Stop) error) error {
	var stop *debugger.Stop
	m.read(func() {
		if s := m.selected; s != nil && s.stop != nil && s.stop.Thread.Stop() == s.stop {
			if stop = s.stop; isStep {
				m.stepping = stop.Thread
			}
		}
	})
	if stop == nil {
		return nil
	}
	err := act(stop)
	if err == nil || errors.Is(err, debugger.ErrResumed) {
		return nil
	}
	m.change(Threads, func() { m.stepping = nil })
	return err
}

// Step steps the selected thread. It stays selected until the step ends, even if others stop.
func (m *Model) Step(ctx context.Context, kind debugger.StepKind) error {
	return m.move(true, func(stop *debugger.Stop) error { return stop.Step(ctx, kind) })
}

// RunTo resumes the selected thread until it reaches a location, written as for a breakpoint.
func (m *Model) RunTo(ctx context.Context, location string) error {
	return m.move(false, func(stop *debugger.Stop) error { return stop.RunTo(ctx, location) })
}

// Continue resumes the selected thread, or all of them while they pause together.
func (m *Model) Continue(ctx context.Context) error {
	return m.move(false, func(stop *debugger.Stop) error { return stop.Resume(ctx) })
}

// ContinueAll resumes every paused thread.
func (m *Model) ContinueAll(ctx context.Context) error {
	var failures []error
	for _, thread := range m.Threads() {
		if thread.Stop == nil {
			continue
		}
		if err := thread.Stop.Resume(ctx); !errors.Is(err, debugger.ErrResumed) {
			failures = append(failures, err)
		}
	}
	// The next stop is shown whichever thread makes it.
	m.change(Threads, func() { m.stepping = nil })
	return errors.Join(failures...)
}

// SetStopAll says whether all threads pause when one does, in this session and later ones.
func (m *Model) SetStopAll(stopAll bool) {
	m.change(Threads, func() { m.stopAll = stopAll })
	if session := m.attached(); session != nil {
		session.SetStopAll(stopAll)
	}
}

// StopsAll returns what [Model.SetStopAll] set.
func (m *Model) StopsAll() (stopAll bool) {
	m.read(func() { stopAll = m.stopAll })
	return stopAll
}
