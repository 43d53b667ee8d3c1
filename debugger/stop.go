package debugger

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"

	"github.com/wasmscope/wasmscope/debugger/internal/backend"
	"github.com/wasmscope/wasmscope/debugger/internal/step"
	"github.com/wasmscope/wasmscope/diagnose/crash"
)

// Reason is why a thread stopped.
type Reason string

// The reasons for a stop.
const (
	ReasonBreakpoint Reason = "breakpoint"
	ReasonStep       Reason = "step"
	ReasonTrap       Reason = "trap" // also an abort, a panic or an uncaught exception
	ReasonWatchpoint Reason = "watchpoint"
	ReasonPause      Reason = "pause" // on request, at a debugger statement, or by another client
)

// Stop is a thread standing still. Its fields never change. Its methods and frames fail with [ErrResumed]
// once the thread has moved on.
type Stop struct {
	Thread *Thread
	Reason Reason
	// Breakpoints holds the IDs of those that were hit.
	Breakpoints []int
	// Cause is the kind of a trap, where that is known, and [crash.Exception] at a breakpoint on throws.
	Cause crash.Cause
	// Description says that in words, or why a breakpoint's condition could not be evaluated.
	Description string
	// Writes are the changes that watchpoints stopped for. The innermost frame is at the store that made them.
	Writes []Write
	// Checked says that a memory check made this trap, just before the access. The program can go on from it.
	Checked bool
	// Block is the block of the heap that such a trap concerns, if any.
	Block *Block
	// Returned holds, in order, the values of the calls that a step over has passed in the program's own source, and
	// that of the call that any step has left. It lacks those whose calling convention is not certain.
	Returned []Returned
	// Frames is the call stack, innermost first, with inlined calls and JavaScript.
	Frames []*Frame
	// Focus is the index of the frame to show first. After a trap, a throw or a pause within a library, it is the
	// innermost one in the program's own source; otherwise it is 0.
	Focus int

	pause      *pause
	life       *stopLife
	hidden     int  // inlined calls that begin at this very instruction, and that the user has yet to enter
	requested  bool // the thread stopped only because it was asked to
	withOthers bool // it was asked to because another thread has stopped
}

// stopLife is the part of a stop that changes. A stop ends with its pause, or when another takes its place.
type stopLife struct {
	ctx      context.Context
	end      func(why error) // nil stands for ErrResumed
	reported atomic.Bool     // its [Stopped] event has been taken from the queue
}

// prepare fills in what a stop takes from its pause.
func (stop *Stop) prepare(p *pause) {
	ctx, end := context.WithCancelCause(p.ctx)
	stop.Thread, stop.pause, stop.Frames = p.thread, p, nil
	stop.life = &stopLife{ctx: ctx, end: func(why error) { end(cmp.Or(why, ErrResumed)) }}
	for _, c := range p.calls() {
		stop.Frames = append(stop.Frames, c.frames(ctx)...)
	}
	stop.Frames = stop.Frames[min(stop.hidden, max(0, len(stop.Frames)-1)):]
	for n := len(stop.Frames); n > 1 && stop.Frames[n-1].inHost(); n-- {
		stop.Frames = stop.Frames[:n-1]
	}
	if stop.Reason == ReasonTrap || stop.Reason == ReasonWatchpoint || stop.Cause != "" || stop.requested {
		stop.Focus = p.thread.session.firstOwn(stop.Frames)
	}
}

// IsOwn reports whether the frame is WebAssembly that is not on the session's skip list.
func (f *Frame) IsOwn() bool { return f.isOwn(f.call.thread.session.SkipList()) }

func (f *Frame) isOwn(skip step.SkipList) bool {
	return !f.JavaScript && !skip.Skips(step.Position(f.Position))
}

// firstOwn returns the index of the innermost frame in the program's own source, or else 0.
func (s *Session) firstOwn(frames []*Frame) int {
	skip := s.SkipList()
	return max(0, slices.IndexFunc(frames, func(f *Frame) bool { return f.isOwn(skip) }))
}

// do runs a message on the thread's loop, unless the stop is over.
func (stop *Stop) do(message func(*loop) error) error {
	return stop.Thread.do(func(l *loop) error {
		if err := context.Cause(stop.life.ctx); err != nil {
			return err
		}
		return message(l)
	})
}

// replace reports another stop in place of this one, without the thread moving.
func (stop *Stop) replace(next *Stop) error {
	next.prepare(stop.pause)
	return stop.do(func(l *loop) error {
		l.stopAt(next)
		return nil
	})
}

// renew reads the frames again, with new debug information.
func (stop *Stop) renew() {
	next := *stop
	next.hidden = 0
	_ = stop.replace(&next) // A stop that is over needs no renewing.
}

// IsWithOthers reports that the thread paused only because another stopped, after [Session.SetStopAll].
func (stop *Stop) IsWithOthers() bool { return stop.withOthers }

// Done is closed when the stop is over: the thread has moved on or ended, or another stop has taken its place.
func (stop *Stop) Done() <-chan struct{} { return stop.life.ctx.Done() }

// Resume lets the thread run on, and after [Session.SetStopAll] the others too.
func (stop *Stop) Resume(ctx context.Context) error {
	holding := stop.Thread.session.holdingStops()
	if stop.life.ctx.Err() == nil && slices.ContainsFunc(holding, func(other *Stop) bool { return other != stop }) {
		stop.resumeAll(holding)
		return nil
	}
	return stop.leave(ctx, verdict{})
}

func (stop *Stop) leave(ctx context.Context, v verdict) error {
	if len(v.breakpoints) > 0 && stop.life.ctx.Err() == nil {
		stop.Thread.setStepBreakpoints(ctx, v.breakpoints)
	}
	var moved backend.Reply
	if err := stop.do(func(l *loop) (err error) {
		moved, err = l.leave(v)
		return err
	}); err != nil {
		return err
	}
	return moved(ctx)
}
