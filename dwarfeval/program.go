package dwarfeval

import (
	"sync"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval/flow"
	"github.com/wasmscope/wasmscope/layout"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

// Program keeps what is worked out about a module across pauses. One serves
// every thread that runs the module, and is safe for concurrent use.
type Program struct {
	module     *symbols.Module
	flow       *flow.Module
	layouts    layout.Cache
	members    sync.Map // *debuginfo.Type to *members
	surveys    sync.Map // *debuginfo.Scope of a function to its survey
	renumbered func() bool
	vtables    vtables
}

// NewProgram prepares to read the variables of a module. It reads nothing yet.
func NewProgram(module *symbols.Module) *Program {
	p := &Program{module: module, flow: flow.NewModule(module.Wasm)}
	p.renumbered = sync.OnceValue(p.findRenumbering)
	return p
}

// functionName returns the qualified name of the function with an index, or "".
func (p *Program) functionName(index uint32) string {
	if name := p.module.FunctionName(index); name != "" {
		return name
	}
	return p.outermostCall(index).Function
}

// outermostCall describes the function with an index, as far as that is possible.
func (p *Program) outermostCall(index uint32) symbols.Frame {
	body, ok := p.module.Wasm.BodyOf(index)
	if frames := p.module.Frames(body.Start); ok && len(frames) > 0 {
		return frames[len(frames)-1]
	}
	return symbols.Frame{}
}

// globalIndex finds a wasm global by name, which may be left only in the debug file.
func (p *Program) globalIndex(name string) (uint32, bool) {
	index, ok := p.module.Wasm.GlobalIndex(name)
	if !ok && p.module.DebugWasm != nil {
		return p.module.DebugWasm.GlobalIndex(name)
	}
	return index, ok
}

// candidates is the DWARF addresses that an instruction may have: one, unless
// the offsets of compacted code had to be recovered.
type candidates struct{ low, high debuginfo.Address }

func (p *Program) candidatesAt(offset objfile.CodeOffset) (candidates, error) {
	low, high, err := p.module.Addresses(offset)
	return candidates{low, high}, err
}

func (c candidates) meets(r debuginfo.Range) bool { return r.Low <= c.high && c.low < r.High }
