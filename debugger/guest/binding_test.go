package guest

import (
	"context"
	"strings"
	"testing"
	"time"
)

// jumpingClock passes any wait at once, and then calls tick.
type jumpingClock struct {
	elapsed time.Duration
	tick    func()
}

var epoch = time.Unix(1e9, 0)

func (c *jumpingClock) Now() time.Time { return epoch.Add(c.elapsed) }

func (c *jumpingClock) After(d time.Duration) <-chan time.Time {
	if c.elapsed += d; c.tick != nil {
		c.tick()
	}
	done := make(chan time.Time, 1)
	done <- c.Now()
	return done
}

func TestAHoldLastsUntilDevToolsHasCaughtUpWithItsLastQuestion(t *testing.T) {
	for _, c := range []struct {
		stage       Binding
		lateCalls   int           // how many catch-ups bring another question
		lag         time.Duration // how long each takes
		least, most time.Duration
	}{
		{Asked, 0, 0, 20 * time.Millisecond, 30 * time.Millisecond},
		{Asked, 4, 0, 60 * time.Millisecond, 90 * time.Millisecond},
		// The silence after a question may be only DevTools being slow.
		{Asked, 2, time.Second, 6 * time.Second, 7 * time.Second},
		{Unasked, 0, 0, 2 * time.Second, 2100 * time.Millisecond},
	} {
		clock, last, order := &jumpingClock{}, epoch, ""
		d := DevTools{clock, func() time.Time { return last }, func(context.Context) {
			if order += "D"; c.lateCalls > 0 {
				last, c.lateCalls, order = clock.Now(), c.lateCalls-1, order+"?"
			}
			clock.elapsed += c.lag
		}}
		bound := d.AwaitBinding(t.Context(), &Hold{CatchUp: func(context.Context) { order += "T" }}, func() Binding { return c.stage })
		if !bound || clock.elapsed < c.least || clock.elapsed > c.most || !strings.HasSuffix(order, "DTDTDT") {
			t.Errorf("%+v: bound is %v after %v and the catch-ups %s", c, bound, clock.elapsed, order)
		}
	}
}

func TestOnlyAPauseThatDevToolsNeverAsksAboutIsMissed(t *testing.T) {
	for _, c := range []struct {
		ran, asked time.Duration // both count from the resume
		lookups    int
		want       bool
	}{
		{20 * time.Millisecond, -3 * time.Second, 0, true},
		{20 * time.Millisecond, 900 * time.Millisecond, 1, false},
		{20 * time.Millisecond, -50 * time.Millisecond, 2, false},
		{50 * time.Millisecond, 10 * time.Millisecond, 1, true},
		{2 * time.Second, -3 * time.Second, 0, false},
	} {
		d := DevTools{&jumpingClock{elapsed: c.ran}, func() time.Time { return epoch.Add(c.asked) }, func(context.Context) {}}
		if got := d.Missed(t.Context(), epoch, epoch.Add(c.ran), func(time.Time) int { return c.lookups }); got != c.want {
			t.Errorf("%+v: %v", c, got)
		}
	}
}

func TestAHoldIsKnownEvenIfDevToolsHearsOfItFirst(t *testing.T) {
	var holds Holds
	var end func()
	clock, here := &jumpingClock{}, Place{"app.wasm", 3}
	held := func() int { return 1 }
	clock.tick = func() {
		if clock.elapsed >= 500*time.Millisecond && end == nil {
			end = holds.Begin(clock, here)
		}
	}
	if !holds.Covers(clock, here, held) {
		t.Error("the answer did not wait for the hold's place")
	}
	if before := clock.elapsed; holds.Covers(clock, Place{"app.wasm", 4}, held) || clock.elapsed > before {
		t.Error("another place is not cleared at once")
	}
	holds.Begin(clock, here)()
	if clock.elapsed += time.Second; !holds.Covers(clock, here, held) {
		t.Error("another thread's hold at the same place has ended this one")
	}
	end()
	if clock.elapsed += time.Second; holds.Covers(clock, here, held) {
		t.Error("the hold outlasts its end")
	}
}
