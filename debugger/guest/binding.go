package guest

import (
	"context"
	"time"
)

// DevTools binds gutter breakpoints while a module already runs, and does not say when it is done.
// So a module waits before its first instruction until DevTools' calls to the plugin go quiet.
const (
	// quietAfterAsking suggests that DevTools is done, once it has asked where each file's breakpoints go.
	quietAfterAsking = 20 * time.Millisecond
	// quietWithoutAsking is how long it has to begin asking.
	quietWithoutAsking = 2 * time.Second
	pollInterval       = 5 * time.Millisecond
)

// DevTools is what a guest can observe of DevTools.
type DevTools struct {
	Clock Clock
	// LastCall returns when it last called the plugin.
	LastCall func() time.Time
	// CatchUp returns when it has worked through what it was sent so far.
	CatchUp func(context.Context)
}

// Binding is how far DevTools has got with a module's breakpoints.
type Binding int

// The stages of binding.
const (
	Loading   Binding = iota // the plugin does not have the module yet
	Unasked                  // DevTools has not asked about some file that may have breakpoints
	Asked                    // it has asked about them all
	Elsewhere                // another extension has the module
)

func (d DevTools) sleep(ctx context.Context, length time.Duration) bool {
	select {
	case <-d.Clock.After(length):
		return true
	case <-ctx.Done():
		return false
	}
}

func (d DevTools) isQuietFor(length time.Duration) bool {
	return d.Clock.Now().Sub(d.LastCall()) > length
}

// AwaitBinding reports whether DevTools has set its breakpoints before the context ended.
func (d DevTools) AwaitBinding(ctx context.Context, hold *Hold, stage func() Binding) bool {
	began := d.Clock.Now()
	isOver := func() bool {
		quiet, waits := map[Binding]time.Duration{Unasked: quietWithoutAsking, Asked: quietAfterAsking}[stage()]
		return waits && d.isQuietFor(quiet) && d.Clock.Now().Sub(began) > quiet
	}
	for stage() != Elsewhere && d.sleep(ctx, pollInterval) {
		if !isOver() {
			continue
		}
		// DevTools may be quiet only because it, or the thread that it waits for, is behind. To move a breakpoint
		// it has the thread remove it, asks the plugin again, and has the thread set it. So it is done once all
		// three could have happened, and it has asked nothing meanwhile.
		before := d.LastCall()
		for range 3 {
			d.CatchUp(ctx)
			hold.CatchUp(ctx)
		}
		if d.LastCall().Equal(before) && isOver() {
			return ctx.Err() == nil
		}
	}
	return false
}

// AwaitQuestions lets DevTools ask where the breakpoints of a module go that it has just been given.
func (d DevTools) AwaitQuestions(ctx context.Context) {
	const quiet, rounds = 50 * time.Millisecond, 20
	for range rounds {
		if !d.sleep(ctx, quiet) || d.isQuietFor(quiet) {
			return
		}
	}
}
