package debugger

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/wasmscope/wasmscope/debugger/internal/backend"
	"github.com/wasmscope/wasmscope/instrument"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

// Checks says what a module is rewritten for as it loads. With Watch it can have watchpoints. With Memory it
// stops at a faulty access or free, and reports leaks when it exits.
type Checks = instrument.Checks

// SetChecks chooses the checks of modules that are instantiated from now on, so call it before [Session.Start]
// or [Session.Restart]. A watchpoint turns on Watch by itself. Nothing is rewritten or injected otherwise.
func (s *Session) SetChecks(ctx context.Context, checks Checks) error {
	s.mu.Lock()
	s.checks = checks
	s.mu.Unlock()
	return s.eachThread(func(t *Thread) error { return t.configure(ctx) })
}

// Checks returns what the next module will be rewritten for, and what the running ones have been.
func (s *Session) Checks() (wanted, running Checks) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.wantedChecks(), s.runningChecks()
}

// LackingChecks returns those that were asked for only after the modules had loaded. A restart adds them.
func (s *Session) LackingChecks() Checks {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.lackingChecks()
}

// lackingChecks needs the session's mutex.
func (s *Session) lackingChecks() (lacking Checks) {
	wanted, running := s.wantedChecks(), s.runningChecks()
	for _, t := range s.threads {
		for _, sc := range t.scripts {
			// A restart would not help a module that has had its chance.
			tried := sc.wantedOnLoad
			if sc.MayEscapeChecks && !sc.offered {
				tried = Checks{}
			}
			lacking.Watch = lacking.Watch || wanted.Watch && !running.Watch && !tried.Watch
			lacking.Memory = lacking.Memory || wanted.Memory && !running.Memory && !tried.Memory
		}
	}
	return lacking
}

// runningChecks needs the session's mutex.
func (s *Session) runningChecks() (running Checks) {
	for _, t := range s.threads {
		for _, sc := range t.scripts {
			if sc.twin != nil {
				running.Watch, running.Memory = running.Watch || sc.twin.Manifest.Watch, running.Memory || sc.twin.Manifest.Memory
			}
		}
	}
	return running
}

// wantedChecks needs the session's mutex.
func (s *Session) wantedChecks() Checks {
	wanted := s.checks
	wanted.Watch = wanted.Watch || slices.ContainsFunc(s.breakpoints, func(b *breakpoint) bool { return b.spec.IsWatchpoint() })
	return wanted
}

// ChecksChanged is the event of a module that starts while checks are wanted. [Session.Checks] and
// [Session.LackingChecks] may now answer otherwise.
type ChecksChanged struct{}

func (ChecksChanged) event() {}

// twinMaker rewrites each module of a run once, however many threads instantiate it.
type twinMaker struct {
	mu     sync.Mutex
	made   map[twinKey]*backend.Twin // nil for a module that cannot be rewritten
	lastID int
	// markPrefix is empty unless the twins are for DevTools. It tells them from those of an earlier session.
	markPrefix string
}

type twinKey struct {
	module *Module
	checks Checks
}

func (m *twinMaker) forget() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.made = nil
}

// instantiating gives the backend a script's twin, if it is to have one.
func (t *Thread) instantiating(event backend.Instantiating) {
	var twin *backend.Twin
	defer func() { event.Use(twin) }()
	s, sc := t.session, t.script(event.Script)
	if sc == nil || sc.await(t.ctx) == nil {
		return
	}
	checks, _ := s.Checks()
	if wasm := sc.module.wasm; wasm != nil && !exportsAre(wasm, event.Exports) {
		return // It is another module, and its first instruction will say that it is not checked.
	}
	if s.options.Guest && s.loadedUnchecked(sc.module) {
		return // DevTools binds its breakpoints either in a module or in its twin, so the two must not both run.
	}
	if checks.Any() {
		twin = s.twinOf(sc.ctx, sc.module, checks)
	}
	s.mu.Lock()
	if sc.twin, sc.offered = twin, true; checks.Any() {
		s.events.push(ChecksChanged{})
	}
	s.mu.Unlock()
	if twin != nil {
		s.placeStatic(sc.ctx, sc.module, twin, nil)
	}
}

func exportsAre(wasm *objfile.Wasm, names []string) bool {
	declared, _ := wasm.Interface()
	return slices.EqualFunc(declared.Exports, names, func(export objfile.Export, name string) bool { return export.Name == name })
}

func (s *Session) twinOf(ctx context.Context, m *Module, checks Checks) *backend.Twin {
	maker := &s.twins
	maker.mu.Lock()
	defer maker.mu.Unlock()
	if twin, tried := maker.made[twinKey{m, checks}]; tried {
		return twin
	}
	twin, err := guarded(func() (*backend.Twin, error) { return maker.rewrite(ctx, m, checks) })
	switch {
	case ctx.Err() != nil:
		return nil
	case err != nil:
		s.notice("%s runs without checks: %v", m.name(), err)
	default:
		for _, limit := range twin.Unchecked {
			s.notice("in %s, %s", m.name(), limit)
		}
	}
	if maker.made == nil {
		maker.made = map[twinKey]*backend.Twin{}
	}
	maker.made[twinKey{m, checks}] = twin
	return twin
}

func (m *twinMaker) rewrite(ctx context.Context, module *Module, checks Checks) (*backend.Twin, error) {
	if module.wasm == nil {
		return nil, module.Problem()
	}
	options := instrument.Options{Checks: checks}
	if loaded, err := module.Symbols(); err == nil {
		if loaded.DebugWasm != nil && module.wasm.Custom("name").Size() == 0 {
			options.Names = loaded.DebugWasm
		}
		if loaded.Info != nil {
			options.StaticEnd, options.IsInlined = module.Program().StaticEnd, module.isInlined
		}
	}
	rewritten, err := instrument.Rewrite(ctx, module.wasm, options)
	if err != nil {
		return nil, err
	}
	m.lastID++
	twin := &backend.Twin{Twin: rewritten, ID: m.lastID}
	if m.markPrefix != "" {
		instrument.AddMark(&rewritten.Module, m.markOf(twin))
	}
	// V8 names a module that is compiled from bytes by its size, so no two twins may have the same.
	for {
		if twin.Payload, twin.Size, err = rewritten.Bytes(); err != nil || !m.hasSize(twin.Size) {
			rewritten.Module = nil
			return twin, err
		}
		rewritten.Module.AddVector("padding", nil)
	}
}

func (m *Module) isInlined(function string) bool {
	loaded, _ := m.Symbols()
	sites, _ := loaded.ResolveFunction(function) // A function that is not there has no copies.
	return slices.ContainsFunc(sites, func(site symbols.Site) bool { return site.Inlined })
}

func (m *twinMaker) hasSize(size int64) bool {
	for _, twin := range m.made {
		if twin != nil && twin.Size == size {
			return true
		}
	}
	return false
}

// unchecked follows a twin that V8 would not run.
func (t *Thread) unchecked(event backend.Unchecked) {
	t.session.notice("a module runs without checks, since its rewritten form failed: %s", event.Reason)
}

// startChecked runs before a script's first instruction in a thread.
func (p *pause) startChecked() {
	s, sc := p.thread.session, p.thread.script(p.Held)
	if wanted, _ := s.Checks(); !wanted.Any() || sc == nil || sc.await(p.ctx) == nil {
		return
	}
	s.mu.Lock()
	missed, plain := !sc.offered, sc.twin == nil
	s.mu.Unlock()
	// One without debug information may be Node's own.
	if missed && (sc.module.Problem() == nil || !s.options.Target.Node) {
		s.notice("%s runs without checks: it was not instantiated through the WebAssembly API after they were asked for", sc.module.name())
	}
	if plain && sc.module.Problem() == nil {
		s.placeWaiting(p.ctx, []string{""}, func(string) (*placement, error) { return nil, fmt.Errorf("%s runs without checks", sc.module.name()) })
	}
	p.awaitRelocation(sc)
}

// name is the last part of the module's URL, or what a module that was compiled from bytes calls itself.
func (m *Module) name() string {
	if loaded, err := m.Symbols(); err == nil {
		return loaded.Name()
	}
	return m.URL
}

// ErrNotRewritten is why a watchpoint cannot be placed in a module that was loaded without [Checks].
var ErrNotRewritten = errors.New("the module was loaded without watchpoints: restart the program to use them")

// twin returns the twin that a call runs in, or nil.
func (c *call) twin() *backend.Twin {
	s := c.thread.session
	s.mu.Lock()
	defer s.mu.Unlock()
	if sc := c.thread.scripts[c.Script]; sc != nil {
		return sc.twin
	}
	return nil
}

// checkedMemory returns the memory of the call's instance, which must have been rewritten.
func (c *call) checkedMemory(ctx context.Context) (backend.Memory, error) {
	memory, err := c.Frame.Memory(ctx)
	if err == nil && memory == nil {
		err = fmt.Errorf("this instance of %s runs without checks", c.module.name())
	}
	return memory, err
}

// judgeFindings returns a stop if what the checks have found calls for one.
func (p *pause) judgeFindings() *Stop {
	found := p.Findings
	switch {
	case found.Exiting != nil:
		p.reportLeaks(found.Exiting, found.Roots)
		return nil
	case len(found.Faults) > 0:
		return p.stopForFault(found.Faults[0])
	}
	return p.judgeChanges(found.Changes)
}
