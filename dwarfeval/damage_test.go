package dwarfeval_test

import (
	"context"
	"encoding/binary"
	"slices"
	"testing"

	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/dwarfeval/library"
	"github.com/wasmscope/wasmscope/dwarfeval/trust"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
	"pgregory.net/rapid"
)

const libcxxRecipe = "$CXX -std=c++20 -g *.cpp -o a.wasm"

var expanded = dwarfeval.SnapshotOptions{Depth: 3, Children: 100, Bytes: true}

func countValues(s dwarfeval.Snapshot) int {
	count := 1
	for _, child := range s.Children {
		count += countValues(child)
	}
	return count
}

// Memory is mostly small numbers here, so that pointers lead somewhere and lists and trees have cycles.
func TestContainersInGarbageStayWithinTheirBudgets(t *testing.T) {
	dir := fixture.Build(t, "testdata/libcxx", libcxxRecipe)
	m := open(t, fixture.Read(t, dir, "a.wasm"), nil)
	program := dwarfeval.NewProgram(m, library.Format)
	offset := siteOf(t, m, "libcxx.cpp", fixture.Line(t, string(fixture.Read(t, dir, "libcxx.cpp")), "// garbage"))
	rapid.Check(t, func(t *rapid.T) {
		machine := &synthetic{}
		word := rapid.OneOf(rapid.Uint32Range(0, 64), rapid.Uint32Range(0, syntheticSize), rapid.Uint32())
		for _, w := range rapid.SliceOfN(word, 1, 40).Draw(t, "memory") {
			machine.pattern = binary.LittleEndian.AppendUint32(machine.pattern, w)
		}
		frame, err := program.Frame(offset, 0, machine)
		if err != nil {
			t.Fatal(err)
		}
		everything := frame.Lookup("everything")
		if _, _ = everything.Text(); machine.reads > 20_000 {
			t.Fatalf("one line of text took %d reads", machine.reads)
		}
		s := everything.Snapshot(dwarfeval.SnapshotOptions{Depth: 2, Children: 20})
		// A struct is itself an error only when no member can be read.
		readable := func(member *dwarfeval.Value) bool { _, err := member.Text(); return err == nil }
		if len(s.Children) != 11 && slices.ContainsFunc(everything.Children(0, 11), readable) || countValues(s) > dwarfeval.MaxSnapshotValues+1 {
			t.Fatalf("%d members and %d values: %s", len(s.Children), countValues(s), s.Error)
		}
	})
}

// FuzzModule reads every variable of a module whose code or DWARF is damaged.
func FuzzModule(f *testing.F) {
	const link = " -nostdlib -Wl,--no-entry,--export-all,--allow-undefined,--no-gc-sections -o a.wasm"
	f.Add(fixture.Read(f, fixture.Build(f, "testdata/c", "$CC -g values.c"+link), "a.wasm"))
	f.Add(fixture.Read(f, fixture.Build(f, "testdata/cxx", "$CXX -gdwarf-5 classes.cpp"+link), "a.wasm"))
	f.Add(fixture.Read(f, fixture.Build(f, "testdata/optimised", "$CC -g -O2 optimised.c"+link), "a.wasm"))
	f.Fuzz(func(t *testing.T, module []byte) {
		m, err := symbols.Open(context.Background(), objfile.FromBytes(module), symbols.Options{})
		if err != nil || m.Info == nil {
			return
		}
		program := dwarfeval.NewProgram(m, library.Format)
		trust.NewProgram(m).LocalsRenumbered()
		bodies, _ := m.Wasm.Bodies()
		for _, body := range bodies {
			frame, err := program.Frame((body.Start+3*body.End)/4, 0, newSynthetic())
			if err != nil {
				continue
			}
			for _, v := range append(frame.Globals(), frame.Variables()...) {
				_, _ = frame.Place(v)
				value := frame.Read(v)
				value.Raw().Snapshot(expanded)
				if s := value.Snapshot(expanded); s.Value != "" && s.Error != "" {
					t.Errorf("%s has both a value and an error", s.Name)
				}
			}
		}
	})
}
