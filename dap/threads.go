//go:build !js

package dap

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	protocol "github.com/google/go-dap"
	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/dwarfeval"
)

func (a *adapter) liveThreads() []*debugger.Thread {
	if r := a.run.Load(); r != nil {
		return r.session.Threads()
	}
	return nil
}

func (a *adapter) threads(context.Context, none) (any, error) {
	list := []protocol.Thread{}
	for _, t := range a.liveThreads() {
		list = append(list, protocol.Thread{Id: t.ID, Name: t.Name})
	}
	return protocol.ThreadsResponseBody{Threads: list}, nil
}

func (a *adapter) thread(id int) (*debugger.Thread, error) {
	for _, t := range a.liveThreads() {
		if t.ID == id {
			return t, nil
		}
	}
	return nil, fmt.Errorf("there is no thread %d", id)
}

func (a *adapter) stopOf(threadID int) (*debugger.Stop, error) {
	t, err := a.thread(threadID)
	if err != nil {
		return nil, err
	}
	if stop := t.Stop(); stop != nil {
		return stop, nil
	}
	return nil, errNotStopped
}

func isOver(stop *debugger.Stop) bool {
	select {
	case <-stop.Done():
		return true
	default:
		return false
	}
}

// reportThreads tells the editor which threads have started, ended, run on, or paused with another.
func (a *adapter) reportThreads(r *run, threads []*debugger.Thread) {
	for t, told := range r.told {
		if told != nil && (isOver(told) || !slices.Contains(threads, t)) {
			r.told[t] = nil
			a.event("continued", continuedBody{ThreadID: t.ID})
		}
		if !slices.Contains(threads, t) {
			delete(r.told, t)
			a.event("thread", protocol.ThreadEventBody{Reason: "exited", ThreadId: t.ID})
		}
	}
	for _, t := range threads {
		if _, known := r.told[t]; !known {
			r.told[t] = nil
			a.event("thread", protocol.ThreadEventBody{Reason: "started", ThreadId: t.ID})
		}
		if stop := t.Stop(); stop != nil && stop.IsWithOthers() && r.told[t] != stop {
			r.told[t] = stop
			a.event("stopped", protocol.StoppedEventBody{Reason: "pause", Description: "Paused with another thread", ThreadId: t.ID, PreserveFocusHint: true})
		}
	}
}

// continuedBody always states allThreadsContinued, since editors take its absence for true.
type continuedBody struct {
	ThreadID            int  `json:"threadId"`
	AllThreadsContinued bool `json:"allThreadsContinued"`
}

func (a *adapter) reportStop(r *run, stop *debugger.Stop) {
	if a.reportThreads(r, r.session.Threads()); isOver(stop) {
		return
	}
	r.told[stop.Thread] = stop
	r.stops++
	body := protocol.StoppedEventBody{ThreadId: stop.Thread.ID, Reason: string(stop.Reason), Text: stop.Description}
	var kind breakpointKind
	if body.HitBreakpointIds, kind = a.breakpoints.hit(stop.Breakpoints); kind != "" {
		body.Reason = string(kind)
	}
	if stop.Reason == debugger.ReasonTrap || stop.Cause != "" {
		body.Reason = string(exceptionBreakpoint)
	} else if stop.Description != "" { // Editors show the text only of an exception.
		body.Description = stop.Description
		a.say(stop.Description)
	}
	a.printExpressions(r, stop)
	a.event("stopped", body)
}

// printExpressions prints those that the configuration asks for at each stop.
func (a *adapter) printExpressions(r *run, stop *debugger.Stop) {
	if len(stop.Frames) == 0 {
		return
	}
	frame := stop.Frames[stop.Focus]
	for _, expression := range a.config.Print {
		var snapshot dwarfeval.Snapshot
		if value, err := frame.EvaluateOnce(context.Background(), expression); err != nil {
			snapshot.Error = err.Error()
		} else {
			snapshot = value.Snapshot(dwarfeval.SnapshotOptions{})
		}
		a.printAt(r, "console", expression+" = "+snapshot.Marked(), frame.Position)
	}
}

func (a *adapter) exceptionInfo(_ context.Context, arguments protocol.ExceptionInfoArguments) (any, error) {
	stop, err := a.stopOf(arguments.ThreadId)
	if err != nil {
		return nil, err
	}
	if stop.Reason != debugger.ReasonTrap && stop.Cause == "" {
		return nil, errors.New("this thread has not stopped at a trap or a throw")
	}
	info := protocol.ExceptionInfoResponseBody{ExceptionId: cmp.Or(string(stop.Cause), "trap"), Description: stop.Description, BreakMode: "always"}
	if block := stop.Block; block != nil {
		info.Details = &protocol.ExceptionDetails{
			StackTrace: stackText("The block was freed", block.Freed) + stackText("The block was allocated", block.Allocated),
		}
	}
	return info, nil
}

// move ends a thread's stop by some action, or ends the run if it has had all the stops that were asked for.
func (a *adapter) move(threadID int, act func(*debugger.Stop) error) error {
	stop, err := a.stopOf(threadID)
	if err != nil {
		return err
	}
	r := a.run.Load()
	if limit := a.config.MaxStops; limit > 0 && r.stops >= limit {
		a.afterAnswer = append(a.afterAnswer, a.finish)
		return nil
	}
	if err := act(stop); err != nil && !errors.Is(err, debugger.ErrResumed) {
		return err
	}
	// The answer tells the editor that the thread runs. An event too would make each step flicker.
	if _, known := r.told[stop.Thread]; known {
		r.told[stop.Thread] = nil
	}
	return nil
}

// resume lets one thread run on. The user may have yet to look at the stop of another.
func (a *adapter) resume(ctx context.Context, arguments protocol.ContinueArguments) (any, error) {
	if err := a.move(arguments.ThreadId, func(stop *debugger.Stop) error { return stop.Resume(ctx) }); err != nil {
		return nil, err
	}
	all := true
	for _, told := range a.run.Load().told {
		all = all && (told == nil || isOver(told))
	}
	return protocol.ContinueResponseBody{AllThreadsContinued: all}, nil
}

// stepper returns the handler for a kind of step. The three requests have the arguments of next in common.
func stepper(kind debugger.StepKind) func(*adapter, context.Context, protocol.NextArguments) (any, error) {
	return func(a *adapter, ctx context.Context, arguments protocol.NextArguments) (any, error) {
		kind := kind
		if arguments.Granularity == "instruction" && kind != debugger.StepOut {
			kind = debugger.StepInstruction
		}
		return nil, a.move(arguments.ThreadId, func(stop *debugger.Stop) error { return stop.Step(ctx, kind) })
	}
}

// pause takes the main thread to stand for the whole program, because editors name it when the user has chosen
// none, and in a page it is often idle while a worker is busy.
func (a *adapter) pause(ctx context.Context, arguments protocol.PauseArguments) (any, error) {
	t, err := a.thread(arguments.ThreadId)
	if err != nil {
		return nil, err
	}
	if t.Kind == debugger.MainThread && t.Stop() == nil {
		return nil, a.run.Load().session.Pause(ctx)
	}
	return nil, t.Pause(ctx)
}
