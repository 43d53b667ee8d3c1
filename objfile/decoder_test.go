package objfile_test

import (
	"encoding/binary"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/objfile"
	"pgregory.net/rapid"
)

// decodeOne decodes the first instruction of code, in a body without locals.
func decodeOne(code ...byte) (*objfile.Decoder, bool) {
	d := objfile.NewDecoder(append([]byte{0}, code...), 0)
	return d, d.Next()
}

// everyInstruction encodes each opcode that the decoder knows, with immediates of zero.
func everyInstruction() (all [][]byte) {
	var opcodes [][]byte
	for op := range 0xfb {
		opcodes = append(opcodes, []byte{byte(op)})
	}
	for prefix := 0xfb; prefix <= 0xfe; prefix++ {
		for op := range uint64(0x200) {
			opcodes = append(opcodes, binary.AppendUvarint([]byte{byte(prefix)}, op))
		}
	}
	for _, opcode := range opcodes {
		code := slices.Concat(opcode, make([]byte, 20))
		if d, ok := decodeOne(code...); ok {
			all = append(all, code[:d.Size])
		}
	}
	return all
}

func TestEveryOpcodeAgreesWithLLVM(t *testing.T) {
	// LLVM has no GC or typed references, wants symbols for tables, and spells a few names its own way.
	foreign := regexp.MustCompile(`^(ref\.|table\.|elem\.|global\.|f..\.const|select|pause|atomic\.fence|v128\.const|i8x16\.shuffle|v128\.load\d+x|f16x8\.demote)|promote_low_f16`)
	source := []string{".text", "f:", ".functype f () -> ()"}
	var want []*objfile.Decoder
	for _, code := range everyInstruction() {
		d, _ := decodeOne(code...)
		if _, _, fixed := d.Op.StackEffect(); !fixed || code[0] == 0xfb || foreign.MatchString(d.Op.String()) {
			continue
		}
		want = append(want, d)
		operands := len(d.Immediates)
		if size, _ := d.Op.Access(); size > 0 {
			operands-- // the assembler supplies the natural alignment
		}
		source = append(source, d.Op.String()+strings.TrimSuffix(strings.Repeat(" 0,", operands), ","))
	}
	dir := fixture.BuildFiles(t, map[string]string{"in.s": strings.Join(source, "\n") + "\nend_function\n"}, `llvm-mc-22 -triple=wasm32 \
		-mattr=+fp16,+relaxed-simd,+atomics,+wide-arithmetic,+sign-ext,+nontrapping-fptoint,+bulk-memory-opt \
		--no-type-check --filetype=obj in.s -o out.o`)
	w := fixture.Wasm(t, dir, "out.o")
	bodies, _ := w.Bodies()
	got := w.Decode(bodies[0])
	for _, d := range want {
		got.Next()
		size, _ := d.Op.Access()
		if alignment, ok := got.Immediate(objfile.ImmAlignment); got.Op != d.Op || got.Size != d.Size || ok && 1<<alignment != size {
			t.Errorf("LLVM assembles %v as %v", d.Op, got)
		}
	}
	if len(want) < 490 {
		t.Errorf("only %d opcodes were compared", len(want))
	}
}

func TestInstructionsThatLLVMLacks(t *testing.T) {
	for want, code := range map[string]string{
		"br_table 3 200 1":                        "\x0e\x02\x03\xc8\x01\x01",
		"block ref null 7":                        "\x02\x63\x07",
		"loop i64":                                "\x03\x7e",
		"try_table catch 1 2 catch_all_ref 0":     "\x1f\x40\x02\x00\x01\x02\x03\x00",
		"select externref":                        "\x1c\x01\x6f",
		"i32.load align=1 2 offset=1099511627776": "\x28\x40\x02\x80\x80\x80\x80\x80\x20",
		"i32.atomic.load 1 offset=8":              "\xfe\x10\x12\x01\x08", // acquire-release
		"i64.atomic.rmw.add 3 17 offset=8":        "\xfe\x1f\x53\x03\x11\x08",
		"return_call_ref 5":                       "\x15\x05",
		"struct.get_u 3 1":                        "\xfb\x04\x03\x01",
		"array.new_fixed 2 4":                     "\xfb\x08\x02\x04",
		"br_on_cast 3 1 any i31":                  "\xfb\x18\x03\x01\x6e\x6c",
		"ref.null func":                           "\xd0\x70",
		"i32.const -1":                            "\x41\xff\xff\xff\xff\x7f",
		"f32.const 1.5":                           "\x43\x00\x00\xc0\x3f",
	} {
		if d, ok := decodeOne([]byte(code + "\x0b")...); !ok || d.String() != want || d.Size != len(code) {
			t.Errorf("% x is %q in %d bytes (%v), want %q", code, d.String(), d.Size, d.Err(), want)
		}
	}
}

func TestBoundariesAgreeWithObjdump(t *testing.T) {
	dir := fixture.BuildFiles(t, map[string]string{"a.cpp": `
		#include <map>
		#include <stdexcept>
		int risky(int);
		int f(std::map<int, float> &m, int (*next)(int), float *v, int n) {
		  for (int i = 0; i < n; i++) v[i] = v[i] * 3 + n;
		  try { m[n] += risky(n); } catch (std::exception &) { __atomic_fetch_add((int *)v, 1, __ATOMIC_SEQ_CST); }
		  switch (n) { case 1: return risky(4); case 2: return 9; case 3: return m.size(); case 4: m.clear(); }
		  return next(n);
		}`}, `
		flags="-O2 -c -fexceptions -fwasm-exceptions -msimd128 -matomics -mtail-call a.cpp"
		$CXX $flags -o legacy.o
		$CXX $flags -mllvm -wasm-use-legacy-eh=false -o standard.o
		for o in *.o; do llvm-objdump-22 -d $o >$o.txt; done`)
	for name, typical := range map[string]objfile.Opcode{"legacy.o": objfile.OpTry, "standard.o": objfile.OpTryTable} {
		var want, got []objfile.CodeOffset
		for _, m := range regexp.MustCompile(`(?m)^ +([0-9a-f]+): [0-9a-f]{2} `).FindAllSubmatch(fixture.Read(t, dir, name+".txt"), -1) {
			offset, _ := strconv.ParseInt(string(m[1]), 16, 64)
			want = append(want, objfile.CodeOffset(offset))
		}
		w := fixture.Wasm(t, dir, name)
		bodies, _ := w.Bodies()
		seen := map[objfile.Opcode]bool{}
		for _, body := range bodies {
			for d := w.Decode(body); d.Next(); seen[d.Op] = true {
				got = append(got, d.Offset)
			}
		}
		if !slices.Equal(got, want) || !seen[typical] || !seen[objfile.OpBrTable] {
			t.Errorf("%s: %d instructions, LLVM has %d; %v seen: %v", name, len(got), len(want), typical, seen[typical])
		}
	}
}

func TestMinimalWidth(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.Int64().Draw(t, "value")
		code := []byte{byte(objfile.OpI64Const)}
		for shift := 0; shift < 63; shift += 7 {
			code = append(code, byte(value>>shift)|0x80)
		}
		d, ok := decodeOne(append(code, byte(value>>63)&0x7f)...)
		// A zigzag varint spends as many bits on a number as a signed LEB does.
		if imm := d.Immediates[0]; !ok || int64(imm.Value) != value || int(imm.MinimalWidth()) != len(binary.AppendVarint(nil, value)) {
			t.Fatalf("%d decodes to %+v of minimal width %d", value, imm, imm.MinimalWidth())
		}
	})
}

func TestDecodingAllocatesNothing(t *testing.T) {
	code := append([]byte{1, 2, byte(objfile.I32)}, slices.Concat(everyInstruction()...)...)
	d := objfile.NewDecoder(code, 0)
	allocations := testing.AllocsPerRun(3, func() {
		for d.Reset(code, 0); d.Next(); {
			_ = d.Op
		}
	})
	if allocations != 0 || d.Err() != nil || !slices.Equal(d.Locals, []objfile.LocalGroup{{Count: 2, Type: objfile.I32}}) {
		t.Errorf("%v allocations, locals %v, error %v", allocations, d.Locals, d.Err())
	}
}

func FuzzInstructions(f *testing.F) {
	f.Add(append([]byte{0}, slices.Concat(everyInstruction()...)...))
	f.Add([]byte("\x00\x0e\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01"))
	f.Fuzz(func(t *testing.T, code []byte) {
		d := objfile.NewDecoder(code, 0)
		end := d.End()
		for ; d.Next(); end = d.End() {
			if d.Offset != end || d.Size == 0 || d.String() == "" {
				t.Fatalf("%+v does not follow %#x", d.Instruction, end)
			}
		}
		if d.Err() == nil && int(end) != len(code) {
			t.Fatalf("stopped at %#x without an error", end)
		}
	})
}
