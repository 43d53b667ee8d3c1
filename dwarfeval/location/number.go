package location

import (
	"cmp"
	"encoding/binary"
	"errors"
	"math"
)

// Encoding says how a stack entry's bits are read.
type Encoding uint8

// The encodings of the base types that typed operations name.
const (
	generic Encoding = iota
	Signed
	Unsigned
	Float
)

// BaseType is the type of a stack entry.
type BaseType struct {
	Size     int // in bytes
	Encoding Encoding
}

// number is one stack entry.
//
// DWARF computes in the address size, but LLVM writes expressions in the width
// of the values that they were salvaged from: 64 bits for an i64 local even in
// wasm32, with constants sign-extended to 64 bits. So an entry carries the size
// of the slot that it came from, and a constant (size 0) adopts that of the
// other operand.
type number struct {
	lo, hi uint64
	BaseType
}

func constant(bits uint64, signed bool) number {
	if signed && int64(bits) < 0 {
		return number{lo: bits, hi: math.MaxUint64}
	}
	return number{lo: bits}
}

func fromBytes(data []byte, t BaseType) number {
	var wide [16]byte
	copy(wide[:], data)
	return number{binary.LittleEndian.Uint64(wide[:]), binary.LittleEndian.Uint64(wide[8:]), t}
}

func (n number) bytes() []byte {
	wide := binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(nil, n.lo), n.hi)
	return wide[:cmp.Or(n.Size, 16)]
}

func (t BaseType) bits() int { return 8 * min(cmp.Or(t.Size, 8), 8) }

func truncate(bits uint64, width int) uint64 { return bits << (64 - width) >> (64 - width) }

func signExtend(bits uint64, width int) int64 { return int64(bits<<(64-width)) >> (64 - width) }

func (t BaseType) integer(bits uint64) number {
	return number{lo: truncate(bits, t.bits()), BaseType: t}
}

func (t BaseType) float(f float64) number {
	if t.Size == 4 {
		return number{lo: uint64(math.Float32bits(float32(f))), BaseType: t}
	}
	return number{lo: math.Float64bits(f), BaseType: t}
}

func (n number) asFloat() float64 {
	switch {
	case n.Encoding == Float && n.Size == 4:
		return float64(math.Float32frombits(uint32(n.lo)))
	case n.Encoding == Float:
		return math.Float64frombits(n.lo)
	case n.Encoding == Signed:
		return float64(signExtend(n.lo, n.bits()))
	}
	return float64(n.lo)
}

var (
	errTooWide   = errors.New("DWARF expression computes with more than 64 bits")
	errFloatOp   = errors.New("DWARF expression applies an integer operation to a float")
	errDivideBy0 = errors.New("DWARF expression divides by zero")
)

// convert keeps the number's value, as far as the new type can hold it.
func (n number) convert(to BaseType) (number, error) {
	if n.Encoding == Float || to.Encoding == Float {
		switch {
		case n.Size > 8 || to.Size > 8:
			return number{}, errTooWide
		case to.Encoding == Float:
			return to.float(n.asFloat()), nil
		}
		return to.integer(uint64(int64(n.asFloat()))), nil
	}
	if n.Encoding == Signed && n.Size <= 8 {
		n = constant(uint64(signExtend(n.lo, n.bits())), true)
	}
	if to.Size > 8 {
		return number{n.lo, n.hi, to}, nil
	}
	return to.integer(n.lo), nil
}

func (n number) unary(code opcode) (number, error) {
	negative := signExtend(n.lo, n.bits()) < 0
	switch {
	case n.Size > 8:
		return number{}, errTooWide
	case n.Encoding == Float && code == opNot:
		return number{}, errFloatOp
	case n.Encoding == Float && code == opAbs:
		return n.float(math.Abs(n.asFloat())), nil
	case n.Encoding == Float:
		return n.float(-n.asFloat()), nil
	case code == opNot:
		return n.integer(^n.lo), nil
	case code == opNeg, negative && n.Encoding != Unsigned:
		return n.integer(-n.lo), nil
	}
	return n, nil
}

// commonType is the type in which a binary operation computes.
func commonType(code opcode, a, b number) BaseType {
	if isShift := code >= opShl && code <= opShra; isShift && a.Size > 0 {
		return a.BaseType
	}
	return BaseType{max(a.Size, b.Size), max(a.Encoding, b.Encoding)}
}

// signMatters reports whether the operation's result depends on a signedness
// that LLVM does not record: it writes the same operation for signed and
// unsigned comparisons, and a signed remainder where DWARF defines an unsigned.
func signMatters(code opcode, a, b number) bool {
	t := commonType(code, a, b)
	aNegative, bNegative := signExtend(a.lo, t.bits()) < 0, signExtend(b.lo, t.bits()) < 0
	switch {
	case t.Encoding == Float:
		return false
	case code >= opGe && code <= opLt:
		return aNegative != bNegative
	case code == opMod, code == opDiv && t.Encoding == Unsigned:
		return aNegative || bNegative
	}
	return false
}

func binaryOp(code opcode, a, b number) (number, error) {
	t := commonType(code, a, b)
	switch {
	case t.Size > 8:
		return number{}, errTooWide
	case t.Encoding == Float:
		return floatOp(code, t, a.asFloat(), b.asFloat())
	}
	x, y := truncate(a.lo, t.bits()), truncate(b.lo, t.bits())
	sx, sy := signExtend(x, t.bits()), signExtend(y, t.bits())
	unsigned := t.Encoding == Unsigned
	switch {
	case code.isComparison() && unsigned:
		return compare(code, x, y), nil
	case code.isComparison():
		return compare(code, sx, sy), nil
	case code != opDiv && code != opMod:
		return t.integer(wrappingOp(code, x, y, sx)), nil
	case y == 0:
		return number{}, errDivideBy0
	case unsigned:
		return t.integer(divide(code, x, y)), nil
	}
	return t.integer(uint64(divide(code, sx, sy))), nil
}

func wrappingOp(code opcode, x, y uint64, signedX int64) uint64 {
	switch code {
	case opAnd:
		return x & y
	case opOr:
		return x | y
	case opXor:
		return x ^ y
	case opPlus:
		return x + y
	case opMinus:
		return x - y
	case opMul:
		return x * y
	case opShl:
		return x << y
	case opShr:
		return x >> y
	}
	return uint64(signedX >> y)
}

func divide[T int64 | uint64](code opcode, x, y T) T {
	if code == opDiv {
		return x / y
	}
	return x % y
}

func floatOp(code opcode, t BaseType, x, y float64) (number, error) {
	switch {
	case code == opPlus:
		return t.float(x + y), nil
	case code == opMinus:
		return t.float(x - y), nil
	case code == opMul:
		return t.float(x * y), nil
	case code == opDiv:
		return t.float(x / y), nil
	case code.isComparison():
		return compare(code, x, y), nil
	}
	return number{}, errFloatOp
}

func compare[T cmp.Ordered](code opcode, x, y T) number {
	if code == opEq && x == y || code == opNe && x != y || code == opLt && x < y ||
		code == opLe && x <= y || code == opGt && x > y || code == opGe && x >= y {
		return number{lo: 1}
	}
	return number{}
}
