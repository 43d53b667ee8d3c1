//go:build !js

package debugger_test

import (
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/launch"
)

func startCorpus(t testing.TB, module string, breakpoints ...string) *rig {
	path := fixture.Corpus(t, module)
	return start(t, filepath.Dir(path), launch.Options{Target: filepath.Base(path)}, breakpoints...)
}

// BenchmarkHit times a breakpoint in a hot loop that never stops. A message with a struct needs a pause for each hit.
func BenchmarkHit(b *testing.B) {
	for _, engine := range []struct{ name, target string }{{"Chrome", "counter.wasm"}, {"Node", "counter.mjs"}} {
		for _, kind := range []struct{ name, breakpoint string }{
			{"condition", "visit if i < 0 && node->key == 7"},
			{"count", "visit hits 2000000000"},
			{"log", "visit log {i} and {node->key}"},
			{"log-struct", "visit log {*node}"},
		} {
			b.Run(engine.name+"/"+kind.name, func(b *testing.B) {
				options := launch.Options{Target: engine.target, Args: []string{strconv.Itoa(b.N)}}
				r := start(b, counter(b), options, "main", kind.breakpoint)
				stop := r.stop()
				b.ResetTimer()
				r.resume(stop)
				r.finish()
				b.StopTimer()
				b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "hits/s")
			})
		}
	}
}

// stepAndLook steps, and reads the collapsed view of the variables.
func (r *rig) stepAndLook(stop *debugger.Stop, kind debugger.StepKind) *debugger.Stop {
	r.must(stop.Step(r.ctx, kind))
	stop = r.stop()
	values, err := stop.Frames[0].Variables()
	r.must(err)
	for _, value := range values {
		value.Snapshot(dwarfeval.SnapshotOptions{})
	}
	return stop
}

// BenchmarkStepSQLite steps into everything that the program, or one function, does, with the locals. The
// interpreter is the worst case: unoptimised it has 9,000 locals, and V8 looks each one up in a table of all
// its instructions.
func BenchmarkStepSQLite(b *testing.B) {
	benchmarkSteps(b, debugger.StepInto, "main", "sqlite3_exec", "sqlite3BtreeInsert", "sqlite3RunParser", "sqlite3VdbeExec")
}

// BenchmarkStepOverSQLite steps over the lines of a function, which also reads what its calls return.
func BenchmarkStepOverSQLite(b *testing.B) { benchmarkSteps(b, debugger.StepOver, "sqlite3RunParser") }

func benchmarkSteps(b *testing.B, kind debugger.StepKind, starts ...string) {
	for _, module := range []string{"sqlite-O0.wasm", "sqlite-O2.wasm"} {
		for _, function := range starts {
			b.Run(module+"/"+function, func(b *testing.B) {
				r := startCorpus(b, module, function)
				stop := r.stop()
				var times []time.Duration
				for b.Loop() {
					began := time.Now()
					stop = r.stepAndLook(stop, kind)
					times = append(times, time.Since(began))
					if !slices.Contains(functions(stop, len(stop.Frames)), function) {
						b.StopTimer()
						r.resume(stop) // to its next call
						stop = r.stop()
						b.StartTimer()
					}
				}
				slices.Sort(times)
				b.ReportMetric(times[len(times)/2].Seconds()*1e3, "median-ms")
				b.ReportMetric(times[len(times)*95/100].Seconds()*1e3, "p95-ms")
			})
		}
	}
}
