//go:build !js

package script

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"go.starlark.net/starlark"

	"github.com/wasmscope/wasmscope/debugger"
)

// pollInterval is how often wait_for asks the page.
const pollInterval = 20 * time.Millisecond

var errTimeout = errors.New("timed out")

// bounded runs an operation under the timeout that a script gave in seconds, or else the default.
func (r *runner) bounded(seconds starlark.Value, operation func(context.Context) error) error {
	timeout := r.Timeout
	if seconds != nil {
		given, ok := starlark.AsFloat(seconds)
		if !ok || !(given > 0) {
			return fmt.Errorf("a timeout is a number of seconds above 0, not %s", seconds)
		}
		timeout = time.Duration(min(given, math.MaxInt32) * float64(time.Second))
	}
	if timeout == 0 {
		return operation(r.ctx)
	}
	ctx, cancel := context.WithTimeoutCause(r.ctx, timeout, errTimeout)
	defer cancel()
	err := operation(ctx)
	if err != nil && errors.Is(context.Cause(ctx), errTimeout) {
		return fmt.Errorf("%w after %v; pass timeout= or raise --timeout if the program needs longer", errTimeout, timeout)
	}
	return err
}

// letRun starts the program, or resumes it from the stop that the script was looking at.
func (s *session) letRun(ctx context.Context) error {
	stop := s.current
	s.current = nil
	switch {
	case !s.started:
		s.started = true
		return s.debug.Start(ctx)
	case stop == nil:
		return nil
	case s.stopAll && slices.ContainsFunc(s.pending, isLive):
		return nil // Resuming moves all threads, which would end the stops that the script has yet to see.
	}
	if err := stop.Resume(ctx); !errors.Is(err, debugger.ErrResumed) {
		return err
	}
	return nil
}

// advance sets the program going with move, and waits for the next stop.
func (s *session) advance(timeout starlark.Value, move func(context.Context) error) (*debugger.Stop, error) {
	err := s.bounded(timeout, func(ctx context.Context) error {
		if err := move(ctx); err != nil {
			return err
		}
		return s.await(ctx)
	})
	if errors.Is(err, errTimeout) {
		err = errors.Join(err, s.debug.Unbound())
	}
	return s.current, err
}

func (s *session) resume(c call) (any, error) {
	var timeout starlark.Value
	if err := c.unpack(&timeout); err != nil {
		return nil, err
	}
	return s.advance(timeout, s.letRun)
}

func (s *session) proceed(call) (any, error) { return nil, s.bounded(nil, s.letRun) }

// fromStop is advance for a move, such as a step, that fails unless the program is stopped.
func (s *session) fromStop(timeout starlark.Value, move func(context.Context, *debugger.Stop) error) (any, error) {
	stop := s.current
	if stop == nil {
		return nil, errors.New("the program is not stopped: set a breakpoint and resume first")
	}
	return s.advance(timeout, func(ctx context.Context) error {
		err := move(ctx, stop)
		if err == nil {
			s.current = nil
		}
		return err
	})
}

func stepper(kind debugger.StepKind) func(*session, call) (any, error) {
	return func(s *session, c call) (any, error) {
		var timeout starlark.Value
		if err := c.unpack(&timeout); err != nil {
			return nil, err
		}
		return s.fromStop(timeout, func(ctx context.Context, stop *debugger.Stop) error { return stop.Step(ctx, kind) })
	}
}

func (s *session) runTo(c call) (any, error) {
	var location string
	var timeout starlark.Value
	if err := c.unpack(&location, &timeout); err != nil {
		return nil, err
	}
	return s.fromStop(timeout, func(ctx context.Context, stop *debugger.Stop) error { return stop.RunTo(ctx, location) })
}

func (s *session) pause(c call) (any, error) {
	var timeout starlark.Value
	if err := c.unpack(&timeout); err != nil || s.current != nil {
		return s.current, err
	}
	return s.advance(timeout, func(ctx context.Context) error {
		if err := s.letRun(ctx); err != nil {
			return err
		}
		if s.drain(); len(s.pending) > 0 || s.exited != nil {
			return nil
		}
		return s.debug.Pause(ctx)
	})
}

func (s *session) restart(call) (any, error) {
	s.drain()
	s.current, s.pending, s.exited, s.leaks, s.started = nil, nil, nil, nil, true
	return nil, s.bounded(nil, s.debug.Restart)
}

func (s *session) js(c call) (result any, err error) {
	expression, wait := "", true
	if err := c.unpack(&expression, &wait); err != nil {
		return nil, err
	}
	if !wait {
		expression = "void setTimeout(async () => {\n" + expression + "\n})"
	}
	err = s.bounded(nil, func(ctx context.Context) (err error) {
		if !s.started {
			if err := s.letRun(ctx); err != nil {
				return err
			}
		}
		result, err = s.debug.EvaluateJavaScript(ctx, expression)
		return err
	})
	if s.drain(); errors.Is(err, errTimeout) && len(s.pending) > 0 {
		err = errors.New("the JavaScript hit a breakpoint, so it cannot return: pass wait=False, and then resume")
	}
	return result, err
}

func (s *session) waitFor(c call) (any, error) {
	var expression string
	var timeout starlark.Value
	if err := c.unpack(&expression, &timeout); err != nil {
		return nil, err
	}
	var thrown error // Until the page has loaded, the expression may well throw.
	err := s.bounded(timeout, func(ctx context.Context) error {
		err := s.letRun(ctx)
		for ; err == nil; err = ctx.Err() {
			result, failure := s.debug.EvaluateJavaScript(ctx, "!!("+expression+"\n)")
			switch s.drain(); {
			case result == true:
				return nil
			case len(s.pending) > 0 || s.exited != nil:
				return fmt.Errorf("the program stopped or ended before %s was true", expression)
			case ctx.Err() == nil:
				thrown = failure
			}
			time.Sleep(pollInterval)
		}
		return err
	})
	if errors.Is(err, errTimeout) {
		err = errors.Join(err, thrown)
	}
	return nil, err
}

// stopStream resumes the program for each turn of a loop.
type stopStream struct {
	session *session
	timeout starlark.Value
}

func (s *session) stops(c call) (any, error) {
	stream := &stopStream{session: s}
	return stream, c.unpack(&stream.timeout)
}

func (*stopStream) String() string               { return "<stops>" }
func (*stopStream) Type() string                 { return "stops" }
func (*stopStream) Freeze()                      {}
func (*stopStream) Truth() starlark.Bool         { return true }
func (*stopStream) Hash() (uint32, error)        { return 0, errors.New("stops cannot be a key") }
func (s *stopStream) Iterate() starlark.Iterator { return s }
func (*stopStream) Done()                        {}

func (s *stopStream) Next(next *starlark.Value) bool {
	stop, err := s.session.advance(s.timeout, s.session.letRun)
	if err != nil {
		s.session.abort(err)
	}
	*next = s.session.convert(stop)
	return stop != nil && err == nil
}
