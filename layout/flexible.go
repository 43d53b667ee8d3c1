package layout

import (
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/debuginfo"
)

// IsFlexible reports whether an array type, where it ends a struct, stands for as many elements as
// were allocated. That is x[], and x[1] and x[0], by which older code spells it.
func IsFlexible(t *debuginfo.Type) bool {
	t = t.Unaliased()
	length, _ := t.Length()
	bound, _ := t.Bound()
	return t.Kind == debuginfo.KindArray && length <= 1 && !t.IsVector() && !bound.Exists()
}

// LastMembers lists the members of a C or C++ record that nothing follows: one of a struct, and
// all of a union. The standard library's classes have none, since they are never over-allocated.
func LastMembers(t *debuginfo.Type) []debuginfo.Member {
	t = t.Underlying()
	members := t.Members()
	for len(members) > 0 && members[len(members)-1].IsStatic {
		members = members[:len(members)-1]
	}
	switch language := t.Language(); {
	case len(members) == 0, language != debuginfo.LanguageC && language != debuginfo.LanguageCPP, strings.HasPrefix(t.Name(), "std::"):
		return nil
	case t.Kind == debuginfo.KindUnion:
		return members
	}
	return members[len(members)-1:]
}

// Allocated returns the layout of an object that may have been allocated with room for more
// elements of its flexible array. The bits after that array's start hold those, and are no padding.
func (l *Layout) Allocated() *Layout {
	if l.source == nil || l.Truncated || len(l.Padding) == 0 || l.Padding[len(l.Padding)-1].End() < l.Bits() || len(l.class.virtualBases) > 0 {
		return l
	}
	budget := maxRunSteps
	path, start := findFlexible(l.source, 0, &budget)
	if path == nil || start > l.Bits() { // Damaged DWARF can put a member outside its type.
		return l
	}
	open, tail := *l, l.Padding[len(l.Padding)-1]
	open.moreElements = Run{Span: Between(max(start, tail.BitOffset), l.Bits()), Paths: []string{strings.Join(path, ".")}, Group: len(l.Members) - 1}
	open.Padding = appendSpan(slices.Clone(l.Padding[:len(l.Padding)-1]), Between(tail.BitOffset, start))
	open.PaddingBits = totalBits(open.Padding)
	return &open
}

// findFlexible returns the names that lead to the flexible array at a record's end, and its offset in bits.
func findFlexible(t *debuginfo.Type, depth int, budget *int) (path []string, start int64) {
	for _, m := range LastMembers(t) {
		if *budget--; *budget < 0 || depth > debuginfo.MaxTypeDepth {
			break
		}
		if IsFlexible(m.Type) {
			return []string{m.Name}, m.BitOffset
		}
		if path, start := findFlexible(m.Type, depth+1, budget); path != nil {
			if m.Name != "" {
				path = slices.Insert(path, 0, m.Name)
			}
			return path, m.BitOffset + start
		}
	}
	return nil, 0
}

// ofAllocated lays out a type for which there is no object at hand. If it ends in a flexible array, the
// room after that array's start is taken to hold elements.
func (c *Cache) ofAllocated(t *debuginfo.Type) (*Layout, error) {
	l, err := c.Of(t)
	if err != nil {
		return nil, err
	}
	return l.Allocated(), nil
}
