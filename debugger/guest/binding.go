package guest

import (
	"context"
	"time"
)

// DevTools binds gutter breakpoints while a module already runs, and does not say when it is done.
// So a module waits before its first instruction until DevTools' calls to the plugin go quiet.
const (
	// quietAfterAsking is enough once DevTools has asked where each file's breakpoints go.
	quietAfterAsking = 200 * time.Millisecond
	// quietWithoutAsking is how long it has to begin asking.
	quietWithoutAsking = 2 * time.Second
	// HoldDeadline bounds the wait, apart from the time that DevTools takes to copy the module.
	HoldDeadline = 15 * time.Second
	pollInterval = 20 * time.Millisecond
)

// DevTools is what can be seen of it.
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
		// it has the thread remove it, asks the plugin again, and has the thread set it: that is two rounds.
		for range 2 {
			d.CatchUp(ctx)
			hold.CatchUp(ctx)
		}
		if isOver() {
			return ctx.Err() == nil
		}
	}
	return false
}

// AwaitQuestions lets DevTools ask where the breakpoints of a module go that it has just been given.
func (d DevTools) AwaitQuestions(ctx context.Context) {
	const quiet, rounds = quietAfterAsking / 4, 20
	for range rounds {
		if !d.sleep(ctx, quiet) || d.isQuietFor(quiet) {
			return
		}
	}
}

// AwaitGlance lets DevTools finish its first questions about a pause that is about to end. Answered any
// later, they would leave it showing the program as paused.
func (d DevTools) AwaitGlance(ctx context.Context) {
	const quiet, deadline = 15 * time.Millisecond, 500 * time.Millisecond
	for began := d.Clock.Now(); d.Clock.Now().Sub(began) < deadline; {
		// The questions may have come just before the session heard of the pause.
		if d.LastCall().After(began.Add(-quiet)) && d.isQuietFor(quiet) || !d.sleep(ctx, quiet/3) {
			return
		}
	}
}

// AwaitDrawing waits until DevTools has drawn the call stack and the scopes of a pause.
func (d DevTools) AwaitDrawing(ctx context.Context) {
	const quiet, rounds = 400 * time.Millisecond, 20
	for range rounds {
		if d.CatchUp(ctx); !d.sleep(ctx, quiet) {
			return
		}
		if d.CatchUp(ctx); d.isQuietFor(2 * quiet) {
			return
		}
	}
}

// Missed reports that DevTools was not told of a pause that has just begun, and so will never end it.
// Its "Force script execution" has V8 skip all pauses for half a second, but V8 still pauses for other clients.
// DevTools asks the plugin about every pause in a module that it does hear of.
func (d DevTools) Missed(ctx context.Context, resumed time.Time) bool {
	const forced, patience = 600 * time.Millisecond, time.Second
	if d.Clock.Now().Sub(resumed) > forced {
		return false
	}
	for range 2 {
		if !d.sleep(ctx, patience/2) {
			return false
		}
		d.CatchUp(ctx)
	}
	// It may have asked about the pause before the session heard that the last one had ended.
	return ctx.Err() == nil && d.LastCall().Before(resumed.Add(-quietAfterAsking))
}
