package debuginfo

import (
	"cmp"
	"math"
	"slices"
	"sort"
)

// Address is an address as DWARF states it. For WebAssembly code it counts from the code
// section's payload, in the build that the DWARF describes.
type Address uint64

// Range is the addresses from Low up to, but not including, High.
type Range struct{ Low, High Address }

// Contains reports whether the range holds an address.
func (r Range) Contains(address Address) bool { return r.Low <= address && address < r.High }

// isTombstone reports whether a linker wrote address for something that it removed: -1, or -2
// where -1 has another meaning. Tools that know only wasm32 write 32 bits of it in memory64.
func isTombstone(address Address) bool {
	return address|1 == math.MaxUint32 || address|1 == math.MaxUint64
}

// IsDead reports whether an absolute address marks code or data that was removed. Binaryen
// and older linkers use 0.
func (u *Unit) IsDead(address Address) bool {
	return isTombstone(address) || address == 0 && !u.info.options.ZeroIsLive
}

func (u *Unit) isLive(r Range) bool { return r.Low < r.High && !u.IsDead(r.Low) }

// Ranges returns the entry's live code, in the order written.
func (e Entry) Ranges() []Range { return e.appendRanges(nil) }

func (e Entry) appendRanges(to []Range) []Range {
	if !e.Exists() || !e.abbrev.hasCode {
		return to
	}
	return e.unit.appendRanges(to, e.OwnAttr(AttrRanges), e.OwnAttr(AttrLowPC), e.OwnAttr(AttrHighPC))
}

// Ranges returns the unit's live code, reading only its root entry.
func (u *Unit) Ranges() []Range {
	u = u.outer()
	return u.appendRanges(nil, u.rootAttr(AttrRanges), u.rootAttr(AttrLowPC), u.rootAttr(AttrHighPC))
}

func (u *Unit) appendRanges(to []Range, list, low, high Value) []Range {
	if list.Exists() {
		return u.appendRangeList(to, list)
	}
	var r Range
	var ok bool
	if r.Low, ok = low.Address(); !ok {
		return to
	}
	if size, isSize := high.Uint(); isSize {
		r.High = r.Low + Address(size)
		if u.addressSize == 4 && r.High > 1<<32 {
			return to // an end before the start, as Binaryen writes it
		}
	} else {
		r.High, _ = high.Address()
	}
	if u.isLive(r) {
		to = append(to, r)
	}
	return to
}

// span is a range that leads to a value.
type span[T any] struct {
	Range
	reach Address // the highest end among this span and those before it
	value T
}

// spanIndex finds the ranges that hold an address, among ranges that may overlap.
type spanIndex[T any] struct{ spans []span[T] }

func (x *spanIndex[T]) add(r Range, value T) {
	x.spans = append(x.spans, span[T]{Range: r, value: value})
}

func (x *spanIndex[T]) finish() {
	byLow := func(a, b span[T]) int { return cmp.Compare(a.Low, b.Low) }
	if !slices.IsSortedFunc(x.spans, byLow) {
		slices.SortStableFunc(x.spans, byLow)
	}
	var reach Address
	for i := range x.spans {
		reach = max(reach, x.spans[i].High)
		x.spans[i].reach = reach
	}
}

// overlapping lists the values whose range meets r, latest start first.
func (x *spanIndex[T]) overlapping(r Range) func(yield func(T) bool) {
	return func(yield func(T) bool) {
		i := sort.Search(len(x.spans), func(i int) bool { return x.spans[i].Low >= r.High })
		for i--; i >= 0 && x.spans[i].reach > r.Low; i-- {
			if x.spans[i].High > r.Low && !yield(x.spans[i].value) {
				return
			}
		}
	}
}

func (x *spanIndex[T]) at(address Address) func(yield func(T) bool) {
	return x.overlapping(Range{address, address + 1})
}

// indexUnits maps code to the units that may describe it.
func (info *Info) indexUnits() *spanIndex[*Unit] {
	// A unit has a range for each function, and only a size field lies between neighbours.
	const longestSizeField = 5
	index := &spanIndex[*Unit]{}
	for _, u := range info.Units() {
		ranges := u.Ranges()
		// Damaged ranges may not cover all of the unit's code, and Binaryen can zero a lone one.
		if len(ranges) == 0 || u.hasDamagedRanges() {
			for _, sequence := range u.Lines().Sequences() {
				ranges = append(ranges, sequence.Range)
			}
		}
		for i, r := range ranges {
			if last := len(index.spans) - 1; i > 0 && r.Low-index.spans[last].High <= longestSizeField {
				index.spans[last].High = r.High
			} else {
				index.add(r, u)
			}
		}
	}
	index.finish()
	return index
}

// UnitAt returns a unit that claims an address, or nil. It reads no more than root entries.
func (info *Info) UnitAt(address Address) *Unit {
	for u := range info.coverage().at(address) {
		return u
	}
	return nil
}
