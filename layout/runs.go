package layout

import (
	"slices"
	"strconv"
	"strings"
)

const (
	// maxRunSteps bounds the members visited for one call of [Layout.Runs].
	maxRunSteps = 1 << 14
	// maxPaths bounds the names given for one run of a union.
	maxPaths = 8
)

// A Run is a stretch of bits that the same innermost members cover.
type Run struct {
	Span
	// Paths name those members, such as "dose.unit" or "items[2].id". There
	// are several where members overlap, and none for padding.
	Paths []string
	// Group is the same within one outermost member or array element, and differs from the next.
	Group int
}

// IsPadding reports whether no member covers the run.
func (r Run) IsPadding() bool { return len(r.Paths) == 0 }

// Runs divides the part of the type within window into runs, in order. The
// cost depends on the window alone, however large the type is.
func (l *Layout) Runs(window Span) []Run {
	window = window.clip(Span{0, l.Bits()})
	f := flattener{window: window, steps: maxRunSteps}
	f.visit(l, Span{0, l.Bits()}, "", -1)
	if more := l.moreElements; more.BitSize > 0 {
		f.addLeaf(nil, more.Span, more.Paths[0], more.Group)
	}

	edges := []int64{window.BitOffset, window.End()}
	for _, leaf := range f.leaves {
		edges = append(edges, leaf.BitOffset, leaf.End())
	}
	slices.Sort(edges)
	edges = slices.Compact(edges)
	runs := make([]Run, len(edges)-1)
	for i := range runs {
		runs[i].Span = Between(edges[i], edges[i+1])
	}
	for _, leaf := range f.leaves {
		first, _ := slices.BinarySearch(edges, leaf.BitOffset)
		for i := first; i < len(runs) && runs[i].BitOffset < leaf.End(); i++ {
			if runs[i].IsPadding() {
				runs[i].Group = leaf.Group
			}
			if len(runs[i].Paths) < maxPaths {
				runs[i].Paths = append(runs[i].Paths, leaf.Paths[0])
			}
		}
	}
	return runs
}

// A flattener collects the innermost members that reach into a window.
type flattener struct {
	window Span
	steps  int
	leaves []Run
}

func (f *flattener) visit(l *Layout, at Span, path string, outermost int) {
	part := at.clip(f.window)
	if part.BitSize == 0 {
		return
	}
	f.steps--
	switch {
	case l.IsEmpty():
	case l.Kind == Scalar || f.steps < 0 || path != "" && l.isLibraryDetail() || len(l.Members) == 0 && !l.hasCompoundElements():
		f.addLeaf(l, at, path, max(outermost, 0))
	case len(l.Members) > 0:
		for i := range l.Members {
			f.visitMember(&l.Members[i], at.BitOffset, path, firstOf(outermost, i))
		}
	default:
		stride := l.Elem.Bits()
		for i := (part.BitOffset - at.BitOffset) / stride; at.BitOffset+i*stride < part.End(); i++ {
			f.visit(l.Elem, Span{at.BitOffset + i*stride, stride}, path+indexName(i), max(outermost, 0)+int(i%2))
		}
	}
}

func (f *flattener) visitMember(m *Member, base int64, path string, outermost int) {
	at := m.shift(base)
	if at.clip(f.window).BitSize == 0 {
		return
	}
	switch {
	case m.Name == "" || m.IsBase() && m.Layout.Kind != Scalar:
	case path == "" || m.Name[0] == '[':
		path += m.Name
	default:
		path += "." + m.Name
	}
	if m.Role == BitField {
		f.addLeaf(nil, at, path, outermost)
		return
	}
	f.visit(m.Layout, at, path, outermost)
}

// addLeaf records a member that is not divided further, less any padding in it.
func (f *flattener) addLeaf(l *Layout, at Span, path string, outermost int) {
	rest := at.clip(f.window)
	add := func(s Span) {
		if s.BitSize > 0 {
			f.leaves = append(f.leaves, Run{s, []string{path}, outermost})
		}
	}
	if l != nil {
		for _, hole := range l.PaddingIn(rest.shift(-at.BitOffset)) {
			hole = hole.shift(at.BitOffset)
			add(Between(rest.BitOffset, hole.BitOffset))
			rest = Between(hole.End(), rest.End())
		}
	}
	add(rest)
}

// isLibraryDetail reports whether l is a standard library's class, such as a string, whose
// members would only clutter the map of a type that holds one.
func (l *Layout) isLibraryDetail() bool {
	namespace, _, found := strings.Cut(l.Name, "::")
	return found && (namespace == "std" || namespace == "core" || namespace == "alloc") && l.Kind != Enum && l.Kind != Array && !l.Truncated
}

// hasCompoundElements reports whether l is an array whose elements have members.
func (l *Layout) hasCompoundElements() bool {
	for l = l.Elem; l != nil && l.Size > 0; l = l.Elem {
		if l.Kind != Array {
			return l.Kind != Scalar
		}
	}
	return false
}

func firstOf(outermost, index int) int {
	if outermost < 0 {
		return index
	}
	return outermost
}

func indexName(i int64) string { return "[" + strconv.FormatInt(i, 10) + "]" }

// IsZero reports whether all bits of s that lie within data are zero.
func (s Span) IsZero(data []byte) bool {
	s = s.clip(Span{0, int64(len(data)) * 8})
	for bit := s.BitOffset; bit < s.End(); bit++ {
		if data[bit/8]>>(bit%8)&1 != 0 {
			return false
		}
	}
	return true
}
