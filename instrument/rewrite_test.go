//go:build !js

package instrument_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/examples"
	"github.com/wasmscope/wasmscope/instrument"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/objfile"
)

var (
	seeds     = flag.Int("seeds", 24, "how many random programs to try")
	allChecks = instrument.Checks{Watch: true, Memory: true}
)

// randomModules has Binaryen turn seeded noise into valid modules, with every feature that Chrome runs.
func randomModules(t *testing.T) []string {
	noise := map[string]string{}
	for seed := range *seeds {
		bytes := make([]byte, 30_000)
		_, _ = rand.NewChaCha8([32]byte{byte(seed), byte(seed >> 8)}).Read(bytes)
		noise[fmt.Sprint(seed, ".noise")] = string(bytes)
	}
	modules, err := filepath.Glob(filepath.Join(fixture.BuildFiles(t, noise, `for noise in *.noise; do
		wasm-opt-121 -ttf "$noise" --denan -o "$noise.wasm" -all \
			--disable-{shared-everything,strings,fp16,typed-continuations,exception-handling}
	done`), "*.wasm"))
	check(t, err)
	return modules
}

func TestRandomModulesBehaveTheSameWithChecks(t *testing.T) {
	var jobs []map[string]any
	for i, module := range randomModules(t) {
		checks := []instrument.Checks{allChecks, {Watch: true}, allChecks, {Memory: true}}[i%4]
		original := fixture.Wasm(t, module)
		twin, err := instrument.Rewrite(t.Context(), original, instrument.Options{Checks: checks})
		check(t, err)
		checkOffsets(t, original, twin)
		bytes, _, err := twin.Bytes()
		check(t, err)
		// Binaryen keeps most addresses below 16.
		watches := instrument.Watches{Ranges: []instrument.Watch{{ID: 1, Twin: 1, Start: 2, Size: 9}}}
		jobs = append(jobs, map[string]any{
			"module": module, "twin": bytes, "plan": instrument.Plan{Twin: 1, Agent: 1, Manifest: twin.Manifest, Watches: watches},
		})
	}
	text, err := json.Marshal(map[string]any{"agent": agent, "jobs": jobs})
	check(t, err)
	file := filepath.Join(t.TempDir(), "jobs.json")
	check(t, os.WriteFile(file, text, 0o600))
	var output strings.Builder
	// Emscripten's Node is recent enough for all of them.
	if err := fixture.Shell(".", "conda_tool emscripten node testdata/compare.cjs "+file, &output); output.String() != "done\n" {
		t.Errorf("%v\n%s", err, &output)
	}
}

// checkOffsets checks that the places of the twin that count as instructions are those of the original, in order.
func checkOffsets(t *testing.T, original *objfile.Wasm, twin *instrument.Twin) {
	t.Helper()
	bytes, err := io.ReadAll(twin.Module.Reader())
	check(t, err)
	rewritten, err := objfile.OpenWasm(objfile.FromBytes(bytes))
	check(t, err)
	instructions := func(w *objfile.Wasm) (offsets []objfile.FileOffset) {
		bodies, err := w.Bodies()
		check(t, err)
		for _, body := range bodies {
			d := w.Decode(body)
			for d.Next() {
				offsets = append(offsets, w.FileOffset(d.Offset))
			}
			check(t, d.Err())
		}
		return offsets
	}
	var mapped []objfile.FileOffset
	for _, offset := range instructions(rewritten) {
		if back, part := twin.ToOriginal(offset); part == instrument.AtInstruction {
			if mapped = append(mapped, back); twin.ToTwin(back) != offset {
				t.Fatalf("%#x of the twin is %#x, which is %#x", offset, back, twin.ToTwin(back))
			}
		}
	}
	if want := instructions(original); !slices.Equal(mapped, want) {
		t.Fatalf("the twin has %d instructions of the original's %d, or other ones", len(mapped), len(want))
	}
}

func FuzzRewrite(f *testing.F) {
	potions, err := examples.Files.ReadFile("potions.wasm")
	check(f, err)
	f.Add(potions)
	f.Fuzz(func(t *testing.T, module []byte) {
		original, err := objfile.OpenWasm(objfile.FromBytes(module))
		if err != nil {
			return
		}
		if twin, err := instrument.Rewrite(t.Context(), original, instrument.Options{Checks: allChecks}); err == nil {
			checkOffsets(t, original, twin)
		}
	})
}

func TestAgentIsUpToDate(t *testing.T) {
	rebuilt := filepath.Join(t.TempDir(), "agent.min.js")
	if output, err := exec.Command("node", "agent/build.mjs", rebuilt).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	if string(fixture.Read(t, rebuilt)) != instrument.Agent {
		t.Error("agent/agent.min.js is stale: run `go generate ./instrument`")
	}
}
