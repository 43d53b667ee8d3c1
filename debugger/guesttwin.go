package debugger

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/wasmscope/wasmscope/debugger/guest"
	"github.com/wasmscope/wasmscope/debugger/internal/backend"
	"github.com/wasmscope/wasmscope/instrument"
)

// DevTools sees a twin as a module of its own, and knows it only by the mark that it names as its debug file.

// A mark's length differs from one twin and one session to the next. V8 makes a large module's URL from its size, and
// DevTools would take a twin for that of an earlier page if their URLs were the same.

func newMarkPrefix() string {
	const lengths = 1000
	return fmt.Sprintf("%stwin-%016x-%s", instrument.MarkScheme, rand.Uint64(), strings.Repeat("-", rand.IntN(lengths)))
}

func (m *twinMaker) markOf(twin *backend.Twin) string {
	return m.markPrefix + strings.Repeat("i", twin.ID)
}

// HasMarked reports whether a mark is one that this guest session gave to a twin.
func (s *Session) HasMarked(mark string) bool { return strings.HasPrefix(mark, s.twins.markPrefix) }

// AcquireOriginal returns the module that the twin with a mark was made of, which the caller must
// [Module.Release], and the way between their offsets. Both are nil for a twin of an earlier page.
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
