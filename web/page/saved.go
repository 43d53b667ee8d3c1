package page

import (
	"context"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/inspect"
)

// storage returns the place of the breakpoints and watches that are saved under a key.
func (w *workspace) storage(key string) inspect.Storage {
	at := func(key string, served bool) inspect.Swap {
		return func(ctx context.Context, expected, next string) (inspect.Swapped, error) {
			return w.page.host.Swap(ctx, SwapRequest{Key: key, Served: served, Expected: expected, Next: next})
		}
	}
	return inspect.Storage{Store: at(key, w.page.server.Served), Drafts: at("draft "+key, false)}
}

func (w *workspace) restore() {
	_ = w.model.Keep(w.ctx, w.storage(w.target.Key)) // The banner shows a failure.
	if first := w.target.Breakpoint; first != "" && len(w.model.Breakpoints()) == 0 {
		_, err := w.model.AddBreakpoint(w.ctx, debugger.BreakpointSpec{Location: first})
		w.page.report(err)
	}
}
