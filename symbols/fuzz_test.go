package symbols_test

import (
	"encoding/binary"
	"slices"
	"testing"

	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

// FuzzModule changes single bytes of modules that wasm-opt and Asyncify have rewritten, which leaves their
// sections in place, and then asks about all of their code.
func FuzzModule(f *testing.F) {
	dir := fixture.Build(f, "testdata/tasks", `
		$CXX -std=c++20 -g -O1 -nostdlib --no-wasm-opt -Wl,--no-entry,--allow-undefined tasks.cpp -o linked.wasm
		wasm-opt-121 -g -O2 linked.wasm -o optimised.wasm; wasm-opt-121 -g --asyncify linked.wasm -o asyncified.wasm`)
	var modules [][]byte
	for i, name := range []string{"linked.wasm", "optimised.wasm", "asyncified.wasm"} {
		modules = append(modules, fixture.Read(f, dir, name))
		f.Add(uint8(i), []byte{0, 1, 0x41})
		f.Add(uint8(i), []byte{})
	}
	f.Fuzz(func(t *testing.T, which uint8, edits []byte) {
		module := slices.Clone(modules[int(which)%len(modules)])
		for ; len(edits) >= 3; edits = edits[3:] {
			module[int(binary.LittleEndian.Uint16(edits))%len(module)] = edits[2]
		}
		if m, err := symbols.Open(t.Context(), objfile.FromBytes(module), symbols.Options{}); err == nil {
			askEverything(t, m)
		}
	})
}

func askEverything(t *testing.T, m *symbols.Module) {
	bodies, _ := m.Wasm.Bodies()
	for _, body := range bodies {
		m.Coroutine(body)
		m.AsyncifyTests(body)
		for code := m.Wasm.Decode(body); code.Next(); {
			if frames := m.Frames(code.Offset); len(frames) > 0 && frames[len(frames)-1].Inlined {
				t.Fatalf("the outermost frame at %#x is inlined", code.Offset)
			}
		}
	}
	sites, _ := m.ResolveFunction("count")
	for _, path := range m.Sources() {
		for _, line := range m.MappedLines(path) {
			found, _ := m.ResolveLine(path, line, 0)
			sites = append(sites, found...)
		}
	}
	for _, site := range sites {
		if _, ok := m.Wasm.BodyAt(site.Offset); !ok {
			t.Fatalf("a breakpoint at %#x is in no function", site.Offset)
		}
	}
}
