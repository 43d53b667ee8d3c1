package trust

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sort"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval/location"
	"github.com/wasmscope/wasmscope/dwarfeval/trust/flow"
	"github.com/wasmscope/wasmscope/objfile"
)

var (
	errPrologue = errors.New("not available yet: the function's prologue is still setting up its frame")
	errReused   = OptimisedOut("its wasm local has been reused for something else")
)

// checkPiece compares what DWARF says of a piece with what the code does.
func (f *Frame) checkPiece(v Variable, list []debuginfo.Location, p Piece) (doubt string, err error) {
	if p.UsesFrameBase() {
		if err := f.checkStackSlot(v, p); err != nil {
			return "", err
		}
	}
	for _, slot := range p.Slots() {
		if slot.Space == location.Global {
			continue
		}
		code, err := f.code()
		if err != nil {
			return "", err
		}
		if f.isRenumbered(code) && !f.isIncoming(code, v, list, slot) {
			if f.isOptimised() {
				return "", fmt.Errorf("%w (without optimisation, the compiler keeps variables in memory)", ErrRenumbered)
			}
			return "", ErrRenumbered
		}
		if slot.Space == location.Operand {
			if !code.OperandStays(slot.Index, f.offset, f.boundAt(v, list, p)) {
				return "", OptimisedOut("it is no longer on the operand stack")
			}
			continue
		}
		reason, err := f.checkLocalAt(code, v, list, p, slot.Index, f.offset)
		if doubt = cmp.Or(doubt, reason); err != nil {
			return "", err
		}
	}
	return doubt, nil
}

// checkLocalAt looks for writes that a piece's ranges run past. LLVM ends a range
// where the variable moves, but not where its local is given to something else.
func (f *Frame) checkLocalAt(code *flow.Function, v Variable, list []debuginfo.Location, p Piece, local uint32, at objfile.CodeOffset) (doubt string, err error) {
	isParameter := int(local) < len(code.Signature.Params)
	if code.Untouched(local, at) {
		if !isParameter {
			return "", OptimisedOut("its wasm local has not been set yet")
		}
		return "", nil
	}
	covered := f.boundAt(v, list, p)
	bound := covered
	if first, _ := code.FirstWrite(local); list[0].Range == debuginfo.Everywhere && !isParameter {
		// A lone location names the whole scope, but holds only from the variable's definition.
		bound = func(offset objfile.CodeOffset) bool { return offset >= first.End && covered(offset) }
	}
	writes := code.Overwrites(local, at, bound)
	// The variable's own update is computed from it. One by local.tee breaks the
	// range, since LLVM notes the new value on the operand stack first.
	if slices.ContainsFunc(writes, func(write flow.Write) bool {
		return !write.FromItself || write.IsTee || isConstant(v.Type()) || f.startsAnother(v, local, write)
	}) {
		return "", errReused
	}
	if len(writes) > 0 {
		return doubtUpdated, nil
	}
	return "", nil
}

func isConstant(t *debuginfo.Type) bool { return t.Kind == debuginfo.KindConst || t.IsReference() }

// boundAt returns a test for the instructions at which DWARF gives the variable this very piece.
func (f *Frame) boundAt(v Variable, list []debuginfo.Location, p Piece) func(objfile.CodeOffset) bool {
	var ranges []debuginfo.Range
	for _, l := range list {
		pieces, _ := piecesOf(l) // a damaged entry binds nothing
		switch {
		case !slices.ContainsFunc(pieces, func(other Piece) bool { return other.Offset == p.Offset && other.Equal(p.Piece) }):
		case l.Range == debuginfo.Everywhere:
			ranges = append(ranges, v.Scope.Ranges...)
		default:
			ranges = append(ranges, l.Range)
		}
	}
	return f.program.coverage(ranges)
}

// coverage returns a test for the instructions that may lie in any of the ranges.
func (p *Program) coverage(ranges []debuginfo.Range) func(objfile.CodeOffset) bool {
	slices.SortFunc(ranges, func(a, b debuginfo.Range) int { return cmp.Compare(a.Low, b.Low) })
	for i := 1; i < len(ranges); i++ {
		ranges[i].High = max(ranges[i].High, ranges[i-1].High)
	}
	return func(offset objfile.CodeOffset) bool {
		address, err := p.candidatesAt(offset)
		i := sort.Search(len(ranges), func(i int) bool { return ranges[i].High > address.low })
		return err != nil || i < len(ranges) && address.meets(ranges[i])
	}
}
