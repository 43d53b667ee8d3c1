package debugger

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/wasmscope/wasmscope/cdp"
)

// Reason is why a thread stopped.
type Reason string

// The reasons for a stop.
const (
	ReasonBreakpoint Reason = "breakpoint"
	ReasonStep       Reason = "step"
	ReasonTrap       Reason = "trap"  // also an abort, a panic or an uncaught exception
	ReasonPause      Reason = "pause" // on request, at a debugger statement, or by another client
)

// Stop is a thread standing still. Its fields never change. Its methods and frames fail with [ErrResumed]
// once the thread has moved on.
type Stop struct {
	Thread *Thread
	Reason Reason
	// Breakpoints holds the IDs of those that were hit.
	Breakpoints []int
	// Description is a trap's message, or why a breakpoint's condition could not be evaluated.
	Description string
	// Frames is the call stack, innermost first, with inlined calls and JavaScript.
	Frames []*Frame
	// Focus is the index of the frame to show first. After a trap or a pause within a library, it is the
	// innermost one in the program's own source; otherwise it is 0.
	Focus int

	pause      *pause
	hidden     int  // inlined calls that begin at this very instruction, and that the user has yet to enter
	requested  bool // it has no cause but a request
	withOthers bool // the request was another thread's stop
}

func (stop *Stop) readFrames() {
	stop.Frames = nil
	for _, call := range stop.pause.CallFrames {
		stop.Frames = append(stop.Frames, call.frames()...)
	}
	stop.Frames = stop.Frames[min(stop.hidden, max(0, len(stop.Frames)-1)):]
	for n := len(stop.Frames); n > 1 && stop.Frames[n-1].inHost(); n-- {
		stop.Frames = stop.Frames[:n-1]
	}
	if stop.Reason == ReasonTrap || stop.requested {
		skip := skipList(stop.Thread.session.SkipList())
		own := func(f *Frame) bool { return !f.JavaScript && !skip.skips(f.Position) }
		stop.Focus = max(0, slices.IndexFunc(stop.Frames, own))
	}
}

// replace reports another stop in place of this one, without the thread moving.
func (stop *Stop) replace(next *Stop) error {
	p, s := stop.pause, stop.Thread.session
	next.readFrames()
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := stop.check(); err != nil {
		return err
	}
	if p.stop = next; !stop.withOthers {
		s.events.push(Resumed{stop})
	}
	if !next.withOthers {
		s.events.push(Stopped{next})
	}
	return nil
}

// renew reads the frames again, with new debug information.
func (stop *Stop) renew() {
	next := *stop
	next.hidden = 0
	_ = stop.replace(&next) // A stop that is over needs no renewing.
}

// check needs the session's mutex.
func (stop *Stop) check() error {
	if err := context.Cause(stop.pause.ctx); err != nil {
		return err
	}
	if stop.pause.stop != stop {
		return ErrResumed
	}
	return nil
}

// Done is closed when the thread moves on or ends.
func (stop *Stop) Done() <-chan struct{} { return stop.pause.ctx.Done() }

// Resume lets the thread run on.
func (stop *Stop) Resume(ctx context.Context) error {
	return stop.leave(ctx, nil, resumeMethod, nil)
}

func (stop *Stop) leave(ctx context.Context, st *step, method string, params any) error {
	t := stop.Thread
	call, err := stop.pause.leave(st, method, params)
	if err != nil {
		return err
	}
	t.session.releaseOthers()
	// A thread may end before it answers, and the events say so.
	if err := call.Wait(ctx, nil); t.ctx.Err() == nil && !errors.Is(err, cdp.ErrDetached) && !errors.Is(err, cdp.ErrClosed) {
		return err
	}
	return nil
}

// RunTo resumes until the thread reaches a location, written as for a breakpoint, or stops for another reason.
func (stop *Stop) RunTo(ctx context.Context, location string) error {
	t, s := stop.Thread, stop.Thread.session
	goal := &breakpoint{spec: BreakpointSpec{Location: location}, runTo: t, bindings: map[*Module]*binding{}}
	s.mu.Lock()
	err := stop.check()
	if err == nil {
		s.breakpoints = append(s.breakpoints, goal)
	}
	s.mu.Unlock()
	if err != nil {
		return err
	}
	t.armScripts(ctx)
	s.mu.Lock()
	state := s.describe(goal)
	if len(state.Places) == 0 {
		s.dropBreakpoints(func(b *breakpoint) bool { return b == goal })
	}
	s.mu.Unlock()
	if len(state.Places) == 0 {
		return fmt.Errorf("cannot run to %s: %s", location, state.Problem)
	}
	return stop.Resume(ctx)
}
