package debugger

import (
	"context"
	"fmt"
	"slices"

	"github.com/wasmscope/wasmscope/debugger/internal/step"
)

// StepKind is a way to step.
type StepKind string

// The kinds of step. All but StepInstruction pass through code without lines and code on the skip list.
const (
	StepOver        StepKind = "over"        // to the next line of this call, or back to its caller
	StepInto        StepKind = "into"        // the same, but stopping in any function that is called
	StepOut         StepKind = "out"         // back to the caller
	StepInstruction StepKind = "instruction" // one instruction, into calls
)

// Step moves the thread on. A [Stopped] event follows, unless the program ends or returns to the event loop
// first. Breakpoints on the way still hit.
func (stop *Stop) Step(ctx context.Context, kind StepKind) error {
	if !slices.Contains([]StepKind{StepOver, StepInto, StepOut, StepInstruction}, kind) {
		return fmt.Errorf("%q is no kind of step: use over, into, out or instruction", kind)
	}
	s, from := stop.Thread.session, stop.pause.forStep()
	if len(from.Stack) == 0 {
		return stop.Resume(ctx)
	}
	mode := step.Fast
	if s.plainSteps.Load() {
		mode = step.Plain
	}
	st := &stepping{returns{step: step.New(step.Kind(kind), mode, s.SkipList(), from.Stack, stop.hidden)}}
	v := verdictOf(st.step.Begin(from, stop.hidden), st)
	if v.stop != nil {
		return stop.replace(v.stop)
	}
	return stop.leave(ctx, v)
}

// stepping is the journey of a step that this session began.
type stepping struct{ returns }

func (st *stepping) advance(p *pause) verdict {
	seen := p.forStep()
	if p.ctx.Err() != nil { // The stack may lack its modules, and the loop will drop the verdict anyway.
		return verdict{journey: st}
	}
	return verdictOf(st.step.Next(seen), st)
}

func (*stepping) end() {}

func verdictOf(action step.Action, goesOn journey) verdict {
	switch {
	case action.Arrived:
		return verdict{stop: &Stop{Reason: ReasonStep, hidden: action.Hidden}}
	case action.Abandoned:
		return verdict{motion: action.Motion}
	}
	action.Motion.ToBreakpoint = len(action.Breakpoints) > 0
	return verdict{motion: action.Motion, journey: goesOn, breakpoints: action.Breakpoints, skipsCalls: action.SkipsCalls}
}

// RunTo resumes until the thread reaches a location, written as for a breakpoint, or stops for another reason.
func (stop *Stop) RunTo(ctx context.Context, location string) error {
	t, s := stop.Thread, stop.Thread.session
	goal := &breakpoint{spec: BreakpointSpec{Location: location}, runTo: t, bindings: map[*Module]*binding{}}
	if err := stop.do(func(*loop) error {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.breakpoints = append(s.breakpoints, goal)
		return nil
	}); err != nil {
		return err
	}
	err := t.armScripts(ctx)
	s.mu.Lock()
	state := s.describe(goal)
	s.mu.Unlock()
	if err == nil && len(state.Places) == 0 {
		err = fmt.Errorf("cannot run to %s: %s", location, state.Problem)
	}
	if err == nil {
		err = stop.Resume(ctx)
	}
	if err != nil {
		t.dropGoal()
	}
	return err
}

// dropGoal removes the hidden breakpoint of [Stop.RunTo], if the thread has one. It does not wait.
func (t *Thread) dropGoal() {
	s := t.session
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.dropBreakpoints(func(b *breakpoint) bool { return b.runTo == t }) {
		for _, sc := range t.scripts {
			sc.sendBreakpoints()
		}
	}
}
