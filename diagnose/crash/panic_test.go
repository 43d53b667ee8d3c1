//go:build !js

package crash_test

import (
	"slices"
	"testing"

	"github.com/wasmscope/wasmscope/diagnose/crash"
	"github.com/wasmscope/wasmscope/internal/fixture"
)

func TestRustPanicsGiveTheirMessage(t *testing.T) {
	dir := fixture.Build(t, "testdata/rust", `
		build() { rustc --target wasm32-unknown-unknown --crate-type cdylib "$@"; }
		build --edition 2021 -g panics.rs -o debug.wasm
		build --edition 2021 -g -O panics.rs -o release.wasm
		build --edition 2021 -Copt-level=z -Clto -Cstrip=symbols panics.rs -o stripped.wasm
		build --edition 2018 -g panics.rs -o old.wasm
		build --edition 2021 -g -O bare.rs -o bare.wasm`)
	all := []want{
		{crash.Panic, "panic: index out of bounds: the len is 3 but the index is 9", "index", "n=9"},
		{crash.Panic, "panic: called `Result::unwrap()` on an `Err` value: Stale { age: 2.25, by: \"néné\" }", "unwrap", ""},
		{crash.Panic, "panic: the shelf is bare", "literal", ""},
		{crash.Panic, "panic:     9|0x010e|1.29|[5, 6, 7]", "formats", "shelf=[5, 6, 7]"},
		{crash.Panic, "panic: assertion `left == right` failed: of jars\n  left: 3\n right: 9", "assert", ""},
		{crash.Panic, "panic: attempt to divide by zero", "divide", ""},
		{crash.Panic, "panic: Box<dyn Any>", "any", ""},
		{crash.Panic, "panic: a jar", "hooked", ""},
		{crash.Abort, "abort() was called", "abort", ""},
		{"", "RuntimeError: unreachable", "bare", ""},
	}
	hows := []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}
	failEach(t, dir,
		build{"debug.wasm", hows, all},
		build{"release.wasm", hows[:8], optimised(all[:8])},
		build{"stripped.wasm", hows[:8], optimised(all[:8])},
		build{"old.wasm", []int{2}, all[2:3]},
		build{"bare.wasm", []int{0, 2, 3}, optimised([]want{all[0], all[2], all[3]})})
}

func TestZigPanicsGiveTheirMessage(t *testing.T) {
	dir := fixture.Build(t, "testdata/zig", `for mode in Debug ReleaseSafe; do
		zig build-exe panics.zig -target wasm32-freestanding -fno-entry -rdynamic -O $mode -femit-bin=$mode.wasm
	done`)
	all := []want{
		{crash.Panic, "panic: index out of bounds: index 9, len 3", "index", "n=9"},
		{crash.Panic, "panic: attempt to unwrap error: Stale", "unwrap", ""},
		{crash.Panic, "panic: the shelf is bare", "literal", ""},
		{crash.Panic, "panic: 9 jars of jam are left", "formats", ""},
		{crash.Panic, "panic: integer overflow", "overflow", ""},
		{crash.Panic, "panic: reached unreachable code", "assert", ""},
		{crash.Panic, "panic: the lid is stuck", "second", ""},
		{"", "RuntimeError: unreachable", "bare", ""},
	}
	// The optimiser makes one trap of all the panics that format nothing, so none of their messages may be given.
	merged := want{"", "RuntimeError: unreachable", "", ""}
	failEach(t, dir,
		build{"Debug.wasm", []int{0, 1, 2, 3, 4, 5, 6, 7}, all},
		build{"ReleaseSafe.wasm", []int{0, 1, 3, 2, 6}, slices.Concat(optimised([]want{all[0], all[1], all[3]}), []want{merged, merged})})
}
