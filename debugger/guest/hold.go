package guest

import (
	"context"

	"github.com/wasmscope/wasmscope/objfile"
)

// Hold is a thread that waits before a module's first instruction. It must not refer to the module, or that would stay
// in memory: a hold travels in a context, and Go's timers keep their context even after they are stopped.
type Hold struct {
	// Offset is the instruction that it waits at.
	Offset objfile.CodeOffset
	// CatchUp returns once the thread has answered what any client sent it earlier about breakpoints.
	CatchUp func(context.Context)
	// Stay keeps the thread paused after the wait. Set it if DevTools has just put a breakpoint on this very
	// instruction, because V8 may no longer stop for that.
	Stay bool
}

type holdKey struct{}

// WithHold returns a context from which [HoldOf] gives the hold.
func WithHold(ctx context.Context, hold *Hold) context.Context {
	return context.WithValue(ctx, holdKey{}, hold)
}

// HoldOf returns the hold that a guest session's BeforeStart was called for.
func HoldOf(ctx context.Context) *Hold {
	hold, _ := ctx.Value(holdKey{}).(*Hold)
	return hold
}
