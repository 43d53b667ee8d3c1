package location

import (
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

var wasm32 = Format{AddressSize: 4, OffsetSize: 4}

// testContext has memory in which each byte is the low byte of its address.
type testContext map[SlotID]Slot

var slots = testContext{
	{Local, 0}:   {Size: 4, Lo: 0x100},
	{Local, 1}:   {Size: 4, Lo: 0xfffffffb},
	{Local, 2}:   {Size: 8, Lo: 0x1_ffffffff},
	{Local, 3}:   {Size: 16, Lo: 1, Hi: 2},
	{Local, 4}:   {},
	{Local, 5}:   {Size: 8, Lo: math.Float64bits(-2.5)},
	{Global, 1}:  {Size: 4, Lo: 0x400},
	{Operand, 0}: {Size: 4, Lo: 7},
}

func (c testContext) Slot(id SlotID) (Slot, error) {
	if slot, ok := c[id]; ok {
		return slot, nil
	}
	return Slot{}, errors.New("no such slot")
}

func (testContext) EntrySlot(SlotID) (Slot, error) { return Slot{Size: 4, Lo: 0x77}, nil }
func (testContext) FrameBase() (uint64, error)     { return 0x1000, nil }
func (testContext) ThreadBase() (uint64, error)    { return 0x2000, nil }

func (testContext) IndexedAddress(index uint64) (uint64, error) { return 0x3000 + index, nil }

func (testContext) ReadMemory(address uint64, buffer []byte) error {
	for i := range buffer {
		buffer[i] = byte(address) + byte(i)
	}
	return nil
}

// BaseType reads the offset as an encoding in its high digit and a size in its low one.
func (testContext) BaseType(offset uint64) (BaseType, error) {
	return BaseType{Size: 1 << (offset & 7), Encoding: Encoding(offset >> 4 & 3)}, nil
}

func (testContext) Procedure(offset uint64, _ bool) ([]byte, error) {
	if offset == 1 {
		return assemble("23 05"), nil
	}
	return assemble("98 0200"), nil
}

func assemble(text string) []byte {
	code, err := hex.DecodeString(strings.ReplaceAll(text, " ", ""))
	if err != nil {
		panic(err)
	}
	return code
}

func describe(c Context, expression []byte, format Format, size uint64) string {
	pieces, err := Parse(expression, format)
	if err != nil {
		return err.Error()
	}
	var parts []string
	for _, piece := range pieces {
		result, err := piece.Evaluate(c, size)
		text := fmt.Sprintf("@%x", result.Address)
		switch {
		case err != nil:
			text = err.Error()
		case result.Kind == Immediate:
			text = hex.EncodeToString(result.Bytes[:min(len(result.Bytes), int(size))])
		case result.Kind == ImplicitPointer:
			text = fmt.Sprintf("&%x%+d", result.Entry, result.Offset)
		}
		if result.Ambiguous {
			text += "?"
		}
		if piece.BitSize > 0 {
			text += fmt.Sprintf(":%d+%d", piece.BitSize, piece.BitOffset)
		}
		parts = append(parts, text)
	}
	return strings.Join(parts, ", ")
}

var expressions = []struct {
	name, code string
	size       uint64
	want       string
}{
	{"local holds the value", "ed0000 9f", 4, "00010000"},
	{"local holds the address", "ed0000", 40, "@100"},
	{"indirect local", "ed0400", 40, "@100"},
	{"indirect local with stack_value", "ed0400 9f", 40, "@100"},
	{"global", "ed0101 9f", 4, "00040000"},
	{"global with a fixed-width index", "ed0301000000 0310000000 22", 4, "@410"},
	{"operand", "ed0200 9f", 4, "07000000"},
	{"v128", "ed0003 9f", 16, "01000000000000000200000000000000"},
	{"reference", "ed0004 9f", 4, "the value is a WebAssembly reference, which has no bits to show"},
	{"frame base", "917c", 4, "@ffc"},
	{"deref", "9104 06", 4, "@7060504"},
	{"deref_size", "9104 9401 9f", 4, "04000000"},
	{"xderef", "30 9104 18", 4, "@7060504"},
	{"addrx", "a105", 4, "@3005"},
	{"GNU addr_index", "fb05", 4, "@3005"},
	{"thread-local", "0c08000000 e0", 4, "@2008"},
	{"i64 arithmetic in wasm32", "ed0002 2301 9f", 8, "0000000002000000"},
	{"i32 arithmetic wraps before it shifts", "ed0001 2307 31 25 9f", 4, "01000000"},
	{"i32 arithmetic shift", "ed0001 31 26 9f", 4, "fdffffff"},
	{"signed division", "ed0001 32 1b 9f", 4, "feffffff"},
	{"division by zero", "31 30 1b 9f", 4, "DWARF expression divides by zero"},
	{"remainder of a negative", "ed0001 33 1d 9f", 4, "feffffff?"},
	{"comparison across signs", "ed0001 33 2d 9f", 1, "01?"},
	{"comparison", "ed0000 33 2b 9f", 1, "01"},
	{"DWARF 4 sign extension", "ed0001 12 101f 25 30 20 1e 1020 24 21 9f", 8, "fbffffffffffffff"},
	{"DWARF 4 zero extension, then 64 bits", "ed0000 10ff01 1a 31 1c 9f", 8, "ffffffffffffffff"},
	{"convert", "ed0001 a810 a813 9f", 8, "fbffffffffffffff"},
	{"convert unsigned", "ed0001 a820 a823 9f", 8, "fb00000000000000"},
	{"convert to 128 bits", "ed0001 a812 a814 9f", 16, "fbffffffffffffffffffffffffffffff"},
	{"float to integer", "ed0005 a933 19 a812 9f", 4, "02000000"},
	{"typed float arithmetic", "a432 04 0000803f 12 22 9f", 4, "00000040"},
	{"deref_type", "9104 a60221 9f", 4, "0405"},
	{"negative constant in 128 bits", "117f 9f", 16, "ffffffffffffffffffffffffffffffff"},
	{"const2s", "0bfeff 9f", 4, "feffffff"},
	{"rot", "31 32 33 17 13 13 9f", 1, "03"},
	{"pick, over and swap", "31 32 33 1502 14 16 1c 9f", 1, "02"},
	{"loop", "30 34 16 2303 16 31 1c 12 28f6ff 13 9f", 1, "0c"},
	{"skip to the end", "31 2f0100 32 9f", 1, "01"},
	{"endless loop", "2ffdff", 1, "DWARF expression takes more than 10000 steps"},
	{"branch into an operation", "2f0100 1005", 1, "DWARF expression branches to no operation"},
	{"call", "31 980100 9f", 1, "06"},
	{"endless recursion", "980200", 1, "DWARF expressions nest more than 16 deep"},
	{"entry value", "a303 ed0000 2301 9f", 1, "78"},
	{"implicit value", "9e02 aabb", 2, "aabb"},
	{"implicit pointer", "a0 2a000000 04", 4, "&2a+4"},
	{"pieces", "ed0000 9f 9304 9302 9108 9302", 8, "00010000:32+0, optimised out:16+0, @1008:16+0"},
	{"one bad piece", "ed0009 9f 9301 35 9f 9d0302", 2, "no such slot:8+0, 0500:3+2"},
	{"register", "50", 4, "DWARF expression names a register, which WebAssembly does not have"},
	{"empty stack", "22", 4, "DWARF expression takes more from its stack than it put there"},
	{"cut short", "0c0102", 4, "DWARF expression is cut short"},
	{"unknown", "ff", 4, "unknown DWARF operation 0xff"},
}

func TestExpressions(t *testing.T) {
	for _, test := range expressions {
		if got := describe(slots, assemble(test.code), wasm32, test.size); got != test.want {
			t.Errorf("%s: got %s, want %s", test.name, got, test.want)
		}
	}
}

func TestAddressesAreAsWideAsTheMemory(t *testing.T) {
	code := assemble("ed0002 2301")
	if got := describe(slots, code, Format{AddressSize: 8, OffsetSize: 4}, 4); got != "@200000000" {
		t.Errorf("memory64: got %s", got)
	}
	if got := describe(slots, code, wasm32, 4); got != "@0" {
		t.Errorf("wasm32: got %s", got)
	}
}

func TestArithmeticOnAnI32AgreesWithGo(t *testing.T) {
	operations := []struct {
		code  opcode
		apply func(x, y int32) int32
	}{
		{opPlus, func(x, y int32) int32 { return x + y }},
		{opMinus, func(x, y int32) int32 { return x - y }},
		{opMul, func(x, y int32) int32 { return x * y }},
		{opDiv, func(x, y int32) int32 { return x / y }},
		{opXor, func(x, y int32) int32 { return x ^ y }},
		{opShl, func(x, y int32) int32 { return x << y }},
		{opShr, func(x, y int32) int32 { return int32(uint32(x) >> y) }},
		{opShra, func(x, y int32) int32 { return x >> y }},
	}
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.Int32().Draw(t, "start")
		context := testContext{{Local, 0}: {Size: 4, Lo: uint64(uint32(want))}}
		code := assemble("ed0000")
		for range rapid.IntRange(1, 8).Draw(t, "steps") {
			op := operations[rapid.IntRange(0, len(operations)-1).Draw(t, "operation")]
			operand := rapid.Int32Range(1, 31).Draw(t, "operand")
			if op.code < opShl && rapid.Bool().Draw(t, "negative") {
				operand = -operand
			}
			code = append(binary.AppendUvarint(append(code, byte(opConstu)), uint64(int64(operand))), byte(op.code))
			want = op.apply(want, operand)
		}
		got := describe(context, append(code, byte(opStackValue)), wasm32, 4)
		if want := hex.EncodeToString(binary.LittleEndian.AppendUint32(nil, uint32(want))); got != want {
			t.Fatalf("%x: got %s, want %s", code, got, want)
		}
	})
}

// FuzzExpression checks that nothing panics or hangs, and that a piece's Form
// leads to the address that evaluating it gives.
func FuzzExpression(f *testing.F) {
	for _, test := range expressions {
		f.Add(assemble(test.code))
	}
	f.Fuzz(func(t *testing.T, code []byte) {
		pieces, _ := Parse(code, wasm32)
		for _, piece := range pieces {
			_, _ = piece.EvaluateMember(slots, 64)
			result, err := piece.Evaluate(slots, 8)
			form, ok := piece.Form(slots.IndexedAddress)
			if err != nil || !ok || form.IsValue {
				continue
			}
			if got := followForm(form); got != uint32(result.Address) {
				t.Fatalf("form %+v gives %#x, evaluation %#x", form, got, result.Address)
			}
		}
	})
}

func followForm(form Form) uint32 {
	address := uint32(slots[form.Slot].Lo)
	if form.FrameBase {
		address = 0x1000
	}
	for i, offset := range form.Offsets {
		if i > 0 {
			var pointer [4]byte
			_ = slots.ReadMemory(uint64(address), pointer[:])
			address = binary.LittleEndian.Uint32(pointer[:])
		}
		address += uint32(offset)
	}
	return address
}
