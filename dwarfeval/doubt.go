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
	return err == nil && meetsBitField(l, p.span(l.Size))
}

func meetsBitField(l *layout.Layout, span layout.Span) bool {
	type part struct {
		*layout.Layout
		span layout.Span
	}
	parts := []part{{l, span}}
	for i := 0; i < min(len(parts), maxMembers); i++ {
		p := parts[i]
		if p.Elem != nil {
			parts = append(parts, part{p.Elem, layout.Span{BitSize: 8 * p.Elem.Size}})
		}
		for _, m := range p.Members {
			within := layout.Span{BitOffset: p.span.BitOffset - m.BitOffset, BitSize: p.span.BitSize}
			switch {
			case within.End() <= 0 || within.BitOffset >= m.BitSize:
			case m.Role == layout.BitField:
				return true
			case m.Layout != nil && len(parts) < maxMembers:
				parts = append(parts, part{m.Layout, within})
			}
		}
	}
	return false
}
