package sandbox

import (
	"errors"
	"math"
	"testing"

	"github.com/wasmscope/wasmscope/objfile"
)

func TestFloatsThatDoNotFitSaturateOrTrap(t *testing.T) {
	const (
		trapping   objfile.Opcode = 0xaa         // i32.trunc_f64_s
		toSigned32 objfile.Opcode = 0xfc<<16 | 2 // i32.trunc_sat_f64_s
		toUnsigned objfile.Opcode = 0xfc<<16 | 7 // i64.trunc_sat_f64_u
	)
	for _, test := range []struct {
		op   objfile.Opcode
		x    float64
		want uint64
	}{
		{toSigned32, -1.5, math.MaxUint32}, {toSigned32, 1e10, math.MaxInt32}, {toSigned32, -1e10, 1 << 31}, {toSigned32, math.NaN(), 0},
		{toUnsigned, -3, 0}, {toUnsigned, 1 << 63, 1 << 63}, {toUnsigned, math.Inf(1), math.MaxUint64},
	} {
		if got, err := Compute(test.op, math.Float64bits(test.x), 0); got != test.want || err != nil {
			t.Errorf("%v of %v is %#x (%v), want %#x", test.op, test.x, got, err, test.want)
		}
	}
	if _, err := Compute(trapping, math.Float64bits(1e10), 0); !errors.As(err, new(Trap)) {
		t.Errorf("%v gave %v", trapping, err)
	}
}
