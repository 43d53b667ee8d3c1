package debugger

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/debugger/internal/backend"
	"github.com/wasmscope/wasmscope/debugger/internal/step"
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
	throws      bool        // the instruction throws a C++ exception, which may not be of the type that is wanted
	report      *report     // set if the hits that pass the filter need none either
}

// armAll gives every thread the session's present breakpoints, and waits until it has them.
func (s *Session) armAll(ctx context.Context) error {
	s.compileWatchFilters()
	return s.eachThread(func(t *Thread) error {
		if err := t.configure(ctx); err != nil {
			return err
		}
		return t.armScripts(ctx)
	})
}

func (t *Thread) armScripts(ctx context.Context) error {
	for _, sc := range t.wasmScripts() {
		if sc.await(ctx) == nil {
			continue
		}
		if err := sc.arm(ctx); err != nil && sc.ctx.Err() == nil {
			return err
		}
	}
	return context.Cause(ctx)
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

		bound, err := guarded(func() (*binding, error) {
			bound := code.bind(m, spec)
			s.addReports(bound, b, spec)
			return bound, nil
		})
		if err != nil {
			bound = &binding{code: code, err: err}
		}

		s.mu.Lock()
		if spec.Disabled = b.spec.Disabled; spec == b.spec && slices.Contains(s.modules(), m) {
			b.bindings[m] = bound
			if bound.err == nil {
				b.everBound, b.lastProblem = b.everBound || !spec.IsWatchpoint(), ""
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
	if spec.IsWatchpoint() {
		return bound
	}
	var found []symbols.Site
	found, bound.note, bound.err = c.resolve(spec.Location)
	// A function that is called "throw" takes precedence over the breakpoint on throws.
	_, throws := thrownType(spec.Location)
	if throws = throws && c.err == nil && bound.err != nil; throws {
		found, bound.err = c.resolveThrows()
		spec.Condition = "" // It is about the frame that throws, so V8 cannot test it here.
	}
	for _, at := range found {
		offset, ok := c.flow.Breakable(at.Offset)
		if _, taken := bound.sites[offset]; ok && !taken {
			bound.sites[offset] = site{inlineIndex: at.Depth, filter: c.filter(offset, at.Depth, spec.Condition), throws: throws}
			bound.places = append(bound.places, Place{Position(step.PositionOf(at.Frame)), m, offset})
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

func (b *breakpoint) appliesTo(t *Thread) bool {
	return !b.spec.Disabled && (b.runTo == nil || b.runTo == t)
}

// arm resolves the session's breakpoints in the script's module, and waits until the script has them.
func (sc *script) arm(ctx context.Context) error {
	s := sc.thread.session
	s.bind(ctx, sc.module)
	traps := sc.sanitizerSites()
	s.mu.Lock()
	sc.trapBreakpoints = traps
	armed := sc.sendBreakpoints()
	s.mu.Unlock()
	return armed(ctx)
}

// sendBreakpoints tells the backend at which instructions the script should pause. It needs the session's
// mutex, so that an older list cannot overtake a newer one.
func (sc *script) sendBreakpoints() backend.Reply {
	filters := siteFilters{}
	for _, b := range sc.thread.session.breakpoints {
		if bound := b.bindings[sc.module]; bound != nil && b.appliesTo(sc.thread) {
			for offset, site := range bound.sites {
				if sc.presumed.Load() { // A filter would read another build's layout unnoticed.
					site.filter, site.report = "", nil
				}
				if filters.add(offset, site); site.report != nil {
					sc.thread.reports[site.report.Key] = site.report
				}
			}
		}
	}
	for _, offset := range slices.Concat(sc.stepBreakpoints, sc.trapBreakpoints, sc.opening, sc.frameBoundaries()) {
		filters.add(offset, site{})
	}
	return sc.engine.SetBreakpoints(filters.forBackend())
}

// setStepBreakpoints replaces the breakpoints that the thread's journey needs, and waits until it has them.
func (t *Thread) setStepBreakpoints(ctx context.Context, wanted step.Breakpoints) {
	var replies []backend.Reply
	t.session.mu.Lock()
	for engine, sc := range t.scripts {
		if ctx.Err() == nil && !slices.Equal(sc.stepBreakpoints, wanted[engine]) {
			sc.stepBreakpoints = wanted[engine]
			replies = append(replies, sc.sendBreakpoints())
		}
	}
	t.session.mu.Unlock()
	for _, armed := range replies {
		_ = armed(ctx) // A failure means that the thread or the page has gone.
	}
}
