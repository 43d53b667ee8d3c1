package dwarfeval_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"testing"

	"github.com/wasmscope/wasmscope/compact"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/dwarfeval/library"
	"github.com/wasmscope/wasmscope/dwarfeval/trust"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

// readable lists, for each instruction, the variables that can be read there with their values.
func readable(m *symbols.Module) (all [][]string) {
	program := dwarfeval.NewProgram(m, library.Format)
	for offset := range instructions(m) {
		var values []string
		if frame, err := program.Frame(offset, 0, newSynthetic()); err == nil {
			for _, v := range frame.Variables() {
				if s := frame.Read(v).Snapshot(dwarfeval.SnapshotOptions{}); s.Error == "" {
					values = append(values, fmt.Sprint(s.Name, " ", s.Value, " ", s.Recovered, " ", s.Uncertain))
				}
			}
		}
		all = append(all, values)
	}
	return all
}

// withoutCode returns a module that has only another's custom sections.
func withoutCode(t *testing.T, w *objfile.Wasm) []byte {
	whole, err := w.Data.All()
	if err != nil {
		t.Fatal(err)
	}
	module := slices.Clone(whole[:objfile.HeaderSize])
	for _, section := range w.Sections {
		if section.ID == objfile.SectionCustom {
			module = append(module, whole[section.Start:section.End()]...)
		}
	}
	return module
}

func TestCompactedCodeHasTheSameValuesAtEveryInstruction(t *testing.T) {
	dir := fixture.BuildFiles(t, map[string]string{"program.c": generate(1, 4, true)}, `$CC -w -g -O2 -c program.c
		link="wasm-ld-22 --no-entry --export=__main_void --allow-undefined program.o"
		$link -o a.wasm; $link --compress-relocations --strip-debug -o small.wasm`)
	whole, small := fixture.Read(t, dir, "a.wasm"), fixture.Read(t, dir, "small.wasm")
	plain := open(t, whole, nil)
	result, err := compact.Compact(context.Background(), plain.Wasm, compact.Options{})
	if err != nil {
		t.Fatal(err)
	}
	rewritten, _ := io.ReadAll(result.Module.Reader())
	want := readable(plain)
	for _, test := range []struct {
		name   string
		module *symbols.Module
		share  float64
	}{
		{"twin", open(t, small, whole), 1},
		{"rewritten DWARF", open(t, rewritten, nil), 1},
		{"recovered offsets", open(t, small, withoutCode(t, plain.Wasm)), 0.9},
	} {
		var shown, total int
		for i, got := range readable(test.module) {
			shown, total = shown+len(got), total+len(want[i])
			for _, value := range got {
				if !slices.Contains(want[i], value) {
					t.Fatalf("%s: instruction %d has %s, want one of %q", test.name, i, value, want[i])
				}
			}
		}
		if t.Logf("%s: %d of %d values", test.name, shown, total); total < 1000 || float64(shown) < test.share*float64(total) {
			t.Errorf("%s shows too few", test.name)
		}
	}
}

func TestLocalsThatWasmOptRenumberedAreWithheld(t *testing.T) {
	const source = `int next(int);
		int f(int n) {
		  int a = next(1), b = next(2), c = next(3);
		  next(a), next(b), next(c), next(c), next(c * n);
		  return next(0) +
		    a + b;
		}`
	dir := fixture.BuildFiles(t, map[string]string{"f.c": source}, `
		$CC -g -O2 -nostdlib --no-wasm-opt -Wl,--no-entry,--export=f,--allow-undefined f.c -o plain.wasm
		wasm-opt -g plain.wasm -o copied.wasm; wasm-opt -g -O2 plain.wasm -o optimised.wasm`)
	for name, renumbered := range map[string]bool{"plain.wasm": false, "copied.wasm": false, "optimised.wasm": true} {
		m := open(t, fixture.Read(t, dir, name), nil)
		program := dwarfeval.NewProgram(m, library.Format)
		frame, err := program.Frame(siteOf(t, m, "f.c", 5), 0, newSynthetic())
		if err != nil {
			t.Fatal(err)
		}
		a, n := frame.Lookup("a"), frame.Lookup("n")
		if trust.NewProgram(m).LocalsRenumbered() != renumbered || errors.Is(a.Err, trust.ErrRenumbered) != renumbered || n.Err != nil {
			t.Errorf("%s: renumbered is %v; a: %v; n: %v", name, trust.NewProgram(m).LocalsRenumbered(), a.Err, n.Err)
		}
	}
}

// LLVM before 12 called the pointer to a by-value struct its value. Turning the
// argument's declaration into a value makes today's LLVM do the same.
func TestOldLLVMHidesAPointerBehindStackValue(t *testing.T) {
	const source = "struct Pair { int a, b; };\nint sum(struct Pair pair) {\n  return pair.a + pair.b;\n}\n"
	dir := fixture.BuildFiles(t, map[string]string{"sum.c": source}, `
		$CC -g -S -emit-llvm sum.c -o right.ll
		sed 's/#dbg_declare/#dbg_value/' right.ll >new.ll
		sed 's/clang version [0-9.]*/clang version 11.0.0/' new.ll >old.ll
		for name in right new old; do $CC -nostdlib -Wl,--no-entry,--export=sum $name.ll -o $name.wasm; done`)
	read := func(name string) dwarfeval.Snapshot {
		m := open(t, fixture.Read(t, dir, name), nil)
		frame, err := dwarfeval.NewProgram(m, library.Format).Frame(siteOf(t, m, "sum.c", 3), 0, newSynthetic())
		if err != nil {
			t.Fatal(err)
		}
		return frame.Lookup("pair").Snapshot(dwarfeval.SnapshotOptions{})
	}
	right, old, current := read("right.wasm"), read("old.wasm"), read("new.wasm")
	if !right.ByValue || right.Address == nil || old.Value != right.Value {
		t.Errorf("old LLVM gives %+v, want %+v", old, right)
	}
	if current.Address != nil {
		t.Errorf("a value from today's LLVM was taken for a pointer: %+v", current)
	}
}
