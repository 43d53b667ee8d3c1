// Package trust decides where a variable is at one instruction, and whether that
// place can be believed. It reads DWARF and code, and never a running program.
//
// DWARF's location for a variable meets one of four ends:
//
//   - It is withheld, with an error, if the code shows that the place holds
//     something else (withhold.go, framebase.go, renumbered.go), or nothing yet (unset.go).
//   - It is doubted, with a reason, if the place may hold the value that the
//     variable has on another line (doubt.go, lines.go, memory.go).
//   - An argument that is withheld or doubted is replaced by its value on entry,
//     if that is still where it arrived (entryvalue.go, convention.go).
//   - Otherwise it is believed.
//
// Whether the program would see a change to the place is a further question (edit.go).
package trust

import (
	"sync"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval/trust/flow"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

// Program keeps what is worked out about a module's code. It is safe for concurrent use.
type Program struct {
	module         *symbols.Module
	flow           *flow.Module
	surveys        sync.Map // *debuginfo.Scope of a function to its survey
	optimisedUnits sync.Map // *debuginfo.Unit to bool
	renumbered     func() bool
}

// NewProgram prepares to examine a module. It reads nothing yet.
func NewProgram(module *symbols.Module) *Program {
	p := &Program{module: module, flow: flow.NewModule(module.Wasm)}
	p.renumbered = sync.OnceValue(p.findRenumbering)
	return p
}

// candidates is the DWARF addresses that an instruction may have: one, unless
// the offsets of compacted code had to be recovered.
type candidates struct{ low, high debuginfo.Address }

func (p *Program) candidatesAt(offset objfile.CodeOffset) (candidates, error) {
	low, high, err := p.module.Addresses(offset)
	return candidates{low, high}, err
}

func (c candidates) meets(r debuginfo.Range) bool { return r.Low <= c.high && c.low < r.High }
