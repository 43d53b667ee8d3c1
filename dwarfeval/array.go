package dwarfeval

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/layout"
)

// sizeArray gives a variable-length array the lengths that it has now.
func (v *Value) sizeArray() {
	if _, constant := v.Type.Size(); constant || v.Err != nil {
		return
	}
	if sized, err := v.frame.sizedArray(v.Type, 0); err != nil {
		v.Err = fmt.Errorf("the length of the array is not known: %w", err)
	} else if sized.Type != v.Type {
		v.Type = sized.Type
		v.Uncertain, v.doubted = v.Uncertain || sized.uncertain, v.doubted || sized.uncertain
	}
}

type sizedType struct {
	*debuginfo.Type
	uncertain bool
}

func (f *Frame) sizedArray(t *debuginfo.Type, depth int) (sizedType, error) {
	array := t.Unaliased()
	if array.Kind != debuginfo.KindArray || depth == maxNesting {
		return sizedType{Type: t}, nil
	}
	elem, err := f.sizedArray(array.Elem(), depth+1)
	if err != nil {
		return elem, err
	}
	length, constant := array.Length()
	bound, isUpper := array.Bound()
	if constant && elem.Type == array.Elem() || !constant && !bound.Exists() {
		return sizedType{Type: t}, nil
	}
	if !constant {
		value := f.readBound(bound)
		if length, err = value.Int(); err != nil {
			return elem, err
		}
		if isUpper {
			length++
		}
		if size, _ := elem.Size(); length < 0 || !f.Fits(0, uint64(length), uint64(size)) {
			return elem, ErrInvalid
		}
		elem.uncertain = elem.uncertain || value.Uncertain
	}
	return sizedType{debuginfo.ArrayOf(elem.Type, length), elem.uncertain}, nil
}

func (f *Frame) readBound(bound debuginfo.Value) *Value {
	if expression, ok := bound.Block(); ok {
		result, err := f.evaluate(bound.Unit(), expression, nil)
		return f.Unsigned(result).Fail(err)
	}
	if variable := f.concrete(bound.Entry()); variable.Type().IsInteger() && !variable.Type().IsReference() {
		return f.Read(variable)
	}
	return f.Unsigned(0).Fail(errors.New("its bound is not an integer"))
}

func (v *Value) arrayContent() *Content {
	t := v.Type.Underlying()
	length, known := t.Length()
	size, sized := t.Elem().Size()
	if !sized {
		return ErrorContent(incomplete(t.Elem()))
	}
	c := ListContent(length, func(index int64) *Value { return v.element(index, size) })
	if v.openEnded && layout.IsFlexible(t) {
		known = false
	}
	if !known {
		c.runsOn = true
		if length == 0 {
			c.count = unknownCount
		}
	} else if packedLaneWidth(t) == 0 && isByte(t.Elem()) {
		c.first = v.derive("", t.Elem(), v.storage)
	}
	if kind, _ := characterKind(t.Elem()); kind == character && !v.raw && !t.IsVector() {
		if !known {
			length, c.count = math.MaxInt32, unknownCount
		}
		c.shape, c.formatted = String, true
		c.characters = characters{first: v.derive("", t.Elem(), v.storage), count: length, terminated: true}
	}
	return c
}

func (v *Value) element(index, size int64) *Value {
	elem := v.Type.Underlying().Elem()
	if width := packedLaneWidth(v.Type.Underlying()); width > 0 {
		// The size in bytes of the lane's own type is rounded down.
		lane := debuginfo.NewBase(elem.Name(), elem.Encoding(), (width+7)/8)
		return v.FieldOf(debuginfo.Member{Type: lane, BitOffset: index * width, BitSize: width})
	}
	return v.displaced(elem, index, size)
}

// Neighbour returns the object that lies index places after v.
func (v *Value) Neighbour(index, size int64) *Value { return v.displaced(v.Type, index, size) }

func (v *Value) displaced(t *debuginfo.Type, index, size int64) *Value {
	if v.pieces == nil {
		return v.At(t, v.address+uint64(index*size))
	}
	return v.derive("", t, v.part(8*index*size, 8*size))
}

// packedLaneWidth returns the bits of each lane of a vector whose lanes are not whole bytes, or else 0.
// LLVM packs those, and Zig says so only in the name of the lane's type: bool, or @Vector(4, u3).
func packedLaneWidth(t *debuginfo.Type) int64 {
	if !t.IsVector() || t.Language() != debuginfo.LanguageZig {
		return 0
	}
	name := t.Elem().Entry.Name()
	if name == "bool" {
		return 1
	}
	_, lane, _ := strings.Cut(strings.TrimSuffix(name, ")"), ", ")
	width, _ := strconv.ParseUint(strings.TrimLeft(lane, "iu"), 10, 16)
	if size, _ := t.Elem().Size(); int64(width) == 8*size {
		return 0
	}
	return int64(width)
}

// plainIndex indexes a pointer or an array, and reports whether v is one.
func (v *Value) plainIndex(index int64) (*Value, bool) {
	t := v.Type.Unaliased()
	if t.Kind != debuginfo.KindArray && t.Kind != debuginfo.KindPointer || v.fixed != nil {
		return nil, false
	}
	if t.Kind == debuginfo.KindPointer {
		first := v.Pointee(t.Elem())
		if index == 0 {
			return first, true
		}
		size, err := first.Size()
		return first.Fail(err).Neighbour(index, size), true
	}
	size, sized := t.Elem().Size()
	if !sized {
		return v.Nothing("", cmp.Or(v.Err, incomplete(t.Elem()))), true
	}
	// An array of one element or none that is in memory may be a struct's open end.
	if length, known := t.Length(); known && (index < 0 || index >= length) && (length > 1 || v.pieces != nil) {
		return v.Nothing("", outOfRange(index, length)), true
	}
	return v.element(index, size), true
}
