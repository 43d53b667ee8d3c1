//go:build !js

package trust_test

import (
	"path/filepath"
	"testing"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/internal/pausetest"
)

// host writes run.js, which calls a.wasm's run(1) under Node and appends what the program reports to a file.
const host = `
cat >run.js <<'END'
const fs = require("node:fs");
const env = {tick() {}, seen(value) { if (process.env.SEEN_FILE) fs.appendFileSync(process.env.SEEN_FILE, value + "\n"); }};
WebAssembly.instantiate(fs.readFileSync(__dirname + "/a.wasm"), {env}).then(({instance}) => instance.exports.run(1));
END
`

const (
	freestanding = " -g -nostdlib --no-wasm-opt -Wl,--no-entry,--allow-undefined -o a.wasm "
	rustc        = "rustc --edition 2021 --target wasm32-unknown-unknown --crate-type cdylib -g -A unused -o a.wasm "
	zig          = "zig build-exe -target wasm32-freestanding -fno-entry -rdynamic -fno-strip -femit-bin=a.wasm "
)

// rewritten is the end of a recipe that passes a.wasm through wasm-opt.
func rewritten(flags string) string {
	return "; wasm-opt-121 --enable-bulk-memory --enable-reference-types --enable-sign-ext -g " + flags + " a.wasm -o a.wasm"
}

func play(t *testing.T, program, target string, recipes map[string]string) {
	for name, recipe := range recipes {
		t.Run(name, func(t *testing.T) { pausetest.Play(t, "testdata/"+program, recipe+host, target) })
	}
}

func TestOnlyWhatAFutureHoldsSurvivesAnAwait(t *testing.T) {
	play(t, "async", "run.js", map[string]string{"plain": rustc + "async.rs", "wasm-opt": rustc + "async.rs" + rewritten("-O2")})
}

func TestCoroutine(t *testing.T) {
	pausetest.Play(t, "testdata/coroutine", "$CXX -std=c++20 -g coroutine.cpp -o a.wasm", "a.wasm")
}

func TestAVariableSaysThatItIsNotInitialised(t *testing.T) {
	const compile = "$CXX -std=c++17 -w -Wl,--export=run unset.cpp" + freestanding
	play(t, "unset", "run.js", map[string]string{"plain": compile, "wasm-opt": compile + rewritten("-O3")})
}

func TestMemoryThatNothingWillReadIsUncertain(t *testing.T) {
	pausetest.Play(t, "testdata/dead", rustc+"-O dead.rs"+host, "run.js")
}

func TestAGlobalWhoseStoreHasMovedIsUncertain(t *testing.T) {
	pausetest.Play(t, "testdata/moved", "$CC -O2 moved.c"+freestanding+host, "run.js")
}

func TestAZigNameIsNeverAnUnrelatedTag(t *testing.T) {
	pausetest.Play(t, "testdata/names", zig+"-O ReleaseFast names.zig"+host, "run.js")
}

func TestAsyncify(t *testing.T) {
	play(t, "sleeps", "a.js", map[string]string{
		"plain":     "emcc-121 -w -g -sASYNCIFY sleeps.c -o a.js",
		"optimised": "emcc -g -c sleeps.c; emcc-121 -w -g -O2 -sASYNCIFY sleeps.o -o a.js",
	})
}

// The builds have no locations, so each value comes from the calling convention.
func TestRecoveryKnowsTheCallingConvention(t *testing.T) {
	right := map[string]map[string]string{
		"flexible": {"v.n": "42", "w.inner.n": "43", "e.n": "44"},
		"two":      {"k": "111", "p.a": "222", "p.b": "333"},
		"either":   {"*u.pointer": "5"},
	}
	for name, flags := range map[string]string{"basic": "-DFLEXIBLE", "multivalue": "-mmultivalue -Xclang -target-abi -Xclang experimental-mv"} {
		t.Run(name, func(t *testing.T) {
			compile := "$CC -w -O2 " + flags
			dir := fixture.Build(t, "testdata/conventions", compile+" -g -S -emit-llvm conventions.c -o - | grep -v '#dbg_' >a.ll;"+compile+freestanding+"a.ll"+host)
			functions := []string{"flexible", "two", "either"}
			if name == "multivalue" {
				functions = functions[1:] // Clang cannot pass a flexible array member in that convention.
			}
			run := pausetest.Start(t, filepath.Join(dir, "run.js"), functions...)
			for _, function := range functions {
				frame := run.Next().Frames[0]
				for expression, want := range right[function] {
					if got, err := evaluate(frame, expression); err == nil && got != want || err != nil && name == "basic" {
						t.Errorf("%s is %s (%v), want %s", expression, got, err, want)
					}
				}
			}
		})
	}
}

func evaluate(frame *debugger.Frame, expression string) (string, error) {
	v, err := frame.Evaluate(expression)
	if err != nil {
		return "", err
	}
	return v.Snapshot(dwarfeval.SnapshotOptions{}).Value, v.Err
}
