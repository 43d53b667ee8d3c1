package v8

import (
	"context"
	"time"

	"github.com/wasmscope/wasmscope/cdp"
)

// V8 reports each test of a condition as a new script, and Chrome keeps those reports in the page's process
// until its task ends or a command is answered. Over a long loop they would fill its memory, and then all be
// delivered while the user waits for the stop. So a thread with conditions is sent commands as it runs.
const (
	drainBusy = 8 * time.Millisecond
	drainIdle = 100 * time.Millisecond
)

// CatchUp returns once the thread has delivered what it held back, and answered what any client sent it earlier
// about breakpoints. Of the few commands that a busy or held thread takes, this one changes nothing.
func (t *thread) CatchUp(ctx context.Context) {
	_ = t.call(ctx, "Debugger.removeBreakpoint", cdp.Params{"breakpointId": ""}, nil)
}

// drainWhileFiltering keeps those commands going for as long as the script has a filter. It runs within the thread's inTurn.
func (sc *script) drainWhileFiltering() {
	filtering := false
	for _, site := range sc.armed {
		filtering = filtering || site.filter.Text != ""
	}
	switch {
	case filtering && sc.stopDraining == nil:
		var ctx context.Context
		ctx, sc.stopDraining = context.WithCancel(sc.thread.ctx)
		go sc.thread.drain(ctx)
	case !filtering && sc.stopDraining != nil:
		sc.stopDraining()
		sc.stopDraining = nil
	}
}

func (t *thread) drain(ctx context.Context) {
	for wait := drainIdle; ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
		if wait = drainIdle; t.isPaused() {
			continue
		}
		if t.settleTally(ctx); t.evaluated.Swap(false) {
			wait = drainBusy
		}
	}
}
