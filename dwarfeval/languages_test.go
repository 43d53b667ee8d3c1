//go:build !js

package dwarfeval_test

import (
	"testing"

	"github.com/wasmscope/wasmscope/internal/pausetest"
)

type build struct{ name, recipe, target string }

func playBuilds(t *testing.T, program string, builds ...build) {
	for _, b := range builds {
		t.Run(b.name, func(t *testing.T) { pausetest.Play(t, "testdata/"+program, b.recipe, b.target) })
	}
}

func TestC(t *testing.T) {
	playBuilds(t, "c",
		build{"DWARF 4", cRecipe, "a.wasm"},
		build{"DWARF 5, split", "$CC -gdwarf-5 -gsplit-dwarf -c *.c; $CC values.o other.o -o a.wasm", "a.wasm"},
		build{"position-independent", "$CC -g -fPIC *.c -o a.wasm", "a.wasm"},
		build{"rewritten by Binaryen", "$CC -g *.c -o b.wasm; wasm-opt -all -g b.wasm -o a.wasm", "a.wasm"},
	)
}

func TestClasses(t *testing.T) {
	playBuilds(t, "cxx",
		build{"DWARF 4", "$CXX -gdwarf-4 *.cpp -o a.wasm", "a.wasm"},
		build{"DWARF 5, no RTTI", "$CXX -gdwarf-5 -fno-rtti *.cpp -o a.wasm", "a.wasm"},
	)
}

func TestLibcxx(t *testing.T) {
	playBuilds(t, "libcxx",
		build{"LLVM", libcxxRecipe, "a.wasm"},
		build{"LLVM, type units", "$CXX -std=c++20 -gdwarf-5 -fdebug-types-section *.cpp -o a.wasm", "a.wasm"},
		build{"LLVM, simple template names", "$CXX -std=c++20 -g -gsimple-template-names *.cpp -o a.wasm", "a.wasm"},
		build{"Emscripten", "em++ -std=c++20 -g *.cpp -o a.js", "a.js"},
	)
}

func TestOptimised(t *testing.T) {
	playBuilds(t, "optimised",
		build{"DWARF 4", "$CC -gdwarf-4 -O2 *.c -o a.wasm", "a.wasm"},
		build{"DWARF 5", "$CC -gdwarf-5 -O2 *.c -o a.wasm", "a.wasm"},
	)
}

// Which arguments clang leaves without a location varies, so this takes them all away.
func TestRecoveredArguments(t *testing.T) {
	pausetest.Play(t, "testdata/recovered", "$CC -g -O2 -S -emit-llvm recovered.c -o - | grep -v '#dbg_' >a.ll; $CC -O2 a.ll -o a.wasm", "a.wasm")
}

func TestMemory64(t *testing.T) {
	pausetest.Play(t, "testdata/memory64", "clang-22 --target=wasm64 -g -nostdlib --no-wasm-opt high.c -o a.wasm", "a.wasm")
}

func TestSideModule(t *testing.T) {
	recipe := func(flags string) string {
		return "emcc -g -fPIC " + flags + " -c side.c main.c; emcc -g -sSIDE_MODULE side.o -o side.wasm; " +
			"emcc -g -sMAIN_MODULE=2 main.o side.wasm -o a.js"
	}
	playBuilds(t, "side", build{"embedded", recipe(""), "a.js"}, build{"split", recipe("-gdwarf-5 -gsplit-dwarf"), "a.js"})
}

func TestModernCPP(t *testing.T) {
	pausetest.Play(t, "testdata/modern", "$CXX -std=c++20 -g modern.cpp -o a.wasm", "a.wasm")
}
