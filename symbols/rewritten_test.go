//go:build !js

package symbols_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/internal/oracle"
	"github.com/wasmscope/wasmscope/symbols"
)

func stackText(frames []symbols.Frame) string {
	var calls []string
	for _, f := range frames {
		calls = append(calls, fmt.Sprintf("%s at %s:%d", f.Function, filepath.Base(f.File), f.Line))
	}
	return strings.Join(calls, " < ")
}

// compareWithOriginal holds every call and memory access that wasm-opt kept against the
// instruction that it was before. It returns the percentage of calls that have no mark.
func compareWithOriginal(t *testing.T, path, command string) float64 {
	optimised, origins := oracle.Optimise(t, path, command)
	before, after := openSound(t, path), openSound(t, optimised)
	var calls, unmarked float64
	for _, origin := range origins {
		want, got := before.Frames(origin.Before), after.Frames(origin.After)
		if size, _ := origin.Op.Access(); size == 0 && !origin.Op.IsCall() || len(want) == 0 || want[0].Scope == nil || want[0].Line == 0 {
			continue
		}
		if got[0].Line == 0 {
			want[0].Line, want[0].File = 0, got[0].File
		}
		if !got[0].Uncertain && stackText(got) != stackText(want) {
			t.Errorf("%v at %#x is in %s, but is shown in %s", origin.Op, origin.After, stackText(want), stackText(got))
		}
		if slices.ContainsFunc(got, func(f symbols.Frame) bool { return f.Uncertain != got[0].Uncertain || f.Uncertain != (f.Doubt != "") }) {
			t.Errorf("the frames at %#x are marked in part: %+v", origin.After, got)
		}
		if at := got[0].Scope.Call().Entry.Declared(); got[0].Line != 0 && after.Path(at.File) == got[0].File && got[0].Line < at.Line {
			t.Errorf("%s lies above that function", stackText(got[:1]))
		}
		if origin.Op.IsCall() {
			if calls++; !got[0].Uncertain && got[0].Line != 0 {
				unmarked++
			}
		}
	}
	t.Logf("%.1f%% of %v calls have a line and no mark", 100*unmarked/calls, calls)
	return 100 * unmarked / calls
}

func TestStacksAfterWasmOptAreRightOrMarked(t *testing.T) {
	dir := fixture.Build(t, "testdata/wasm-opt", `
		clang-22 --target=wasm32 -c support.c
		rustc -g -O --crate-type cdylib --target wasm32-unknown-unknown closures.rs -Clink-arg=support.o -o rust.wasm
		zig build-exe discriminators.zig support.o -target wasm32-freestanding -O ReleaseFast -fno-strip -fno-entry -rdynamic -femit-bin=zig.wasm`)
	for _, test := range []struct {
		path, command string
		floor         float64
	}{
		{fixture.Corpus(t, "lua-O0.wasm"), "wasm-opt-121 -O2", 80},
		{fixture.Corpus(t, "sqlite-O0.wasm"), "wasm-opt-121 -O3", 80},
		{fixture.Corpus(t, "lua-O2.wasm"), "wasm-opt-121 -O2", 50},
		{fixture.Corpus(t, "lua-O2.wasm"), "wasm-opt -O3", 50},
		{fixture.Corpus(t, "cjson-O2.wasm"), "wasm-opt-121", 45},
		{fixture.Corpus(t, "cjson-O0.wasm"), "wasm-opt-121 --asyncify -O2", 60},
		{filepath.Join(dir, "rust.wasm"), "wasm-opt-121 -O2", 45},
		{filepath.Join(dir, "rust.wasm"), "wasm-opt-121 --asyncify", 50},
		{filepath.Join(dir, "rust.wasm"), "wasm-opt -O3", 45},
		{filepath.Join(dir, "zig.wasm"), "wasm-opt-121 -O3", 4},
	} {
		t.Run(filepath.Base(test.path)+" "+test.command, func(t *testing.T) {
			if share := compareWithOriginal(t, test.path, test.command); !(share >= test.floor) {
				t.Errorf("want at least %v%% of calls without a mark", test.floor)
			}
		})
	}
}

func TestTheLinkersOwnOutputHasNoMarks(t *testing.T) {
	m := openSound(t, fixture.Corpus(t, "lua-O2.wasm"))
	for _, offset := range oracle.Instructions(t, m.Wasm) {
		if frames := m.Frames(offset); len(frames) > 0 && frames[0].Uncertain {
			t.Fatalf("%v: %s", frames[0], frames[0].Doubt)
		}
	}
}
