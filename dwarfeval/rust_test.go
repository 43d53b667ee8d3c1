//go:build !js

package dwarfeval_test

import "testing"

func TestRust(t *testing.T) {
	const rustc = "rustc --edition 2021 --target wasm32-unknown-unknown --crate-type cdylib -g values.rs -o a.wasm"
	playBuilds(t, "rust",
		build{"debug", rustc, "a.wasm"},
		build{"optimised", rustc + " -O", "a.wasm"},
	)
}

func TestZig(t *testing.T) {
	const zig = "zig build-exe values.zig -target wasm32-freestanding -fno-entry -rdynamic -fno-strip -femit-bin=a.wasm -O "
	playBuilds(t, "zig",
		build{"debug", zig + "Debug", "a.wasm"},
		build{"optimised", zig + "ReleaseFast", "a.wasm"},
	)
}
