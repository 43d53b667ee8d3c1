package dwarfeval

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"
	"sync"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval/flow"
	"github.com/wasmscope/wasmscope/objfile"
)

// Frame is one source-level call at one instruction. It is safe for concurrent
// use if its machine is.
type Frame struct {
	program *Program
	machine Machine
	offset  objfile.CodeOffset
	address candidates
	line    int
	scope   *debuginfo.Scope // the call's innermost
	// function is the scope of the wasm function, into which the call may be inlined.
	function *debuginfo.Scope
	unit     *debuginfo.Unit

	variables func() []Variable
	code      func() (*flow.Function, error)
	base      func() (Place, error)
	linesSeen func() map[int]bool
}

// Frame returns the call at an offset: the innermost for inlineIndex 0, and so
// on outwards. Without a machine it still gives names, types and places.
func (p *Program) Frame(offset objfile.CodeOffset, inlineIndex int, machine Machine) (*Frame, error) {
	address, err := p.candidatesAt(offset)
	if err != nil {
		return nil, err
	}
	calls := p.module.Frames(offset)
	if inlineIndex < 0 || inlineIndex >= len(calls) || calls[inlineIndex].Scope == nil {
		if unit := p.module.Info.UnitAt(address.low); unit != nil && !unit.IsComplete() {
			return nil, errors.New("its split DWARF file was not found")
		}
		return nil, errors.New("the debug info does not describe this function; compile it with -g")
	}
	if machine == nil {
		machine = noMachine{}
	}
	call := calls[inlineIndex]
	f := &Frame{
		program: p, machine: machine, offset: offset, address: address, line: call.Line,
		scope: call.Scope, function: calls[len(calls)-1].Scope.Call(), unit: call.Scope.Call().Entry.Declaration().Unit(),
	}
	f.variables = sync.OnceValue(f.listVariables)
	f.code = sync.OnceValues(func() (*flow.Function, error) { return p.flow.FunctionAt(offset) })
	f.base = sync.OnceValues(f.placeFrameBase)
	f.linesSeen = sync.OnceValue(f.listLinesSeen)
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

func (f *Frame) unsigned(n uint64) *Value {
	return f.Temporary(unsignedType, binary.LittleEndian.AppendUint64(nil, n))
}

// fits reports whether count objects of a size, from an address on, end within memory.
func (f *Frame) fits(address, count, size uint64) bool {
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
