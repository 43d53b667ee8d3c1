//go:build !js

package debugger_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/launch"
)

func returned(stop *debugger.Stop) (values []string) {
	for _, r := range stop.Returned {
		name := r.Function[strings.LastIndexAny(r.Function, ":.")+1:]
		values = append(values, name+" "+r.Value().Snapshot(dwarfeval.SnapshotOptions{}).Marked())
	}
	return values
}

func TestStepsShowWhatCallsReturn(t *testing.T) {
	const rustc = "rustc -g --edition 2021 --crate-type cdylib --target wasm32-unknown-unknown returns.rs"
	cpp := []string{
		"narrow -3", "wide -3298534883328", "huge 55340232221128654848", "length {value: 0.75}", "point {x: 3, y: 4.5}", "shared 41",
		"sides 4", "corner {x: 9, y: 0.5}", `label "` + strings.Repeat("a", 30) + `"`, "measure 30", "down 13",
	}
	rust := []string{"odd true", "half Some(-4)", "half None", "bytes [5, 6, 7]", "pair (3, true)", `word "pot"`, "list [4, 8]"}
	// The optimiser removes one call, and changes the other function's signature.
	without := func(values []string, gone string) []string {
		return slices.DeleteFunc(slices.Clone(values), func(value string) bool { return value == gone })
	}
	for name, c := range map[string]struct {
		recipe, first, invoke string
		want                  []string
	}{
		"C++":            {"$CXX -g returns.cpp -o returns.wasm", "returns.cpp@scalars", "", cpp},
		"optimised C++":  {"$CXX -g -O2 returns.cpp -o returns.wasm", "returns.cpp@scalars", "", without(cpp, "shared 41")},
		"Rust":           {rustc, "returns.rs@first", "run", rust},
		"optimised Rust": {rustc + " -O", "returns.rs@first", "run", without(rust, `word "pot"`)},
		"Zig": {
			"zig build-exe returns.zig -target wasm32-freestanding -fno-entry -rdynamic -fno-strip", "returns.zig@first", "run",
			[]string{"low 5", "odd true", "ratio 3.5", `word "pot"`},
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := start(t, fixture.Build(t, "testdata/returns", c.recipe), launch.Options{Target: "returns.wasm", Invoke: c.invoke}, c.first+" hits 1")
			var over []string
			for stop := r.stop(); r.where(stop) != "end"; over = append(over, returned(stop)...) {
				r.must(stop.Step(r.ctx, debugger.StepOver))
				stop = r.stop()
			}
			r.equal(over, c.want...)

			r.only(nil)
			var functions, out []string
			for _, value := range c.want {
				if function, _, _ := strings.Cut(value, " "); !slices.Contains(functions, function) {
					functions = append(functions, function)
					r.breakAt(function + " hits " + map[bool]string{false: "1", true: "<3"}[function == "half"])
				}
			}
			r.must(r.Restart(r.ctx))
			for range c.want {
				r.must(r.stop().Step(r.ctx, debugger.StepOut))
				stop := r.stop()
				out = append(out, returned(stop)...)
				r.resume(stop)
			}
			r.equal(out, c.want...)
		})
	}
}

func TestAStepThatEndsAtABreakpointOrPassesASleepKeepsItsValues(t *testing.T) {
	r := start(t, sleeps(t, "-O0"), launch.Options{Target: "sleeps.js"}, "sleeps.c@call hits 2", "sleeps.c@if hits 2", "sleeps.c@after hits 4")
	stop := r.step(r.stopAt("call"), over, "if")
	r.equal(returned(stop), "nap 111")
	r.resume(stop)
	stop = r.stopAt("after")
	r.equal(returned(stop))
	r.equal(returned(r.step(stop, over, "nap-return", "call")), "nap 121")
}
