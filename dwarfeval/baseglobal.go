package dwarfeval

import (
	"errors"
	"math"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval/location"
	"github.com/wasmscope/wasmscope/dwarfeval/trust"
)

// The wasm globals to which the addresses of variables can be relative.
const (
	memoryBase = "__memory_base"
	threadBase = "__tls_base"
	threadSize = "__tls_size"
)

// baseGlobal returns the global that a piece means by an index, if it exists.
// One that does not is a base of 0.
//
// The linker fixes the index up, except in split DWARF, which has no
// relocations: there LLVM writes 1 for both __tls_base and __memory_base. And
// Binaryen removes and reorders globals without telling DWARF.
func (f *Frame) baseGlobal(unit *debuginfo.Unit, p location.Piece, index uint32) (actual uint32, exists bool, err error) {
	form, ok := p.Form(trust.IndexedAddress(unit))
	if _, isSplit := unit.Split(); !ok || !form.HasAddress || !isSplit && f.program.mayBeBase(index) {
		return index, index != math.MaxUint32, nil
	}
	isThreadLocal, err := f.isThreadLocal(form.Address)
	if err != nil {
		return 0, false, err
	}
	name := memoryBase
	if isThreadLocal {
		name = threadBase
	}
	if actual, exists = f.program.globalIndex(name); !exists && isThreadLocal {
		err = errors.New("the module does not name its __tls_base; keep the name section")
	}
	return actual, exists, err
}

// mayBeBase reports whether a global is one of the bases, or the module names neither.
func (p *Program) mayBeBase(index uint32) bool {
	memory, hasMemory := p.globalIndex(memoryBase)
	thread, hasThread := p.globalIndex(threadBase)
	return hasMemory && index == memory || hasThread && index == thread || !hasMemory && !hasThread
}

// hasNoThreadBlock reports whether thread-locals were made ordinary data, as in a program without
// threads. Older LLVM still describes them as thread-local, but with their whole address.
func (p *Program) hasNoThreadBlock() bool {
	_, namesGlobals := p.globalIndex("__stack_pointer")
	_, hasBase := p.globalIndex(threadBase)
	_, isMoved := p.globalIndex(memoryBase)
	return namesGlobals && !hasBase && !isMoved && !p.sharesMemory()
}

func (p *Program) sharesMemory() bool {
	declared, _ := p.module.Wasm.Interface() // a damaged module would not be running
	return len(declared.Memories) > 0 && declared.Memories[0].Shared
}

// isThreadLocal tells an offset into a thread's block from the address of
// ordinary data. The linker puts that block's image first, so all other data
// lies beyond its size.
func (f *Frame) isThreadLocal(address uint64) (bool, error) {
	if _, named := f.program.globalIndex(threadSize); named {
		size, err := f.global(threadSize)
		return address < size.Lo, err
	}
	if f.program.sharesMemory() {
		return false, errors.New("split DWARF does not say whether it is thread-local, and the module has no __tls_size to tell by; keep the name section")
	}
	return false, nil
}
