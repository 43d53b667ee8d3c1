package guest

import (
	"slices"
	"sync"
	"time"

	"github.com/wasmscope/wasmscope/debugger/internal/backend"
	"github.com/wasmscope/wasmscope/debugger/internal/step"
	"github.com/wasmscope/wasmscope/objfile"
)

// patience bounds each wait for DevTools and the session to hear of the same pause.
const patience = time.Second

// Place is an instruction of a module. The module is only compared, and is the session's *debugger.Module.
type Place struct {
	Module any
	Offset objfile.CodeOffset
}

// Origin is the pause that a step begins from.
type Origin struct {
	Place
	// Left is closed once the thread has left it.
	Left <-chan struct{}
	// CatchUp returns once the session has heard all that the thread has reported so far.
	CatchUp func()
}

// Step is a step that DevTools begins and a guest session finishes. V8 passes over a range only if every
// client's last step named it, so with a guest attached DevTools' step can end at the next instruction.
// Finishing it here also takes it through prologues and the skip list.
type Step struct {
	clock  Clock
	kind   step.Kind
	step   *step.Step
	origin Origin
	begun  bool // a pause has shown that DevTools did step

	asked     <-chan struct{} // closed once DevTools has asked about an instruction other than the origin
	noteAsked func()

	mu        sync.Mutex
	passed    []Place
	active    time.Time       // when the step was expected, or last paused
	pauseEnds <-chan struct{} // closed once the thread has left the step's latest pause
	changed   chan struct{}   // closed and replaced at each pause; nil once the step has ended
}

// Expect prepares to finish a step, made in [step.Guest] mode.
func Expect(clock Clock, kind step.Kind, steps *step.Step, origin Origin) *Step {
	asked := make(chan struct{})
	return &Step{
		clock: clock, kind: kind, step: steps, origin: origin,
		asked: asked, noteAsked: sync.OnceFunc(func() { close(asked) }),
		active: clock.Now(), changed: make(chan struct{}),
	}
}

// NoteQuestion says that DevTools has asked for the line of an instruction.
func (g *Step) NoteQuestion(at Place) {
	if at != g.origin.Place {
		g.noteAsked()
	}
}

// Passed reports whether the step has just paused at an instruction and gone on from there. While the step
// is under way it waits for the verdict, since DevTools may hear of a pause first.
func (g *Step) Passed(at Place) bool {
	// DevTools may even hear of the next pause before the session hears of the last one's end.
	if at != g.origin.Place && !isClosed(g.origin.Left) {
		g.origin.CatchUp()
	}
	var deadline <-chan time.Time
	for {
		g.mu.Lock()
		recent := g.clock.Now().Sub(g.active) < patience
		// A slow DevTools goes on asking about the way for as long as the thread stands at its end.
		standing := g.pauseEnds != nil && !isClosed(g.pauseEnds)
		passed, changed := (recent || standing) && slices.Contains(g.passed, at), g.changed
		g.mu.Unlock()
		moving := changed != nil && isClosed(g.origin.Left)
		if passed || !moving {
			return passed
		}
		if deadline == nil {
			deadline = g.clock.After(patience)
		}
		select {
		case <-changed:
		case <-deadline:
			return false
		}
	}
}

func isClosed(done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	default:
		return false
	}
}

// Outcome is what a pause means for a [Step].
type Outcome int

const (
	// Stepping means that the action applies.
	Stepping Outcome = iota
	// Interrupted means that DevTools has paused the thread, by a breakpoint, its button or an exception.
	Interrupted
	// NeverBegun means that DevTools resumed, and that the pause is the session's own, as at a logpoint.
	NeverBegun
)

// NotePause says that the step has paused, until a channel is closed.
func (g *Step) NotePause(ends <-chan struct{}) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.pauseEnds = ends
}

// Next judges a pause at a place, which is the zero place in JavaScript. It returns once DevTools is ready
// for the thread to move on. Calls must not overlap.
func (g *Step) Next(p step.Pause, cause backend.Cause, at Place) (step.Action, Outcome) {
	switch {
	case cause.Stepped:
	case !cause.Breakpoint && cause.Findings == nil:
		g.record(at, false)
		return step.Action{}, Interrupted
	case !g.begun && g.kind == step.Into:
		g.record(at, true)
		return step.Action{}, NeverBegun
	}
	action, first := g.step.Next(p), !g.begun
	g.begun = true
	g.record(at, !action.Arrived)
	// In Step over, DevTools asks for a pause's line before it shows the pause, and would show it even
	// if it had ended meanwhile.
	if first && !action.Arrived && at != (Place{}) && g.kind == step.Over {
		select {
		case <-g.asked:
		case <-g.clock.After(patience):
		}
	}
	return action, Stepping
}

// record publishes the verdict on a pause.
func (g *Step) record(at Place, passed bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.active = g.clock.Now()
	if g.passed = slices.DeleteFunc(g.passed, func(other Place) bool { return other == at }); passed {
		g.passed = append(g.passed, at)
	}
	if g.changed != nil {
		close(g.changed)
		if g.changed = nil; passed {
			g.changed = make(chan struct{})
		}
	}
}

// End says that the step will see no more pauses.
func (g *Step) End() {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.changed != nil {
		close(g.changed)
		g.changed = nil
	}
}
