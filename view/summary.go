package view

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/wasmscope/wasmscope/layout"
)

// Wasteful returns the types that have both data and padding.
func Wasteful(layouts []*layout.Layout) []*layout.Layout {
	return slices.DeleteFunc(slices.Clone(layouts), func(l *layout.Layout) bool { return l.Waste() == 0 })
}

func rankingSummary(padded, all int) string {
	return fmt.Sprintf("Types with padding: %d of %d.", padded, all)
}

// A Comparison is the result of [layout.Diff], with the names of the two files.
type Comparison struct {
	Left, Right string
	Differences []layout.Difference
	Shared      int
}

func (c Comparison) summary() string {
	names := len(slices.CompactFunc(slices.Clone(c.Differences), func(a, b layout.Difference) bool { return a.Name == b.Name }))
	return fmt.Sprintf("Shared types that differ: %d of %d.", names, c.Shared)
}

func differenceSummary(d layout.Difference) string {
	if d.Left.Size == d.Right.Size {
		return fmt.Sprintf("%d B in both, but the members differ", d.Left.Size)
	}
	return fmt.Sprintf("%d B against %d B", d.Left.Size, d.Right.Size)
}

// placeText gives a member's offset and size on one side of a comparison.
func placeText(m *layout.Member) string {
	if m == nil {
		return "absent"
	}
	return offsetText(m.BitOffset) + " +" + sizeText(m.BitSize)
}

// pairText declares a member, and says why it differs if its place does not.
func pairText(pair layout.MemberPair) string {
	text := cmp.Or(pair.Left, pair.Right).Declaration()
	if pair.Left != nil && pair.Right != nil && pair.Left.Span == pair.Right.Span && pair.Differs() {
		text += "  // differs inside"
	}
	return text
}
