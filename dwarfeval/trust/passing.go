package trust

import (
	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/objfile"
)

// PassingInC gives the wasm values in which the C convention passes an argument. With indirect, there is one,
// which is the address of a copy. It reports false if the convention is not certain.
func (p *Program) PassingInC(t *debuginfo.Type, pointerSize int) (types []objfile.ValueType, indirect, ok bool) {
	how := classify(t, pointerSize)
	indirect = how.mode == byPointer
	return how.types, indirect, how.mode != unknownMode && (!indirect || !p.hasMultipleResults())
}

// KeepsItsPrototype reports whether a function still takes and returns what its debug information says.
func KeepsItsPrototype(function debuginfo.Entry) bool { return keepsItsSignature(function) }
