package layout

import (
	"cmp"
	"slices"
)

// maxFilledMembers bounds the structs for which the quadratic search for an order is tried.
const maxFilledMembers = 256

// A Reordering is an order of a struct's fields that makes it smaller.
type Reordering struct {
	Order []string `json:"order"`
	Size  int64    `json:"size"`
	Saves int64    `json:"saves"`
	// Members are the fields in that order.
	Members []*Member `json:"-"`
}

// Reorder proposes an order of the fields that shrinks the type, or returns nil. It proposes
// nothing unless the C rules of alignment explain where the fields are now: they do not for a
// packed struct, or one with unnamed bit-fields.
func (l *Layout) Reorder() *Reordering {
	if l.Kind != Struct && l.Kind != Class || l.Caveat != "" || l.PaddingBits < l.Align*8 || len(l.class.virtualBases) > 0 {
		return nil
	}
	fields := make([]*Member, 0, len(l.Members))
	for i := range l.Members {
		if m := &l.Members[i]; !m.IsBase() && m.Role != VTable {
			fields = append(fields, m)
		}
	}
	if len(fields) < 2 {
		return nil
	}
	start, explained := l.fieldsStart(fields[0]), true
	if l.place(fields, start, func(m *Member, bit int64) { explained = explained && bit == m.BitOffset }) != l.Size || !explained {
		return nil
	}

	// A flexible array, or the older array of one that stands for it, must stay last.
	movable := len(fields)
	if last := fields[movable-1].Layout; last.Kind == Array && last.Count <= 1 {
		movable--
	}
	best, bestSize := fields, l.Size
	for _, order := range candidateOrders(fields[:movable], start) {
		order = append(order, fields[movable:]...)
		if size := l.place(order, start, func(*Member, int64) {}); size < bestSize {
			best, bestSize = order, size
		}
	}
	if bestSize == l.Size {
		return nil
	}
	r := &Reordering{Size: bestSize, Saves: l.Size - bestSize, Members: best}
	for _, m := range best {
		r.Order = append(r.Order, cmp.Or(m.Name, "(anonymous "+string(m.Layout.Kind)+")"))
	}
	return r
}

// fieldsStart returns a bit from which fields can surely be placed: after the bases and the
// vtable pointer, or within a base's tail padding if the first field is there now.
func (l *Layout) fieldsStart(first *Member) int64 {
	var start int64
	for _, m := range l.Members {
		if m.Role == VTable || m.IsBase() && !m.Layout.IsEmpty() {
			start = max(start, m.End())
		}
	}
	return min(start, first.BitOffset)
}

// place lays fields out in order by the C rules, and returns the size that this gives the type.
func (l *Layout) place(fields []*Member, bit int64, placed func(m *Member, bit int64)) int64 {
	for _, m := range fields {
		bit = m.nextOffset(bit)
		placed(m, bit)
		bit += m.BitSize
	}
	return roundUp(bit, l.Align*8) / 8
}

// nextOffset returns the first offset from bit on at which the member may start.
func (m *Member) nextOffset(bit int64) int64 {
	unit := m.align * 8
	if m.Role == BitField && bit%unit+m.BitSize <= m.Layout.Bits() {
		return bit
	}
	return roundUp(bit, unit)
}

func roundUp(n, multiple int64) int64 { return (n + multiple - 1) / multiple * multiple }

// candidateOrders returns the orders worth trying, the plainest first.
func candidateOrders(fields []*Member, start int64) [][]*Member {
	byAlignment := slices.Clone(fields)
	slices.SortStableFunc(byAlignment, func(a, b *Member) int { return cmp.Compare(b.align, a.align) })
	bitFieldsLast := slices.Clone(byAlignment)
	rank := func(m *Member) int64 {
		if m.Role == BitField {
			return -1
		}
		return m.align
	}
	slices.SortStableFunc(bitFieldsLast, func(a, b *Member) int { return cmp.Compare(rank(b), rank(a)) })
	orders := [][]*Member{bitFieldsLast, byAlignment}
	if len(fields) <= maxFilledMembers {
		orders = append(orders, fillGaps(bitFieldsLast, start), fillGaps(byAlignment, start))
	}
	return orders
}

// fillGaps takes, at each step, the first of the fields that leaves the smallest gap.
func fillGaps(fields []*Member, bit int64) []*Member {
	rest := slices.Clone(fields)
	order := make([]*Member, 0, len(fields))
	for len(rest) > 0 {
		best := 0
		for i := 1; i < len(rest) && rest[best].nextOffset(bit) > bit; i++ {
			if rest[i].nextOffset(bit) < rest[best].nextOffset(bit) {
				best = i
			}
		}
		bit = rest[best].nextOffset(bit) + rest[best].BitSize
		order = append(order, rest[best])
		rest = slices.Delete(rest, best, best+1)
	}
	return order
}
