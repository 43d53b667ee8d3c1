package dwarfeval

import (
	"cmp"
	"errors"
	"slices"
	"sort"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval/flow"
	"github.com/wasmscope/wasmscope/dwarfeval/location"
	"github.com/wasmscope/wasmscope/objfile"
)

var (
	errPrologue = errors.New("not available yet: the function's prologue is still setting up its frame")
	errReused   = optimisedOut("its wasm local has been reused for something else")
)

// checkPiece compares what DWARF says of a piece with what the code does.
func (f *Frame) checkPiece(v Variable, list []debuginfo.Location, p sitePiece) (doubt string, err error) {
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
			return "", ErrRenumbered
		}
		if slot.Space == location.Operand {
			if !code.OperandStays(slot.Index, f.offset, f.boundAt(v, list, p)) {
				return "", optimisedOut("it is no longer on the operand stack")
			}
			continue
		}
		reason, err := f.checkLocal(code, v, list, p, slot.Index)
		if doubt = cmp.Or(doubt, reason); err != nil {
			return "", err
		}
	}
	return doubt, nil
}

// placeFrameBase returns the frame base, if the code confirms that it is set.
func (f *Frame) placeFrameBase() (Place, error) {
	local, ok := frameBaseLocal(f.function.Entry)
	if !ok {
		// LLVM names the stack pointer where it keeps no frame base, but that global
		// moves with each call, and a function that calls none does not lower it.
		return Place{}, optimisedOut("the function keeps no frame base")
	}
	code, err := f.code()
	if err != nil {
		return Place{}, err
	}
	state := code.FrameBase(local, f.offset)
	switch {
	case f.isRenumbered(code) && !code.AllocatesFrame(local):
		return Place{}, ErrRenumbered
	case state == flow.FrameBaseUnconfirmed:
		return Place{}, errors.New("the code does not set the frame base that the debug info names: was it rewritten after linking?")
	case state == flow.FrameBaseReused:
		return Place{}, optimisedOut("the frame base's wasm local has been reused for something else")
	case state == flow.FrameBaseUnset:
		return Place{}, errPrologue
	}
	if end, marked := f.program.module.PrologueEnd(f.offset); marked && f.offset < end {
		return Place{}, errPrologue
	}
	return Place{Slot: location.SlotID{Space: location.Local, Index: local}}, nil
}

// frameBaseLocal returns the local that DWARF gives as a function's frame base.
func frameBaseLocal(function debuginfo.Entry) (uint32, bool) {
	expression, _ := function.Attr(debuginfo.AttrFrameBase).Block()
	pieces, err := location.Parse(expression, formatOf(function.Unit()))
	if err != nil || len(pieces) != 1 {
		return 0, false
	}
	return plainLocal(pieces[0], function.Unit())
}

// plainLocal returns the local that a piece names, if it does nothing else.
func plainLocal(p location.Piece, u *debuginfo.Unit) (uint32, bool) {
	form, ok := p.Form(indexedAddress(u))
	return form.Slot.Index, ok && form.Slot.Space == location.Local && slices.Equal(form.Offsets, []int64{0})
}

func (f *Frame) checkStackSlot(v Variable, p sitePiece) error {
	base, err := f.base()
	if err != nil {
		return err
	}
	form, ok := p.Form(indexedAddress(v.entry.Unit()))
	if v.Kind != Argument || !ok || form.IsValue {
		return nil
	}
	size := int64(f.PointerSize())
	if len(form.Offsets) == 1 {
		size, _ = v.Type().Size()
	}
	code, _ := f.code() // the frame base would have failed
	if code.AwaitsArgument(base.Slot.Index, flow.Span{Offset: uint64(form.Offsets[0]), Size: uint64(size)}, f.offset) {
		return errPrologue
	}
	return nil
}

// checkLocal looks for writes that a piece's ranges run past. LLVM ends a range
// where the variable moves, but not where its local is given to something else.
func (f *Frame) checkLocal(code *flow.Function, v Variable, list []debuginfo.Location, p sitePiece, local uint32) (doubt string, err error) {
	isParameter := int(local) < len(code.Signature.Params)
	if code.Untouched(local, f.offset) {
		if !isParameter {
			return "", optimisedOut("its wasm local has not been set yet")
		}
		return "", nil
	}
	covered := f.boundAt(v, list, p)
	bound := covered
	if first, _ := code.FirstWrite(local); list[0].Range == debuginfo.Everywhere && !isParameter {
		// A lone location names the whole scope, but holds only from the variable's definition.
		bound = func(offset objfile.CodeOffset) bool { return offset >= first.End && covered(offset) }
	}
	writes := code.Overwrites(local, f.offset, bound)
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

func isConstant(t *debuginfo.Type) bool { return t.Kind == debuginfo.KindConst || isReference(t) }

// boundAt returns a test for the instructions at which DWARF gives the variable this very piece.
func (f *Frame) boundAt(v Variable, list []debuginfo.Location, p sitePiece) func(objfile.CodeOffset) bool {
	var ranges []debuginfo.Range
	for _, l := range list {
		pieces, _ := piecesOf(l) // a damaged entry binds nothing
		switch {
		case !slices.ContainsFunc(pieces, func(other sitePiece) bool { return other.offset == p.offset && other.Equal(p.Piece) }):
		case l.Range == debuginfo.Everywhere:
			ranges = append(ranges, v.scope.Ranges...)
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

// binding is a range in which a variable lives in a local.
type binding struct {
	debuginfo.Range
	variable debuginfo.Entry
	call     *debuginfo.Scope
}

// startsAnother reports whether a write is where another variable comes to live in the local.
func (f *Frame) startsAnother(v Variable, local uint32, write flow.Write) bool {
	after, err := f.program.candidatesAt(write.End)
	return err == nil && slices.ContainsFunc(f.program.surveyOf(f.function).bindings[local], func(b binding) bool {
		return b.variable != v.entry && b.Low >= after.low && b.Low <= after.high
	})
}

// survey is what the locations of all a function's variables show.
type survey struct {
	bindings  map[uint32][]binding // by local
	hasValues bool                 // some variable is kept out of memory
}

func (p *Program) surveyOf(function *debuginfo.Scope) survey {
	if known, ok := p.surveys.Load(function); ok {
		return known.(survey)
	}
	s := survey{bindings: map[uint32][]binding{}}
	eachPiece(function, func(v Variable, l debuginfo.Location, piece sitePiece) {
		s.hasValues = s.hasValues || piece.IsValue()
		if local, ok := plainLocal(piece.Piece, l.Unit); ok {
			s.bindings[local] = append(s.bindings[local], binding{l.Range, v.entry, v.scope.Call()})
		}
	})
	p.surveys.Store(function, s)
	return s
}

// eachPiece visits every piece of every location of the variables in and under a scope.
func eachPiece(scope *debuginfo.Scope, visit func(Variable, debuginfo.Location, sitePiece)) {
	for pending := []*debuginfo.Scope{scope}; len(pending) > 0; pending = append(pending[1:], pending[0].Children...) {
		for _, variable := range variablesUnder(nil, pending[0].Entry) {
			list, _ := variable.Locations(debuginfo.AttrLocation) // damage is reported when the variable is read
			for _, l := range list {
				pieces, _ := piecesOf(l)
				for _, piece := range pieces {
					visit(Variable{entry: variable, scope: pending[0]}, l, piece)
				}
			}
		}
	}
}
