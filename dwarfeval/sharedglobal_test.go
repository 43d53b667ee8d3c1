//go:build !js

package dwarfeval_test

import (
	"path/filepath"
	"testing"

	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/internal/pausetest"
)

func TestVariablesThatAnotherModuleAlsoDefines(t *testing.T) {
	const recipe = `clang++-22 --target=wasm32-unknown-emscripten -g -fPIC -fvisibility=default -c side.cpp
		wasm-ld-22 -shared --experimental-pic --unresolved-symbols=import-dynamic side.o -o side.wasm`
	pausetest.Play(t, "testdata/interposed", recipe, "load.js")

	// V8 decides a condition by itself, and must look in the same place.
	script := filepath.Join(fixture.Build(t, "testdata/interposed", recipe), "load.js")
	pausetest.Start(t, script, "count if both == 1007 && calls == 4000").Next()
}

func TestFlexibleArrays(t *testing.T) {
	pausetest.Play(t, "testdata/flexible", "$CC -g flexible.c -o a.wasm", "a.wasm")
}
