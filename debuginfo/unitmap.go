package debuginfo

import (
	"iter"
	"math"
	"math/bits"
	"slices"
)

// unitMap says which unit describes which code.
//
// Several may claim one function: when wasm-ld keeps one copy of an inline function, a template
// or a weak symbol, it points the DWARF of the other copies at that copy too. Those were
// compiled apart, perhaps with other flags, so their lines and variables are wrong for it.
type unitMap struct {
	claims  spanIndex // the winners, owned by units, in the order met
	slots   []uint32  // a hash table from a claim's Low to its index plus one
	search  spanIndex
	extents map[*Unit]Range
}

const nobody = -1

func (info *Info) buildUnitMap() *unitMap {
	m := &unitMap{}
	m.reserve(info.options.Functions)
	var ranges, conflicts []Range
	// Linkers lay out code in the order of the units. This is the latest unit seen to have code.
	latest := span{owner: nobody}
	for owner, u := range info.Units() {
		ranges, conflicts = u.appendClaims(ranges[:0]), conflicts[:0]
		first := len(m.claims)
		for _, r := range ranges {
			if held := m.find(r.Low); held == nil || held.owner == owner || info.options.ZeroIsLive {
				m.add(span{Range: r, owner: owner})
				if latest.owner != owner || r.Low < latest.Low {
					latest = span{Range: r, owner: owner}
				}
			} else if held.High != r.High || held.Low > latest.Low {
				conflicts = append(conflicts, r)
			}
		}
		info.disownStrays(m.claims[first:])
		for _, r := range conflicts {
			if held := m.find(r.Low); info.displaces(r, *held, latest) {
				*held = span{Range: r, owner: owner}
			}
		}
	}
	m.index(info.Units())
	return m
}

// displaces reports whether a claim beats an earlier one. The first copy is the one kept, unless
// it is weak: then the code has another size, or lies among that of a later unit.
func (info *Info) displaces(claim Range, held, latest span) bool {
	if end, ok := info.bodyEnd(claim.Low); ok && (claim.High == end) != (held.High == end) {
		return claim.High == end
	}
	return held.owner < latest.owner && claim.Low > latest.Low
}

func (info *Info) bodyEnd(start Address) (Address, bool) {
	if info.options.BodyEnd == nil {
		return 0, false
	}
	return info.options.BodyEnd(start)
}

// disownStrays withdraws a unit's claims on copies that were kept from an object without DWARF.
// They show as gaps or overlaps in its code, and have the wrong size while its others fit.
func (info *Info) disownStrays(claims []span) {
	const longestSizeField = 5
	extent, total := Range{Low: math.MaxUint64}, Address(0)
	for _, claim := range claims {
		extent, total = extent.union(claim.Range), total+claim.High-claim.Low
	}
	if len(claims) < 2 || extent.High-extent.Low-total <= longestSizeField*Address(len(claims)-1) {
		return
	}
	var strays []*span
	someFit := false
	for i, claim := range claims {
		if end, ok := info.bodyEnd(claim.Low); ok && end == claim.High {
			someFit = true
		} else if ok && claim.High <= math.MaxInt32 {
			strays = append(strays, &claims[i])
		}
	}
	for _, stray := range strays {
		if someFit {
			stray.owner = nobody
		}
	}
}

func (u *Unit) appendClaims(to []Range) []Range {
	// Damaged ranges may not cover all of the unit's code, and Binaryen can zero a lone one.
	if to = u.appendRootRanges(to); len(to) == 0 || u.hasDamagedRanges() {
		for _, sequence := range u.readLines(Everywhere).spans() {
			to = append(to, sequence.Range)
		}
	}
	return to
}

func (m *unitMap) slot(low Address) *uint32 {
	// Neighbouring functions get neighbouring slots, which keeps the table in the CPU's cache.
	const fibonacci = 0x9e3779b97f4a7c15
	mask := uint64(len(m.slots) - 1)
	for i := uint64(low>>10)*fibonacci>>32 + uint64(low>>5&31); ; i++ {
		if slot := &m.slots[i&mask]; *slot == 0 || m.claims[*slot-1].Low == low {
			return slot
		}
	}
}

func (m *unitMap) find(low Address) *span {
	if index := *m.slot(low); index != 0 {
		return &m.claims[index-1]
	}
	return nil
}

func (m *unitMap) add(claim span) {
	if len(m.claims) == cap(m.claims) {
		m.reserve(4 * len(m.claims))
	}
	m.claims = append(m.claims, claim)
	*m.slot(claim.Low) = uint32(len(m.claims))
}

func (m *unitMap) reserve(claims int) {
	claims = max(claims, 128)
	m.claims = append(make(spanIndex, 0, claims), m.claims...)
	m.slots = make([]uint32, 2<<bits.Len(uint(claims)))
	for i, old := range m.claims {
		*m.slot(old.Low) = uint32(i + 1)
	}
}

// index prepares the search. Unless an optimiser has mixed the units, their extents do not
// overlap, and that spares sorting a range for each function.
func (m *unitMap) index(units []*Unit) {
	m.search = slices.Repeat(spanIndex{{Range: Range{Low: math.MaxUint64}}}, len(units))
	for i := range m.claims {
		if claim := &m.claims[i]; claim.owner != nobody {
			extent := &m.search[claim.owner]
			extent.Range, extent.owner = extent.union(claim.Range), claim.owner
		}
	}
	m.search = slices.DeleteFunc(m.search, func(extent span) bool { return extent.High == 0 })
	m.search.finish()
	m.extents = make(map[*Unit]Range, len(m.search))
	for _, extent := range m.search {
		m.extents[units[extent.owner]] = extent.Range
	}
	for i := 1; i < len(m.search); i++ {
		if m.search[i].Low < m.search[i-1].High {
			m.search = slices.DeleteFunc(slices.Clone(m.claims), func(claim span) bool { return claim.owner == nobody })
			m.search.finish()
			return
		}
	}
}

// isDisplaced reports whether the code that starts at an address belongs to another unit.
func (u *Unit) isDisplaced(low Address) bool {
	held := u.info.unitMap().find(low)
	return held != nil && (held.owner == nobody || u.info.Units()[held.owner] != u.outer()) && !u.info.options.ZeroIsLive
}

// extent is the smallest range that holds all the code that the unit describes.
func (u *Unit) extent() Range { return u.info.unitMap().extents[u] }

// displacedByEnd gives the starts of the displaced ranges that reach into the unit's extent.
func (u *Unit) displacedByEnd() map[Address]Address {
	return u.displaced.get(func() map[Address]Address {
		starts, extent := map[Address]Address{}, u.extent()
		for _, r := range u.appendRootRanges(make([]Range, 0, 1024)) {
			if r.Low <= extent.High && r.High >= extent.Low && u.isDisplaced(r.Low) {
				starts[r.High] = r.Low
			}
		}
		return starts
	})
}

// Ranges returns the live code that the unit describes, reading only root entries.
func (u *Unit) Ranges() []Range {
	return slices.DeleteFunc(u.outer().appendRootRanges(nil), func(r Range) bool { return u.isDisplaced(r.Low) })
}

// unitsMeeting lists the units that may describe some of a range.
func (info *Info) unitsMeeting(r Range) iter.Seq[*Unit] {
	return func(yield func(*Unit) bool) {
		seen := make([]int, 0, 4)
		for owner := range info.unitMap().search.meeting(r) {
			if slices.Contains(seen, owner) {
				continue
			}
			if seen = append(seen, owner); !yield(info.Units()[owner]) {
				return
			}
		}
	}
}

// UnitAt returns a unit that may describe an address, or nil. It reads no more than root entries.
func (info *Info) UnitAt(address Address) *Unit {
	for u := range info.unitsMeeting(point(address)) {
		return u
	}
	return nil
}

// IsWiped reports whether a tool has zeroed the address of every function. A linker marks what it
// removes in another way.
func (info *Info) IsWiped() bool {
	// A few ranges of units can outlast the wiping, but they fit no function and have no lines.
	fits := func(claim span) bool { end, ok := info.bodyEnd(claim.Low); return ok && end == claim.High }
	hasLines := func(u *Unit) bool { return len(u.Lines().sequences) > 0 }
	if info.options.ZeroIsLive || slices.ContainsFunc(info.unitMap().claims, fits) || slices.ContainsFunc(info.bySize(), hasLines) {
		return false
	}
	return slices.ContainsFunc(info.Units(), func(u *Unit) bool {
		return slices.ContainsFunc(u.RemovedFunctions(), func(e Entry) bool {
			low, ok := e.OwnAttr(AttrLowPC).Address()
			return ok && low == 0
		})
	})
}
