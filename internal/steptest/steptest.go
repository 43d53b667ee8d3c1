//go:build !js

// Package steptest builds the module that tests of stepping run through.
package steptest

import (
	"testing"

	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

// Build compiles steps.c in a folder without libc, so that a made-up run stays in code with source. It also
// returns main.
func Build(t testing.TB, folder, optimisation string) (*symbols.Module, objfile.Body) {
	t.Helper()
	dir := fixture.Build(t, folder, "$CC -g "+optimisation+" -c steps.c && wasm-ld-22 --no-entry --export-all --allow-undefined steps.o -o steps.wasm")
	module, err := symbols.Open(t.Context(), objfile.FromBytes(fixture.Read(t, dir, "steps.wasm")), symbols.Options{})
	if err != nil {
		t.Fatal(err)
	}
	sites, err := module.ResolveFunction("main")
	if err != nil {
		t.Fatal(err)
	}
	main, _ := module.Wasm.BodyAt(sites[0].Offset)
	return module, main
}
