//go:build !js

package symbols_test

import (
	"math/rand/v2"
	"testing"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

// BenchmarkCold times each first answer on big.wasm, opening included.
func BenchmarkCold(b *testing.B) {
	data, err := objfile.MapFile(fixture.Corpus(b, "big.wasm"))
	if err != nil {
		b.Fatal(err)
	}
	count := func(sites []symbols.Site, _ error) int { return len(sites) }
	for name, ask := range map[string]func(*symbols.Module) int{
		"address":     func(m *symbols.Module) int { return len(m.Frames(0x123456)) },
		"sources":     func(m *symbols.Module) int { return len(m.Sources()) },
		"line":        func(m *symbols.Module) int { return count(m.ResolveLine("u0150_fmt.cpp", 10, 0)) },
		"header line": func(m *symbols.Module) int { return count(m.ResolveLine("v1/__vector/vector.h", 387, 0)) },
		"function":    func(m *symbols.Module) int { return count(m.ResolveFunction("u0150_::run")) },
		"missing type": func(m *symbols.Module) int {
			for range m.Info.Find(debuginfo.NameType, "NoSuchType", nil) {
				return 0
			}
			return 1
		},
		"10000 addresses": func(m *symbols.Module) (frames int) {
			random := rand.New(rand.NewPCG(1, 2))
			for range 10_000 {
				frames += len(m.Frames(objfile.CodeOffset(random.Int64N(m.Wasm.Code().Size()))))
			}
			return frames
		},
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if m, err := symbols.Open(b.Context(), data, symbols.Options{}); err != nil || ask(m) == 0 {
					b.Fatal("no answer", err)
				}
			}
		})
	}
}
