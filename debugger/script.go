package debugger

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/wasmscope/wasmscope/debugger/internal/backend"
	"github.com/wasmscope/wasmscope/objfile"
)

// script is a WebAssembly module as one thread knows it.
type script struct {
	backend.ScriptInfo
	engine backend.Script
	thread *Thread
	ctx    context.Context // ends when the script is forgotten
	end    context.CancelFunc
	ready  chan struct{} // closed once the module is loaded and breakpoints are armed

	// presumed says that the module came from a URL, and has yet to be compared with the one that runs.
	presumed atomic.Bool
	// mustTransfer says that this comparison has failed before.
	mustTransfer bool
	// running is set if that comparison has succeeded, since it leaves the code in doubt.
	running atomic.Pointer[runningCode]

	module          *Module              // guarded by the session's mutex until ready
	twin            *backend.Twin        // what runs in its place, if anything; likewise
	offered         bool                 // it has been instantiated with checks wanted; likewise
	opening         []objfile.CodeOffset // where it must pause once, to be confirmed or to place watchpoints; likewise
	wantedOnLoad    Checks
	stepBreakpoints []objfile.CodeOffset // guarded by the session's mutex
	trapBreakpoints []objfile.CodeOffset // likewise
}

// Modules lists the modules that the program has loaded, with or without debug information.
func (s *Session) Modules() []*Module {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.modules()
}

func (s *Session) modules() (modules []*Module) {
	for _, t := range s.threads {
		for _, sc := range t.scripts {
			if sc.module != nil && !slices.Contains(modules, sc.module) {
				modules = append(modules, sc.module)
			}
		}
	}
	slices.SortFunc(modules, func(a, b *Module) int { return cmp.Or(cmp.Compare(a.URL, b.URL), cmp.Compare(a.Size, b.Size)) })
	return modules
}

func (t *Thread) addScript(engine backend.Script) {
	t.session.mu.Lock()
	defer t.session.mu.Unlock()
	if t.ctx.Err() == nil {
		t.startScript(&script{engine: engine, wantedOnLoad: t.session.wantedChecks()})
	}
}

// startScript needs the session's mutex.
func (t *Thread) startScript(sc *script) {
	sc.ScriptInfo, sc.thread, sc.ready = sc.engine.Info(), t, make(chan struct{})
	sc.ctx, sc.end = context.WithCancel(t.ctx)
	t.scripts[sc.engine] = sc
	go sc.load()
}

// replace loads the script again, from the backend. It returns the new script, or nil if its page has gone.
func (sc *script) replace() *script {
	t := sc.thread
	t.session.mu.Lock()
	defer t.session.mu.Unlock()
	if t.scripts[sc.engine] == sc {
		sc.end()
		sc.module.Release()
		t.startScript(&script{engine: sc.engine, wantedOnLoad: sc.wantedOnLoad, mustTransfer: true})
		t.session.unbindAllBut(t.session.modules())
	}
	return t.scripts[sc.engine]
}

// script returns nil for JavaScript, and for a script of an earlier page.
func (t *Thread) script(engine backend.Script) *script {
	t.session.mu.Lock()
	defer t.session.mu.Unlock()
	return t.scripts[engine]
}

func (t *Thread) wasmScripts() []*script {
	t.session.mu.Lock()
	defer t.session.mu.Unlock()
	return slices.Collect(maps.Values(t.scripts))
}

// forgetScripts releases the modules of a page or a worker that has gone.
func (t *Thread) forgetScripts() {
	s := t.session
	s.mu.Lock()
	defer s.mu.Unlock()
	had := len(s.modules())
	for _, sc := range t.scripts {
		sc.end()
		if sc.module != nil {
			sc.module.Release()
		}
	}
	clear(t.scripts)
	clear(t.reports)
	if left := s.modules(); len(left) < had {
		s.unbindAllBut(left)
		s.events.push(ModulesChanged{})
	}
}

func (sc *script) load() {
	defer close(sc.ready)
	s := sc.thread.session
	module, err := guarded(sc.open)
	if err != nil {
		module = unreadableModule(sc.URL, sc.Size, fmt.Errorf("cannot read %s: %w", sc.URL, err))
	}
	s.mu.Lock()
	if sc.ctx.Err() != nil {
		s.mu.Unlock()
		module.Release()
		return
	}
	sc.module = module
	s.events.push(ModulesChanged{})
	s.mu.Unlock()
	if err := sc.arm(sc.ctx); err != nil && sc.ctx.Err() == nil {
		s.notice("cannot set breakpoints in %s: %v", sc.URL, err)
	}
}

// await returns the script's module once it is loaded, or nil if the script or the context ends first.
func (sc *script) await(ctx context.Context) *Module {
	select {
	case <-sc.ready:
		return sc.module
	case <-ctx.Done():
		return nil
	}
}

// debugFileChanged binds breakpoints again in a module with new debug information, and renews the stops.
func (s *Session) debugFileChanged(m *Module) {
	if !slices.Contains(s.Modules(), m) {
		return
	}
	s.events.push(ModulesChanged{})
	if err := s.armAll(s.ctx); err != nil {
		s.notice("cannot set breakpoints in %s: %v", m.URL, err)
	}
	for _, t := range s.Threads() {
		if stop := t.Stop(); stop != nil {
			stop.renew()
		}
	}
}
