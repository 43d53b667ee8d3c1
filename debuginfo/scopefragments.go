package debuginfo

import (
	"math"

	"github.com/wasmscope/wasmscope/objfile"
)

// fragment is a range that has lost one end or both. A lost end is 0.
type fragment Range

func (f fragment) mayContain(address Address) bool {
	return f.Low <= address && (f.High == 0 || address < f.High)
}

// sortOutRanges keeps as Ranges only those whose ends both lie in the function, in order.
// Rows are the addresses at which a line starts.
func (s *Scope) sortOutRanges(function Range, rows map[Address]Position) {
	s.Ranges = nil
	for _, r := range s.Entry.writtenRanges() {
		if r.Low <= function.Low || r.Low >= function.High {
			r.Low = 0
		}
		if r.Low != 0 && r.Low < r.High && r.High <= function.High {
			s.Ranges = append(s.Ranges, r)
		}
		// A true end has a new row after it. Binaryen puts the end of a merged block too early.
		_, hasRow := rows[r.High]
		switch {
		case !hasRow:
			s.fragments = append(s.fragments, fragment{Low: r.Low})
		case r.Low == 0:
			s.fragments = append(s.fragments, fragment{High: r.High})
		case r.Low >= r.High:
			s.fragments = append(s.fragments, fragment{Low: r.Low}, fragment{High: r.High})
		}
	}
	sortedRanges(s.Ranges)
}

// writtenRanges returns the entry's ranges as Binaryen left them, sound or not. It gives an
// empty range for what Binaryen cannot update: DWARF 5's lists, and those that count from a base.
func (e Entry) writtenRanges() (ranges []Range) {
	u, list := e.unit, e.OwnAttr(AttrRanges)
	if !list.Exists() {
		low, _ := e.OwnAttr(AttrLowPC).Address()
		high, _ := e.OwnAttr(AttrHighPC).Address()
		if size, isSize := e.OwnAttr(AttrHighPC).Uint(); isSize {
			high = Address(uint32(low + Address(size)))
		}
		return []Range{{low, high}}
	}
	offset, ok := list.sectionOffset()
	if !ok || u.version >= 5 || u.base != 0 || u.skeleton != nil || admit(u.sections.ranges, e) != nil {
		return []Range{{}}
	}
	err := u.sections.ranges.decode(offset, func(c objfile.Cursor) error {
		for ranges = nil; ; {
			r := Range{Address(c.Uint(u.AddressSize())), Address(c.Uint(u.AddressSize()))}
			if r == (Range{}) {
				charge(u.sections.ranges, e, c.Pos())
				return c.Err()
			}
			ranges = append(ranges, r)
		}
	})
	if err != nil {
		return []Range{{}}
	}
	return ranges
}

// gap is how far an address lies from the known end of the nearest fragment that may hold it.
func (s *Scope) gap(address Address) (bytes Address, ok bool) {
	bytes = math.MaxUint32
	for _, f := range s.fragments {
		switch {
		case !f.mayContain(address):
			continue
		case f.Low != 0:
			bytes = min(bytes, address-f.Low)
		case f.High != 0:
			bytes = min(bytes, f.High-address)
		}
		ok = true
	}
	return bytes, ok
}
