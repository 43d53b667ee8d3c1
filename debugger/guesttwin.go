package debugger

import (
	"fmt"
	"math/rand/v2"

	"github.com/wasmscope/wasmscope/debugger/guest"
	"github.com/wasmscope/wasmscope/debugger/internal/backend"
	"github.com/wasmscope/wasmscope/instrument"
)

// DevTools sees a twin as a module of its own, and knows it only by the mark that it names as its debug file.

func newMarkPrefix() string {
	return fmt.Sprintf("%stwin-%016x-", instrument.MarkScheme, rand.Uint64())
}

// markOf always has the same length. V8 then gives the twin the same URL after a reload, and DevTools can set its
// breakpoints ahead of time.
func (m *twinMaker) markOf(twin *backend.Twin) string {
	return fmt.Sprintf("%s%08x", m.markPrefix, twin.ID)
}

// AcquireOriginal returns the module that the twin with a mark was made of, which the caller must
// [Module.Release], and the way between their offsets. Both are nil for a twin of another session or page.
func (s *Session) AcquireOriginal(mark string) (*Module, *instrument.Offsets) {
	s.twins.mu.Lock()
	defer s.twins.mu.Unlock()
	for key, twin := range s.twins.made {
		if twin == nil || s.twins.markOf(twin) != mark {
			continue
		}
		if module := s.options.Modules.acquire(func(m *Module) bool { return m == key.module }); module != nil {
			return module, twin.Offsets
		}
	}
	return nil, nil
}

// TwinStage says whether a twin will run in place of a module.
func (s *Session) TwinStage(module *Module) guest.TwinStage {
	stage := guest.NoTwin
	s.eachScriptOf(module, func(sc *script) {
		if sc.twin != nil {
			stage = guest.TwinMade
		} else if sc.wantedOnLoad.Any() && !sc.offered {
			stage = max(stage, guest.TwinWanted)
		}
	})
	return stage
}

// loadedUnchecked reports whether some thread loaded a module before any checks were asked for.
func (s *Session) loadedUnchecked(module *Module) (unchecked bool) {
	s.eachScriptOf(module, func(sc *script) { unchecked = unchecked || !sc.wantedOnLoad.Any() })
	return unchecked
}

// eachScriptOf holds the session's mutex while it visits.
func (s *Session) eachScriptOf(module *Module, visit func(*script)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, t := range s.threads {
		for _, sc := range t.scripts {
			if sc.module == module {
				visit(sc)
			}
		}
	}
}
