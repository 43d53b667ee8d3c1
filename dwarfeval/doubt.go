package dwarfeval

import (
	"slices"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval/location"
	"github.com/wasmscope/wasmscope/layout"
)

// isDoubtful reports whether a piece is of a kind that LLVM is known to get
// wrong in optimised code, in ways that the code cannot confirm or refute.
func (f *Frame) isDoubtful(v Variable, list []debuginfo.Location, p sitePiece) bool {
	switch {
	case p.Computes() && !f.isInitialisedFromArguments(v, p):
		// A computed location starts where its operand is set, however much later the
		// source assigns, and the operand may be right only in the bits that the code needs.
		return true
	case p.StartsFromZero() && f.holdsBitField(v.Type(), p):
		// Storing a bit-field into uninitialised storage leaves a 0 that outlives the store.
		return true
	case p.IsLiteral() && slices.ContainsFunc(list, isInMemory):
		// For a variable that also has a home in memory, LLVM takes a conditional store for a certain one.
		return true
	}
	return len(list) > 1 && f.isOutOfOrder(v, list, p)
}

func isInMemory(l debuginfo.Location) bool {
	pieces, _ := piecesOf(l) // a damaged entry says nothing
	if len(pieces) != 1 {
		return false
	}
	form, ok := pieces[0].Form(indexedAddress(l.Unit))
	return ok && !form.IsValue
}

// isInitialisedFromArguments reports whether a piece belongs to a variable other
// than the function's arguments, and is worked out from those as they arrived.
func (f *Frame) isInitialisedFromArguments(v Variable, p sitePiece) bool {
	code, err := f.code()
	if err != nil || v.Kind == Argument && v.scope == f.function || p.IsLiteral() {
		return false
	}
	return !slices.ContainsFunc(p.Slots(), func(slot location.SlotID) bool {
		if slot.Space != location.Local {
			return slot.Space == location.Operand
		}
		if base, err := f.base(); err == nil && base.Slot == slot {
			return false
		}
		return int(slot.Index) >= len(code.Signature.Params) || !code.Untouched(slot.Index, f.offset)
	})
}

func (f *Frame) holdsBitField(t *debuginfo.Type, p sitePiece) bool {
	if kind := t.Unaliased().Kind; kind != debuginfo.KindArray && !t.Unaliased().IsRecord() {
		return false
	}
	l, err := f.program.layouts.Of(t)
	budget := maxMembers
	return err == nil && meetsBitField(l, p.span(l.Size), &budget)
}

func meetsBitField(l *layout.Layout, span layout.Span, budget *int) bool {
	if *budget--; l == nil || *budget < 0 {
		return false
	}
	if l.Elem != nil && l.Elem.Size > 0 {
		return meetsBitField(l.Elem, layout.Span{BitSize: 8 * l.Elem.Size}, budget)
	}
	return slices.ContainsFunc(l.Members, func(m layout.Member) bool {
		within := layout.Span{BitOffset: span.BitOffset - m.BitOffset, BitSize: span.BitSize}
		return within.End() > 0 && within.BitOffset < m.BitSize && (m.Role == layout.BitField || meetsBitField(m.Layout, within, budget))
	})
}
