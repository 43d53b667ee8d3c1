package expr

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/dwarfeval/library"
)

// operand is the result of a subexpression: an object of the program, or else a scalar.
//
// An error stays in its operand, since && and ?: may yet discard it. So does the type where
// it is known, for sizeof and the JavaScript need no more.
type operand struct {
	source string
	typ    *debuginfo.Type // nil if unknown, and then err is set
	err    error

	object *dwarfeval.Value
	site   site
	text   *string // of a string literal
	// address, if set, works out where the operand is by arithmetic alone.
	address func() operand

	n  number
	js string // computes n

	untyped    bool  // a literal of Rust or Zig, which takes the type of the other operand
	enumerator bool  // in C an enumerator is an int, whatever its enum is
	isRange    bool  // of x[a..b]
	loaded     bool  // a bool in memory may be other than 0 or 1
	bitField   int64 // its width decides its promotion
}

// locatedError is an error with the subexpression that has it.
type locatedError struct {
	source string
	err    error
}

func (e *locatedError) Error() string { return e.source + ": " + e.err.Error() }
func (e *locatedError) Unwrap() error { return e.err }

// from records the source of x, and lays x's error there unless a part of x has it.
func (x operand) from(source string) operand {
	x.source = source
	if x.err != nil && source != "" && !errors.As(x.err, new(*locatedError)) {
		x.err = &locatedError{source, x.err}
	}
	return x
}

// unknown is an operand of which not even the type is known.
func unknown(err error) operand { return operand{err: err, js: jsUndecided} }

func unknownf(format string, args ...any) operand { return unknown(fmt.Errorf(format, args...)) }

// refuse is the result of an operation that x's type does not have.
func (x operand) refuse(format string, args ...any) operand {
	if x.typ == nil {
		return unknown(x.err)
	}
	return unknownf("%s (%s) %s", x.source, shownName(x.typ), fmt.Sprintf(format, args...))
}

// kind is the kind of x's type, without typedefs and qualifiers.
func (x operand) kind() debuginfo.Kind {
	if x.typ == nil {
		return debuginfo.KindUnknown
	}
	return x.typ.Unaliased().Kind
}

func (x operand) isPointer() bool {
	return x.kind() == debuginfo.KindPointer || x.kind() == debuginfo.KindUnspecified
}

func (x operand) isBool() bool {
	return x.kind() == debuginfo.KindBase && x.typ.Encoding() == debuginfo.EncodingBoolean
}

// isSequence reports whether x shows as a string or a list.
func (x operand) isSequence() bool {
	return x.object != nil && (x.object.Shape() == dwarfeval.String || x.object.Shape() == dwarfeval.List)
}

// elem is the type that a pointer or array leads to.
func (x operand) elem() *debuginfo.Type { return x.typ.Unaliased().Elem() }

// numeric describes a scalar operand.
func (x operand) numeric() numeric {
	k, _ := numericOf(x.typ)
	if x.untyped && !k.float {
		return numeric{signed: true}
	}
	return k
}

func numericOf(t *debuginfo.Type) (numeric, bool) {
	bits, signed, float := dwarfeval.NumberFormat(t)
	return numeric{float: float, signed: signed, bits: bits}, bits > 0
}

// object makes an operand of a value, whose place V8 finds through s.
func (e *evaluator) object(v *dwarfeval.Value, s site) operand {
	if v.Err != nil && v.Type.Kind == debuginfo.KindVoid {
		return unknown(v.Err)
	}
	return operand{typ: v.Type, err: v.Err, object: v, site: s, js: jsUndecided, bitField: v.BitField()}
}

// part makes an operand of a value that was reached through x.
func (e *evaluator) part(x operand, v *dwarfeval.Value, s site) operand {
	result := e.object(v, s)
	result.err = cmp.Or(x.err, result.err)
	return result
}

// computed makes a scalar. A value that is known while compiling is a constant.
func (e *evaluator) computed(t *debuginfo.Type, n number, err error, js string) operand {
	x := operand{typ: t, n: n, err: err, js: jsUndecided}
	switch k, _ := numericOf(t); {
	case !e.compiling, k.float && k.bits != 32 && k.bits != 64:
	case err == nil:
		x.js = jsLiteral(n, k)
	case len(js) <= maxJavaScript:
		x.js = js
	}
	return x
}

func (e *evaluator) constant(t *debuginfo.Type, n number) operand {
	return e.computed(t, n, nil, jsUndecided)
}

// decided is a truth that only a paused frame can tell.
func (e *evaluator) decided(b bool, err error) operand {
	return e.computed(e.builtin("bool"), truth(b), err, jsUndecided)
}

// note remembers the marks of a value that the result rests on.
func (e *evaluator) note(x operand) {
	if x.object == nil {
		return
	}
	e.recovered = e.recovered || x.object.Recovered
	if x.object.Uncertain {
		e.uncertain = cmp.Or(e.uncertain, x.source)
	}
}

// scalar gives x as arithmetic sees it: a number is read, an array of C decays to a pointer,
// and references, cells and atomics give way to what they hold.
func (e *evaluator) scalar(x operand) operand {
	if x.object == nil {
		return x
	}
	switch {
	case x.text != nil:
		return x.refuse("is a string, which has only == and !=")
	case x.kind() == debuginfo.KindArray && isC(e.language):
		return e.addressOf(x, x.elem())
	case isSmartPointer(x.typ):
		return e.heldPointer(x)
	}
	return e.load(e.contents(x))
}

// load reads an object that is a number or a pointer.
func (e *evaluator) load(x operand) operand {
	if x.object == nil {
		return x
	}
	k, ok := numericOf(x.typ)
	if !ok {
		if _, err := x.object.PlainText(); cmp.Or(x.err, err) != nil && library.MayWrap(x.typ) {
			return unknown(cmp.Or(x.err, err)).from(x.source)
		}
		return x.refuse("is not a number or a pointer")
	}
	e.note(x)
	var n number
	var err error
	if k.float {
		n.float, err = x.object.Float()
	} else {
		n.integer, err = x.object.BigInt()
	}
	result := e.computed(x.typ, n, cmp.Or(x.err, err), x.site.load(k, x.bitField)).from(x.source)
	result.enumerator, result.bitField, result.loaded = x.enumerator, x.bitField, true
	return result
}

// value gives any operand as a value, which holds the operand's error.
func (e *evaluator) value(x operand) *dwarfeval.Value {
	var v *dwarfeval.Value
	switch {
	case x.object != nil && x.err == nil:
		return x.object
	case x.object != nil:
		v = x.object.Named(x.object.Name)
	case x.err != nil:
		v = e.frame.Temporary(cmp.Or(x.typ, debuginfo.Void), nil)
	default:
		v = e.frame.Temporary(x.typ, x.bytes())
	}
	v.Err = x.err
	return v
}

// bytes gives a scalar as memory holds it.
func (x operand) bytes() []byte {
	size, _ := x.typ.Size()
	pattern := new(big.Int).Mod(x.numeric().pattern(x.n), powerOfTwo(8*int(size)))
	data := pattern.FillBytes(make([]byte, size))
	slices.Reverse(data)
	return data
}

// int64 gives an integer operand as an index or a count.
func (x operand) int64() (int64, error) {
	switch {
	case x.typ != nil && (x.numeric().float || x.isPointer()):
		return 0, x.refuse("is not an integer").err
	case x.err != nil:
		return 0, x.err
	case !x.n.integer.IsInt64():
		return 0, fmt.Errorf("%s is too large for an index", x.n.integer)
	}
	return x.n.integer.Int64(), nil
}
