package layout

import (
	"cmp"
	"slices"
	"strconv"
)

// A Difference is a type that two files both define and lay out differently.
type Difference struct {
	Name  string  `json:"name"`
	Left  *Layout `json:"left"`
	Right *Layout `json:"right"`
	// Members pairs the members of both sides by name.
	Members []MemberPair `json:"-"`
}

// A MemberPair is one member on both sides. A side that lacks it is nil.
type MemberPair struct{ Left, Right *Member }

// Differs reports whether the member is missing on a side, has moved, or differs inside.
func (p MemberPair) Differs() bool {
	return p.Left == nil || p.Right == nil || !sameMember(p.Left, p.Right)
}

// Diff compares the types that have the same name on both sides. It returns those that differ,
// by name, and the number of names that the sides share.
func Diff(left, right []*Layout) (differences []Difference, shared int) {
	others := byName(right)
	for name, ours := range byName(left) {
		theirs := others[name]
		if len(theirs) == 0 {
			continue
		}
		shared++
		// In C, several types can have one name. Those that have an identical type on the other side do not differ.
		ours, theirs = withoutTwins(ours, theirs), withoutTwins(theirs, ours)
		for _, l := range ours {
			if len(theirs) == 0 {
				break
			}
			i := closest(l, theirs)
			differences = append(differences, Difference{name, l, theirs[i], pairMembers(l, theirs[i])})
			theirs = slices.Delete(theirs, i, i+1)
		}
	}
	slices.SortStableFunc(differences, func(a, b Difference) int { return cmp.Compare(a.Name, b.Name) })
	return differences, shared
}

func byName(layouts []*Layout) map[string][]*Layout {
	named := make(map[string][]*Layout, len(layouts))
	for _, l := range layouts {
		named[l.Name] = append(named[l.Name], l)
	}
	return named
}

func withoutTwins(layouts, others []*Layout) []*Layout {
	shapes := map[uint64]bool{}
	for _, other := range others {
		shapes[other.shape] = true
	}
	return slices.DeleteFunc(slices.Clone(layouts), func(l *Layout) bool { return shapes[l.shape] })
}

// closest returns the index of the first candidate that begins with the same member as l, or else 0.
func closest(l *Layout, candidates []*Layout) int {
	return max(0, slices.IndexFunc(candidates, func(c *Layout) bool {
		return len(c.Members) > 0 && len(l.Members) > 0 && c.Members[0].Name == l.Members[0].Name
	}))
}

func sameMember(a, b *Member) bool {
	return a.Span == b.Span && (a.Role == BitField || a.Layout.shape == b.Layout.shape)
}

func pairMembers(left, right *Layout) []MemberPair {
	theirs, unpaired := map[string]*Member{}, memberKeys(right)
	for i, key := range unpaired {
		theirs[key] = &right.Members[i]
	}
	var pairs []MemberPair
	for i, key := range memberKeys(left) {
		pairs = append(pairs, MemberPair{&left.Members[i], theirs[key]})
		delete(theirs, key)
	}
	for _, key := range unpaired {
		if m := theirs[key]; m != nil {
			pairs = append(pairs, MemberPair{nil, m})
		}
	}
	return pairs
}

// memberKeys names each member uniquely; anonymous ones go by their order.
func memberKeys(l *Layout) []string {
	keys, seen := make([]string, len(l.Members)), map[string]int{}
	for i := range l.Members {
		name := l.Members[i].stableName()
		keys[i] = name + "#" + strconv.Itoa(seen[name])
		seen[name]++
	}
	return keys
}

// stableName is the member's name, or a fixed stand-in where each compiler makes up a name of its own.
func (m *Member) stableName() string {
	if m.Role == VTable {
		return string(VTable)
	}
	return m.Name
}

// findShape hashes all that decides where the bits lie: sizes, and members' names and
// places, nested ones included. The names of types play no part, since int64_t is long on one
// target and long long on another.
func (l *Layout) findShape() {
	hash := uint64(14695981039346656037)
	mix := func(n uint64) {
		hash = (hash ^ n) * 1099511628211
		hash ^= hash >> 29
	}
	mix(uint64(l.Size))
	if l.Elem != nil {
		mix(l.Elem.shape)
	}
	for i := range l.Members {
		m := &l.Members[i]
		for _, c := range []byte(m.stableName()) {
			mix(uint64(c))
		}
		mix(uint64(m.BitOffset))
		mix(uint64(m.BitSize))
		if m.Role != BitField {
			mix(m.Layout.shape)
		}
	}
	l.shape = hash
}
