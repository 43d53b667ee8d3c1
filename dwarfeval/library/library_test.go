//go:build !js

package library_test

import (
	"testing"

	"github.com/wasmscope/wasmscope/internal/pausetest"
)

// The containers are played with the languages' own types, in package dwarfeval.

func TestLibcxxUtilities(t *testing.T) {
	t.Run("LLVM, without unused methods", func(t *testing.T) {
		pausetest.Play(t, "testdata/utilities", "$CXX -std=c++23 -g -gomit-unreferenced-methods utilities.cpp -o a.wasm", "a.wasm")
	})
	t.Run("Emscripten", func(t *testing.T) {
		pausetest.Play(t, "testdata/utilities", "em++ -std=c++23 -g utilities.cpp -o a.js", "a.js")
	})
}

func TestVectorsOfLibcxx23(t *testing.T) {
	pausetest.Play(t, "testdata/vector23", "$CXX -g vector23.cpp -o a.wasm", "a.wasm")
}

func TestEmscriptenVal(t *testing.T) {
	pausetest.Play(t, "testdata/val", "em++ -g val.cpp -lembind -o a.js", "a.js")
}

func TestRustUtilities(t *testing.T) {
	pausetest.Play(t, "testdata/rust", "rustc --edition 2021 --target wasm32-unknown-unknown --crate-type cdylib -g utilities.rs -o a.wasm", "a.wasm")
}
