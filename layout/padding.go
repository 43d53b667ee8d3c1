package layout

import (
	"errors"
	"slices"
	"sort"
)

const (
	// maxSpans bounds one layout's list of padding. The total stays exact.
	maxSpans = 1 << 14
	// maxCountingSteps bounds the work of totalling the padding that is not listed.
	maxCountingSteps = 1 << 22
)

var errTooIntricate = errors.New("its overlapping members have too many holes to count")

// Bits returns the type's size in bits.
func (l *Layout) Bits() int64 { return l.Size * 8 }

// clip returns the part of s within bounds, which is empty if there is none.
func (s Span) clip(bounds Span) Span {
	start, end := max(s.BitOffset, bounds.BitOffset), min(s.End(), bounds.End())
	return Span{start, max(end-start, 0)}
}

func (s Span) shift(by int64) Span { return Span{s.BitOffset + by, s.BitSize} }

// appendSpan adds s to a sorted list, merging it with a neighbour that it touches.
func appendSpan(list []Span, s Span) []Span {
	if s.BitSize <= 0 {
		return list
	}
	if last := len(list) - 1; last >= 0 && list[last].End() == s.BitOffset {
		list[last].BitSize += s.BitSize
		return list
	}
	return append(list, s)
}

func totalBits(list []Span) (bits int64) {
	for _, s := range list {
		bits += s.BitSize
	}
	return bits
}

// spansAfter returns the spans of a sorted list that end after bit.
func spansAfter(list []Span, bit int64) []Span {
	return list[sort.Search(len(list), func(i int) bool { return list[i].End() > bit }):]
}

// PaddingIn returns the parts of the listed padding that lie within window.
func (l *Layout) PaddingIn(window Span) []Span {
	var inside []Span
	for _, s := range spansAfter(l.Padding, window.BitOffset) {
		if s.BitOffset >= window.End() {
			break
		}
		inside = appendSpan(inside, s.clip(window))
	}
	return inside
}

// listedBits returns how far into the type its list of padding is complete.
func (l *Layout) listedBits() int64 {
	switch {
	case !l.Truncated:
		return l.Bits()
	case len(l.Padding) == 0:
		return 0
	}
	return l.Padding[len(l.Padding)-1].End()
}

// solid reports whether the member covers every bit of its span.
func (m *Member) solid() bool { return m.Role == BitField || m.Layout.PaddingBits == 0 }

// findPadding fills in the padding from the members or elements, listing at most limit spans.
func (l *Layout) findPadding(limit int) error {
	if l.Elem != nil && len(l.Members) == 0 {
		l.repeatPadding(limit)
		return nil
	}
	free, listed := appendSpan([]Span{}, Span{0, l.Bits()}), l.Bits()
	for i := range l.Members {
		m := &l.Members[i]
		if len(free) > limit {
			listed = min(listed, free[limit].BitOffset)
		}
		if m.BitOffset >= listed {
			break
		}
		if !m.solid() && m.Layout.Truncated {
			listed = min(listed, m.BitOffset+m.Layout.listedBits())
		}
		free = m.removeFrom(free)
	}
	if listed == l.Bits() && len(free) <= limit {
		l.Padding, l.PaddingBits = free, totalBits(free)
		return nil
	}
	complete := len(free) - len(spansAfter(free, listed))
	l.Padding, l.Truncated = slices.Clone(free[:min(complete, limit)]), true
	count := counter{steps: maxCountingSteps}
	l.PaddingBits = l.Bits() - count.members(l.Members, Span{0, l.Bits()})
	if count.steps < 0 {
		return errTooIntricate
	}
	return nil
}

// removeFrom takes the bits that m covers out of a sorted list. Members come
// in order of offset, so only the list's tail is rewritten.
func (m *Member) removeFrom(free []Span) []Span {
	var buffer [4]Span
	tail := append(buffer[:0], spansAfter(free, m.BitOffset)...)
	free = free[:len(free)-len(tail)]
	for _, s := range tail {
		free = appendSpan(free, s.clip(Between(0, m.BitOffset)))
		if inside := s.clip(m.Span); !m.solid() && inside.BitSize > 0 {
			for _, hole := range m.Layout.PaddingIn(inside.shift(-m.BitOffset)) {
				free = appendSpan(free, hole.shift(m.BitOffset))
			}
		}
		free = appendSpan(free, Between(max(s.BitOffset, m.End()), s.End()))
	}
	return free
}

// repeatPadding gives an array the padding of each of its elements.
func (l *Layout) repeatPadding(limit int) {
	elem := l.Elem
	l.Padding, l.PaddingBits = []Span{}, elem.PaddingBits*l.Count
	if l.PaddingBits == 0 || l.PaddingBits == l.Bits() {
		l.Padding = appendSpan(l.Padding, Span{0, l.PaddingBits})
		return
	}
	if elem.Truncated {
		l.Padding, l.Truncated = elem.Padding, true
		return
	}
	for i := range l.Count {
		for _, s := range elem.Padding {
			if l.Padding = appendSpan(l.Padding, s.shift(i*elem.Bits())); len(l.Padding) > limit {
				l.Padding, l.Truncated = l.Padding[:limit], true
				return
			}
		}
	}
}

// A counter totals covered bits without listing them, for types such as an
// array of a million padded structs.
type counter struct{ steps int }

// layout counts the bits of l within window that are not padding.
func (c *counter) layout(l *Layout, window Span) int64 {
	switch {
	case window.BitSize == l.Bits():
		return l.Bits() - l.PaddingBits
	case !l.Truncated:
		holes := l.PaddingIn(window)
		c.steps -= len(holes)
		return window.BitSize - totalBits(holes)
	case len(l.Members) > 0:
		return c.members(l.Members, window)
	}
	stride := l.Elem.Bits()
	upTo := func(bit int64) int64 {
		return bit/stride*(stride-l.Elem.PaddingBits) + c.layout(l.Elem, Span{0, bit % stride})
	}
	if c.steps--; c.steps < 0 {
		return 0
	}
	return upTo(window.End()) - upTo(window.BitOffset)
}

// members counts the bits within window that any member covers, halving the
// window until a single member decides each part.
func (c *counter) members(members []Member, window Span) int64 {
	if c.steps -= len(members); c.steps < 0 {
		return 0
	}
	var present []Member
	var covered int64
	for i := range members {
		m := &members[i]
		part := m.clip(window)
		bits := part.BitSize
		if bits > 0 && !m.solid() {
			bits = c.layout(m.Layout, part.shift(-m.BitOffset))
		}
		if bits == window.BitSize {
			return bits
		}
		if bits > 0 {
			present, covered = append(present, *m), bits
		}
	}
	if len(present) <= 1 {
		return covered
	}
	middle := window.BitOffset + window.BitSize/2
	return c.members(present, Between(window.BitOffset, middle)) + c.members(present, Between(middle, window.End()))
}
