package page

import (
	"errors"

	"github.com/wasmscope/wasmscope/inspect"
)

// state returns the connection, and the stop that is shown.
func (w *workspace) state() (l link, at place) {
	w.page.read(func() { l, at = w.link, w.place })
	return l, at
}

func (w *workspace) runTo(line int) error {
	doc := w.activeDocument()
	if doc == nil {
		return nil
	}
	return w.model.RunTo(w.ctx, inspect.SpecAt(doc.path, line).Location)
}

// resumeOrPause is one button and one key, as in DevTools. It also runs a finished program again.
func (w *workspace) resumeOrPause() error {
	stop, _ := w.model.Selected()
	switch l, _ := w.state(); {
	case stop != nil:
		return w.model.Continue(w.ctx)
	case !l.isRunning():
		return w.restart()
	case l.session != nil:
		return w.pause(l.session)
	}
	return nil
}

func (w *workspace) restart() error {
	l, _ := w.state()
	if !l.canRestart() {
		return errors.New("wasmscope did not start this Node process, so it cannot restart it: end it and start it again yourself")
	}
	w.page.change(func() { w.page.problem, w.link.idle = "", false })
	_ = w.model.Sync() // Another window may have added a breakpoint. The banner shows a failure.
	if l.session != nil && !l.greeting.Description.Node {
		w.model.Print("note", "restarted")
		return l.session.Restart(w.ctx)
	}
	// The server launches afresh for each connection.
	var hangUp func()
	w.page.read(func() { hangUp = w.hangUp })
	hangUp()
	return nil
}

// selectFrame moves outwards on the stack by so many frames.
func (w *workspace) selectFrame(by int) {
	_, index := w.model.Selected()
	w.model.SelectFrame(w.ctx, index+by)
}
