package guest

import (
	"context"
	"time"
)

const (
	// burstGap is the longest silence within one burst of DevTools' questions.
	burstGap = 200 * time.Millisecond
	// resumePoll is how often DevTools is asked whether a pause lasts, when no session reports its end.
	resumePoll = 200 * time.Millisecond
)

// Burst is a run of questions about values. What was read stays good within one, but between two the Console or
// another thread may have written.
type Burst struct{ lastAnswer time.Time }

// Extend notes that a question has just been answered.
func (b *Burst) Extend(clock Clock) { b.lastAnswer = clock.Now() }

// IsOver reports whether a question that comes now begins another burst.
func (b *Burst) IsOver(clock Clock) bool { return clock.Now().Sub(b.lastAnswer) >= burstGap }

// AwaitResume polls until a pause is over. DevTools does not tell a plugin of that.
func (d DevTools) AwaitResume(ctx context.Context, isOver func() bool) {
	for d.sleep(ctx, resumePoll) {
		if isOver() {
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
// DevTools asks the plugin several times for the line of a pause that it does hear of. The times are those at which
// the session heard of the last resume and of this pause, and lookups counts such questions since a moment.
func (d DevTools) Missed(ctx context.Context, resumed, paused time.Time, lookups func(since time.Time) int) bool {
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
	// A single question that came before this pause is a late one about the last.
	since := resumed.Add(-burstGap)
	return ctx.Err() == nil && (d.LastCall().Before(since) || d.LastCall().Before(paused) && lookups(since) <= 1)
}
