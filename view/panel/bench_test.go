//go:build !js

package panel

import (
	"maps"
	"slices"
	"testing"

	"github.com/wasmscope/wasmscope/inspect"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/internal/pausetest"
)

// BenchmarkShowStop is the panel's own share of a step's repaint: the program's memory is cached.
func BenchmarkShowStop(b *testing.B) {
	run := pausetest.Start(b, fixture.Corpus(b, "sqlite-O0.wasm"), "sqlite3BtreeInsert")
	stop := run.Next()
	model := inspect.New(inspect.Options{})
	New(model, Hooks{}, slices.Collect(maps.Keys(painters))...)
	for b.Loop() {
		model.Deselect()
		model.SelectStop(run.Context, stop, 0)
	}
}
