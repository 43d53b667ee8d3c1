//go:build !js

package dap_test

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/internal/fixture"
)

// run runs a program in the checkout, and fails the test with its output if it fails.
func run(t testing.TB, env []string, program string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Env = "..", append(os.Environ(), env...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return string(out)
}

// buildProgram returns the path of wasmscope. It stays from run to run, so Go links it only after a change.
func buildProgram(t testing.TB) string {
	t.Helper()
	path, err := filepath.Abs("../dist/test/dap/wasmscope")
	if err != nil {
		t.Fatal(err)
	}
	run(t, nil, "go", "build", "-buildvcs=false", "-o", path, "./cmd/wasmscope")
	return path
}

func buildShop(t testing.TB) string {
	return fixture.Build(t, "testdata/shop", `
		$CC -g shop.c -o shop.wasm
		$CC -g -fdebug-compilation-dir=/built/elsewhere shop.c -o elsewhere.wasm
		$CC -g -O1 -fno-inline-functions -fdebug-compilation-dir=/built/elsewhere shop.c -o optimised.wasm`)
}

// TestProtocol runs the tests in test/, which drive the real program with VS Code's own test client.
// $DAP_TESTS narrows them to those whose names match.
func TestProtocol(t *testing.T) {
	env := []string{
		"WASMSCOPE=" + buildProgram(t),
		"SHOP=" + buildShop(t),
		"KINDS=" + fixture.Build(t, "testdata/kinds", "em++ -g -fwasm-exceptions -sEXIT_RUNTIME kinds.cpp -o kinds.js"),
		"LANGUAGES=" + fixture.Build(t, "testdata/languages", `
			rustc -g --target wasm32-unknown-unknown --crate-type cdylib lib.rs -o lib.wasm
			zig build-exe -target wasm32-wasi main.zig`),
		"THREADS=" + fixture.Build(t, "../debugger/testdata/threads", `
			emcc -g -pthread -sPROXY_TO_PTHREAD -DTHREADS=2 -sPTHREAD_POOL_SIZE=4 threads.c -o threads.js
			echo '<script src=threads.js></script>' > threads.html`),
	}
	files, _ := filepath.Glob("test/*.test.ts")
	if len(files) == 0 {
		t.Fatal("there are no tests")
	}
	for _, file := range files {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".test.ts"), func(t *testing.T) {
			bundle := filepath.Join(t.TempDir(), "test.cjs")
			run(t, nil, "node_modules/.bin/esbuild", "dap/"+file, "--bundle", "--platform=node", "--sourcemap=inline", "--outfile="+bundle)
			t.Log(run(t, env, "node", "--enable-source-maps", "--test-reporter=spec", "--test-name-pattern="+cmp.Or(os.Getenv("DAP_TESTS"), "."), bundle))
		})
	}
}
