package dwarfeval

import (
	"errors"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval/flow"
	"github.com/wasmscope/wasmscope/dwarfeval/location"
)

// ErrRenumbered is the error of a variable whose location an optimiser spoiled.
var ErrRenumbered = errors.New("its location is not reliable: wasm-opt's optimising passes renumbered the wasm locals " +
	"without updating the debug info (link with --no-wasm-opt, or with emcc -O1 or lower)")

// sampledFunctions is how many functions are compared with their DWARF.
const sampledFunctions = 200

// LocalsRenumbered reports whether a tool changed the module's locals and left
// DWARF's locations as they were, as wasm-opt's optimising passes do. Such a
// tool leaves no mark, so this compares a sample of functions with their DWARF.
func (p *Program) LocalsRenumbered() bool { return p.module.Info != nil && p.renumbered() }

func (f *Frame) isRenumbered(code *flow.Function) bool { return !code.Padded && f.program.renumbered() }

func (p *Program) findRenumbering() bool {
	sampled := 0
	for _, u := range p.module.Info.Units() {
		for _, function := range u.Functions() {
			offset, _, ok := p.module.Offsets(function.Ranges[0].Low)
			code, err := p.flow.FunctionAt(offset)
			switch {
			case !ok || err != nil:
				continue
			case code.Padded:
				return false
			case contradicts(code, function):
				return true
			}
			if sampled++; sampled == sampledFunctions {
				return false
			}
		}
	}
	return false
}

// contradicts reports whether a function's DWARF names a local that cannot be the one meant.
func contradicts(code *flow.Function, function *debuginfo.Function) bool {
	if local, ok := frameBaseLocal(function.Entry); ok && code.FrameBase(local, code.Entry()) == flow.FrameBaseUnconfirmed {
		return true
	}
	found := false
	eachPiece(function.Scope(), func(_ debuginfo.Entry, _ debuginfo.Location, piece sitePiece) {
		for _, slot := range piece.Slots() {
			found = found || slot.Space == location.Local && uint64(slot.Index) >= code.Locals
		}
	})
	return found
}

// isIncoming reports whether a slot is the parameter in which an argument
// arrived, and is as it arrived. Renumbering leaves parameters alone.
func (f *Frame) isIncoming(code *flow.Function, v Variable, list []debuginfo.Location, slot location.SlotID) bool {
	if v.Kind != Argument || v.scope != f.function || slot.Space != location.Local ||
		int(slot.Index) >= len(code.Signature.Params) || !code.Untouched(slot.Index, f.offset) {
		return false
	}
	current, _ := f.current(list)
	entry, err := f.program.candidatesAt(code.Entry())
	return err == nil && current.Low <= entry.low
}
