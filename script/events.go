//go:build !js

package script

import (
	"cmp"
	"context"
	"errors"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/view"
)

// maxOutput is how much of a program's output a session keeps, in bytes.
const maxOutput = 64 << 20

// await handles events until there is a stop, which becomes the current one, or the program ends.
func (s *session) await(ctx context.Context) error {
	for s.current == nil {
		switch {
		case len(s.pending) > 0:
			stop := s.pending[0]
			s.pending = s.pending[1:]
			if isLive(stop) {
				s.current = stop
			}
		case s.exited != nil && s.exited.Failure != "" && s.trap == nil:
			return *s.exited
		case s.exited != nil:
			return s.debug.Unbound()
		default:
			event, err := s.debug.Next(ctx)
			if err != nil {
				return err
			}
			s.handle(event)
		}
	}
	if s.stopAll {
		s.debug.AwaitHeld(ctx)
	}
	return nil
}

func isLive(stop *debugger.Stop) bool {
	select {
	case <-stop.Done(): // Its page or worker has gone in the meantime.
		return false
	default:
		return true
	}
}

// drain handles the events that have come, without waiting for more.
func (s *session) drain() {
	for event := s.debug.Poll(); event != nil; event = s.debug.Poll() {
		s.handle(event)
	}
}

func (s *session) handle(event debugger.Event) {
	switch event := event.(type) {
	case debugger.Stopped:
		s.stopped(event.Stop)
	case debugger.Output:
		s.printed(event)
	case debugger.Logged:
		s.print(nil, view.LogLine(event))
	case debugger.Uncaught:
		if s.say("uncaught %s", event.Text); event.Trap {
			s.trapped(event.Text)
		}
	case debugger.Exited:
		s.exited = &event
	case debugger.Leaked:
		s.leaks = append(s.leaks, event.Allocations)
		s.say("leaked %s", s.convert(&event.Allocations))
	case debugger.WatchpointEnded:
		s.say("%s", event.Text)
	case debugger.Notice:
		s.sayOnce(event.Text)
	case debugger.BreakpointChanged:
		if event.Note != "" {
			s.sayOnce("breakpoint " + event.Location + " " + event.Note)
		}
	}
}

func (s *session) stopped(stop *debugger.Stop) {
	s.pending = append(s.pending, stop)
	if stop.Reason == debugger.ReasonTrap {
		s.trapped(stop.Description)
	} else if stop.Description != "" && stop.Cause == "" && len(stop.Writes) == 0 {
		s.sayOnce(stop.Description)
	}
}

func (s *session) trapped(message string) {
	s.trap = cmp.Or(s.trap, errors.New("the program trapped: "+message))
}

func (s *session) printed(event debugger.Output) {
	if s.output.Len() < maxOutput {
		s.output.WriteString(event.Text)
	}
	if event.Stream == "stdout" {
		s.write(s.Stdout, event.Text)
	} else {
		s.write(s.Stderr, event.Text)
	}
}

func (s *session) sayOnce(message string) {
	if !s.said[message] {
		s.said[message] = true
		s.say("%s", message)
	}
}
