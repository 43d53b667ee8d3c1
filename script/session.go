//go:build !js

package script

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.starlark.net/starlark"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/launch"
)

// session is a debugging session that is driven from one script, a stop at a time.
type session struct {
	*runner
	target *launch.Target
	debug  *debugger.Session

	started, closed, stopAll bool
	// current is the stop that the script was last given, until it moves on.
	current *debugger.Stop
	// pending holds the stops that came while the script was not waiting for one.
	pending []*debugger.Stop
	exited  *debugger.Exited
	checks  debugger.Checks
	leaks   []debugger.Allocations
	output  strings.Builder
	said    map[string]bool
	// trap is the first that the program had, and verdict what fails the script once it ends.
	trap, verdict error
}

func (r *runner) launch(c call) (any, error) {
	options := launch.Options{Chrome: r.Chrome, Stdin: r.Stdin}
	env := new(starlark.Dict)
	if err := c.unpack(&options.Target, (*words)(&options.Args), &env, &options.Invoke, (*words)(&options.InvokeArgs)); err != nil {
		return nil, err
	}
	for name, value := range env.Entries() {
		options.Env = append(options.Env, text(name)+"="+text(value))
	}
	if options.IsModule() {
		options.Dirs = append(options.Dirs, r.Dirs...)
	}
	return r.open(options)
}

func (r *runner) attach(c call) (any, error) {
	var options launch.Options
	if err := c.unpack(&options.Attach, &options.Tab); err != nil {
		return nil, err
	}
	return r.open(options)
}

func (r *runner) open(options launch.Options) (*session, error) {
	options.Summaries = r.Summaries
	target, err := launch.Start(r.ctx, options)
	if err != nil {
		return nil, err
	}
	s := &session{runner: r, target: target, said: map[string]bool{}}
	err = r.bounded(nil, func(ctx context.Context) (err error) {
		s.debug, err = target.Debug(ctx, r.Symbols)
		return err
	})
	if err != nil {
		target.Close()
		return nil, err
	}
	r.sessions = append(r.sessions, s)
	return s, nil
}

func (s *session) close() {
	if s.closed {
		return
	}
	s.closed = true
	s.drain()
	if s.verdict = s.trap; s.started && (s.exited == nil || s.exited.Failure == "" || s.trap != nil) {
		s.verdict = errors.Join(s.trap, debugger.LeakError(s.leaks), s.debug.Unbound())
	}
	s.debug.Close()
	s.target.Close()
}

func (s *session) exitCode() any {
	if s.exited == nil || s.exited.Failure != "" {
		return nil
	}
	return s.exited.Code
}

func (s *session) result() any {
	if s.exited == nil {
		return nil
	}
	return nonEmpty(s.exited.Result)
}

func nonEmpty(text string) any {
	if text == "" {
		return nil
	}
	return text
}

func (s *session) configure(c call) (any, error) {
	var stopAll, traps, watchpoints, checkMemory starlark.Value
	var skip *starlark.List
	if err := c.unpack(&stopAll, &traps, &skip, &watchpoints, &checkMemory); err != nil {
		return nil, err
	}
	if err := s.setChecks(watchpoints, checkMemory); err != nil {
		return nil, err
	}
	if stopAll != nil {
		s.stopAll = bool(stopAll.Truth())
		s.debug.SetStopAll(s.stopAll)
		s.debug.AwaitHeld(s.ctx)
	}
	if skip != nil {
		var patterns words
		_ = patterns.Unpack(skip) // A list is always taken.
		s.debug.SetSkipList(patterns)
	}
	if traps == nil {
		return nil, nil
	}
	return nil, s.bounded(nil, func(ctx context.Context) error { return s.debug.SetStopAtTraps(ctx, bool(traps.Truth())) })
}

// breakpoint names one of a session's breakpoints.
type breakpoint struct {
	session *session
	id      int
}

func (s *session) breakpoint(c call) (any, error) {
	spec, err := unpackBreakpoint(c, strings.TrimSpace)
	if err != nil {
		return nil, err
	}
	return s.add(s.debug.AddBreakpoint, spec)
}

// unpackBreakpoint reads the arguments of breakpoint or watch. locate makes a location of the first.
func unpackBreakpoint(c call, locate func(string) string) (spec debugger.BreakpointSpec, err error) {
	var where, condition, log string
	var hits starlark.Value
	if err = c.unpack(&where, &condition, &hits, &log); err != nil {
		return spec, err
	}
	if spec, err = debugger.ParseBreakpoint(locate(where)); err != nil {
		return spec, err
	}
	for part, given := range map[*string]string{&spec.Condition: condition, &spec.Log: log} {
		if given != "" {
			*part = given
		}
	}
	if hits != nil {
		spec.Hits = text(hits)
	}
	return spec, nil
}

func (s *session) add(how func(context.Context, debugger.BreakpointSpec) (debugger.Breakpoint, error), spec debugger.BreakpointSpec) (breakpoint, error) {
	var added debugger.Breakpoint
	err := s.bounded(nil, func(ctx context.Context) (err error) {
		added, err = how(ctx, spec)
		return err
	})
	return breakpoint{s, added.ID}, err
}

func (b breakpoint) state() debugger.Breakpoint {
	all := b.session.debug.Breakpoints()
	if i := slices.IndexFunc(all, func(other debugger.Breakpoint) bool { return other.ID == b.id }); i >= 0 {
		return all[i]
	}
	return debugger.Breakpoint{}
}

func (b breakpoint) String() string {
	return fmt.Sprintf("breakpoint %d at %s", b.id, b.state().Location)
}

func (b breakpoint) places() any {
	var places []string
	for _, place := range b.state().Places {
		places = append(places, fmt.Sprintf("%s:%d", place.File, place.Line))
	}
	return places
}

func (b breakpoint) remove(c call) (any, error) {
	return nil, c.bounded(nil, func(ctx context.Context) error { return b.session.debug.RemoveBreakpoint(ctx, b.id) })
}

func breakpointsOf(stop *debugger.Stop, c call) (any, error) {
	var hit []breakpoint
	for _, s := range c.sessions {
		if slices.Contains(s.debug.Threads(), stop.Thread) {
			for _, id := range stop.Breakpoints {
				hit = append(hit, breakpoint{s, id})
			}
		}
	}
	return hit, nil
}

func focusOf(stop *debugger.Stop) any {
	if len(stop.Frames) == 0 {
		return nil
	}
	return stop.Frames[stop.Focus]
}
