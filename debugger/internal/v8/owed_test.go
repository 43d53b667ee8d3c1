package v8

import (
	"testing"

	"github.com/wasmscope/wasmscope/debugger/internal/backend"
)

func TestADormantRequestAnswersOnlyAPauseAsTheNextTaskBegins(t *testing.T) {
	type pause struct {
		cause backend.Cause
		depth int
		want  answer
	}
	hold, breakpoint := backend.Cause{Holding: true}, backend.Cause{Breakpoint: true}
	for name, pauses := range map[string][]pause{
		"once":               {{hold, 1, answersOrder}, {depth: 1, want: answersRequest}, {depth: 1, want: answersNothing}},
		"within a task":      {{depth: 3, want: answersNothing}},
		"after a breakpoint": {{breakpoint, 3, answersNothing}, {depth: 1, want: answersNothing}},
	} {
		owed := owedPauses{dormant: 1}
		for i, p := range pauses {
			if got := owed.paused(p.cause, p.depth, backend.Settings{}); got != p.want {
				t.Errorf("%s: pause %d answers %d, want %d", name, i+1, got, p.want)
			}
		}
	}
}

func TestAStepAnswersOnlyARequestThatOverlappedAHold(t *testing.T) {
	hold, step := backend.Cause{Holding: true}, backend.Cause{Stepped: true}
	owed := owedPauses{requests: 3, asked: true}
	if got := owed.paused(step, 1, backend.Settings{}); got != answersNothing {
		t.Errorf("another client's step answers %d", got)
	}
	owed.asked = true
	owed.paused(hold, 1, backend.Settings{})
	if got := owed.paused(step, 1, backend.Settings{}); got != answersRequest {
		t.Errorf("the step after a hold answers %d", got)
	}
	if got := owed.paused(step, 1, backend.Settings{}); got != answersNothing {
		t.Errorf("a later step answers %d", got)
	}
}
