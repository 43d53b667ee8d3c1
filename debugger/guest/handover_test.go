package guest

import (
	"testing"
	"time"
)

func TestAModuleWaitsForItsTwinOnlyWhileOneIsLikely(t *testing.T) {
	const never, size = time.Hour, 40 << 20
	for _, c := range []struct {
		first        TwinStage
		made, handed time.Duration
		want         bool
		waited       time.Duration
	}{
		{NoTwin, never, never, false, 0},
		{TwinWanted, never, never, false, 2 * time.Second},
		{TwinWanted, time.Second, 9 * time.Second, true, 9 * time.Second},
		{TwinWanted, time.Second, never, false, 18 * time.Second},
	} {
		clock := &jumpingClock{}
		got := DevTools{Clock: clock}.AwaitTwin(t.Context(), size, func() TwinStage {
			switch {
			case clock.elapsed >= c.handed:
				return TwinHanded
			case clock.elapsed >= c.made:
				return TwinMade
			}
			return c.first
		})
		if got != c.want || clock.elapsed != c.waited {
			t.Errorf("%+v: %v after %v", c, got, clock.elapsed)
		}
	}
}

func TestALargeModuleHasLongerToArrive(t *testing.T) {
	var arrivals Arrivals[string]
	clock := &jumpingClock{}
	arrivals.Expect(clock, "small", 1<<10)
	arrivals.Expect(clock, "large", 200<<20)
	clock.elapsed = 10 * time.Second
	if arrivals.Expect(clock, "small", 1<<10) || !arrivals.IsDue(clock, "small") || arrivals.IsDue(clock, "large") {
		t.Error("only the small module is due, and seeing it again changes nothing")
	}
	if arrivals.KeepOnly([]string{"large"}); arrivals.IsDue(clock, "small") {
		t.Error("a module that has gone is still awaited")
	}
}

func TestABurstLastsWhileQuestionsFollowClosely(t *testing.T) {
	var burst Burst
	clock := &jumpingClock{}
	for range 5 {
		burst.Extend(clock)
		if clock.elapsed += 150 * time.Millisecond; burst.IsOver(clock) {
			t.Fatalf("it is over after %v", clock.elapsed)
		}
	}
	if clock.elapsed += 50 * time.Millisecond; !burst.IsOver(clock) {
		t.Error("it outlasts a silence")
	}
}
