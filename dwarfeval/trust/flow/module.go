// Package flow answers questions about a function's wasm code that DWARF does
// not answer, or answers wrongly: what a local can hold at an instruction,
// whether the frame base is set, and which parameters the function uses.
//
// Where the code leaves doubt, every answer errs towards showing less.
package flow

import (
	"fmt"
	"sync"

	"github.com/wasmscope/wasmscope/objfile"
)

const (
	// MaxBodySize is the largest function that is analysed. V8 compiles none larger.
	MaxBodySize = 7_654_321
	// maxCachedInstructions bounds the memory that analysed functions keep.
	maxCachedInstructions = 1 << 20
)

// Module analyses the functions of one module on demand. It is safe for
// concurrent use.
type Module struct {
	wasm *objfile.Wasm

	mu        sync.Mutex
	functions map[int]*Function // by ordinal
	cached    int               // instructions in functions
}

// NewModule returns an analyser, having read nothing.
func NewModule(wasm *objfile.Wasm) *Module {
	return &Module{wasm: wasm, functions: map[int]*Function{}}
}

// FunctionAt analyses the function that holds an offset.
func (m *Module) FunctionAt(offset objfile.CodeOffset) (*Function, error) {
	body, ok := m.wasm.BodyAt(offset)
	if !ok {
		return nil, fmt.Errorf("no function at code offset %#x", offset)
	}
	return m.function(body)
}

func (m *Module) function(body objfile.Body) (*Function, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if f, ok := m.functions[body.Ordinal]; ok {
		return f, nil
	}
	f, err := m.decode(body)
	if err != nil {
		return nil, fmt.Errorf("cannot analyse function %d: %w", m.wasm.FunctionIndex(body), err)
	}
	if m.cached += len(f.code); m.cached > maxCachedInstructions {
		clear(m.functions)
		m.cached = len(f.code)
	}
	m.functions[body.Ordinal] = f
	return f, nil
}

// callee returns the function with an index, or nil and no error for an import.
func (m *Module) callee(index uint64) (*Function, error) {
	if index < uint64(m.wasm.FunctionIndex(objfile.Body{})) {
		return nil, nil
	}
	body, ok := m.wasm.BodyOf(uint32(index))
	if !ok {
		return nil, fmt.Errorf("no function %d", index)
	}
	return m.function(body)
}
