// Package literal writes numbers, characters and strings as a programmer would.
package literal

import (
	"math/big"
	"slices"
	"strconv"
	"strings"
)

// FloatFormat is an IEEE 754 binary format.
type FloatFormat struct{ exponentBits, fractionBits int }

// The floating-point formats of WebAssembly's C ABI.
var (
	Half   = FloatFormat{5, 10}
	Brain  = FloatFormat{8, 7}
	Single = FloatFormat{8, 23}
	Double = FloatFormat{11, 52}
	Quad   = FloatFormat{15, 112}
)

// Integer reads little-endian bytes as an integer.
func Integer(data []byte, signed bool) *big.Int {
	reversed := slices.Clone(data)
	slices.Reverse(reversed)
	n := new(big.Int).SetBytes(reversed)
	if signed && len(data) > 0 && reversed[0]&0x80 != 0 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(data))))
	}
	return n
}

// Decode returns the exact value of little-endian bytes, or nil for a NaN. Its
// precision is that which the format has at that magnitude.
func (f FloatFormat) Decode(data []byte) *big.Float {
	bits := Integer(data, false)
	upper := new(big.Int).Rsh(bits, uint(f.fractionBits))
	fraction := bits.Sub(bits, new(big.Int).Lsh(upper, uint(f.fractionBits)))
	largest := 1<<f.exponentBits - 1
	exponent, negative := int(upper.Int64())&largest, upper.Bit(f.exponentBits) == 1
	switch {
	case exponent == largest && fraction.Sign() != 0:
		return nil
	case exponent == largest:
		return new(big.Float).SetInf(negative)
	case exponent > 0:
		fraction.SetBit(fraction, f.fractionBits, 1)
	}
	value := new(big.Float).SetPrec(uint(max(fraction.BitLen(), 1))).SetInt(fraction)
	value.SetMantExp(value, max(exponent, 1)-largest/2-f.fractionBits)
	if negative {
		value.Neg(value)
	}
	return value
}

// Text returns the shortest decimal text that reads back as the same value.
func (f FloatFormat) Text(data []byte) string {
	value := f.Decode(data)
	switch {
	case value == nil:
		return "nan"
	case value.IsInf() && value.Signbit():
		return "-inf"
	case value.IsInf():
		return "inf"
	case f == Single:
		single, _ := value.Float32()
		return positional(strconv.FormatFloat(float64(single), 'e', -1, 32))
	case f == Double:
		double, _ := value.Float64()
		return positional(strconv.FormatFloat(double, 'e', -1, 64))
	}
	return positional(shortest(value))
}

// shortest checks big.Float's own shortest text, which can be a digit too short
// at a power of two, where the next smaller value is only half as far away.
func shortest(value *big.Float) string {
	text := value.Text('e', -1)
	if value.MinPrec() != 1 {
		return text
	}
	for decimals := 0; ; decimals++ {
		back, _, err := big.ParseFloat(text, 10, value.Prec(), big.ToNearestEven)
		if err != nil || back.Cmp(value) == 0 {
			return text
		}
		text = value.Text('e', decimals)
	}
}

// positional rewrites d.ddde±nn without the exponent, where that is easier to read.
func positional(scientific string) string {
	mantissa, exponentText, _ := strings.Cut(scientific, "e")
	exponent, _ := strconv.Atoi(exponentText)
	if exponent < -4 || exponent >= 16 {
		return scientific
	}
	unsigned := strings.TrimPrefix(mantissa, "-")
	sign, digits := mantissa[:len(mantissa)-len(unsigned)], strings.Replace(unsigned, ".", "", 1)
	switch whole := exponent + 1; {
	case whole <= 0:
		return sign + "0." + strings.Repeat("0", -whole) + digits
	case whole >= len(digits):
		return sign + digits + strings.Repeat("0", whole-len(digits))
	default:
		return sign + digits[:whole] + "." + digits[whole:]
	}
}
