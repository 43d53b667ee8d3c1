package sandbox

import (
	"math"
	"math/bits"
	"strings"

	"github.com/wasmscope/wasmscope/objfile"
)

// Compute gives the result of a numeric instruction. One with a single operand ignores y. A 32-bit value has
// zeros above it.
func Compute(op objfile.Opcode, x, y uint64) (uint64, error) { return formOf(op).compute(op, x, y) }

func (f *form) compute(op objfile.Opcode, x, y uint64) (uint64, error) {
	name := f.name
	var result uint64
	var ok bool
	switch f.kind {
	case "i32":
		result, ok = integer(name, 32, x, y)
		result = uint64(uint32(result))
	case "i64":
		result, ok = integer(name, 64, x, y)
	case "f32":
		result, ok = float(name, 32, x, y)
	case "f64":
		result, ok = float(name, 64, x, y)
	}
	switch isInteger := f.kind == "i32" || f.kind == "i64"; {
	case ok:
		return result, nil
	case isInteger && strings.HasPrefix(name, "trunc_"):
		return 0, Trap("float unrepresentable in integer range")
	case isInteger && f.pops == 2 && y == 0 && (strings.HasPrefix(name, "div_") || strings.HasPrefix(name, "rem_")):
		return 0, Trap("divide by zero")
	case isInteger && name == "div_s":
		return 0, Trap("divide result unrepresentable")
	}
	return 0, unsupported(op)
}

func signExtend(x uint64, width int) uint64 { return uint64(int64(x<<(64-width)) >> (64 - width)) }

func truth(holds bool) uint64 {
	if holds {
		return 1
	}
	return 0
}

func integer(name string, width int, x, y uint64) (uint64, bool) {
	if strings.HasPrefix(name, "trunc_") {
		return truncate(name, width, x)
	}
	sx, sy, shift := int64(signExtend(x, width)), int64(signExtend(y, width)), y%uint64(width)
	switch name {
	case "add":
		return x + y, true
	case "sub":
		return x - y, true
	case "mul":
		return x * y, true
	case "and":
		return x & y, true
	case "or":
		return x | y, true
	case "xor":
		return x ^ y, true
	case "shl":
		return x << shift, true
	case "shr_u":
		return x >> shift, true
	case "shr_s":
		return uint64(sx >> shift), true
	case "rotl":
		return x<<shift | x>>(uint64(width)-shift), true
	case "rotr":
		return x>>shift | x<<(uint64(width)-shift), true
	case "clz":
		return uint64(width - bits.Len64(x)), true
	case "ctz":
		return uint64(min(width, bits.TrailingZeros64(x))), true
	case "popcnt":
		return uint64(bits.OnesCount64(x)), true
	case "extend8_s":
		return signExtend(x, 8), true
	case "extend16_s":
		return signExtend(x, 16), true
	case "extend32_s", "extend_i32_s":
		return signExtend(x, 32), true
	case "wrap_i64", "extend_i32_u", "reinterpret_f32", "reinterpret_f64":
		return x, true
	case "eqz":
		return truth(x == 0), true
	case "div_u", "rem_u", "div_s", "rem_s":
		overflows := name == "div_s" && sy == -1 && x == 1<<(width-1)
		if y == 0 || overflows {
			return 0, false
		}
		if strings.HasSuffix(name, "_s") {
			return uint64(divide(name, sx, sy)), true
		}
		return divide(name, x, y), true
	}
	if relation, signed := strings.CutSuffix(name, "_s"); signed {
		return compare(relation, sx, sy)
	}
	return compare(strings.TrimSuffix(name, "_u"), x, y)
}

func divide[N int64 | uint64](name string, x, y N) N {
	if strings.HasPrefix(name, "rem") {
		return x % y
	}
	return x / y
}

func compare[N int64 | uint64 | float64](relation string, x, y N) (uint64, bool) {
	switch relation {
	case "eq":
		return truth(x == y), true
	case "ne":
		return truth(x != y), true
	case "lt":
		return truth(x < y), true
	case "gt":
		return truth(x > y), true
	case "le":
		return truth(x <= y), true
	case "ge":
		return truth(x >= y), true
	}
	return 0, false
}

// truncate converts a float to an integer. One that does not fit saturates, or else fails.
func truncate(name string, width int, x uint64) (uint64, bool) {
	f := math.Float64frombits(x)
	if strings.Contains(name, "f32") {
		f = floatOf(x, 32)
	}
	saturates, signed := strings.Contains(name, "sat"), strings.HasSuffix(name, "_s")
	least, beyond, greatest := 0.0, math.Ldexp(1, width), ^uint64(0)>>(64-width)
	if signed {
		least, beyond, greatest = -beyond/2, beyond/2, greatest>>1
	}
	switch f = math.Trunc(f); {
	case math.IsNaN(f):
		return 0, saturates
	case f < least:
		return uint64(int64(least)), saturates
	case f >= beyond:
		return greatest, saturates
	case signed:
		return uint64(int64(f)), true
	}
	return uint64(f), true
}

func floatOf(x uint64, width int) float64 {
	if width == 32 {
		return float64(math.Float32frombits(uint32(x)))
	}
	return math.Float64frombits(x)
}

func floatBits[N int64 | uint64 | float64](n N, width int) uint64 {
	if width == 32 {
		return uint64(math.Float32bits(float32(n)))
	}
	return math.Float64bits(float64(n))
}

// float computes in 64 bits, which rounds these operations correctly for 32 too.
func float(name string, width int, x, y uint64) (uint64, bool) {
	fx, fy, sign := floatOf(x, width), floatOf(y, width), uint64(1)<<(width-1)
	switch name {
	case "abs":
		return x &^ sign, true
	case "neg":
		return x ^ sign, true
	case "copysign":
		return x&^sign | y&sign, true
	case "reinterpret_i32", "reinterpret_i64":
		return x, true
	case "convert_i32_s":
		return floatBits(int64(int32(x)), width), true
	case "convert_i64_s":
		return floatBits(int64(x), width), true
	case "convert_i32_u", "convert_i64_u":
		return floatBits(x, width), true
	case "promote_f32":
		fx = floatOf(x, 32)
	case "demote_f64":
		fx = floatOf(x, 64)
	case "add":
		fx += fy
	case "sub":
		fx -= fy
	case "mul":
		fx *= fy
	case "div":
		fx /= fy
	case "min":
		fx = min(fx, fy)
	case "max":
		fx = max(fx, fy)
	case "sqrt":
		fx = math.Sqrt(fx)
	case "ceil":
		fx = math.Ceil(fx)
	case "floor":
		fx = math.Floor(fx)
	case "trunc":
		fx = math.Trunc(fx)
	case "nearest":
		fx = math.RoundToEven(fx)
	default:
		return compare(name, fx, fy)
	}
	return floatBits(fx, width), true
}
