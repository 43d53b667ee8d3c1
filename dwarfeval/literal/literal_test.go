package literal

import (
	"encoding/binary"
	"math"
	"math/big"
	"strconv"
	"testing"

	"github.com/x448/float16"
	"pgregory.net/rapid"
)

func TestFloatText(t *testing.T) {
	for want, value := range map[string]float64{
		"0.15625": 0.15625, "0": 0, "-0": math.Copysign(0, -1), "1000000": 1e6, "1e+16": 1e16, "-12.5": -12.5,
		"0.0001": 1e-4, "1e-05": 1e-5, "5e-324": 5e-324, "nan": math.NaN(), "-inf": math.Inf(-1),
	} {
		if got := Double.Text(binary.LittleEndian.AppendUint64(nil, math.Float64bits(value))); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestEveryHalfReadsBack(t *testing.T) {
	for bits := range uint16(0x7c00) {
		text := Half.Text(binary.LittleEndian.AppendUint16(nil, bits))
		back, err := strconv.ParseFloat(text, 32)
		if err != nil || float16.Fromfloat32(float32(back)).Bits() != bits {
			t.Fatalf("%#x is written %s", bits, text)
		}
	}
}

func TestDoublesAndQuadsReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		data := rapid.SliceOfN(rapid.Byte(), 16, 16).Draw(t, "bytes")
		if want := math.Float64frombits(binary.LittleEndian.Uint64(data)); !math.IsNaN(want) {
			if back, err := strconv.ParseFloat(Double.Text(data[:8]), 64); err != nil || back != want {
				t.Fatalf("%v is written %s", want, Double.Text(data[:8]))
			}
		}
		if want := Quad.Decode(data); want != nil {
			back, _, err := big.ParseFloat(Quad.Text(data), 10, want.Prec(), big.ToNearestEven)
			if err != nil || back.Cmp(want) != 0 {
				t.Fatalf("%x is written %s", data, Quad.Text(data))
			}
		}
	})
}

func TestStrings(t *testing.T) {
	for _, test := range []struct {
		data string
		unit int
		want string
	}{
		{"héllo 'x'", 1, `"héllo 'x'"`},
		{"\"\\\n\x1b[2J\x00\xff\u202e", 1, `"\"\\\n\x1b[2J\0\xff\u202e"`},
		{"\x34\xd8\x1e\xdda\x00\x34\xd8", 2, `"𝄞a\xd834"`},
		{"\x03\x26\x00\x00\xff\xff\xff\xff", 4, `"☃\xffffffff"`},
	} {
		if got := String([]byte(test.data), test.unit); got != test.want {
			t.Errorf("got %s, want %s", got, test.want)
		}
	}
}
