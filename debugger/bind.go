package debugger

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/dwarfeval/expr"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

// binding is a breakpoint resolved in one module, for all the threads that run it. It never changes.
type binding struct {
	code   *code
	places []Place
	sites  map[objfile.CodeOffset]site
	note   string
	err    error
}

// site is what a breakpoint needs at one instruction.
type site struct {
	// inlineIndex is the frame that the breakpoint is about, when the instruction also begins inlined calls.
	inlineIndex int
	filter      expr.Filter // empty if each hit needs a pause
}

// armedSite is a breakpoint in V8. One instruction has at most one, however many of ours share it, because
// removing one of two disarms both.
type armedSite struct {
	id     string
	filter expr.Function
}

// armAll brings every thread in line with the session's breakpoints.
func (s *Session) armAll(ctx context.Context) error {
	return s.eachThread(func(t *Thread) error {
		if err := t.configure(ctx); err != nil {
			return err
		}
		for _, sc := range t.wasmScripts() {
			if sc.await(ctx) == nil {
				continue
			}
			if err := sc.arm(ctx); err != nil && sc.ctx.Err() == nil {
				return err
			}
		}
		return context.Cause(ctx)
	})
}

// bind resolves in a module the breakpoints that are not yet resolved there.
func (s *Session) bind(ctx context.Context, m *Module) {
	s.binding.Lock()
	defer s.binding.Unlock()
	code := m.code.Load()
	for ctx.Err() == nil {
		s.mu.Lock()
		i := slices.IndexFunc(s.breakpoints, func(b *breakpoint) bool { return b.bindings[m] == nil || b.bindings[m].code != code })
		if i < 0 || !slices.Contains(s.modules(), m) {
			s.mu.Unlock()
			return
		}
		b := s.breakpoints[i]
		spec := b.spec
		s.mu.Unlock()

		bound := code.bind(m, spec)

		s.mu.Lock()
		if spec.Disabled = b.spec.Disabled; spec == b.spec && slices.Contains(s.modules(), m) {
			b.bindings[m] = bound
			if bound.err == nil {
				b.everBound, b.lastProblem = true, ""
			} else if !b.everBound {
				b.lastProblem = bound.err.Error()
			}
			s.announce(b)
		}
		s.mu.Unlock()
	}
}

func (c *code) bind(m *Module, spec BreakpointSpec) *binding {
	bound := &binding{code: c, sites: map[objfile.CodeOffset]site{}}
	var found []symbols.Site
	found, bound.note, bound.err = c.resolve(spec.Location)
	for _, at := range found {
		offset, ok := c.breakable(at.Offset)
		if _, taken := bound.sites[offset]; ok && !taken {
			bound.sites[offset] = site{at.Depth, c.filter(offset, at.Depth, spec.Condition)}
			bound.places = append(bound.places, Place{positionOf(at.Frame), m, offset})
		}
	}
	if bound.err == nil && len(bound.places) == 0 {
		bound.err = errors.New("its code cannot be decoded")
	}
	return bound
}

// filter compiles a condition for one instruction, if that can be done.
func (c *code) filter(offset objfile.CodeOffset, inlineIndex int, condition string) expr.Filter {
	if strings.TrimSpace(condition) == "" || c.problem() != nil {
		return ""
	}
	frame, err := c.program.Frame(offset, inlineIndex, nil)
	if err != nil {
		return ""
	}
	filter, err := expr.CompileCondition(frame, condition)
	if err != nil {
		return "" // The pause will evaluate it, or say what is wrong with it.
	}
	return filter
}

// wantedSites returns the filter, if any, of each instruction at which the script should pause.
func (sc *script) wantedSites() map[objfile.CodeOffset]expr.Function {
	s := sc.thread.session
	s.mu.Lock()
	defer s.mu.Unlock()
	filters := map[objfile.CodeOffset][]expr.Filter{}
	for _, b := range s.breakpoints {
		if bound := b.bindings[sc.module]; bound != nil && b.appliesTo(sc.thread) {
			for offset, site := range bound.sites {
				filters[offset] = append(filters[offset], site.filter)
			}
		}
	}
	if st := sc.thread.step; st != nil {
		for _, offset := range st.exits[sc] {
			filters[offset] = append(filters[offset], "")
		}
	}
	wanted := make(map[objfile.CodeOffset]expr.Function, len(filters))
	for offset, list := range filters {
		if wanted[offset] = (expr.Function{}); !slices.Contains(list, "") {
			wanted[offset] = expr.AnyOf(list...)
		}
	}
	return wanted
}

func (b *breakpoint) appliesTo(t *Thread) bool {
	return !b.spec.Disabled && (b.runTo == nil || b.runTo == t)
}

// arm makes V8's breakpoints in the script those that are wanted, in one round trip.
func (sc *script) arm(ctx context.Context) error {
	t := sc.thread
	t.session.bind(ctx, sc.module)
	sc.arming.Lock()
	defer sc.arming.Unlock()
	if sc.ctx.Err() != nil {
		return nil
	}
	wanted := sc.wantedSites()
	var removals []*cdp.Pending
	for offset, have := range sc.armed {
		if filter, ok := wanted[offset]; ok && filter == have.filter {
			delete(wanted, offset)
		} else {
			removals = append(removals, t.start("Debugger.removeBreakpoint", cdp.Params{"breakpointId": have.id}))
			delete(sc.armed, offset)
		}
	}
	offsets := slices.Sorted(maps.Keys(wanted))
	additions := make([]*cdp.Pending, len(offsets))
	for i, offset := range offsets {
		additions[i] = t.start("Debugger.setBreakpoint", cdp.Params{"location": sc.locate(offset), "condition": t.session.condition(wanted[offset])})
	}
	// The replies are read even if the caller gives up, or V8 would keep breakpoints that we cannot name.
	var failures []error
	for _, removal := range removals {
		failures = append(failures, removal.Wait(t.ctx, nil))
	}
	for i, addition := range additions {
		var reply struct{ BreakpointID string }
		if err := addition.Wait(t.ctx, &reply); err != nil {
			failures = append(failures, err)
		} else {
			sc.armed[offsets[i]] = armedSite{reply.BreakpointID, wanted[offsets[i]]}
		}
	}
	sc.drainWhileFiltering()
	return errors.Join(failures...)
}

// disarm removes the breakpoints of a script that is forgotten. If the next page loads the same bytes, V8
// gives it the same script, in which they may still be set.
func (sc *script) disarm() {
	sc.arming.Lock()
	defer sc.arming.Unlock()
	for _, site := range sc.armed {
		if sc.thread.ctx.Err() == nil {
			sc.thread.start("Debugger.removeBreakpoint", cdp.Params{"breakpointId": site.id})
		}
	}
	clear(sc.armed)
}

// armedOffsets lists the instructions at which V8 has a breakpoint of ours.
func (sc *script) armedOffsets() []objfile.CodeOffset {
	sc.arming.Lock()
	defer sc.arming.Unlock()
	return slices.Collect(maps.Keys(sc.armed))
}
