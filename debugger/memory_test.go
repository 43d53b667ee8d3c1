package debugger

import (
	"bytes"
	"math"
	"testing"

	"github.com/wasmscope/wasmscope/dwarfeval"
	"pgregory.net/rapid"
)

func TestPageCacheReadsAsMemoryDoes(t *testing.T) {
	memory := make([]byte, 4*pageSize)
	for i := range memory {
		memory[i] = byte(i * i >> 3)
	}
	rapid.Check(t, func(t *rapid.T) {
		// DevTools gives nothing at all for a range that is partly out of bounds.
		allOrNothing := rapid.Bool().Draw(t, "allOrNothing")
		fetches := 0
		cache := PageCache{Fetch: func(address uint64, size int) ([]byte, error) {
			fetches++
			if end := int(address) + size; int(address) < len(memory) && (end <= len(memory) || !allOrNothing) {
				return memory[address:min(end, len(memory))], nil
			}
			return nil, nil
		}}
		for range 8 {
			address := rapid.IntRange(0, 5*pageSize).Draw(t, "address")
			got := make([]byte, rapid.IntRange(1, 3*pageSize).Draw(t, "size"))
			err := cache.ReadMemory(uint64(address), got)
			if address+len(got) > len(memory) {
				if err == nil {
					t.Fatal("read out of bounds")
				}
				continue
			}
			before := fetches
			if err != nil || cache.ReadMemory(uint64(address), got) != nil || !bytes.Equal(got, memory[address:][:len(got)]) || fetches != before {
				t.Fatalf("%v, with %d fetches for the second read", err, fetches-before)
			}
		}
	})
}

func TestParseSlot(t *testing.T) {
	for _, test := range []struct {
		valueType, value string
		want             dwarfeval.Slot
	}{
		{"i32", "-1", dwarfeval.Slot{Size: 4, Lo: math.MaxUint32}},
		{"i64", "-9223372036854775808n", dwarfeval.Slot{Size: 8, Lo: 1 << 63}},
		{"f32", "-Infinity", dwarfeval.Slot{Size: 4, Lo: 0xff800000}},
		{"f64", "-0", dwarfeval.Slot{Size: 8, Lo: 1 << 63}},
		{"v128", "i32x4 0x00000001 0x00000002 0xffffffff 0x00000004", dwarfeval.Slot{Size: 16, Lo: 2<<32 | 1, Hi: 4<<32 | 0xffffffff}},
		{"externref", "", dwarfeval.Slot{}},
	} {
		if got, err := ParseSlot(test.valueType, test.value); err != nil || got != test.want {
			t.Errorf("%s %s gave %+v, %v", test.valueType, test.value, got, err)
		}
	}
}
