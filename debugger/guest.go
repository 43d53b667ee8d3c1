package debugger

import (
	"context"
	"slices"

	"github.com/wasmscope/wasmscope/objfile"
)

// DevTools knows a module only by its script's URL, so a guest session has to find it by that too.

// ModulesByURL returns the module of each WebAssembly script in each thread; nil for one still loading.
func (s *Session) ModulesByURL() map[string][]*Module {
	s.mu.Lock()
	defer s.mu.Unlock()
	modules := map[string][]*Module{}
	for _, t := range s.threads {
		for _, sc := range t.scripts {
			modules[sc.URL] = append(modules[sc.URL], sc.module)
		}
	}
	return modules
}

// AcquireModule waits for a script with a URL to load, and returns its module, which the caller must
// [Module.Release]. It returns nil if there is no such script, or if its bytes could not be had.
func (s *Session) AcquireModule(ctx context.Context, url string) *Module {
	for _, t := range s.Threads() {
		scripts := t.wasmScripts()
		if i := slices.IndexFunc(scripts, func(sc *script) bool { return sc.URL == url }); i >= 0 {
			module := scripts[i].await(ctx)
			return s.options.Modules.acquire(func(m *Module) bool { return m == module })
		}
	}
	return nil
}

// IsAt reports whether a breakpoint that was set at an offset in the module would stop at the frame's instruction.
func (f *Frame) IsAt(offset objfile.FileOffset) bool {
	if f.JavaScript || f.code.problem() != nil {
		return false
	}
	requested, inCode := f.Module.wasm.CodeOffset(offset)
	actual, ok := f.code.breakable(requested)
	return inCode && ok && actual == f.Offset
}

func (p *pause) letOthersLook() {
	if hook := p.thread.session.options.BeforePassing; hook != nil && len(p.CallFrames) > 0 {
		if sc, _, ok := p.CallFrames[0].wasmPlace(); ok {
			hook(p.ctx, sc.module)
		}
	}
}
