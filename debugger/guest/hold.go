package guest

import (
	"context"

	"github.com/wasmscope/wasmscope/objfile"
)

// Hold is a thread that waits before a module's first instruction. Nothing in it may lead to the module: a
// timer keeps its context, and so the hold, even once it is stopped.
type Hold struct {
	// Offset is the instruction that it waits at.
	Offset objfile.CodeOffset
	// CatchUp returns once the thread has answered what any client sent it earlier about breakpoints.
	CatchUp func(context.Context)
	// Stay is for whoever ends the wait to set, if DevTools has just put a breakpoint on the very instruction.
	// V8 may no longer stop for that one.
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
