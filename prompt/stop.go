//go:build !js

package prompt

import (
	"errors"
	"slices"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/view"
)

// stopContext is how many lines of source are printed on each side of a stop that is not a step's.
const stopContext = 2

// A call tells one frame from another across steps.
type call struct {
	thread         *debugger.Thread
	depth          int
	function, file string
}

func callOf(stop *debugger.Stop, index int) call {
	frame := stop.Frames[index]
	return call{stop.Thread, len(stop.Frames) - index, frame.Function, frame.File}
}

// selected returns the selected stop and the index of its selected frame.
func (p *prompt) selected() (*debugger.Stop, int, error) {
	stop, index := p.model.Selected()
	switch {
	case p.program == nil:
		return nil, 0, errNotRunning
	case stop == nil || stop.Thread.Stop() != stop:
		return nil, 0, errors.New("the program is not paused: continue waits for a breakpoint, and Ctrl-C then pauses it")
	case index >= len(stop.Frames):
		return nil, 0, errors.New("this thread has no stack")
	}
	return stop, index, nil
}

func (p *prompt) frame() (*debugger.Frame, error) {
	stop, index, err := p.selected()
	if err != nil {
		return nil, err
	}
	return stop.Frames[index], nil
}

// showStop prints where the program has stopped, if it has, and then the displays.
func (p *prompt) showStop(stop *debugger.Stop) error {
	if stop == nil {
		return nil
	}
	p.failed = p.failed || stop.Reason == debugger.ReasonTrap
	shown := p.describe(stop)
	var failures []error
	for _, id := range p.model.BreakpointIDs(stop.Breakpoints...) {
		if p.temporary[id] {
			failures = append(failures, p.model.RemoveBreakpoint(p.life, id))
		}
	}
	if len(stop.Frames) == 0 {
		return p.out.Heading(shown)
	}
	frame := stop.Frames[stop.Focus]
	if stop.Reason == debugger.ReasonStep {
		if stop.Thread != p.shown.thread {
			p.print("Thread %d, %s", stop.Thread.ID, stop.Thread.Name)
		}
		isElsewhere := callOf(stop, stop.Focus) != p.shown || frame.Uncertain
		failures = append(failures, p.showFrame(stop, stop.Focus, isElsewhere))
	} else {
		p.shown = callOf(stop, stop.Focus)
		failures = append(failures, p.out.Heading(shown), p.showSource(frame, stopContext), p.showArguments(frame))
	}
	for _, returned := range stop.Returned {
		failures = append(failures, p.out.Returned(returned.Value().Snapshot(dwarfeval.SnapshotOptions{})))
	}
	if stop.Reason == debugger.ReasonTrap {
		failures = append(failures, p.out.Stack(shown.Frames, stop.Focus))
	}
	if stop.Block != nil {
		failures = append(failures, p.out.Block(stop.Block))
	}
	return errors.Join(append(failures, p.showDisplays(p.displays))...)
}

// showFrame prints a frame's line of source. It names the frame first if asked to, or if there is no source.
func (p *prompt) showFrame(stop *debugger.Stop, index int, named bool) error {
	frame := stop.Frames[index]
	p.shown = callOf(stop, index)
	if !named && p.sourceOf(frame).has(frame.Line) {
		return p.showSource(frame, 0)
	}
	return errors.Join(p.out.Frame(index, view.Frame(frame.Position), true), p.showSource(frame, 0), p.showArguments(frame))
}

func (p *prompt) showArguments(frame *debugger.Frame) error {
	arguments, _ := variablesOf(frame, dwarfeval.Argument) // Asking for them says why there are none.
	return p.out.Values(arguments)
}

// variablesOf reads a frame's variables of some kinds, or else the globals of its unit.
func variablesOf(frame *debugger.Frame, kinds ...dwarfeval.VariableKind) (values []dwarfeval.Snapshot, err error) {
	scope, err := frame.Scope()
	if err != nil {
		return nil, err
	}
	variables := scope.Variables()
	if slices.Contains(kinds, dwarfeval.Global) {
		variables = scope.Globals()
	}
	for _, variable := range variables {
		if slices.Contains(kinds, variable.Kind) {
			values = append(values, scope.Read(variable).Snapshot(dwarfeval.SnapshotOptions{}))
		}
	}
	return values, nil
}
