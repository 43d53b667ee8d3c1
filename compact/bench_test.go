//go:build !js

package compact_test

import (
	"testing"

	"github.com/wasmscope/wasmscope/compact"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

func BenchmarkCompact(b *testing.B) {
	w := must(objfile.OpenWasm(must(objfile.MapFile(fixture.Corpus(b, "big.wasm")))))
	for b.Loop() {
		must(compact.Compact(b.Context(), w, compact.Options{}))
	}
}

// BenchmarkFirstAnswer opens big.wasm and symbolizes one offset. With a twin that is to take at
// most 20% longer than with the plain module.
func BenchmarkFirstAnswer(b *testing.B) {
	plain := must(objfile.MapFile(fixture.Corpus(b, "big.wasm")))
	w := must(objfile.OpenWasm(plain))
	var dwarf []string
	var codeless []byte
	for _, s := range w.Sections {
		if s.ID == objfile.SectionCustom && s.Name[0] == '.' {
			dwarf = append(dwarf, s.Name)
			codeless = append(codeless, must(plain.Bytes(int64(s.Start), int64(s.End()-s.Start)))...)
		}
	}
	small := objfile.FromBytes(contents(must(compact.Compact(b.Context(), w, compact.Options{Drop: dwarf})).Module))
	for _, c := range []struct {
		name          string
		module, debug objfile.Data
	}{
		{"plain", plain, objfile.Data{}},
		{"twin", small, plain},
		{"recovered", small, objfile.FromBytes(append(must(plain.Bytes(0, objfile.HeaderSize)), codeless...))},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				m := must(symbols.Open(b.Context(), c.module, symbols.Options{DebugData: c.debug}))
				bodies := must(m.Wasm.Bodies())
				if frames := m.Frames(bodies[len(bodies)/2].Start); len(frames) == 0 || frames[0].Line == 0 {
					b.Fatal("no line: ", m.NoInfo)
				}
			}
		})
	}
}
