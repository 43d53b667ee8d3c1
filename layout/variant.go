package layout

import "slices"

// maxActiveSteps bounds the members and elements whose variants one call of [Layout.Active] reads.
const maxActiveSteps = 1 << 16

// HasVariants reports whether the padding of an object depends on its bytes: see [Layout.Active].
func (l *Layout) HasVariants() bool { return l.hasVariants }

// Active returns the layout of the object that data holds: each sum type in it keeps only the
// variant that its tag selects. Where data is too short or a tag is invalid, only the bits that
// no variant uses count as padding.
func (l *Layout) Active(data []byte) *Layout {
	steps := maxActiveSteps
	return l.active(data, &steps)
}

func (l *Layout) active(data []byte, steps *int) *Layout {
	// In a union, nothing says which member's tag is meaningful.
	if !l.hasVariants || l.Kind == Union || len(data) == 0 {
		return l
	}
	if *steps -= len(l.Members) + int(min(l.Count, maxActiveSteps+1)); *steps < 0 {
		return l
	}
	object := *l
	object.hasVariants, object.Truncated = false, false
	switch l.Kind {
	case Array:
		object.Members = l.elements()
	case Enum:
		if object.Members = l.selected(data); object.Members == nil {
			return l
		}
	default:
		object.Members = slices.Clone(l.Members)
	}
	for i := range object.Members {
		m := &object.Members[i]
		m.Layout = m.Layout.active(data[min(m.BitOffset/8, int64(len(data))):], steps)
	}
	if object.findPadding(maxSpans) != nil {
		return l
	}
	return &object
}

// elements lists an array's elements as members, so that each can have its own variant.
func (l *Layout) elements() []Member {
	members := make([]Member, l.Count)
	for i := range l.Count {
		members[i] = Member{Name: indexName(i), Type: l.Elem.Name, Span: Span{i * l.Elem.Bits(), l.Elem.Bits()}, Layout: l.Elem}
	}
	return members
}

// selected returns the members of a sum type that are in use, or nil if data does not tell.
func (l *Layout) selected(data []byte) []Member {
	var tag []byte
	if m := l.Tag(); m != nil {
		if m.End() > int64(len(data))*8 {
			return nil
		}
		tag = data[m.BitOffset/8 : m.End()/8]
	}
	chosen := l.source.Variants().Select(tag)
	if chosen == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(l.Members), func(m Member) bool {
		// A variant stored in a niche has no tag: those bits belong to one of its fields.
		return m.Role == Variant && m.variant != chosen || m.Role == Tag && chosen.Value == nil
	})
}

// Tag returns a sum type's discriminant, or nil.
func (l *Layout) Tag() *Member {
	for i := range l.Members {
		if l.Members[i].Role == Tag {
			return &l.Members[i]
		}
	}
	return nil
}
