package layout

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/debuginfo"
)

// DWARF says only how to find a virtual base through a live object's vtable. Its place in a
// complete object follows from the Itanium C++ ABI, which wasm and ELF targets share.

const (
	// maxVirtualBases bounds those of one class.
	maxVirtualBases = 256
	// maxClassSteps bounds each walk over a class's bases and members.
	maxClassSteps = 1 << 12
)

// classFacts is what laying out a derived class needs to know about a base.
type classFacts struct {
	dynamic      bool      // it starts with a vtable pointer
	virtualBases []*Layout // direct and indirect, in the order in which they are placed
	primary      *Layout   // the virtual base whose vtable pointer it shares, if any
	nonVirtual   *Layout   // the class without its virtual bases, if it has any
}

// asBase returns the part of a class that lies where a class derived from it says.
func (l *Layout) asBase() *Layout { return cmp.Or(l.class.nonVirtual, l) }

func (f *classFacts) inherit(base *Layout, virtual bool) {
	inherited := base.class.virtualBases
	if virtual {
		inherited = append([]*Layout{base.asBase()}, inherited...)
	} else if base.class.dynamic {
		f.dynamic = true
	}
	for _, v := range inherited {
		if len(f.virtualBases) < maxVirtualBases && !slices.ContainsFunc(f.virtualBases, v.isNamedLike) {
			f.virtualBases = append(f.virtualBases, v)
		}
	}
}

func (l *Layout) isNamedLike(other *Layout) bool { return l.Name == other.Name }

// addVirtualBases completes a class of which l has the members, placing its virtual bases.
func (c *Cache) addVirtualBases(l *Layout) error {
	if !l.class.dynamic {
		l.sharePrimaryBase()
	}
	part := *l
	part.Members, part.Align = slices.Clone(l.Members), 1
	for _, m := range part.Members {
		if m.IsBase() {
			m.align = m.Layout.Align
		}
		part.Align = min(max(part.Align, m.align), l.Align)
	}
	if _, asked := l.source.Entry.Uint(debuginfo.AttrAlignment); asked {
		part.Align = l.Align
	}
	part.Size = min(part.dataSize(alwaysPlain), l.Size)
	if err := c.finish(&part); err != nil {
		return err
	}
	l.class.nonVirtual, l.Members = &part, slices.Clone(part.Members)

	// DWARF does not say whether a base's tail padding may be reused, so the class's size
	// must bear the guess out.
	for _, isPlain := range []func(*Layout) bool{looksPlain, neverPlain, alwaysPlain} {
		if bases, size := l.placeVirtualBases(isPlain); size == l.Size {
			l.Members = append(l.Members, bases...)
			return c.finish(l)
		}
	}
	unknown := &Layout{Name: "virtual bases", Caveat: "the places of the virtual bases of " + l.Name + " cannot be worked out"}
	l.Members = append(l.Members, virtualBase(unknown, part.dataSize(neverPlain)))
	return c.finish(l)
}

// sharePrimaryBase handles a class whose vtable pointer is that of a virtual base with no data.
func (l *Layout) sharePrimaryBase() {
	pointerSize := int64(l.source.Entry.Unit().AddressSize())
	taken := l.primaryBases()
	for _, v := range l.class.virtualBases {
		if !v.class.dynamic || v.Bits()-v.PaddingBits != pointerSize*8 {
			continue
		}
		if l.class.primary == nil || taken[l.class.primary.Name] && !taken[v.Name] {
			l.class.primary = v
		}
	}
	pointer := &Layout{Name: "void *", Kind: Scalar, Size: pointerSize, Align: pointerSize}
	pointer.findShape()
	vtable := Member{Name: "_vptr", Type: pointer.Name, Span: Span{0, pointer.Bits()}, Role: VTable, Layout: pointer, align: pointerSize}
	l.Members, l.class.dynamic = slices.Insert(l.Members, 0, vtable), true
}

// primaryBases names the virtual bases that share their place with some class in l.
func (l *Layout) primaryBases() map[string]bool {
	names := map[string]bool{}
	for _, class := range append([]*Layout{l}, l.class.virtualBases...) {
		steps := maxClassSteps
		class.eachPrimary(0, &steps, func(primary *Layout, _ int64) { names[primary.Name] = true })
	}
	return names
}

// eachPrimary visits the primary virtual bases of l and its other bases, with their offsets.
func (l *Layout) eachPrimary(offset int64, steps *int, visit func(*Layout, int64)) {
	if *steps--; *steps < 0 {
		return
	}
	if l.class.primary != nil {
		visit(l.class.primary, offset)
	}
	for i := range l.Members {
		if m := &l.Members[i]; m.Role == Base {
			m.Layout.eachPrimary(offset+m.BitOffset/8, steps, visit)
		}
	}
}

// placeVirtualBases returns the virtual bases in their places, and the size that this gives l.
func (l *Layout) placeVirtualBases(isPlain func(*Layout) bool) (bases []Member, size int64) {
	primaries, placed, steps := l.primaryBases(), map[string]bool{}, maxClassSteps
	var place func(base *Layout, offset int64)
	place = func(base *Layout, offset int64) {
		if !placed[base.Name] {
			placed[base.Name], bases = true, append(bases, virtualBase(base, offset))
			base.eachPrimary(offset, &steps, place)
		}
	}
	l.eachPrimary(0, &steps, place)
	end := l.dataSize(isPlain)
	for _, base := range l.class.virtualBases {
		switch {
		case primaries[base.Name]:
		case base.IsEmpty() && base.Caveat == "":
			place(base, 0)
		default:
			offset := roundUp(end, base.Align)
			place(base, offset)
			end = offset + base.sizeAsBase(isPlain)
		}
	}
	return bases, roundUp(end, l.Align)
}

func virtualBase(base *Layout, offset int64) Member {
	return Member{Name: base.Name, Type: base.Name, Span: Span{offset * 8, base.Bits()}, Role: VirtualBase, Layout: base, align: base.Align}
}

// sizeAsBase returns the bytes that l keeps to itself within a derived class.
func (l *Layout) sizeAsBase(isPlain func(*Layout) bool) int64 {
	if !l.class.dynamic && !slices.ContainsFunc(l.Members, func(m Member) bool { return m.IsBase() }) && isPlain(l) {
		return l.Size
	}
	return l.dataSize(isPlain)
}

// dataSize returns where the last member of l ends.
func (l *Layout) dataSize(isPlain func(*Layout) bool) int64 {
	var last *Member
	for i := range l.Members {
		m := &l.Members[i]
		if (!m.IsBase() || !m.Layout.IsEmpty()) && (last == nil || m.BitOffset >= last.BitOffset) {
			last = m
		}
	}
	switch {
	case last == nil:
		return 0
	case last.IsBase():
		return last.BitOffset/8 + last.Layout.sizeAsBase(isPlain)
	}
	return (last.End() + 7) / 8
}

func alwaysPlain(*Layout) bool { return true }
func neverPlain(*Layout) bool  { return false }

// looksPlain reports whether the debug info shows nothing that keeps l from being C++03's
// "plain old data", whose tail padding is never reused.
func looksPlain(l *Layout) bool {
	pending := []*Layout{l}
	for steps := 0; len(pending) > 0 && steps < maxClassSteps; steps++ {
		l, pending = pending[len(pending)-1], pending[:len(pending)-1]
		if l.Elem != nil {
			pending = append(pending, l.Elem)
		}
		if l.class.dynamic || l.source != nil && !declaresPlainData(l.source) {
			return false
		}
		for i := range l.Members {
			pending = append(pending, l.Members[i].Layout)
		}
	}
	return true
}

func declaresPlainData(t *debuginfo.Type) bool {
	const attrAccessibility, accessPublic = 0x32, 1
	if !t.IsRecord() {
		return t.Kind != debuginfo.KindReference && t.Kind != debuginfo.KindRValueReference
	}
	for _, m := range t.Members() {
		access, stated := m.Entry.Uint(attrAccessibility)
		isPublic := access == accessPublic || !stated && t.Entry.Tag() != debuginfo.TagClassType
		if m.IsBase || !m.IsStatic && !isPublic {
			return false
		}
	}
	constructor, _, _ := strings.Cut(t.Entry.Name(), "<")
	for child := range t.Entry.Children() {
		name, _, _ := strings.Cut(child.Name(), "<")
		if child.Tag() == debuginfo.TagSubprogram && (name == constructor || name == "~"+constructor || name == "operator=") {
			return false
		}
	}
	return true
}
