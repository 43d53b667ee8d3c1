package debugger

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/objfile"
)

// Breakpoint is the state of a breakpoint at one moment.
type Breakpoint struct {
	ID int
	BreakpointSpec
	// Places are where it is bound in the modules now loaded: one for each copy of the code.
	Places []Place
	// Problem says why it has no places, with near matches.
	Problem string
	// Note says that it moved to a later line, because the one asked for has no code.
	Note string
	// HitCount counts the hits at which its condition held.
	HitCount int
	// EverBound says that it has had a place at some time in the session.
	EverBound bool
	// Pending says that no module is loaded, or that one is yet to be searched.
	Pending bool
	// Watching is set while a watchpoint is on some bytes. Ended says that they were a local's, whose frame has gone.
	Watching *WatchedRange
	Ended    bool
}

// Place is one instruction that a breakpoint is bound to.
type Place struct {
	Position
	Module *Module
	Offset objfile.CodeOffset
}

// breakpoint is the session's record of a [Breakpoint]. The session's mutex guards its fields.
type breakpoint struct {
	id          int
	spec        BreakpointSpec
	hits        int
	allowance   allowance
	everBound   bool
	bindings    map[*Module]*binding
	lastProblem string  // why it did not bind; kept for a module that has since gone with its worker
	runTo       *Thread // set for the hidden breakpoint that is the goal of [Stop.RunTo]
	watchpoint
}

var errNoBreakpoint = errors.New("there is no such breakpoint")

// AddBreakpoint sets a breakpoint in every thread and module, loaded now or later. That it has no place yet
// is no error: see [Breakpoint.Problem].
func (s *Session) AddBreakpoint(ctx context.Context, spec BreakpointSpec) (Breakpoint, error) {
	if err := spec.Check(); err != nil {
		return Breakpoint{}, err
	}
	s.mu.Lock()
	b := s.newBreakpoint(spec)
	s.mu.Unlock()
	return s.applyChange(ctx, b)
}

// UpdateBreakpoint changes a breakpoint. Its hit count starts again, unless it is only enabled or disabled.
func (s *Session) UpdateBreakpoint(ctx context.Context, id int, spec BreakpointSpec) (Breakpoint, error) {
	if err := spec.Check(); err != nil {
		return Breakpoint{}, err
	}
	s.mu.Lock()
	b := s.findBreakpoint(id)
	if b == nil {
		s.mu.Unlock()
		return Breakpoint{}, errNoBreakpoint
	}
	if b.spec.Location != spec.Location || b.spec.In != spec.In {
		b.watchpoint = watchpoint{}
	}
	if b.spec.Disabled = spec.Disabled; b.spec != spec {
		b.spec, b.hits, b.allowance, b.bindings = spec, 0, allowance{}, map[*Module]*binding{}
	}
	s.mu.Unlock()
	return s.applyChange(ctx, b)
}

// RemoveBreakpoint removes a breakpoint. Others on the same instruction stay armed.
func (s *Session) RemoveBreakpoint(ctx context.Context, id int) error {
	s.mu.Lock()
	b := s.findBreakpoint(id)
	if b == nil {
		s.mu.Unlock()
		return errNoBreakpoint
	}
	s.dropBreakpoints(func(other *breakpoint) bool { return other == b })
	s.events.push(BreakpointChanged{s.describe(b), true})
	s.mu.Unlock()
	return s.armAll(ctx)
}

// Breakpoints lists the breakpoints in the order in which they were added.
func (s *Session) Breakpoints() []Breakpoint {
	s.mu.Lock()
	defer s.mu.Unlock()
	var list []Breakpoint
	for _, b := range s.breakpoints {
		if b.runTo == nil {
			list = append(list, s.describe(b))
		}
	}
	return list
}

// BreakpointSpecs lists the breakpoints as they were asked for.
func (s *Session) BreakpointSpecs() []BreakpointSpec {
	var specs []BreakpointSpec
	for _, b := range s.Breakpoints() {
		specs = append(specs, b.BreakpointSpec)
	}
	return specs
}

func (s *Session) applyChange(ctx context.Context, b *breakpoint) (Breakpoint, error) {
	stopped := false
	for _, t := range s.Threads() {
		if stop := t.Stop(); stop != nil && !stop.withOthers {
			stop.placeWatchpoints()
			stopped = stopped || slices.ContainsFunc(stop.Frames, (*Frame).IsOwn)
		}
	}
	if !stopped {
		s.placeStaticInRunning(ctx)
	}
	err := s.armAll(ctx)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.announce(b)
	return s.describe(b), err
}

// The functions below need the session's mutex.

func (s *Session) newBreakpoint(spec BreakpointSpec) *breakpoint {
	s.lastBreakpoint++
	b := &breakpoint{id: s.lastBreakpoint, spec: spec, bindings: map[*Module]*binding{}}
	s.breakpoints = append(s.breakpoints, b)
	return b
}

func (s *Session) findBreakpoint(id int) *breakpoint {
	if i := slices.IndexFunc(s.breakpoints, func(b *breakpoint) bool { return b.id == id && b.runTo == nil }); i >= 0 {
		return s.breakpoints[i]
	}
	return nil
}

func (s *Session) dropBreakpoints(drop func(*breakpoint) bool) (dropped bool) {
	before := len(s.breakpoints)
	s.breakpoints = slices.DeleteFunc(s.breakpoints, drop)
	return len(s.breakpoints) < before
}

func (s *Session) announce(b *breakpoint) {
	if s.findBreakpoint(b.id) == b {
		s.events.push(BreakpointChanged{Breakpoint: s.describe(b)})
	}
}

func (s *Session) describe(b *breakpoint) Breakpoint {
	state := Breakpoint{ID: b.id, BreakpointSpec: b.spec, HitCount: b.hits, EverBound: b.everBound}
	if b.spec.IsWatchpoint() {
		return s.describeWatchpoint(b, state)
	}
	var problems []string
	modules := s.modules()
	state.Pending = len(modules) == 0
	for _, m := range modules {
		bound := b.bindings[m]
		switch {
		case bound == nil:
			state.Pending = true
		case bound.err != nil && !slices.Contains(problems, bound.err.Error()):
			problems = append(problems, bound.err.Error())
		default:
			state.Places = append(state.Places, bound.places...)
			state.Note = cmp.Or(state.Note, bound.note)
		}
	}
	if len(state.Places) == 0 {
		state.Problem = cmp.Or(strings.Join(problems, "; "), b.lastProblem, "no WebAssembly module is loaded")
	}
	return state
}

func (s *Session) unbindAllBut(loaded []*Module) {
	s.unplaceWatchpoints(loaded)
	for _, b := range s.breakpoints {
		before := len(b.bindings)
		maps.DeleteFunc(b.bindings, func(m *Module, _ *binding) bool { return !slices.Contains(loaded, m) })
		if len(b.bindings) < before {
			s.announce(b)
		}
	}
}

// Unbound returns an error that names each enabled breakpoint that never had a place, or nil.
func (s *Session) Unbound() error {
	var failures []error
	for _, b := range s.Breakpoints() {
		switch {
		case b.EverBound || b.Disabled:
		case b.IsWatchpoint():
			failures = append(failures, fmt.Errorf("%s was never watched: %s", b.Watched(), b.Problem))
		default:
			failures = append(failures, fmt.Errorf("breakpoint %s never bound: %s", b.Location, b.Problem))
		}
	}
	return errors.Join(failures...)
}
