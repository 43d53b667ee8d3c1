//go:build !js

package debugger_test

import (
	"math/rand/v2"
	"testing"

	"github.com/wasmscope/wasmscope/debugger"
)

// A step that V8 passes over ranges for, or runs to breakpoints, must end where one that pauses at every
// instruction does.
func TestShortcutsOfStepsChangeNothing(t *testing.T) {
	for _, module := range []string{"sqlite-O0.wasm", "sqlite-O2.wasm"} {
		t.Run(module, func(t *testing.T) {
			r := startCorpus(t, module, "sqlite3GetToken hits 3")
			type place struct {
				debugger.Position
				offset int64
				depth  int
			}
			walk := func() (path []place) {
				random := rand.New(rand.NewPCG(1, 2))
				kinds := []debugger.StepKind{over, over, over, over, over, into, into, into, into, into, into, out}
				stop := r.stop()
				for range 150 {
					kind := kinds[random.IntN(len(kinds))]
					if kind == out && len(stop.Frames) < 16 {
						kind = into
					}
					r.must(stop.Step(r.ctx, kind))
					stop = r.stop()
					path = append(path, place{stop.Frames[0].Position, int64(stop.Frames[0].Offset), len(stop.Frames)})
				}
				return path
			}
			quick := walk()
			debugger.ForbidShortcuts(r.Session)
			r.must(r.Restart(r.ctx))
			for i, want := range walk() {
				if quick[i] != want {
					t.Fatalf("step %d ended at %+v, want %+v", i, quick[i], want)
				}
			}
		})
	}
}
