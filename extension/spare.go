package extension

import (
	"slices"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/debugger/guest"
	"github.com/wasmscope/wasmscope/objfile"
)

// A reload most often brings the same module again. So the last page's large module stays in the cache for a
// short while as a spare, and is not fetched a second time if the next page turns out to have got the same file.

// minSpareSize is the size from which fetching a module again is a wait.
const minSpareSize = 16 << 20

// isWorthKeeping is false for a module with a debug file, since that may have changed by itself.
func isWorthKeeping(m *rawModule) bool {
	if m.module == nil || m.twin != nil || m.module.Size < minSpareSize || m.module.Problem() != nil {
		return false
	}
	found, _ := m.module.Symbols()
	return found.DebugWasm == found.Wasm && !found.HasSplitUnits()
}

// spare is one use of a module that no page runs.
type spare struct {
	module      *debugger.Module
	breakpoints []objfile.FileOffset // where DevTools may have set them
}

func (p *Plugin) asSpare(m *rawModule) *spare {
	p.mu.Lock()
	defer p.mu.Unlock()
	kept := &spare{module: m.module}
	for offset := range m.breakpoints {
		kept.breakpoints = append(kept.breakpoints, m.runningOffset(offset))
	}
	return kept
}

// lastPagesModule returns the spare, or nil. A busy DevTools may not have taken the last page's module back yet,
// so one from the URL that no longer runs counts too.
func (p *Plugin) lastPagesModule(url string, running []*debugger.Module) *spare {
	loaded, _ := p.loadedModules()
	for _, m := range loaded {
		if m.url == url && isWorthKeeping(m) && !slices.Contains(running, m.module) {
			return p.asSpare(m)
		}
	}
	return p.spare.Load()
}

// setSpare takes over the use of a module, which may be nil, and releases the spare before it.
func (p *Plugin) setSpare(m *rawModule) {
	var next *spare
	if m != nil {
		next = p.asSpare(m)
		go func() {
			if <-p.clock.After(guest.ReloadPatience); p.spare.CompareAndSwap(next, nil) {
				next.module.Release()
			}
		}()
	}
	if old := p.spare.Swap(next); old != nil {
		old.module.Release()
	}
}
