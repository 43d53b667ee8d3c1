package expr_test

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/dwarfeval/library"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

// program is a folder that has a transcript beside it, and how to build it as a.wasm.
type program struct{ folder, recipe string }

var (
	cProgram    = program{"testdata/c", "$CC -g program.c -o a.wasm"}
	cxxProgram  = program{"testdata/cxx", "$CXX -std=c++20 -g program.cpp -o a.wasm"}
	rustProgram = program{"../testdata/rust", "rustc --edition 2021 --target wasm32-unknown-unknown --crate-type cdylib -g values.rs -o a.wasm"}
	zigProgram  = program{"../testdata/zig", "zig build-exe values.zig -target wasm32-freestanding -fno-entry -rdynamic -fno-strip -femit-bin=a.wasm -O Debug"}
	programs    = []program{cProgram, cxxProgram, rustProgram, zigProgram}
)

// scene is a stop of a transcript, with the expressions that are tried there.
type scene struct {
	program     *dwarfeval.Program
	offset      objfile.CodeOffset
	breakpoint  string
	expressions []string
}

func (p program) module(t testing.TB) string {
	return filepath.Join(fixture.Build(t, p.folder, p.recipe), "a.wasm")
}

func (p program) scenes(t testing.TB) (scenes []scene) {
	module, err := symbols.Open(context.Background(), objfile.FromBytes(fixture.Read(t, p.module(t))), symbols.Options{})
	if err != nil {
		t.Fatal(err)
	}
	values := dwarfeval.NewProgram(module, library.Format)
	for line := range strings.Lines(string(fixture.Read(t, p.folder+".txt"))) {
		if expression, _, ok := strings.Cut(line, " => "); ok {
			scenes[len(scenes)-1].expressions = append(scenes[len(scenes)-1].expressions, expression)
		} else if header := strings.Fields(line); len(header) == 3 && header[0] == "@" {
			number := fixture.Line(t, string(fixture.Read(t, p.folder, header[1])), "// "+header[2])
			sites, err := module.ResolveLine(header[1], number, 0)
			if err != nil {
				t.Fatal(err)
			}
			scenes = append(scenes, scene{program: values, offset: sites[0].Offset, breakpoint: fmt.Sprint(header[1], ":", number)})
		}
	}
	return scenes
}
