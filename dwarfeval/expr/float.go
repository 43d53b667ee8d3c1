package expr

import (
	"math"
	"math/big"
)

// workingPrecision is more than twice that of the widest format, so that rounding a result
// first to it and then to the format gives the correctly rounded value.
const workingPrecision = 256

// format gives the significand's bits and the exponent's bias of an IEEE 754 binary format.
func (k numeric) format() (precision, bias int) {
	switch k.bits {
	case 16:
		return 11, 15
	case 32:
		return 24, 127
	case 64:
		return 53, 1023
	}
	return 113, 16383
}

// round gives the value of the format that is nearest to f.
func (k numeric) round(f *big.Float) *big.Float {
	if f == nil || f.IsInf() || f.Sign() == 0 {
		return f
	}
	precision, bias := k.format()
	// Subnormal numbers lose one bit of precision for each step below the least exponent.
	fraction := new(big.Float)
	exponent := f.MantExp(fraction)
	precision -= max(0, 2-bias-exponent)
	rounded := new(big.Float)
	switch {
	case precision > 0:
		rounded.SetPrec(uint(precision)).Abs(f)
	case precision == 0 && fraction.MinPrec() > 1:
		rounded.SetMantExp(big.NewFloat(1), exponent)
	}
	if rounded.MantExp(nil) > bias+1 {
		rounded.SetInf(false)
	}
	if f.Signbit() {
		rounded.Neg(rounded)
	}
	return rounded
}

// floatOperation computes x op y, where nil is NaN.
func (k numeric) floatOperation(op string, x, y *big.Float) *big.Float {
	if x == nil || y == nil {
		return nil
	}
	if op == "-" {
		op, y = "+", new(big.Float).Neg(y)
	}
	infinite, zero := x.IsInf() && y.IsInf(), x.Sign() == 0 && y.Sign() == 0
	z := new(big.Float).SetPrec(workingPrecision)
	switch {
	case op == "+" && (!infinite || x.Sign() == y.Sign()):
		return k.round(z.Add(x, y))
	case op == "*" && (!x.IsInf() && !y.IsInf() || x.Sign()*y.Sign() != 0):
		return k.round(z.Mul(x, y))
	case op == "/" && !infinite && !zero:
		return k.round(z.Quo(x, y))
	case op == "%":
		if remainder := math.Mod(toFloat64(x), toFloat64(y)); !math.IsNaN(remainder) {
			return big.NewFloat(remainder)
		}
	}
	return nil
}

func toFloat64(f *big.Float) float64 {
	if f == nil {
		return math.NaN()
	}
	nearest, _ := f.Float64()
	return nearest
}

// pattern gives the bits that stand for n in memory.
func (k numeric) pattern(n number) *big.Int {
	if !k.float {
		return n.integer
	}
	precision, bias := k.format()
	f, fraction, exponent := n.float, new(big.Int), 2*bias+1
	switch {
	case f == nil:
		fraction = powerOfTwo(precision - 2)
	case f.Sign() == 0:
		exponent = 0
	case !f.IsInf():
		exponent = max(0, f.MantExp(nil)-1+bias)
		new(big.Float).SetMantExp(f, precision-1-(max(1, exponent)-bias)).Int(fraction)
		fraction.Abs(fraction).SetBit(fraction, precision-1, 0)
	}
	bits := new(big.Int).Lsh(big.NewInt(int64(exponent)), uint(precision-1))
	if f != nil && f.Signbit() {
		bits.SetBit(bits, k.bits-1, 1)
	}
	return bits.Or(bits, fraction)
}
