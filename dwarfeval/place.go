package dwarfeval

import (
	"errors"

	"github.com/wasmscope/wasmscope/dwarfeval/location"
	"github.com/wasmscope/wasmscope/dwarfeval/trust"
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
	if global, isShared := f.sharedGlobal(v); isShared {
		return Place{Slot: location.SlotID{Space: location.Global, Index: global}, Offsets: []int64{0}}, nil
	}
	where, err := f.trust.SiteOf(v.declared())
	switch {
	case err != nil:
		return Place{}, err
	case where.Unset != nil:
		return Place{}, where.Unset
	case where.Doubt != "":
		return Place{}, errNoPlace
	case where.Pieces == nil:
		return Place{Constant: where.Constant}, nil
	case len(where.Pieces) > 1 || where.Pieces[0].BitSize > 0 || where.Pieces[0].Doubt != "" || where.OnlyLoaded:
		return Place{}, errNoPlace
	}
	piece := where.Pieces[0].Piece
	form, ok := piece.Form(trust.IndexedAddress(where.Unit))
	place := Place{Slot: form.Slot, Offsets: form.Offsets, IsValue: form.IsValue}
	switch {
	case !ok:
		return Place{}, errNoPlace
	case form.FrameBase:
		base, err := f.trust.FrameBase()
		place.Slot = location.SlotID{Space: location.Local, Index: base}
		return place, err
	case form.Slot.Space == location.Global:
		var exists bool
		if place.Slot.Index, exists, err = f.baseGlobal(where.Unit, piece, form.Slot.Index); !exists {
			place.Slot = location.SlotID{}
		}
	}
	return place, err
}
