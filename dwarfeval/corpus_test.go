//go:build !js

package dwarfeval_test

import (
	"testing"

	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/internal/fixture"
)

func TestShareOfSQLiteArgumentsAtEntry(t *testing.T) {
	m := open(t, fixture.Read(t, fixture.Corpus(t, "sqlite-O2.wasm")), nil)
	program := dwarfeval.NewProgram(m)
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
	if described < 0.9*total || recovered < 0.01*total || uncertain > 0.01*total {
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
				read(b, dwarfeval.NewProgram(m), false)
			}
		})
		b.Run(name+"/first stop", func(b *testing.B) {
			for b.Loop() {
				read(b, dwarfeval.NewProgram(m), true)
			}
		})
		b.Run(name+"/later stop", func(b *testing.B) {
			for program := dwarfeval.NewProgram(m); b.Loop(); {
				read(b, program, true)
			}
		})
	}
}
