package debugger

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/debugger/internal/backend"
)

// A watchpoint is a breakpoint whose location is "watch EXPRESSION". It waits until the expression has an address:
// when its module starts if that is static, and otherwise at a stop. From then on it stays with those bytes.

const watchKeyword = "watch "

// WatchLocation returns the location of a watchpoint on an expression, on "padding(EXPRESSION)", or on the
// addresses "FROM..TO" or "FROM..+SIZE".
func WatchLocation(expression string) string { return watchKeyword + strings.TrimSpace(expression) }

// Watched returns the expression of a watchpoint, or "" for any other breakpoint.
func (spec BreakpointSpec) Watched() string {
	expression, found := strings.CutPrefix(strings.TrimSpace(spec.Location), watchKeyword)
	if _, _, isLine := spec.SourceLine(); !found || isLine {
		return ""
	}
	return strings.TrimSpace(expression)
}

// IsWatchpoint reports whether the breakpoint is on data.
func (spec BreakpointSpec) IsWatchpoint() bool { return spec.Watched() != "" }

// WatchedRange is the bytes on which a watchpoint has been placed.
type WatchedRange struct{ Address, Size uint64 }

// watchpoint is where a breakpoint on data has got to. The session's mutex guards it.
type watchpoint struct {
	placed  *placement // nil while it waits, and once it has ended
	problem string
	ended   bool
	// function is where it was first placed. After a restart it waits for that function, whose names it uses.
	function string
	filter   watchFilter
}

// placement is a watchpoint's bytes in one run. It never changes.
type placement struct {
	target
	watch  backend.Watch // with an ID of its own, so that an agent never takes it for an earlier placement
	module *Module
	shared bool         // its memory is shared among threads
	at     vantagePoint // the instruction whose names its expression used
	home   *frameMark   // the frame in which its expression was read, unless it is static
	owner  *frameMark   // the frame whose variable it is, if any
}

// AddWatchpoint is [Session.AddBreakpoint] for a watchpoint whose expression is read in this frame. It fails, and
// adds nothing, if that has no address here.
func (f *Frame) AddWatchpoint(ctx context.Context, spec BreakpointSpec) (Breakpoint, error) {
	if err := spec.Check(); err != nil {
		return Breakpoint{}, err
	}
	s := f.call.thread.session
	placed, err := f.WithContext(ctx).place(spec.Watched())
	if err != nil {
		return Breakpoint{}, fmt.Errorf("cannot watch %s: %w", spec.Watched(), err)
	}
	s.mu.Lock()
	b := s.newBreakpoint(spec)
	b.settle(placed, nil)
	s.mu.Unlock()
	return s.applyChange(ctx, b)
}

// ScopeWatchpoint sets [BreakpointSpec.In] for a watchpoint whose expression is read in this frame, so that it
// means the same in a later run. It fails if the expression has no address here. It needs no rewritten module.
func (f *Frame) ScopeWatchpoint(spec BreakpointSpec) (BreakpointSpec, error) {
	scope, err := f.Scope()
	if err != nil {
		return spec, err
	}
	found, err := findTarget(scope, spec.Watched())
	if err != nil {
		return spec, fmt.Errorf("cannot watch %s: %w", spec.Watched(), err)
	}
	if spec.In = f.Function; f.isStatic(spec.Watched(), found) {
		spec.In = ""
	}
	return spec, nil
}

// settle records an attempt to place the watchpoint. It needs the session's mutex.
func (b *breakpoint) settle(placed *placement, err error) {
	if err != nil {
		b.problem = err.Error()
		return
	}
	b.watchpoint, b.everBound = watchpoint{placed: placed}, true
	if placed.home != nil {
		b.function = placed.home.function
	}
}

// place finds the bytes of an expression, and the frame that they belong to.
func (f *Frame) place(expression string) (*placement, error) {
	scope, err := f.Scope()
	if err != nil {
		return nil, err
	}
	found, err := findTarget(scope, expression)
	if err != nil {
		return nil, err
	}
	placed, err := f.call.thread.session.placeIn(f.Module, f.call.twin(), vantagePoint{f.Offset, f.InlineIndex}, found)
	if err != nil {
		return nil, err
	}
	if last, err := f.call.Frame.Read(f.ctx, found.address+found.size-1, 1); err != nil || len(last) == 0 {
		return nil, errors.Join(err, outOfBounds(found.address, int(found.size)))
	}
	if f.isStatic(expression, found) {
		return placed, nil
	}
	placed.home, placed.owner = f.mark(), f.ownerOf(found.address)
	if !placed.shared {
		placed.watch.Memory, err = f.call.checkedMemory(f.ctx)
	}
	return placed, err
}

// placeIn places a watchpoint in every instance of a module's twin.
func (s *Session) placeIn(m *Module, twin *backend.Twin, at vantagePoint, found target) (*placement, error) {
	if twin == nil || !twin.Manifest.Watch {
		return nil, ErrNotRewritten
	}
	id := int(s.placements.Add(1))
	watch := backend.Watch{ID: id, Start: found.address, Size: found.size, Twin: twin.ID}
	return &placement{target: found, watch: watch, module: m, shared: twin.Manifest.Shared, at: at}, nil
}

// waitingWatchpoints returns those that wait for a stop in one of some functions, each with its expression.
// The function "" stands for the watchpoints that can be placed anywhere.
func (s *Session) waitingWatchpoints(functions ...string) map[*breakpoint]string {
	s.mu.Lock()
	defer s.mu.Unlock()
	waiting := map[*breakpoint]string{}
	for _, b := range s.breakpoints {
		if b.spec.IsWatchpoint() && b.placed == nil && !b.ended && slices.Contains(functions, cmp.Or(b.spec.In, b.function)) {
			waiting[b] = b.spec.Watched()
		}
	}
	return waiting
}

// placeWaiting tries to place each watchpoint that waits for one of some functions, and arms those that it can.
func (s *Session) placeWaiting(ctx context.Context, functions []string, place func(expression string) (*placement, error)) {
	anyPlaced := false
	for b, expression := range s.waitingWatchpoints(functions...) {
		placed, err := guarded(func() (*placement, error) { return place(expression) })
		s.mu.Lock()
		if b.placed == nil && b.spec.Watched() == expression {
			b.settle(placed, err)
			s.announce(b)
			anyPlaced = anyPlaced || err == nil
		}
		s.mu.Unlock()
	}
	if anyPlaced {
		_ = s.armAll(ctx) // It fails for a thread that has gone.
	}
}

// placeWatchpoints tries each one that waits in the innermost call of its function. One that waits for no
// particular function is tried in the stop's own frame.
func (stop *Stop) placeWatchpoints() {
	tried := map[string]bool{}
	for i, frame := range stop.Frames[min(stop.Focus, len(stop.Frames)):] {
		if frame.JavaScript || tried[frame.Function] {
			continue
		}
		tried[frame.Function] = true
		functions := []string{frame.Function}
		if i == 0 {
			functions = append(functions, "")
		}
		stop.Thread.session.placeWaiting(frame.life, functions, frame.place)
	}
}

// sendWatches tells the backend what the thread is to watch. It needs the session's mutex.
func (t *Thread) sendWatches() backend.Reply {
	var watches []backend.Watch
	for _, b := range t.session.breakpoints {
		if b.placed != nil && !b.spec.Disabled {
			watch := b.placed.watch
			if b.hasCurrentFilter() {
				watch.Filter = b.filter.text
			}
			watches = append(watches, watch)
		}
	}
	if !slices.Equal(watches, t.watches) {
		t.watches, t.watchesArmed = watches, t.engine.SetWatches(watches)
	}
	if t.watchesArmed == nil {
		return backend.Done
	}
	return t.watchesArmed
}

// unplaceWatchpoints makes them wait again once their module has gone. It needs the session's mutex.
func (s *Session) unplaceWatchpoints(loaded []*Module) {
	for _, b := range s.breakpoints {
		if b.placed != nil && !slices.Contains(loaded, b.placed.module) || b.ended && len(loaded) == 0 {
			b.watchpoint = watchpoint{function: b.function}
			s.announce(b)
		}
	}
	for _, t := range s.threads {
		t.sendWatches()
	}
}

// describeWatchpoint completes a watchpoint's state. It needs the session's mutex.
func (s *Session) describeWatchpoint(b *breakpoint, state Breakpoint) Breakpoint {
	state.Ended, state.Problem = b.ended, b.problem
	switch {
	case b.placed != nil:
		state.Watching = &WatchedRange{b.placed.address, b.placed.size}
	case b.problem == "" && s.lackingChecks().Watch:
		state.Problem = ErrNotRewritten.Error()
	case b.problem == "" && cmp.Or(b.spec.In, b.function) != "":
		state.Pending, state.Problem = true, "it waits for a stop in "+cmp.Or(b.spec.In, b.function)
	case b.problem == "":
		state.Pending, state.Problem = true, errNotStatic.Error()
	}
	return state
}
