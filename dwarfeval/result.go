package dwarfeval

import (
	"encoding/binary"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval/trust"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

// Result reads what calls of one function return.
type Result struct {
	trust.Result
	// Callee is the function, at its first line.
	Callee symbols.Frame

	program *Program
	start   objfile.CodeOffset
}

// ResultOf returns nil if a function returns nothing, or if its calling convention is not certain.
func (p *Program) ResultOf(body objfile.Body) *Result {
	cached, _ := p.results.Load(body.Start)
	r, known := cached.(*Result)
	if !known {
		if function, callee, err := p.functionAt(body.Start, nil); err == nil {
			if result, certain := function.trust.Result(); certain {
				r = &Result{result, callee, p, body.Start}
			}
		}
		p.results.Store(body.Start, r)
	}
	return r
}

// functionAt returns the frame of the wasm function that has an instruction, whatever is inlined there.
func (p *Program) functionAt(offset objfile.CodeOffset, machine Machine) (*Frame, symbols.Frame, error) {
	calls := p.module.Frames(offset)
	frame, err := p.Frame(offset, len(calls)-1, machine)
	if err != nil {
		return nil, symbols.Frame{}, err
	}
	return frame, calls[len(calls)-1], nil
}

// Destination returns where a call that is paused at an offset will put a value that it returns in memory.
func (r *Result) Destination(offset objfile.CodeOffset, machine Machine) (address Slot, known bool) {
	function, _, err := r.program.functionAt(offset, machine)
	if err != nil {
		return Slot{}, false
	}
	local, found := function.trust.FirstArgument()
	if !found {
		return Slot{}, false
	}
	address, err = machine.Local(local)
	return address, err == nil
}

// Value returns the value of a call that has just returned. The slot is its wasm result, or else its destination.
// The machine need only give memory and globals.
func (r *Result) Value(slot Slot, machine Machine) *Value {
	function, _, _ := r.program.functionAt(r.start, machine) // ResultOf has made the same frame.
	if r.InMemory {
		return function.At(r.Type, slot.Lo)
	}
	if r.Type.Underlying().Encoding() == debuginfo.EncodingBoolean {
		slot.Lo &= 1 // Zig leaves the other bits undefined.
	}
	size, _ := r.Type.Underlying().Size()
	return function.Temporary(r.Type, binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(nil, slot.Lo), slot.Hi)[:size])
}
