//go:build !js

package dwarfeval_test

import (
	"flag"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/dwarfeval/library"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/internal/pausetest"
)

func TestShareOfSQLiteArgumentsAtEntry(t *testing.T) {
	m := open(t, fixture.Read(t, fixture.Corpus(t, "sqlite-O2.wasm")), nil)
	program := dwarfeval.NewProgram(m, library.Format)
	bodies, _ := m.Wasm.Bodies()
	var total, described, recovered, uncertain float64
	for _, body := range bodies {
		offset, _ := m.PrologueEnd(body.Start)
		frame, err := program.Frame(offset, len(m.Frames(offset))-1, newSynthetic())
		if err != nil {
			continue
		}
		for _, v := range frame.Variables() {
			if v.Kind != dwarfeval.Argument {
				continue
			}
			switch value := frame.Read(v); {
			case value.Err != nil:
			case value.Uncertain:
				uncertain++
			case value.Recovered:
				recovered++
			default:
				described++
			}
			total++
		}
	}
	t.Logf("%v arguments: %.1f%% readable by DWARF, %.1f%% with recovery, and %.1f%% more are uncertain",
		total, 100*described/total, 100*(described+recovered)/total, 100*uncertain/total)
	if described < 0.85*total || described+recovered < 0.92*total || uncertain > 0.02*total {
		t.Error("too few are readable")
	}
}

// sample is a variable's text at one stop.
type sample struct {
	text                 string
	uncertain, recovered bool
}

// sampleSQLite stops in functions that every build calls in the same order, and
// reads the callers' integers, keyed by stop, depth, line and name.
func sampleSQLite(t *testing.T, name string) map[string]sample {
	dir := fixture.BuildFiles(t, map[string]string{"a.wasm": string(fixture.Read(t, fixture.Corpus(t, name))), "run.js": runWASI}, "true")
	run := pausetest.Start(t, filepath.Join(dir, "run.js"), "sqlite3MemMalloc", "sqlite3MemFree", "pcache1Fetch")
	samples, visits := map[string]sample{}, map[string]int{}
	for i := range *sqliteStops {
		stop := run.NextOrExit()
		if stop == nil {
			break
		}
		for depth, frame := range stop.Frames {
			line := fmt.Sprint(frame.Function, ":", frame.Line)
			values, err := frame.Variables()
			if visits[line]++; err != nil || visits[line] > 3 {
				continue
			}
			for _, v := range values {
				if text, err := v.Text(); err == nil && v.Type.Underlying().Kind == debuginfo.KindBase {
					samples[fmt.Sprint("stop ", i, ", frame ", len(stop.Frames)-depth, ", ", line, ": ", v.Name)] = sample{text, v.Uncertain, v.Recovered}
				}
			}
		}
	}
	return samples
}

var sqliteStops = flag.Int("sqlite-stops", 150, "at how many stops to compare the builds of SQLite")

func TestOptimisedSQLiteAgreesWithUnoptimised(t *testing.T) {
	want := sampleSQLite(t, "sqlite-O0.wasm")
	var plain, recovered, uncertain, uncertainWrong int
	for key, got := range sampleSQLite(t, "sqlite-O2.wasm") {
		switch truth, ok := want[key]; {
		case !ok:
		case truth.uncertain:
			t.Errorf("%s is uncertain at -O0", key)
		case got.uncertain:
			if uncertain++; got.text != truth.text {
				uncertainWrong++
			}
		case got.recovered:
			recovered++
		default:
			if plain++; got.text != truth.text {
				t.Errorf("%s is %s, but was read as %s", key, truth.text, got.text)
			}
		}
	}
	t.Logf("%d values: %d unmarked, %d recovered, %d uncertain (%d differ)", len(want), plain, recovered, uncertain, uncertainWrong)
	if plain+recovered < len(want)/12 || plain < len(want)/200 || plain+recovered+uncertain < len(want)/4 {
		t.Error("too few are readable")
	}
}

// BenchmarkSQLiteFrame reads all variables in the middle of SQLite's largest function, from a cold start.
func BenchmarkSQLiteFrame(b *testing.B) {
	for _, name := range []string{"sqlite-O0.wasm", "sqlite-O2.wasm"} {
		m := open(b, fixture.Read(b, fixture.Corpus(b, name)), nil)
		sites, err := m.ResolveFunction("sqlite3VdbeExec")
		if err != nil {
			b.Fatal(err)
		}
		body, _ := m.Wasm.BodyAt(sites[0].Offset)
		read := func(b *testing.B, program *dwarfeval.Program, values bool) {
			offset := (body.Start + body.End) / 2
			frame, err := program.Frame(offset, len(m.Frames(offset))-1, newSynthetic())
			if err != nil {
				b.Fatal(err)
			}
			for _, v := range frame.Variables() {
				if v.TypeName(); values {
					frame.Read(v).Snapshot(dwarfeval.SnapshotOptions{})
				}
			}
		}
		b.Run(name+"/names", func(b *testing.B) {
			for b.Loop() {
				read(b, dwarfeval.NewProgram(m, library.Format), false)
			}
		})
		b.Run(name+"/first stop", func(b *testing.B) {
			for b.Loop() {
				read(b, dwarfeval.NewProgram(m, library.Format), true)
			}
		})
		b.Run(name+"/later stop", func(b *testing.B) {
			for program := dwarfeval.NewProgram(m, library.Format); b.Loop(); {
				read(b, program, true)
			}
		})
	}
}
