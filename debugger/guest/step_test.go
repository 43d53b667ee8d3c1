package guest

import (
	"testing"
	"time"

	"github.com/wasmscope/wasmscope/debugger/internal/backend"
	"github.com/wasmscope/wasmscope/debugger/internal/step"
)

var (
	origin, further = Place{"module", 1}, Place{"module", 2}
	// inLibrary is a pause, one call deeper than the origin, at which no step ends.
	inLibrary = step.Pause{Stack: make([]step.Frame, 3)}
)

func expectStep(clock Clock, kind step.Kind) *Step {
	left := make(chan struct{})
	close(left)
	return Expect(clock, kind, step.New(kind, step.Guest, step.SkipList{"*"}, inLibrary.Stack[1:], 0), Origin{Place: origin, Left: left})
}

// The editor asks for the code of the paused line too, which looks like the start of a step.
func TestOnlyAStepThatHasBegunKeepsAQuestionWaiting(t *testing.T) {
	for hasBegun, want := range map[bool]time.Duration{false: 0, true: patience} {
		clock, left := &jumpingClock{}, make(chan struct{})
		g := Expect(clock, step.Into, nil, Origin{origin, left, func() {
			if hasBegun {
				close(left)
			}
		}})
		if g.Passed(further) || clock.elapsed != want {
			t.Errorf("with a step begun: %v, the answer took %v", hasBegun, clock.elapsed)
		}
	}
}

func TestStepOverWaitsOnceForDevToolsToAsk(t *testing.T) {
	clock := &jumpingClock{}
	g := expectStep(clock, step.Over)
	for range 3 {
		if action, outcome := g.Next(inLibrary, backend.Cause{Stepped: true}, further); outcome != Stepping || action.Motion.Kind != backend.StepOut {
			t.Fatalf("the step goes on with %+v, %v", action, outcome)
		}
	}
	if clock.elapsed != patience {
		t.Errorf("it waited %v", clock.elapsed)
	}
}

func TestAPassedPlaceIsForgottenAfterAWhile(t *testing.T) {
	clock := &jumpingClock{}
	g := expectStep(clock, step.Into)
	g.Next(inLibrary, backend.Cause{Stepped: true}, further)
	if g.End(); !g.Passed(further) {
		t.Error("the place was not passed")
	}
	if clock.elapsed += time.Minute; g.Passed(further) {
		t.Error("a minute later the program could stop there for any reason")
	}
}

func TestAPauseWithoutAStepIsNotTakenForOne(t *testing.T) {
	for cause, want := range map[backend.Cause]Outcome{{}: Interrupted, {Breakpoint: true}: NeverBegun} {
		if _, got := expectStep(&jumpingClock{}, step.Into).Next(inLibrary, cause, further); got != want {
			t.Errorf("%+v means %v, want %v", cause, got, want)
		}
	}
}
