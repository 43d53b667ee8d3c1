//go:build !js

package symbols_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/internal/oracle"
	"github.com/wasmscope/wasmscope/symbols"
)

func TestCorpusAgreesWithLLVM(t *testing.T) {
	for _, name := range []string{"sqlite-O0.wasm", "sqlite-O2.wasm"} {
		t.Run(name, func(t *testing.T) { agreeWithLLVM(t, fixture.Corpus(t, name), sameFrames) })
	}
}

func TestToolchainsAgreeWithLLVM(t *testing.T) {
	for name, recipe := range map[string]string{
		"DWARF 2":     "$CXX -O2 -gdwarf-2 shapes.cpp util.cpp -o app.wasm",
		"DWARF 5":     "$CXX -O2 -gdwarf-5 shapes.cpp util.cpp -o app.wasm",
		"type units":  "$CXX -O2 -gdwarf-5 -fdebug-types-section shapes.cpp util.cpp -o app.wasm",
		"memory64":    "clang++-22 --target=wasm64 -nostdlib -fno-rtti -Wl,--no-entry,--export-all -O2 -gdwarf-5 shapes.cpp util.cpp -o app.wasm",
		"Emscripten":  "em++ -O2 -g -c shapes.cpp util.cpp; em++ -g shapes.o util.o -o app.js",
		"Rust":        "rustc -g -C opt-level=1 --crate-type cdylib --target wasm32-unknown-unknown lib.rs -o app.wasm",
		"Zig by LLVM": "zig build-exe -target wasm32-wasi -fllvm main.zig -femit-bin=app.wasm",
	} {
		t.Run(name, func(t *testing.T) {
			agreeWithLLVM(t, filepath.Join(fixture.Build(t, "testdata/programs", recipe), "app.wasm"), sameFrames)
		})
	}
}

// LLVM takes Binaryen's dead and stretched ranges for sound ones, so its inline chains are no oracle.
func TestBinaryenLinesAgreeWithLLVM(t *testing.T) {
	dir := fixture.Build(t, "testdata/programs", "$CXX -O1 -gdwarf-4 shapes.cpp util.cpp -o in.wasm; wasm-opt -g -O2 in.wasm -o app.wasm")
	for _, path := range []string{filepath.Join(dir, "app.wasm"), fixture.Corpus(t, "tree-sitter.wasm")} {
		agreeWithLLVM(t, path, func(got []symbols.Frame, want []oracle.Frame) bool {
			return want[0].Line == 0 || len(got) > 0 && samePosition(got[0], want[0])
		})
	}
}

// agreeWithLLVM compares file, line, column and inline chain at every instruction.
func agreeWithLLVM(t *testing.T, path string, same func([]symbols.Frame, []oracle.Frame) bool) {
	module := openSound(t, path)
	offsets := oracle.Instructions(t, module.Wasm)
	// Binaryen leaves .debug_aranges stale, which hides two of tree-sitter's assembly functions from LLVM.
	dir := t.TempDir()
	if err := fixture.Shell(dir, "llvm-objcopy-22 --remove-section .debug_aranges "+path+" oracle.wasm", nil); err != nil {
		t.Fatal(err)
	}
	differing, withLines := 0, 0
	for i, want := range oracle.Symbolize(t, filepath.Join(dir, "oracle.wasm"), offsets) {
		got := module.Frames(offsets[i])
		// LLVM believes what wasm-opt left. Marked frames are held against the original elsewhere.
		if len(got) > 0 && got[0].Uncertain {
			continue
		}
		if !same(got, want) {
			if differing++; differing <= 5 {
				t.Errorf("at %#x:\n got %v\nwant %v", int64(offsets[i]), got, want)
			}
		}
		if want[0].Line > 0 {
			withLines++
		}
	}
	t.Logf("%d instructions, %d with a line, %d differ", len(offsets), withLines, differing)
	if withLines < 50 {
		t.Errorf("only %d instructions have a line", withLines)
	}
}

func sameFrames(got []symbols.Frame, want []oracle.Frame) bool {
	if len(got) == 0 {
		got = []symbols.Frame{{}}
	}
	if len(got) != len(want) {
		return false
	}
	for i, w := range want {
		g := got[i]
		if !samePosition(g, w) {
			return false
		}
		// LLVM's short names have no scopes, and without DWARF it has no names.
		if g.Scope != nil && !strings.HasSuffix(g.Function, w.FunctionName) {
			return false
		}
	}
	return true
}

func samePosition(got symbols.Frame, want oracle.Frame) bool {
	if want.FileName == "" { // LLVM gives the line even when the table of files is damaged
		return got.File == "" && got.Line == 0
	}
	return got.File == debuginfo.JoinPath("", want.FileName) && got.Line == want.Line && got.Column == want.Column
}
