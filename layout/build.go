package layout

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/wasmscope/wasmscope/debuginfo"
)

const (
	// maxCachedSpans bounds the spans that one Cache lists in all.
	maxCachedSpans = 1 << 22
	// minSpans is how many spans of padding a layout still lists once the Cache has reached that bound.
	minSpans = 64
)

var errTooDeep = fmt.Errorf("it contains itself, or nests more than %d deep", debuginfo.MaxTypeDepth)

// A Cache remembers layouts. The zero Cache is ready, and safe for concurrent use.
type Cache struct {
	mu      sync.Mutex
	results map[*debuginfo.Type]result
	pointer *Layout
	spans   int
}

type result struct {
	layout *Layout
	err    error
}

// Of returns the layout of a type, seen through its typedefs and qualifiers.
func (c *Cache) Of(t *debuginfo.Type) (*Layout, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, known := t.Size(); !known && t.Unaliased().Kind != debuginfo.KindArray {
		return nil, errors.New(noSize(t))
	}
	l, err := c.of(t, 0)
	if err != nil {
		return nil, fmt.Errorf("%s has no layout: %w", t.Name(), err)
	}
	return l, nil
}

func noSize(t *debuginfo.Type) string {
	if t.Underlying().IsIncomplete() {
		return t.Name() + " is declared but not defined in the debug info; compile with -fstandalone-debug"
	}
	return "the size of " + t.Name() + " is not known"
}

func (c *Cache) of(t *debuginfo.Type, depth int) (*Layout, error) {
	if r, ok := c.results[t]; ok {
		return r.layout, r.err
	}
	if depth > debuginfo.MaxTypeDepth {
		return nil, errTooDeep
	}
	if c.results == nil {
		c.results = map[*debuginfo.Type]result{}
	}
	l, err := c.build(t, depth)
	if err == nil && l.depth > debuginfo.MaxTypeDepth {
		l, err = nil, errTooDeep
	}
	// A type that an expression made up has no DWARF entry and will not come again, so it is not cached.
	if t.Entry.Exists() {
		c.results[t] = result{l, err}
	}
	return l, err
}

func (c *Cache) build(t *debuginfo.Type, depth int) (*Layout, error) {
	if underlying := t.Underlying(); underlying != t {
		return c.alias(t, underlying, depth)
	}
	size, known := t.Size()
	l := &Layout{Name: t.Name(), Kind: Scalar, Size: size, Align: t.Align(), Members: []Member{}, Padding: []Span{}, source: t}
	switch {
	case t.IsVector() && known && t.Language() == debuginfo.LanguageZig: // Zig can pack the elements of a vector into bits.
	case t.Kind == debuginfo.KindArray:
		return c.array(l, depth)
	case !known:
		l.Size, l.Caveat = 0, noSize(t)
	case t.IsRecord():
		return c.record(l, depth)
	}
	l.findShape()
	return l, nil
}

func (c *Cache) alias(t, underlying *debuginfo.Type, depth int) (*Layout, error) {
	l, err := c.of(underlying, depth)
	if err != nil {
		return nil, err
	}
	if underlying.IsRecord() && underlying.Entry.Name() == "" && t.Kind == debuginfo.KindTypedef {
		named := *l
		named.Name = t.Name()
		l = &named
	}
	size, _ := t.Size()
	return c.widen(l, size)
}

// widen pads a type out to a larger size, as _Atomic does, and as a vector of three elements has.
func (c *Cache) widen(l *Layout, size int64) (*Layout, error) {
	if size <= l.Size {
		return l, nil
	}
	inner := Member{Type: l.Name, Span: Span{0, l.Bits()}, Layout: l, source: l.source, align: l.Align}
	wide := &Layout{Name: l.Name, Kind: Struct, Size: size, Align: size & -size, Members: []Member{inner}, source: l.source}
	return wide, c.finish(wide)
}

func (c *Cache) array(l *Layout, depth int) (*Layout, error) {
	elem, err := c.of(l.source.Elem(), depth+1)
	if err != nil {
		return nil, err
	}
	declared := l.Size
	l.Kind, l.Elem, l.Size = Array, elem, 0
	// A flexible array has no length, and takes no room.
	if length, ok := l.source.Length(); ok && (elem.Size == 0 || length <= declared/elem.Size) {
		l.Count, l.Size = length, length*elem.Size
	} else if declared > 0 {
		return nil, errors.New("an array in it is smaller than its elements")
	}
	if err := c.finish(l); err != nil {
		return nil, err
	}
	return c.widen(l, declared)
}

func (c *Cache) record(l *Layout, depth int) (*Layout, error) {
	t := l.source
	switch {
	case t.Variants() != nil:
		l.Kind = Enum
	case t.Kind == debuginfo.KindUnion:
		l.Kind = Union
	case t.Entry.Tag() == debuginfo.TagClassType:
		l.Kind = Class
	default:
		l.Kind = Struct
	}
	l.Members = slices.Grow(l.Members, len(t.Members()))
	for i := range t.Members() {
		if err := c.addMember(l, &t.Members()[i], depth); err != nil {
			return nil, err
		}
	}
	if err := c.addVariants(l, depth); err != nil {
		return nil, err
	}
	if len(l.class.virtualBases) > 0 {
		return l, c.addVirtualBases(l)
	}
	return l, c.finish(l)
}

func (c *Cache) addMember(l *Layout, from *debuginfo.Member, depth int) error {
	if from.IsStatic {
		return nil
	}
	inner, err := c.ofMember(from.Type, depth+1)
	if err != nil {
		return err
	}
	language := l.source.Language()
	m := Member{
		Name: from.Name, Type: from.Type.Name(), Span: Span{from.BitOffset, inner.Bits()}, Layout: inner,
		source: from.Type, align: from.Type.Align(), nameFirst: language == debuginfo.LanguageRust || language == debuginfo.LanguageZig,
	}
	if len(inner.class.virtualBases) > 0 {
		m.align = max(m.align, inner.Align)
	}
	if asked, ok := from.Entry.Uint(debuginfo.AttrAlignment); ok && asked <= uint64(l.Size) {
		m.align = max(m.align, int64(asked))
	}
	switch {
	case from.IsBase:
		m.Name, m.Role, m.Layout = m.Type, Base, inner.asBase()
		m.BitSize = m.Layout.Bits()
		if l.class.inherit(inner, from.IsVirtual); from.IsVirtual {
			return nil
		}
	case from.Location != nil:
		return fmt.Errorf("the place of its member %s is computed at run time", from.Name)
	case from.BitSize > 0:
		m.Role, m.BitSize = BitField, from.BitSize
	case from.IsArtificial && strings.HasPrefix(from.Name, "_vptr"):
		m.Role, m.source, l.class.dynamic = VTable, nil, true
	}
	l.Members = append(l.Members, m)
	return nil
}

// ofMember lets all pointers share one layout, since most of a C program's types are pointers.
func (c *Cache) ofMember(t *debuginfo.Type, depth int) (*Layout, error) {
	size, _ := t.Size()
	if t.Unaliased().Kind != debuginfo.KindPointer {
		return c.of(t, depth)
	}
	if c.pointer == nil || c.pointer.Size != size {
		c.pointer = pointerLayout(size)
	}
	return c.pointer, nil
}

func pointerLayout(size int64) *Layout {
	l := &Layout{Name: "void *", Kind: Scalar, Size: size, Align: max(size, 1)}
	l.findShape()
	return l
}

func (c *Cache) addVariants(l *Layout, depth int) error {
	part := l.source.Variants()
	if part == nil {
		return nil
	}
	l.hasVariants = true
	add := func(from *debuginfo.Member, describe func(*Member)) error {
		before := len(l.Members)
		err := c.addMember(l, from, depth)
		if len(l.Members) > before {
			describe(&l.Members[before])
			l.Align = max(l.Align, l.Members[before].align)
		}
		return err
	}
	if part.Discriminant != nil {
		if err := add(part.Discriminant, func(m *Member) { m.Name, m.Role = cmp.Or(m.Name, "(tag)"), Tag }); err != nil {
			return err
		}
	}
	for v := range part.Variants {
		variant := &part.Variants[v]
		for i := range variant.Members {
			if err := add(&variant.Members[i], func(m *Member) { m.Role, m.variant = Variant, variant }); err != nil {
				return err
			}
		}
	}
	return nil
}

// finish sorts the members by offset, and works out the facts that depend on them, such as the padding.
func (c *Cache) finish(l *Layout) error {
	slices.SortStableFunc(l.Members, func(a, b Member) int { return cmp.Compare(a.BitOffset, b.BitOffset) })
	for i := range l.Members {
		m := &l.Members[i]
		if m.Layout.Caveat != "" && m.BitSize == 0 {
			l.coverToNext(i)
		}
		// The unsized tail of a Rust struct is described as if it had one element.
		m.BitSize = m.clip(Span{0, l.Bits()}).BitSize
		l.contain(m.Layout)
	}
	if l.Elem != nil {
		l.contain(l.Elem)
	}
	l.findShape()
	limit := maxSpans
	if c.spans > maxCachedSpans {
		limit = minSpans
	}
	err := l.findPadding(limit)
	c.spans += len(l.Padding)
	return err
}

func (l *Layout) contain(inner *Layout) {
	l.depth = max(l.depth, inner.depth+1)
	l.hasVariants = l.hasVariants || inner.hasVariants
	l.Caveat = cmp.Or(l.Caveat, inner.Caveat)
}

// coverToNext gives a member of unknown size all the room up to the next one.
func (l *Layout) coverToNext(index int) {
	m, end := &l.Members[index], l.Bits()
	if next := index + 1; next < len(l.Members) && l.Kind != Union {
		end = l.Members[next].BitOffset
	}
	m.BitSize = max(end-m.BitOffset, 0)
	m.Layout = &Layout{Name: m.Layout.Name, Kind: Scalar, Size: (m.BitSize + 7) / 8, Align: 1, Caveat: m.Layout.Caveat, source: m.source}
}
