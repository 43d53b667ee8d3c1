//go:build !js

package debugger_test

import (
	"testing"

	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/launch"
)

// Each build keeps its debug information somewhere else, or counts offsets or addresses differently.
func TestOtherBuildsGiveTheSameStopsAndValues(t *testing.T) {
	const link = "clang-22 --target=wasm32 -nostdlib -Wl,--no-entry plain.o"
	// The side file's name is recorded in a custom section: ID 0, its size, its name, and the URL.
	const point = ` && printf '\0\x1e\x13external_debug_info\x09full.wasm' >> plain.wasm`
	const object = "clang-22 --target=wasm32 -g -O0 -c plain.c && " + link + " -o full.wasm && "
	for name, test := range map[string]struct{ recipe, load string }{
		"side file, from bytes": {object + link + " -Wl,--strip-debug -o plain.wasm" + point, "loadBytes"},
		"compacted with a twin": {object + link + " -Wl,--strip-debug,--compress-relocations -o plain.wasm" + point, "load"},
		"package":               {"clang-22 --target=wasm32 -g -gdwarf-5 -gsplit-dwarf -O0 -c plain.c && " + link + " -o plain.wasm && llvm-dwp-22 plain.dwo -o plain.wasm.dwp && rm plain.dwo", "load"},
		"build ID":              {plainFlags + " -Wl,--build-id -o plain.wasm", "loadBytes"},
		"memory64":              {plainFlags + " --target=wasm64 -o plain.wasm", "load"},
	} {
		t.Run(name, func(t *testing.T) {
			r := start(t, fixture.Build(t, "testdata/pages", test.recipe), launch.Options{Target: "idle.html"}, "scale if n == 3")
			r.printed("ready")
			r.inPage("wasm = await " + test.load + "('plain.wasm'); [2, 3, 4].forEach(drive)")
			stop := r.step(r.stopAt("scale"), over, "scale-return")
			r.expect(stop, "scaled", "6")
			r.expect(r.step(r.step(stop, out, "callback-return", "relay"), over, "relay-return"), "answer + n", "9")
		})
	}
}
