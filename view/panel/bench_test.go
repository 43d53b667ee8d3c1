//go:build !js

package panel

import (
	"testing"

	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/internal/pausetest"
)

// BenchmarkShowStop is the panel's own share of a step's repaint: the program's memory is cached.
func BenchmarkShowStop(b *testing.B) {
	run := pausetest.Start(b, fixture.Corpus(b, "sqlite-O0.wasm"), "sqlite3BtreeInsert")
	stop := run.Next()
	p := New(Hooks{}, liveSections...)
	for b.Loop() {
		p.Resumed()
		p.ShowStop(run.Context, stop)
	}
}
