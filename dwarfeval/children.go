package dwarfeval

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"iter"
	"strings"

	"github.com/wasmscope/wasmscope/debuginfo"
)

// MaxChildren is the most children that one call returns.
const MaxChildren = 10_000

// parts returns the content whose children stand for the value's.
func (v *Value) parts() *Content {
	format := v.format
	v = v.Unwrap()
	c := v.contentIn(format)
	if c.shape != Pointer {
		return c
	}
	if !v.canExpand() {
		return &Content{}
	}
	target := v.Deref()
	if inner := target.Unwrap().contentIn(format); inner.err == nil && inner.shape >= List {
		return inner
	}
	return RecordContent("", []*Value{target})
}

// HasChildren reports whether the value is worth expanding. It does not read a pointer's target.
func (v *Value) HasChildren() bool {
	if inner := v.Unwrap(); inner.contentIn(v.format).shape == Pointer {
		return inner.canExpand()
	}
	return v.NumChildren() > 0
}

// NumChildren counts the value's members, elements or entries. A pointer and a
// wrapper have those of their target. A string has none, though it can be indexed.
func (v *Value) NumChildren() int64 {
	if c := v.parts(); c.err == nil && c.shape != String {
		return max(c.count, 0)
	}
	return 0
}

// Children returns up to count children, from an index on.
func (v *Value) Children(from, count int64) []*Value {
	c := v.parts()
	if c.err != nil || c.shape == String {
		return nil
	}
	var children []*Value
	for child := range c.children(v, from, min(count, MaxChildren)) {
		if child.key != nil && child.Name == "" {
			child.Name = "[" + child.key.keyText() + "]"
		}
		if child.format != v.format {
			child = child.In(v.format)
		}
		children = append(children, child)
	}
	return children
}

// ErrBroken is the error of a linked container whose links make no sense.
var ErrBroken = errors.New("not initialised, or damaged: it has fewer elements than it claims")

func (c *Content) children(owner *Value, from, count int64) iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		if from < 0 || from >= c.count || count <= 0 {
			return
		}
		end := from + min(count, c.count-from)
		if c.walk != nil {
			c.walkRange(owner, from, end, yield)
			return
		}
		for index := from; index < end && yield(c.at(index)); {
			index++
		}
	}
}

func (c *Content) walkRange(owner *Value, from, end int64, yield func(*Value) bool) {
	index, problem := int64(0), ErrBroken
	for child := range c.walk {
		if index == MaxWalk || from > MaxWalk {
			problem = fmt.Errorf("only the first %d elements of a linked container can be reached", MaxWalk)
			break
		}
		if child.Err != nil && child.Type.Kind == debuginfo.KindVoid {
			problem = child.Err
			break
		}
		if index++; index > from && !yield(child) || index == end {
			return
		}
	}
	yield(owner.Nothing(indexName(max(index, from)), problem))
}

// Key returns the key of a child of a map, and nil for any other value.
func (v *Value) Key() *Value { return v.key }

// Len returns the number of elements of an array or container, or of a string's code units.
func (v *Value) Len() (int64, error) {
	c := v.Unwrap().content()
	switch {
	case c.err != nil:
		return 0, c.err
	case c.shape == String && c.count == unknownCount:
		data, unit, more, err := c.characters.read(maxStringSize)
		if err == nil && !more {
			return int64(len(data) / unit), nil
		}
	case (c.shape == String || c.shape == List || c.shape == Map) && c.count != unknownCount && !c.runsOn:
		return c.count, nil
	}
	return 0, fmt.Errorf("the length of this %s is not known", SourceName(v.Type.Name()))
}

// Index returns an element of an array, a container, a string or a tuple, or
// the object that many places after a pointer's target.
func (v *Value) Index(index int64) *Value {
	name := indexName(index)
	if element, ok := v.plainIndex(index); ok {
		return element.Named(name)
	}
	inner := v.Unwrap()
	if element, ok := inner.plainIndex(index); ok {
		return element.Named(name)
	}
	switch c := inner.content(); {
	case c.err != nil:
		return v.Nothing(name, c.err)
	case c.shape != String && c.shape != List && c.shape != Tuple:
		return v.Nothing(name, fmt.Errorf("%s cannot be indexed by position", SourceName(v.Type.Name())))
	default:
		for child := range c.children(v, index, 1) {
			return child
		}
		return v.Nothing(name, outOfRange(index, c.count))
	}
}

func outOfRange(index, length int64) error {
	return fmt.Errorf("index %d is out of range: the length is %d", index, length)
}

// Slice returns the elements from one index up to, but not including, another.
func (v *Value) Slice(from, to int64) *Value {
	name := fmt.Sprintf("[%d..%d]", from, to)
	if to < from || to-from < 0 {
		return v.Nothing(name, fmt.Errorf("the range %d..%d ends before it starts", from, to))
	}
	if to == from {
		return v.derive(name, debuginfo.ArrayOf(v.Index(0).Type, 0), immediate(nil)).Showing(ListContent(0, nil))
	}
	first, last := v.Index(from), v.Index(to-1)
	for _, end := range []*Value{first, last} {
		if end.Err != nil && (end.Type.Kind == debuginfo.KindVoid || end.pieces == nil) {
			return v.Nothing(name, end.Err)
		}
	}
	t := debuginfo.ArrayOf(first.Type, to-from)
	c := v.Unwrap().content()
	if size, _ := first.Type.Size(); c.walk == nil && first.pieces == nil && last.pieces == nil &&
		first.bitField == 0 && last.address-first.address == uint64((to-from-1)*size) {
		slice := first.derive(name, t, first.storage)
		if c.shape == String {
			return slice.Showing(StringContent(first, to-from))
		}
		return slice
	}
	return v.derive(name, t, storage{pieces: []piece{}}).Showing(WalkContent(to-from, c.children(v, from, to-from)))
}

// Showing returns the value with a content that its type alone does not describe.
func (v *Value) Showing(c *Content) *Value {
	v = v.copy()
	v.fixed = c
	return v
}

// Entry returns the value that a map holds for a key: a number, a string, or
// anything whose text is the same as the key's.
func (v *Value) Entry(key *Value) *Value {
	name := "[" + key.keyText() + "]"
	c := v.Unwrap().content()
	switch {
	case c.err != nil || key.content().err != nil:
		return v.Nothing(name, errors.Join(c.err, key.content().err))
	case c.shape != Map:
		return v.Nothing(name, fmt.Errorf("%s is not a map", SourceName(v.Type.Name())))
	}
	for child := range c.children(v, 0, c.count) {
		if child.key == nil || sameKey(child.key, key) {
			return child.Named(name)
		}
	}
	return v.Nothing(name, notFound("the map has no key "+key.keyText()))
}

func sameKey(a, b *Value) bool {
	a, b = a.Unwrap(), b.Unwrap()
	if a.Shape() == String && b.Shape() == String {
		x, errX := a.StringBytes()
		y, errY := b.StringBytes()
		return errX == nil && errY == nil && bytes.Equal(x, y)
	}
	if a.Type.IsInteger() && b.Type.IsInteger() {
		x, errX := a.BigInt()
		y, errY := b.BigInt()
		return errX == nil && errY == nil && x.Cmp(y) == 0
	}
	x, errX := a.PlainText()
	y, errY := b.PlainText()
	return errX == nil && errY == nil && x == y && !strings.Contains(x, ellipsis)
}

// Contains reports whether a map has a key, or a sequence or set an element, compared as by Entry.
func (v *Value) Contains(sought *Value) (bool, error) {
	c := v.Unwrap().content()
	if err := cmp.Or(c.err, sought.content().err); err != nil {
		return false, err
	}
	if c.shape != List && c.shape != Map || c.count == unknownCount || c.count > MaxWalk {
		return false, fmt.Errorf("%s is not a container of at most %d elements", SourceName(v.Type.Name()), MaxWalk)
	}
	for child := range c.children(v, 0, c.count) {
		candidate := cmp.Or(child.key, child)
		if err := candidate.content().err; err != nil || sameKey(candidate, sought) {
			return err == nil, err
		}
	}
	return false, nil
}
