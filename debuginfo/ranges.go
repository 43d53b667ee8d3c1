package debuginfo

import "math"

// Address is an address as DWARF states it. For WebAssembly code it counts from the code
// section's payload, in the build that the DWARF describes.
type Address uint64

// Range is the addresses from Low up to, but not including, High.
type Range struct{ Low, High Address }

// Contains reports whether the range holds an address.
func (r Range) Contains(address Address) bool { return r.Low <= address && address < r.High }

func (r Range) union(other Range) Range {
	return Range{min(r.Low, other.Low), max(r.High, other.High)}
}

// extentOf returns the smallest range that holds some ranges, of which there is at least one.
func extentOf(ranges []Range) Range {
	extent := ranges[0]
	for _, r := range ranges {
		extent = extent.union(r)
	}
	return extent
}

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
	return e.unit.appendRanges(to, e, e.OwnAttr)
}

func (u *Unit) appendRootRanges(to []Range) []Range {
	return u.appendRanges(to, Entry{unit: u}, func(attr Attr) Value { return u.rootAttr(attr) })
}

func (u *Unit) appendRanges(to []Range, owner Entry, attr func(Attr) Value) []Range {
	if list := attr(AttrRanges); list.Exists() {
		return u.appendRangeList(to, owner, list)
	}
	var r Range
	var ok bool
	if r.Low, ok = attr(AttrLowPC).Address(); !ok || u.IsDead(r.Low) {
		return to
	}
	high := attr(AttrHighPC)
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
