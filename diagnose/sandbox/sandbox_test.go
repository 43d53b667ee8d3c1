package sandbox_test

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/diagnose/sandbox"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/objfile"
)

// snapshot is a program that stands still with some memory. Nothing may write to it.
type snapshot struct {
	dwarfeval.Machine
	memory []byte
}

func (snapshot) Local(uint32) (dwarfeval.Slot, error) { return dwarfeval.Slot{Size: 4}, nil }

// Global is the stack pointer.
func (snapshot) Global(uint32) (dwarfeval.Slot, error) {
	return dwarfeval.Slot{Size: 4, Lo: 65536}, nil
}

func (s snapshot) ReadMemory(address uint64, buffer []byte) error {
	if address > uint64(len(s.memory)) || copy(buffer, s.memory[address:]) < len(buffer) {
		return errors.New("outside memory")
	}
	return nil
}

// mixer builds a program that uses every numeric instruction, with what Node makes it return for seeded inputs.
func mixer(t testing.TB) string {
	return fixture.Build(t, "testdata", `for level in 0 2; do
		$CC -O$level -nostdlib -fno-stack-protector -fno-math-errno -Wl,--no-entry,--stack-first mix.c -o O$level.wasm
		node record.mjs O$level
	done`)
}

func export(t testing.TB, wasm *objfile.Wasm, name string) uint32 {
	declared, _ := wasm.Interface()
	for _, export := range declared.Exports {
		if export.Name == name {
			return export.Index
		}
	}
	t.Fatalf("no export %s", name)
	return 0
}

func TestResultsAreThoseOfV8(t *testing.T) {
	for _, name := range []string{"O0", "O2"} {
		wasm := fixture.Wasm(t, mixer(t), name+".wasm")
		program := snapshot{memory: fixture.Read(t, mixer(t), name+".memory")}
		lines := strings.Split(strings.TrimSpace(string(fixture.Read(t, mixer(t), name+".txt"))), "\n")
		if len(lines) < 200 {
			t.Fatalf("only %d results", len(lines))
		}
		for _, line := range lines {
			var x, y, want uint64
			if _, err := fmt.Sscan(line, &x, &y, &want); err != nil {
				t.Fatal(err)
			}
			if got, err := sandbox.New(wasm, program).Call(export(t, wasm, "mix"), x, y); err != nil || got[0] != want {
				t.Fatalf("%s: mix(%d, %d) is %d, %v; want %d", name, x, y, got, err, want)
			}
		}
	}
}

func TestCodeThatNeverEndsFails(t *testing.T) {
	wasm := fixture.Wasm(t, mixer(t), "O0.wasm")
	for how := range uint64(3) {
		box := sandbox.New(wasm, snapshot{memory: fixture.Read(t, mixer(t), "O0.memory")})
		if _, err := box.Call(export(t, wasm, "stray"), how); err == nil {
			t.Error("no error for " + strconv.FormatUint(how, 10))
		}
	}
}

func FuzzSandbox(f *testing.F) {
	f.Add(fixture.Read(f, mixer(f), "O2.wasm"), uint16(0))
	f.Add(fixture.Read(f, mixer(f), "O0.wasm"), uint16(40))
	program := snapshot{memory: make([]byte, 2<<16)}
	f.Fuzz(func(t *testing.T, module []byte, at uint16) {
		wasm, err := objfile.OpenWasm(objfile.FromBytes(module))
		if err != nil {
			return
		}
		for index := range uint32(4) {
			signature, _ := wasm.Signature(index)
			results, err := sandbox.New(wasm, program).Call(index, make([]uint64, len(signature.Params))...)
			if err == nil && len(results) != len(signature.Results) {
				t.Errorf("%d results for %v", len(results), signature)
			}
		}
		thrown := sandbox.Exception{Has: func(uint32) (bool, error) { return true, nil }}
		_ = sandbox.New(wasm, program).Unwind(program, objfile.CodeOffset(at), thrown)
	})
}
