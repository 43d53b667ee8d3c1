package expr

import (
	"errors"
	"fmt"
	"math/big"
)

// numeric is what arithmetic needs to know of a type. Pointers, booleans and enums
// count as integers.
type numeric struct {
	float  bool
	signed bool
	// bits is the width. An integer literal of Rust or Zig has none until it meets a type.
	bits int
}

// number is the value of a scalar of some numeric: integer if that is an integer, else
// float, where nil is NaN. Numbers are never changed in place.
type number struct {
	integer *big.Int
	float   *big.Float
}

// maxLiteralBits bounds integers that have no type yet, which would otherwise grow with each shift.
const maxLiteralBits = 1024

var (
	errDivision = errors.New("division by zero")
	errOverflow = errors.New("the result overflows its type")
)

func integer(i int64) number { return number{integer: big.NewInt(i)} }

func unsigned(u uint64) number { return number{integer: new(big.Int).SetUint64(u)} }

func truth(b bool) number {
	if b {
		return integer(1)
	}
	return integer(0)
}

func (n number) isZero() bool {
	if n.integer != nil {
		return n.integer.Sign() == 0
	}
	return n.float != nil && n.float.Sign() == 0
}

func powerOfTwo(exponent int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(exponent)) }

// bounds gives the least and greatest values of an integer type.
func (k numeric) bounds() (least, greatest *big.Int) {
	bits := k.bits
	if bits == 0 {
		bits = maxLiteralBits
	}
	least = new(big.Int)
	if k.signed {
		bits--
		least.Neg(powerOfTwo(bits))
	}
	return least, new(big.Int).Sub(powerOfTwo(bits), big.NewInt(1))
}

func (k numeric) holds(i *big.Int) bool {
	least, greatest := k.bounds()
	return least.Cmp(i) <= 0 && i.Cmp(greatest) <= 0
}

// wrap reduces i to the type's range, as two's complement hardware does.
func (k numeric) wrap(i *big.Int) *big.Int {
	if k.bits == 0 {
		return i
	}
	wrapped := new(big.Int).Mod(i, powerOfTwo(k.bits))
	if k.signed && wrapped.Bit(k.bits-1) == 1 {
		wrapped.Sub(wrapped, powerOfTwo(k.bits))
	}
	return wrapped
}

// integerOperation computes x op y. Where the program itself would trap or have undefined
// behaviour the result is an error; so is overflow, unless the operation wraps.
func (k numeric) integerOperation(op string, x, y *big.Int, wraps bool) (*big.Int, error) {
	z := new(big.Int)
	switch op {
	case "+":
		z.Add(x, y)
	case "-":
		z.Sub(x, y)
	case "*":
		z.Mul(x, y)
	case "&":
		z.And(x, y)
	case "|":
		z.Or(x, y)
	case "^":
		z.Xor(x, y)
	case "/", "%":
		return k.divide(op, x, y)
	default:
		return k.shift(op, x, y)
	}
	if !wraps && !k.holds(z) {
		return nil, errOverflow
	}
	return k.wrap(z), nil
}

func (k numeric) divide(op string, x, y *big.Int) (*big.Int, error) {
	if y.Sign() == 0 {
		return nil, errDivision
	}
	quotient, remainder := new(big.Int).QuoRem(x, y, new(big.Int))
	switch {
	case !k.holds(quotient):
		return nil, errOverflow
	case op == "/":
		return quotient, nil
	}
	return remainder, nil
}

// shiftLimit is the least count that is too large for a shift.
func (k numeric) shiftLimit() int64 {
	if k.bits == 0 {
		return maxLiteralBits
	}
	return int64(k.bits)
}

func (k numeric) shift(op string, x, count *big.Int) (*big.Int, error) {
	if count.Sign() < 0 || count.Cmp(big.NewInt(k.shiftLimit())) >= 0 {
		return nil, fmt.Errorf("the shift count %s is not between 0 and %d", count, k.shiftLimit()-1)
	}
	if op == ">>" {
		return new(big.Int).Rsh(x, uint(count.Uint64())), nil
	}
	z := k.wrap(new(big.Int).Lsh(x, uint(count.Uint64())))
	if !k.holds(z) {
		return nil, errOverflow
	}
	return z, nil
}

// compare applies a comparison to two integers or two floats.
func compare(op string, x, y number) bool {
	var order int
	switch {
	case x.integer != nil:
		order = x.integer.Cmp(y.integer)
	case x.float == nil || y.float == nil:
		return op == "!="
	default:
		order = x.float.Cmp(y.float)
	}
	switch op {
	case "==":
		return order == 0
	case "!=":
		return order != 0
	case "<":
		return order < 0
	case "<=":
		return order <= 0
	case ">":
		return order > 0
	}
	return order >= 0
}

// overflowRule says what becomes of a value that its new type cannot hold.
type overflowRule int

const (
	// cOverflow wraps integers, and refuses floats.
	cOverflow overflowRule = iota
	// rustOverflow wraps integers, and clamps floats.
	rustOverflow
	// noOverflow refuses both.
	noOverflow
)

// convert gives n as a value of the type.
func (k numeric) convert(n number, rule overflowRule) (number, error) {
	switch {
	case k.float && n.integer != nil:
		return number{float: k.round(new(big.Float).SetInt(n.integer))}, nil
	case k.float:
		return number{float: k.round(n.float)}, nil
	case n.integer == nil:
		return k.truncate(n.float, rule == rustOverflow)
	case rule == noOverflow && !k.holds(n.integer):
		return number{}, fmt.Errorf("%s does not fit the type", n.integer)
	}
	return number{integer: k.wrap(n.integer)}, nil
}

func (k numeric) truncate(f *big.Float, clamp bool) (number, error) {
	if f != nil && !f.IsInf() {
		if i, _ := f.Int(nil); k.holds(i) {
			return number{integer: i}, nil
		}
	}
	least, greatest := k.bounds()
	switch {
	case !clamp:
		return number{}, errors.New("the floating-point value does not fit the integer type")
	case f == nil:
		return integer(0), nil
	case f.Sign() < 0:
		return number{integer: least}, nil
	}
	return number{integer: greatest}, nil
}
