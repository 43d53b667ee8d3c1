package expr

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval"
)

// comparesAsText reports whether x == y is about characters. A string literal has no address
// to compare, so with one it always is; two char pointers still compare as pointers.
func (e *evaluator) comparesAsText(x, y operand) bool {
	isString := func(x operand) bool {
		x = e.contents(x)
		return x.object != nil && x.typ.Unaliased().IsRecord() && x.object.Shape() == dwarfeval.String
	}
	return x.text != nil || y.text != nil || !isSmartPointer(x.typ) && isString(x) || !isSmartPointer(y.typ) && isString(y)
}

func (e *evaluator) equalText(x, y operand) operand {
	if x.text != nil {
		x, y = y, x
	}
	order := e.compareText(x, y)
	equal := e.not(e.isNonZero(order))
	if x = e.contents(x); x.isPointer() {
		return e.and(e.isNonZero(e.load(x)), equal) // A null pointer is not equal to any string.
	}
	return equal
}

// compareText gives -1, 0 or 1, as strcmp does.
func (e *evaluator) compareText(x, y operand) operand {
	x, y = e.characters(x), e.characters(y)
	a, errX := e.stringBytes(x)
	b, errY := e.stringBytes(y)
	js := jsUndecided
	if y.text != nil && !strings.Contains(*y.text, "\x00") && isCString(x) {
		if x.isPointer() {
			js = jsCompareText(e.deref(x).site, *y.text)
		} else if length, _ := x.typ.Unaliased().Length(); length > int64(len(*y.text)) {
			js = jsCompareText(x.site, *y.text)
		}
	}
	return e.computed(e.builtin("int32_t"), integer(int64(bytes.Compare(a, b))), cmp.Or(errX, errY), js)
}

// isCString reports whether x is a pointer to bytes or an array of them, which a zero ends.
func isCString(x operand) bool {
	if x.text != nil || x.kind() != debuginfo.KindPointer && x.kind() != debuginfo.KindArray {
		return false
	}
	k, _ := numericOf(x.elem())
	return k.bits == 8 && x.elem().Unaliased().Kind == debuginfo.KindBase
}

// characters gives x as text. Bytes, such as a uint8_t array, count as C's char.
func (e *evaluator) characters(x operand) operand {
	if x = e.contents(x); !isCString(x) {
		return x
	}
	char := debuginfo.NewBase("char", debuginfo.EncodingSignedChar, 1)
	if x.isPointer() {
		return e.convert(e.load(x), e.pointerTo(char), cOverflow)
	}
	if length, known := x.typ.Unaliased().Length(); known && x.object.Shape() != dwarfeval.String {
		return e.part(x, x.object.As(debuginfo.ArrayOf(char, length)), x.site).from(x.source)
	}
	return x
}

func (e *evaluator) stringBytes(x operand) ([]byte, error) {
	if x.err == nil && x.isPointer() && e.load(x).n.isZero() {
		x.err = errNull
	}
	if x.err != nil {
		return nil, x.from(x.source).err
	}
	e.note(x)
	data, err := e.value(x).StringBytes()
	return data, unknown(err).from(x.source).err
}
