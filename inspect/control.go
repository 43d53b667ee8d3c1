package inspect

import (
	"context"
	"errors"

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
// If it stands in a library while the program's own frame is shown, a step over or into leaves the library.
func (m *Model) Step(ctx context.Context, kind debugger.StepKind) error {
	if stop, index := m.Selected(); stop != nil && stop.Focus > 0 && index >= stop.Focus && kind != debugger.StepInstruction {
		kind = debugger.StepOut
	}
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
