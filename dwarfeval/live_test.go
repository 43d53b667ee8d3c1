//go:build !js

package dwarfeval_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/dwarfeval/library"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/internal/pausetest"
	"github.com/wasmscope/wasmscope/layout"
)

const cRecipe = "$CC -gdwarf-4 *.c -o a.wasm"

func stopAt(t *testing.T, folder, recipe, file, marker string) *debugger.Frame {
	dir := fixture.Build(t, folder, recipe)
	line := fixture.Line(t, string(fixture.Read(t, dir, file)), marker)
	return pausetest.Start(t, filepath.Join(dir, "a.wasm"), fmt.Sprint(file, ":", line)).Next().Frames[0]
}

func text(v *dwarfeval.Value) string {
	s := v.Snapshot(dwarfeval.SnapshotOptions{})
	return s.Value + s.Error
}

func TestArgumentsAreRightOrWithheldThroughoutThePrologue(t *testing.T) {
	dir := fixture.Build(t, "testdata/c", cRecipe)
	m := open(t, fixture.Read(t, dir, "a.wasm"), nil)
	sites, err := m.ResolveFunction("by_value")
	if err != nil {
		t.Fatal(err)
	}
	body, _ := m.Wasm.BodyAt(sites[0].Offset)
	run := pausetest.Start(t, filepath.Join(dir, "a.wasm"), fmt.Sprintf("%#x", m.Wasm.FileOffset(m.Wasm.Decode(body).End())))
	steps := 0
	for stop := run.Next(); stop.Frames[0].Offset < sites[0].Offset; stop = run.Step(debugger.StepInstruction) {
		frame := pausetest.Scope(t, stop.Frames[0])
		for name, want := range map[string]string{"padded": "{tag: 65 'A', amount: 2.5, count: -7}", "single": "{only: 0.5}", "flag": "true"} {
			if v := frame.Lookup(name); text(v) != want || v.Recovered != (name != "padded") {
				t.Errorf("instruction %d: %s is %s (recovered: %v)", steps, name, text(v), v.Recovered)
			}
		}
		if sum := frame.Lookup("sum"); sum.Err == nil {
			t.Errorf("instruction %d: sum is %s before the frame is set up", steps, text(sum))
		}
		steps++
	}
	if steps < 8 {
		t.Errorf("the prologue had only %d instructions", steps)
	}
}

func TestALongStringIsCutButCanBeHadWhole(t *testing.T) {
	endless := pausetest.Scope(t, stopAt(t, "testdata/c", cRecipe, "values.c", "// aggregates")).Lookup("endless")
	s := endless.Snapshot(dwarfeval.SnapshotOptions{})
	whole, err := endless.WholeText()
	if err != nil || !s.Cut || len(whole) <= len(s.Value) || whole[len(whole)-1] != '"' {
		t.Errorf("%d bytes (cut: %v), and %d in whole: %v", len(s.Value), s.Cut, len(whole), err)
	}
}

func TestWritingABitFieldLeavesItsNeighbours(t *testing.T) {
	frame := pausetest.Scope(t, stopAt(t, "testdata/c", cRecipe, "values.c", "// aggregates"))
	bits := frame.Lookup("bits")
	if span, ok := bits.Member("b").Within(bits); !ok || span != (layout.Span{BitOffset: 3, BitSize: 4}) {
		t.Errorf("b is at %v, %v", span, ok)
	}
	if err := bits.Member("b").Write([]byte{0xf9, 0xff, 0xff, 0xff}); err != nil {
		t.Fatal(err)
	}
	if got := text(frame.Lookup("bits")); got != "{a: 5, b: -7, c: 1, d: 1000}" {
		t.Error(got)
	}
}

// meter counts the bytes that are read through it.
type meter struct {
	dwarfeval.Machine
	bytes int
}

func (m *meter) ReadMemory(address uint64, buffer []byte) error {
	m.bytes += len(buffer)
	return m.Machine.ReadMemory(address, buffer)
}

func TestAPageOfAMillionElementsCostsOnePage(t *testing.T) {
	paused := stopAt(t, "testdata/libcxx", libcxxRecipe, "libcxx.cpp", "// containers")
	machine := &meter{Machine: paused.Machine()}
	m := open(t, fixture.Read(t, fixture.Build(t, "testdata/libcxx", libcxxRecipe), "a.wasm"), nil)
	frame, err := dwarfeval.NewProgram(m, library.Format).Frame(paused.Offset, 0, machine)
	if err != nil {
		t.Fatal(err)
	}
	s := frame.Lookup("million").Snapshot(dwarfeval.SnapshotOptions{Depth: 1, Children: 100})
	if s.ChildCount != 1_000_000 || len(s.Children) != 100 || s.Children[99].Value != "99" || machine.bytes > 512 {
		t.Errorf("%d of %d children took %d bytes", len(s.Children), s.ChildCount, machine.bytes)
	}
}
