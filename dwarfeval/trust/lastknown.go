package trust

import (
	"slices"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval/location"
	"github.com/wasmscope/wasmscope/objfile"
)

// lastKnownSite bridges a gap in a variable's locations, such as LLVM leaves in loops and where
// paths meet. It takes the wasm local that DWARF named last on every way here, if nothing has
// been written to it since and the code is going to read it.
func (f *Frame) lastKnownSite(v Variable, list []debuginfo.Location) (Site, bool) {
	code, err := f.code()
	if v.Kind == Global || len(list) == 0 || err != nil || f.isRenumbered(code) {
		return Site{}, false
	}
	if _, err := f.Current(list); err != location.ErrOptimisedOut { //nolint:errorlint // Any other error says more.
		return Site{}, false
	}
	ranges := make([]debuginfo.Range, len(list))
	for i, l := range list {
		ranges[i] = l.Range
	}
	isDescribed := f.program.coverage(ranges)
	edges, complete := code.Latest(f.offset, isDescribed)
	if !complete || len(edges) == 0 {
		return Site{}, false
	}
	var local uint32
	for i, at := range edges {
		index := slices.IndexFunc(list, func(l debuginfo.Location) bool { return l.Contains(f.addressOf(at)) })
		if index < 0 {
			return Site{}, false
		}
		l := list[index]
		pieces, _ := piecesOf(l)
		if len(pieces) != 1 || pieces[0].BitSize > 0 || !pieces[0].IsValue() {
			return Site{}, false
		}
		named, ok := plainLocal(pieces[0].Piece, l.Unit)
		if !ok || i > 0 && named != local {
			return Site{}, false
		}
		local = named
		if _, err := f.checkLocalAt(code, v, list, pieces[0], local, at); err != nil {
			return Site{}, false
		}
	}
	sinceEdges := func(at objfile.CodeOffset) bool { return !isDescribed(at) || slices.Contains(edges, at) }
	if len(code.Overwrites(local, f.offset, sinceEdges)) > 0 || len(code.Readers(local, f.offset)) == 0 {
		return Site{}, false
	}
	return Site{Unit: f.unit, Pieces: []Piece{{Piece: location.InLocal(local, FormatOf(f.unit)), Doubt: doubtLastKnown}}}, true
}
