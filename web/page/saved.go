package page

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/view/panel"
)

// saver stores a target's breakpoints and watches.
type saver struct {
	// restored stays false if what is stored cannot be read, so that it is not overwritten.
	restored atomic.Bool
	unsaved  atomic.Pointer[panel.Saved]
	storing  sync.Mutex
}

func (w *workspace) restore() {
	var saved panel.Saved
	text, err := w.page.host.Load(w.ctx, w.target.Key, w.page.server.Served)
	if err == nil && text != "" {
		// A newer format may not decode, but its version still does, and is the better reason.
		damage := json.Unmarshal([]byte(text), &saved)
		err = cmp.Or(w.panel.Restore(saved), damage)
	}
	if err != nil {
		w.page.report(fmt.Errorf("cannot restore or keep this target's breakpoints and watches: %w", err))
	}
	w.saver.restored.Store(err == nil)
	if first := w.target.Breakpoint; first != "" && len(w.panel.Breakpoints()) == 0 {
		w.page.report(w.panel.SetBreakpoint(w.ctx, debugger.BreakpointSpec{Location: first}))
	}
}

func (w *workspace) save(saved panel.Saved) {
	if !w.saver.restored.Load() {
		return
	}
	w.saver.unsaved.Store(&saved)
	go w.store()
}

// store writes the newest state, also if the workspace has just ended.
func (w *workspace) store() {
	w.saver.storing.Lock()
	defer w.saver.storing.Unlock()
	saved := w.saver.unsaved.Swap(nil)
	if saved == nil {
		return
	}
	text, err := json.Marshal(saved)
	if err == nil {
		err = w.page.host.Store(context.WithoutCancel(w.ctx), w.target.Key, w.page.server.Served, string(text))
	}
	if err != nil {
		w.page.report(fmt.Errorf("cannot save the breakpoints and watches: %w", err))
	}
}
