package debuginfo

type arrayShape struct {
	elem    *Type
	length  int64 // -1 where it is not a constant
	bound   Value
	isUpper bool
}

// Length returns the number of elements of an array, where that is a constant.
func (t *Type) Length() (int64, bool) {
	if t.Kind != KindArray {
		return 0, false
	}
	length := t.arrayShape().length
	return max(length, 0), length >= 0
}

// Bound returns what gives a variable-length array its length: a reference to a variable, or
// an expression. It is the last index if isUpper, else the count. A flexible array has none.
func (t *Type) Bound() (bound Value, isUpper bool) {
	if t.Kind != KindArray {
		return Value{}, false
	}
	shape := t.arrayShape()
	return shape.bound, shape.isUpper
}

// IsVector reports whether the type is a SIMD vector.
func (t *Type) IsVector() bool { return t.Kind == KindArray && t.Entry.Flag(AttrGNUVector) }

func (t *Type) arrayShape() *arrayShape {
	return t.array.get(func() *arrayShape {
		shape := &arrayShape{elem: t.Entry.Type(), length: -1}
		dimension, strided := 0, hasStride(t.Entry)
		for child := range t.Entry.Children() {
			if child.Tag() != TagSubrangeType {
				continue
			}
			if dimension == t.dimension {
				shape.readSubrange(child)
				strided = strided || hasStride(child)
			} else if dimension > t.dimension {
				shape.elem = &Type{Kind: KindArray, Entry: t.Entry, dimension: dimension}
				break
			}
			dimension++
		}
		if strided {
			shape.elem = unknownType
		}
		return shape
	})
}

// hasStride reports whether elements may lie otherwise than side by side, which is not read.
func hasStride(e Entry) bool {
	return e.Attr(AttrByteStride).Exists() || e.Attr(AttrBitStride).Exists()
}

func (s *arrayShape) readSubrange(subrange Entry) {
	bound := subrange.Attr(AttrCount)
	if !bound.Exists() {
		bound = subrange.Attr(AttrUpperBound)
		s.isUpper = bound.Exists()
	}
	n, isConstant := bound.Uint()
	if !isConstant {
		s.bound = bound
		return
	}
	if s.isUpper {
		lower, _ := subrange.Uint(AttrLowerBound)
		n += 1 - lower
	}
	s.length = max(int64(n), -1)
}
