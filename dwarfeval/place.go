package dwarfeval

import (
	"errors"

	"github.com/wasmscope/wasmscope/dwarfeval/location"
)

// Place is how to find a variable at one instruction, in terms simple enough to compile.
//
// Start with the content of Slot, or 0 if that is the zero SlotID, and add the
// first of Offsets. For each further one, load a pointer from the sum and add it.
// The result is the variable's address or, if IsValue, its bits.
type Place struct {
	Slot    location.SlotID
	Offsets []int64
	IsValue bool
	// Constant, if not nil, is the variable's bytes, and the rest is unset.
	Constant []byte
}

var errNoPlace = errors.New("it is not in one certain place here")

// Place returns where a variable is. It needs no machine. For a reference, that
// is the place of the pointer. It fails for a variable that is in pieces,
// computed, uncertain or optimised out.
func (f *Frame) Place(v Variable) (Place, error) {
	if v.capture != nil {
		return v.capture.place(f)
	}
	where, err := f.siteOf(v)
	switch {
	case err != nil:
		return Place{}, err
	case where.doubt != "":
		return Place{}, errNoPlace
	case where.pieces == nil:
		return Place{Constant: where.constant}, nil
	case len(where.pieces) > 1 || where.pieces[0].BitSize > 0 || where.pieces[0].doubt != "" || where.behindLoaded:
		return Place{}, errNoPlace
	}
	piece := where.pieces[0].Piece
	form, ok := piece.Form(indexedAddress(where.unit))
	place := Place{Slot: form.Slot, Offsets: form.Offsets, IsValue: form.IsValue}
	switch {
	case !ok:
		return Place{}, errNoPlace
	case form.FrameBase:
		base, err := f.base()
		place.Slot = base.Slot
		return place, err
	case form.Slot.Space == location.Global:
		var exists bool
		if place.Slot.Index, exists, err = f.baseGlobal(where.unit, piece, form.Slot.Index); !exists {
			place.Slot = location.SlotID{}
		}
	}
	return place, err
}
