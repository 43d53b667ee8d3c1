package dwarfeval

import (
	"fmt"
	"math"
	"math/big"
	"strconv"

	"github.com/wasmscope/wasmscope/debuginfo"
)

// Kind says what sort of data a value is, once wrappers are seen through.
type Kind uint8

// The kinds of value.
const (
	KindCompound Kind = iota // it has parts, or cannot be read
	KindNull                 // None, null, nullopt or an empty smart pointer
	KindBool
	KindInteger // a character too
	KindFloat
	KindAddress
	KindString
	KindSymbol // known by its text alone: an enumerator, a function, a complex number
)

// Kind tells what Primitive would return, without reading a string.
func (v *Value) Kind() Kind {
	v = v.Unwrap()
	switch c := v.content(); {
	case c.err != nil || c.shape >= List:
		return KindCompound
	case c.shape == String:
		return KindString
	case c.shape == Pointer && v.implicitTarget() == nil:
		return KindAddress
	case c.shape == Pointer || c.kind == KindCompound:
		return KindSymbol
	default:
		return c.kind
	}
}

// Primitive is a value without parts, as data. Only the fields for its Kind are set.
type Primitive struct {
	Kind Kind
	Bool bool
	// Int is an integer or an address.
	Int *big.Int
	// Float is the nearest float64.
	Float float64
	// Decimal is the float64 that prints as the value does: 0.1 for the float 0.1, whose Float is 0.10000000149011612.
	Decimal float64
	// Text is a symbol, or the whole of a string, as by StringBytes.
	Text string
}

// Primitive reads the value as data. For a value with parts it gives only KindCompound.
func (v *Value) Primitive() (p Primitive, err error) {
	v = v.Unwrap()
	c := v.content()
	switch p.Kind = v.Kind(); p.Kind {
	case KindBool:
		p.Bool = c.label == "true"
	case KindInteger:
		p.Int, err = v.BigInt()
	case KindAddress:
		if c.inner != nil {
			p.Int = new(big.Int).SetUint64(c.inner.address)
		} else {
			p.Int, err = v.BigInt()
		}
	case KindFloat:
		var exact *big.Float
		exact, err = v.Float()
		if p.Float = math.NaN(); exact != nil {
			p.Float, _ = exact.Float64()
		}
		shortest, _ := v.floatText(false)
		if decimal, failure := strconv.ParseFloat(shortest, 64); failure == nil {
			p.Decimal = decimal
		} else {
			p.Decimal = p.Float // It is out of a float64's range, or a NaN with a sign.
		}
	case KindString:
		var data []byte
		data, err = v.StringBytes()
		p.Text = string(data)
	case KindSymbol:
		p.Text = c.label
	default:
		err = c.err
	}
	return p, err
}

// Source spells a value without parts as an expression would, which is the text that an editor starts from.
func (v *Value) Source() (string, error) {
	if v.Type.Unaliased().Kind == debuginfo.KindPointer {
		address, err := v.Uint()
		return fmt.Sprintf("%#x", address), err
	}
	if v.Kind() == KindInteger {
		n, err := v.Unwrap().BigInt()
		return n.String(), err
	}
	w := &textWriter{stringLimit: maxStringSize, plain: true}
	err := w.value(v, 0)
	return w.String(), err
}

func boolContent(truth bool) *Content {
	return &Content{label: strconv.FormatBool(truth), kind: KindBool}
}
