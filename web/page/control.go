package page

import (
	"errors"
	"fmt"

	"github.com/wasmscope/wasmscope/debugger"
)

// state returns the connection, and the stop that is shown.
func (w *workspace) state() (l link, at place) {
	w.page.read(func() { l, at = w.link, w.place })
	return l, at
}

// move runs something on the panel's stop, whose source may still be loading. Keys repeat, so a stop that has
// just ended is no failure.
func (w *workspace) move(act func(*debugger.Stop) error) error {
	if stop, _ := w.panel.Selected(); stop != nil {
		if err := act(stop); !errors.Is(err, debugger.ErrResumed) {
			return err
		}
	}
	return nil
}

func (w *workspace) step(kind debugger.StepKind) error {
	return w.move(func(stop *debugger.Stop) error { return stop.Step(w.ctx, kind) })
}

func (w *workspace) runTo(line int) error {
	doc := w.activeDocument()
	if doc == nil {
		return nil
	}
	return w.move(func(stop *debugger.Stop) error { return stop.RunTo(w.ctx, fmt.Sprintf("%s:%d", doc.path, line)) })
}

// resumeOrPause is one button and one key, as in DevTools. It also runs a finished program again.
func (w *workspace) resumeOrPause() error {
	stop, _ := w.panel.Selected()
	switch l, _ := w.state(); {
	case stop != nil:
		return w.move(func(stop *debugger.Stop) error { return stop.Resume(w.ctx) })
	case !l.isRunning():
		return w.restart()
	case l.session != nil:
		return l.session.Pause(w.ctx)
	}
	return nil
}

func (w *workspace) restart() error {
	l, _ := w.state()
	w.page.change(func() { w.page.problem = "" })
	if target := l.greeting.Description; l.session != nil && (!target.Node || !target.Launched) {
		w.panel.Print("note", "restarted")
		return l.session.Restart(w.ctx)
	}
	// The server launches afresh for each connection.
	var hangUp func()
	w.page.read(func() { hangUp = w.hangUp })
	hangUp()
	return nil
}

func (w *workspace) toggleStopAll() {
	w.page.change(func() {
		if w.stopAll = !w.stopAll; w.link.session != nil {
			w.link.session.SetStopAll(w.stopAll)
		}
	})
}

// selectFrame moves outwards on the stack by so many frames.
func (w *workspace) selectFrame(by int) {
	if stop, index := w.panel.Selected(); stop != nil && index+by >= 0 && index+by < len(stop.Frames) {
		w.panel.SelectFrame(w.ctx, index+by)
	}
}
