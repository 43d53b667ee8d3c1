package debugger

import (
	"errors"
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/dwarfeval/expr"
)

// A watchpoint's condition and message are read with the names of the place where it was set. If those will not
// do, because a name is unknown there or its frame has gone, they are read in the frame that wrote. Either way the
// watched expression itself stands for the watched bytes, so `node->key if node->key < 0` outlasts `node`.

// frameFor returns the writer's frame, with the scope in which to read a watchpoint's condition and message.
func (p *pause) frameFor(spec BreakpointSpec, placed *placement) *Frame {
	var frames []*Frame
	for _, c := range p.calls() {
		frames = append(frames, c.frames(p.ctx)...)
	}
	writer := *frames[p.thread.session.firstOwn(frames)]
	cannotRead := func(err error) bool { return errors.Is(err, dwarfeval.ErrNotFound) || errors.Is(err, errNotStatic) }
	if scope := placed.pin(spec, p.scopeWhereSet(placed, frames)); scope != nil && !slices.ContainsFunc(expr.Failures(scope, spec.Condition, spec.Log), cannotRead) {
		writer.scope = scope
	} else if scope, err := writer.Scope(); err == nil {
		writer.scope = placed.pin(spec, scope)
	}
	return &writer
}

// scopeWhereSet returns nil if no frame of the watchpoint's module is on the stack.
func (p *pause) scopeWhereSet(placed *placement, frames []*Frame) (scope *dwarfeval.Frame) {
	if home := placed.home.frameAt(p); home != nil {
		scope, _ = home.Scope() // It had one when the watchpoint was set.
	} else if i := slices.IndexFunc(frames, func(f *Frame) bool { return f.Module == placed.module }); i >= 0 {
		declared, _ := placed.module.wasm.Interface()
		statics := staticMachine{instance: frames[i].Machine(), declared: declared, readsMemory: true}
		scope, _ = placed.module.Program().Frame(placed.at.offset, placed.at.inlineIndex, statics)
	}
	return scope
}

func (placed *placement) pin(spec BreakpointSpec, scope *dwarfeval.Frame) *dwarfeval.Frame {
	if scope == nil || placed.region == nil || placed.isPadding {
		return scope
	}
	return scope.Pin(spec.Watched(), *placed.region)
}

// watchFilter is a condition as JavaScript, with which the agent passes over a write without a pause.
type watchFilter struct {
	placed          *placement
	condition, text string // text is empty if the condition needs more than memory
}

// compileWatchFilters renews the filters of watchpoints that have moved or have a new condition.
func (s *Session) compileWatchFilters() {
	type job struct {
		spec   BreakpointSpec
		placed *placement
	}
	jobs := map[*breakpoint]job{}
	s.mu.Lock()
	for _, b := range s.breakpoints {
		if b.placed != nil && !b.hasCurrentFilter() {
			jobs[b] = job{b.spec, b.placed}
		}
	}
	s.mu.Unlock()
	for b, j := range jobs {
		text, _ := guarded(func() (string, error) { return j.placed.compile(j.spec) }) // Each pause will say what is wrong.
		s.mu.Lock()
		b.filter = watchFilter{j.placed, j.spec.Condition, text}
		s.mu.Unlock()
	}
}

// hasCurrentFilter needs the session's mutex.
func (b *breakpoint) hasCurrentFilter() bool {
	return b.filter.placed == b.placed && b.filter.condition == b.spec.Condition
}

func (placed *placement) compile(spec BreakpointSpec) (string, error) {
	// In shared memory each write must be reported, or other threads would put it down to JavaScript.
	if strings.TrimSpace(spec.Condition) == "" || placed.shared {
		return "", nil
	}
	scope, err := placed.module.Program().Frame(placed.at.offset, placed.at.inlineIndex, nil)
	if err != nil {
		return "", err
	}
	filter, err := expr.CompileCondition(placed.pin(spec, scope), spec.Condition)
	if function := expr.AnyOf(filter); err == nil && (function.Arguments == "" || function.Arguments == "memories") {
		return function.Text, nil
	}
	return "", err
}
