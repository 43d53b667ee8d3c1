package dwarfeval

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"sync"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval/trust"
	"github.com/wasmscope/wasmscope/objfile"
)

// Frame is one source-level call at one instruction. It is safe for concurrent
// use if its machine is.
type Frame struct {
	program *Program
	machine Machine
	trust   *trust.Frame
	unit    *debuginfo.Unit

	pinned    *pinned // see [Frame.Pin]
	variables func() []Variable
	named     *sync.Map // the entries of the globals that have been read

	// subject is set while a value's summary is written, and its members then stand for the variables.
	subject      *Value
	summaryDepth int
}

// Frame returns the call at an offset: the innermost for inlineIndex 0, and so
// on outwards. Without a machine it still gives names, types and places.
func (p *Program) Frame(offset objfile.CodeOffset, inlineIndex int, machine Machine) (*Frame, error) {
	call, err := p.trust.Frame(offset, inlineIndex)
	if err != nil {
		return nil, err
	}
	if machine == nil {
		machine = noMachine{}
	}
	f := &Frame{program: p, machine: machine, trust: call, unit: call.Unit(), named: new(sync.Map)}
	f.variables = sync.OnceValue(f.listVariables)
	return f, nil
}

// Language is the language of the frame's function.
func (f *Frame) Language() debuginfo.Language { return f.unit.Language() }

// Unit is the unit that has the frame's function.
func (f *Frame) Unit() *debuginfo.Unit { return f.unit }

// PointerSize is 4, or 8 with memory64.
func (f *Frame) PointerSize() int { return f.unit.AddressSize() }

// word reads a pointer-sized number.
func (f *Frame) word(address uint64) (uint64, error) {
	return f.At(debuginfo.PointerTo(debuginfo.Void, f.PointerSize()), address).Uint()
}

var unsignedType = debuginfo.NewBase("unsigned long long", debuginfo.EncodingUnsigned, 8)

// Unsigned returns a number as a value.
func (f *Frame) Unsigned(n uint64) *Value {
	return f.Temporary(unsignedType, binary.LittleEndian.AppendUint64(nil, n))
}

// Fits reports whether count objects of a size, from an address on, end within memory.
func (f *Frame) Fits(address, count, size uint64) bool {
	overflow, total := bits.Mul64(count, size)
	end, carry := bits.Add64(address, total, 0)
	if overflow != 0 || carry != 0 || end > 1<<min(8*f.PointerSize(), 53) {
		return false
	}
	// A short run is cheap to find out about by reading it; a long one is probed here.
	const short = 4 << 10
	return total <= short || f.machine.ReadMemory(end-1, make([]byte, 1)) == nil
}

// global reads a wasm global that the linker names.
func (f *Frame) global(name string) (Slot, error) {
	index, ok := f.program.globalIndex(name)
	if !ok {
		return Slot{}, fmt.Errorf("the module does not name its %s; keep the name section, or export it", name)
	}
	return f.machine.Global(index)
}
