package dwarfeval

import (
	"sync"

	"github.com/wasmscope/wasmscope/dwarfeval/trust"
	"github.com/wasmscope/wasmscope/layout"
	"github.com/wasmscope/wasmscope/symbols"
)

// Program keeps what is worked out about a module across pauses. One serves
// every thread that runs the module, and is safe for concurrent use.
type Program struct {
	module    *symbols.Module
	formatter Formatter
	trust     *trust.Program
	layouts   layout.Cache
	members   sync.Map // *debuginfo.Type to *members
	results   sync.Map // the start of a function to its *Result
	shared    func() sharedSymbols
	vtables   vtables

	summariser Summariser
}

// NewProgram prepares to read the variables of a module. It reads nothing yet.
// Without a formatter, the types of libraries are shown by their members.
func NewProgram(module *symbols.Module, formatter Formatter) *Program {
	return &Program{
		module: module, formatter: formatter, trust: trust.NewProgram(module),
		shared: sync.OnceValue(func() sharedSymbols { return findSharedSymbols(module.Wasm) }),
	}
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
