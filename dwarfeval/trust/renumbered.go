package trust

import (
	"errors"
	"maps"
	"slices"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval/location"
	"github.com/wasmscope/wasmscope/dwarfeval/trust/flow"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

// ErrRenumbered is the error of a variable whose location an optimiser spoiled.
var ErrRenumbered = errors.New("its location is not reliable: wasm-opt renumbered the wasm locals without updating the debug info")

const (
	// sampledFunctions is how many functions are compared with their DWARF.
	sampledFunctions = 200
	// One in this many must disagree with it. In LLVM's own output about one in 500 does.
	contradictionRatio = 20
)

// LocalsRenumbered reports whether a tool changed the module's locals and left
// DWARF's locations as they were, as wasm-opt's optimising passes do. Such a
// tool leaves no mark, so this compares a sample of functions with their DWARF.
func (p *Program) LocalsRenumbered() bool { return p.module.Info != nil && p.renumbered() }

func (f *Frame) isRenumbered(code *flow.Function) bool {
	return code.IsAsyncified() || !code.Padded && f.program.renumbered()
}

func (p *Program) findRenumbering() bool {
	if mapping, _ := p.module.Mapping(); mapping != symbols.MappingDirect {
		return false
	}
	var sampled, naming, contradicting, byBinaryen, byUse int
	for function, code := range p.functions {
		if code.Padded {
			return false
		}
		numbering := code.Numbering()
		names, contradicts := compareLocals(function, code, numbering)
		naming, contradicting = naming+oneIf(names), contradicting+oneIf(contradicts)
		byBinaryen, byUse = byBinaryen+oneIf(numbering.ByBinaryen), byUse+oneIf(numbering.ByBinaryen && numbering.ByUse)
		if sampled++; sampled == sampledFunctions || contradicting*contradictionRatio >= sampledFunctions {
			break
		}
	}
	// A small module may have no contradiction by chance, but then shows the order that Binaryen gave it.
	return contradicting > 0 && contradicting*contradictionRatio >= naming || byBinaryen > 0 && byUse == byBinaryen
}

func oneIf(b bool) int {
	if b {
		return 1
	}
	return 0
}

// functions yields each function that DWARF describes with its code.
func (p *Program) functions(yield func(*debuginfo.Function, *flow.Function) bool) {
	for _, u := range p.module.Info.Units() {
		for _, function := range u.Functions() {
			offset, _, ok := p.module.Offsets(function.Ranges[0].Low)
			if code, err := p.flow.FunctionAt(offset); ok && err == nil && !yield(function, code) {
				return
			}
		}
	}
}

// compareLocals reports whether a function's DWARF names any declared local, and
// whether it names one that cannot be the one meant.
func compareLocals(function *debuginfo.Function, code *flow.Function, numbering flow.Numbering) (names, contradicts bool) {
	base, hasBase := frameBaseLocal(function.Entry)
	contradicts = hasBase && !code.SetsFrameBase(base)
	named := map[uint32]bool{}
	eachPiece(function.Scope(), func(v Variable, l debuginfo.Location, piece Piece) {
		for _, slot := range piece.Slots() {
			if slot.Space != location.Local || int(slot.Index) < len(code.Signature.Params) {
				continue
			}
			first, isSet := code.FirstWrite(slot.Index)
			named[slot.Index] = true
			// LLVM itself stretches an argument's first range back to the entry.
			isStretched := l.Range == debuginfo.Everywhere || v.Entry.Tag() == debuginfo.TagFormalParameter && l.Low == function.Ranges[0].Low
			contradicts = contradicts || !isSet || !isStretched && l.Low <= debuginfo.Address(first.Offset)
		}
	})
	var firstSets []objfile.CodeOffset
	for _, local := range slices.Sorted(maps.Keys(named)) {
		if offset, ok := numbering.FirstSet[local]; ok {
			firstSets = append(firstSets, offset)
		}
	}
	return hasBase || len(named) > 0, contradicts || !slices.IsSorted(firstSets)
}

// isIncoming reports whether a slot is the parameter in which an argument
// arrived, and is as it arrived. Renumbering leaves parameters alone.
func (f *Frame) isIncoming(code *flow.Function, v Variable, list []debuginfo.Location, slot location.SlotID) bool {
	if v.Kind != Argument || v.Scope != f.function || slot.Space != location.Local ||
		int(slot.Index) >= len(code.Signature.Params) || !code.Untouched(slot.Index, f.offset) {
		return false
	}
	current, _ := f.Current(list)
	entry, err := f.program.candidatesAt(code.Entry())
	return err == nil && current.Low <= entry.low
}

// pointsByParameter reports whether a piece of unoptimised code is behind a pointer that arrived
// as a parameter, in a function whose locals a tool has renumbered since.
func (f *Frame) pointsByParameter(p Piece) bool {
	slots := p.Slots()
	if len(slots) != 1 || slots[0].Space != location.Local || p.IsValue() {
		return false
	}
	code, err := f.code()
	return err == nil && int(slots[0].Index) < len(code.Signature.Params) && f.isRenumbered(code) && !f.isOptimised()
}

// followParameter finds the local that has such a pointer now. Unoptimised code never changes it.
func (f *Frame) followParameter(v Variable, p *Piece) {
	code, _ := f.code() // pointsByParameter has analysed it.
	holder, held := code.Holder(flow.Parameter(p.Slots()[0].Index), f.offset)
	if !held {
		p.Err = OptimisedOut("the code is done with it, and wasm-opt has not kept its address")
		return
	}
	p.Piece = p.WithLocal(holder)
	if p.Err = f.checkSet(v, *p); p.Err == nil {
		p.Doubt = f.doubtScope(v, *p)
	}
}
