//go:build !js

package extension_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/wasmscope/wasmscope/internal/browsertest"
	"github.com/wasmscope/wasmscope/internal/fixture"
)

func TestPluginRunsInNode(t *testing.T) {
	var firstPage strings.Builder
	for i := range 100 {
		fmt.Fprintf(&firstPage, "  [%d] = 0\n", i)
	}
	want := `ship
PARAMETER Parcel parcel
PARAMETER int distance
LOCAL int price
GLOBAL int shipped
GLOBAL int[250] ledger
price = 34 (number, 4 B in memory)
price > 3 = true (boolean, 0 B in memory)
parcel = {zone: 66 'B', weight: 2.5, fragile: 1, priority: 5, count: 2} (object, 24 B in memory)
  zone = 66 'B'
  weight = 2.5
  fragile = 1
  priority = 5
  count = 2
  [[Padding]] = 12 B + 4 bits padding at 1–7, 16.4–17, 20–23
ledger = [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, …] (object, 1000 B in memory)
` + firstPage.String() + `  [100 … 199] =
  [200 … 249] =
ledger[249] = 34 (number, 4 B in memory)
price = 1 fails: cannot assign to price: DevTools lets a plugin only read memory: edit the value in the wasmscope pane, while it is attached
`
	folder := browsertest.Bundle(t, "plugin")
	// A Go that postlink was not verified with makes the core as it was linked, so that must work too.
	unrewritten := t.TempDir()
	if err := errors.Join(os.CopyFS(unrewritten, os.DirFS(folder)),
		os.WriteFile(filepath.Join(unrewritten, "core.wasm"), fixture.Read(t, folder, "../extension-linked.wasm"), 0o600)); err != nil {
		t.Fatal(err)
	}
	for _, c := range [][2]string{{folder, "post.wasm"}, {folder, "compacted.wasm"}, {folder, "split.wasm"}, {unrewritten, "compacted.wasm"}, {unrewritten, "split.wasm"}} {
		plugin, module := filepath.Join(c[0], "index.mjs"), c[1]
		got, err := exec.CommandContext(t.Context(), "node", "testdata/plugin.mjs", plugin, filepath.Join(buildPost(t), module),
			fmt.Sprint("/post.c:", postLine(t, "returns price")),
			"price", "price > 3", "parcel", "ledger", "ledger[249]", "price = 1").CombinedOutput()
		if diff := cmp.Diff(want, string(got)); err != nil || diff != "" {
			t.Fatalf("%s with %s: %v\n%s", module, plugin, err, diff)
		}
	}
}
