package extension

import (
	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/debugger/guest"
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
type spare struct{ module *debugger.Module }

// setSpare takes over one use of a module, which may be nil, and releases the spare before it.
func (p *Plugin) setSpare(module *debugger.Module) {
	var next *spare
	if module != nil {
		next = &spare{module}
		go func() {
			if <-p.clock.After(guest.ReloadPatience); p.spare.CompareAndSwap(next, nil) {
				module.Release()
			}
		}()
	}
	if old := p.spare.Swap(next); old != nil {
		old.module.Release()
	}
}
