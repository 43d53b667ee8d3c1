package layout

import (
	"cmp"
	"slices"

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

// asBase returns the class without its virtual bases, which a derived class places elsewhere.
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

// addVirtualBases places the virtual bases of a class whose other members l has already.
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
		if m.Role == BitField || m.Layout.IsEmpty() || m.BitOffset%(m.align*8) == 0 {
			part.Align = max(part.Align, m.align)
		}
	}
	if _, asked := l.source.Entry.Uint(debuginfo.AttrAlignment); asked {
		part.Align = l.Align
	}
	for _, base := range append([]*Layout{&part}, l.class.virtualBases...) {
		l.Align = max(l.Align, min(base.Align, l.Size&-l.Size))
	}
	part.Size = min(part.sizeAsBase(alwaysPlain), l.Size)
	if err := c.finish(&part); err != nil {
		return err
	}
	l.class.nonVirtual, l.Members = &part, slices.Clone(part.Members)

	// DWARF does not say whether a base's tail padding may be reused, so each rule for that is
	// tried, and the first that gives the class its recorded size is taken.
	for _, isPlain := range []func(*Layout) bool{looksPlain, neverPlain, alwaysPlain} {
		if bases, size := l.placeVirtualBases(isPlain); size == l.Size {
			l.Members = append(l.Members, bases...)
			err := c.finish(l)
			l.labelDoubt()
			return err
		}
	}
	unknown := &Layout{Name: "virtual bases", Caveat: "the places of the virtual bases of " + l.Name + " cannot be worked out"}
	l.Members = append(l.Members, virtualBase(unknown, part.dataSize(neverPlain)))
	return c.finish(l)
}

const inferredCaveat = "the places of virtual bases are inferred: packed or [[no_unique_address]], which DWARF does not record, can move them"

// labelDoubt warns that the places of the virtual bases are inferred. Without padding they cannot be anywhere else.
func (l *Layout) labelDoubt() {
	if l.PaddingBits > 0 {
		l.Caveat = cmp.Or(l.Caveat, inferredCaveat)
	}
}

// VirtualBases names the direct and indirect virtual bases of a class.
func (l *Layout) VirtualBases() []string {
	var names []string
	for _, base := range l.class.virtualBases {
		names = append(names, base.Name)
	}
	return names
}

// Placed returns the layout of a complete object whose vtable gives the offsets of its virtual
// bases, in the order of [Layout.VirtualBases]. It returns l if they do not fit the object.
func (l *Layout) Placed(offsets []int64) *Layout {
	part := l.class.nonVirtual
	if part == nil || len(offsets) != len(l.class.virtualBases) {
		return l
	}
	placed := *l
	placed.Members, placed.Caveat = slices.Clone(part.Members), ""
	primaries := l.primaryBases()
	for i, base := range l.class.virtualBases {
		sharesPlace := base.IsEmpty() || primaries[base.Name]
		if offsets[i] < 0 || offsets[i] > l.Size-base.dataSize(neverPlain) || offsets[i] == 0 && !sharesPlace {
			return l
		}
		placed.Members = append(placed.Members, virtualBase(base, offsets[i]))
	}
	if new(Cache).finish(&placed) != nil {
		return l
	}
	return &placed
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
	pointer := pointerLayout(pointerSize)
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
	empties := emptyObjects{}
	empties.add(l, 0)
	var place func(base *Layout, offset int64)
	place = func(base *Layout, offset int64) {
		if !placed[base.Name] {
			placed[base.Name], bases = true, append(bases, virtualBase(base, offset))
			bases[len(bases)-1].Inferred = true
			empties.add(base, offset)
			size = max(size, offset+base.sizeAsBase(isPlain))
			base.eachPrimary(offset, &steps, place)
		}
	}
	size = l.sizeAsBase(isPlain)
	l.eachPrimary(0, &steps, place)
	end := l.dataSize(isPlain)
	for _, base := range l.class.virtualBases {
		if primaries[base.Name] {
			continue
		}
		isEmpty, offset := base.IsEmpty() && base.Caveat == "", roundUp(end, base.Align)
		if isEmpty && !empties.clash(base, 0) {
			offset = 0
		}
		for empties.clash(base, offset) {
			offset += base.Align
		}
		if place(base, offset); !isEmpty {
			end = offset + base.sizeAsBase(isPlain)
		}
	}
	return bases, roundUp(size, l.Align)
}

// emptyObjects holds the empty classes within an object. Two of one type may not share an address.
type emptyObjects map[emptyObject]bool

type emptyObject struct {
	name   string
	offset int64
}

func (e emptyObjects) add(l *Layout, offset int64) {
	for pending, steps := []Member{virtualBase(l, offset)}, 0; len(pending) > 0 && steps < maxClassSteps; pending = pending[1:] {
		at, l := pending[0].BitOffset, pending[0].Layout
		if l.Elem != nil {
			pending = append(pending, virtualBase(l.Elem, at/8))
		} else if l.IsEmpty() {
			e[emptyObject{l.Name, at / 8}] = true
		}
		for _, m := range l.Members {
			m.BitOffset += at
			pending, steps = append(pending, m), steps+1
		}
	}
}

func (e emptyObjects) clash(l *Layout, offset int64) bool {
	added := emptyObjects{}
	added.add(l, offset)
	for object := range added {
		if e[object] {
			return true
		}
	}
	return false
}

func virtualBase(base *Layout, offset int64) Member {
	return Member{Name: base.Name, Type: base.Name, Span: Span{offset * 8, base.Bits()}, Role: VirtualBase, Layout: base, align: base.Align}
}

// sizeAsBase returns how many bytes of l a derived class may not reuse for its own members.
func (l *Layout) sizeAsBase(isPlain func(*Layout) bool) int64 {
	if !l.class.dynamic && isPlain(l) {
		return l.Size
	}
	size := l.dataSize(isPlain)
	for i := range l.Members {
		if m := &l.Members[i]; !m.IsBase() || m.Layout.IsEmpty() {
			size = max(size, (m.End()+7)/8)
		}
	}
	return size
}

// dataSize returns where the last member of l ends.
func (l *Layout) dataSize(isPlain func(*Layout) bool) int64 {
	var last *Member
	for i := range l.Members {
		m := &l.Members[i]
		if (!m.Layout.IsEmpty() || !m.IsBase() && m.BitOffset > 0) && (last == nil || m.BitOffset >= last.BitOffset) {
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
