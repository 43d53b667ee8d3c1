//go:build !js

package crash_test

import (
	"path/filepath"
	"testing"

	"github.com/wasmscope/wasmscope/diagnose/crash"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/launch"
)

func faults(t *testing.T) string {
	return fixture.Build(t, "testdata/c", `
		$CC -g -O0 -mexec-model=reactor faults.c -Wl,--stack-first -o debug.wasm
		$CC -g -O2 -mexec-model=reactor faults.c -Wl,--no-stack-first -o release.wasm
		sed 's/__builtin_verbose_trap(.*);/;/' faults.c >em.c
		emcc -g -O0 --no-entry em.c -o debug-em.mjs
		emcc-121 -g -O2 --no-entry em.c -o release-em.mjs
		emcc-121 -g -sASYNCIFY -sASYNCIFY_STACK_SIZE=64 sleep.c -o sleep.js
		$CC -g -nostdlib -fno-stack-protector -Wl,--no-entry,--stack-first leak.c -o leak.wasm`)
}

func TestTrapsOfC(t *testing.T) {
	wants := func(stackSize, flag string) []want {
		overflow := "stack overflow: the stack (" + stackSize + ") is used up; "
		return []want{
			{crash.BadCall, "call through a null function pointer", "call", "which=0"},
			{crash.BadCall, "function signature mismatch: twice is (i32) -> i32, but was called through a pointer as (i32, i32) -> i32", "call", ""},
			{crash.BadCall, "call through the function pointer 0x7777 as (i32, i32) -> i32: *", "call", ""},
			{"", "memory access out of bounds: a read of 2 bytes at 0x7ffffff8, but memory ends at 0x*20000 (* bytes*)", "load", ""},
			{"", "memory access out of bounds: a write of 8 bytes at 0x40000048, but memory ends at *", "store", "slot=9"},
			{crash.StackOverflow, overflow + "dig holds 4* bytes in each of 1* calls; enlarge it with " + flag, "", ""},
			{crash.StackOverflow, overflow + "grab takes room with alloca or a variable-length array; enlarge it with " + flag, "", ""},
			{crash.Abort, `assertion failed: level < 3 && "too high"`, "assert", "level=9"},
			{crash.Abort, "abort() was called", "abort", ""},
			{"", "RuntimeError: divide by zero", "divide", ""},
			{crash.Abort, "pantry: the lid is stuck", "verbose", ""},
			{crash.BadCall, "call of the weak function absent, which nothing defines", "", ""},
		}
	}
	const exact, rough, wasiFlag, emscriptenFlag = "65536 bytes, 64 KiB", "at most 6* bytes", "-Wl,-z,stack-size=BYTES", "-sSTACK_SIZE=BYTES"
	hows := []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}
	failEach(t, faults(t),
		build{"debug.wasm", hows, wants(exact, wasiFlag)},
		build{"release.wasm", hows[:10], optimised(wants(rough, wasiFlag)[:10])},
		build{"debug-em.mjs", hows[:10], wants(exact, emscriptenFlag)[:10]},
		build{"release-em.mjs", hows[:10], optimised(wants(rough, emscriptenFlag)[:10])})
}

func TestLeakedStackIsToldFromADeepOne(t *testing.T) {
	run(t, launch.Options{Target: filepath.Join(faults(t), "leak.mjs")}).expect(t,
		want{crash.StackOverflow, "stack overflow: the stack (65536 bytes, 64 KiB) is used up; the calls on it hold only 1040 bytes, so the rest was leaked*", "", ""})
}

func TestAsyncifyOverflowNamesItsSetting(t *testing.T) {
	run(t, launch.Options{Target: filepath.Join(faults(t), "sleep.js")}).expect(t,
		want{crash.StackOverflow, "Asyncify's stack overflowed: * bytes more than it has; enlarge it with -sASYNCIFY_STACK_SIZE=BYTES", "", ""})
}
