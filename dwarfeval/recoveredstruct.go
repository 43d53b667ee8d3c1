package dwarfeval

import (
	"cmp"
	"slices"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval/trust"
	"github.com/wasmscope/wasmscope/dwarfeval/trust/flow"
	"github.com/wasmscope/wasmscope/layout"
)

var errMemberIgnored = trust.OptimisedOut("the function does not read it, so the caller may have passed anything")

// loadedOnly returns the object at an address, without the members that lie
// outside loads. Padding stays readable.
func (f *Frame) loadedOnly(t *debuginfo.Type, address uint64, loads []flow.Span) storage {
	size, _ := t.Size()
	var known []layout.Span
	for _, load := range loads {
		if load.Offset < uint64(size) {
			known = append(known, layout.Span{BitOffset: 8 * int64(load.Offset), BitSize: 8 * int64(min(load.Size, uint64(size)-load.Offset))})
		}
	}
	if l, err := f.program.layouts.Of(t); err == nil && len(known) > 0 {
		known = append(known, l.Padding...)
	}
	slices.SortStableFunc(known, func(a, b layout.Span) int { return cmp.Compare(a.BitOffset, b.BitOffset) })
	var pieces []piece
	end := int64(0)
	for _, span := range append(known, layout.Span{BitOffset: 8 * size}) {
		if span.BitOffset > end {
			pieces = append(pieces, piece{Span: layout.Span{BitOffset: end, BitSize: span.BitOffset - end}, err: errMemberIgnored})
			end = span.BitOffset
		}
		if span.End() <= end {
			continue
		}
		if n := len(pieces); n == 0 || pieces[n-1].err != nil {
			pieces = append(pieces, piece{Span: layout.Span{BitOffset: end}, address: address, skip: end})
		}
		pieces[len(pieces)-1].BitSize += span.End() - end
		end = span.End()
	}
	if len(pieces) == 0 {
		return inMemory(address)
	}
	s := scattered(pieces)
	s.inMemory, s.address = true, address
	return s.part(0, 8*size)
}
