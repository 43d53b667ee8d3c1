//go:build !js

package debugger_test

import (
	"maps"
	"testing"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/launch"
)

// passes runs a program to its end, and checks how often a logpoint hits at each of some locations.
func (r *rig) passes(want map[string]int) {
	r.Helper()
	for location := range want {
		r.breakAt(location + " log " + location)
	}
	r.must(r.Start(r.ctx))
	if exit := await[debugger.Exited](r); exit.Code != 0 || exit.Failure != "" {
		r.Fatal(exit)
	}
	got := map[string]int{}
	for _, location := range r.logs {
		got[location]++
	}
	if !maps.Equal(got, want) {
		r.Errorf("the hits are %v, want %v", got, want)
	}
}

// only removes all breakpoints, so that what follows is the step's own doing.
func (r *rig) only(stop *debugger.Stop) *debugger.Stop {
	for _, b := range r.Breakpoints() {
		r.must(r.RemoveBreakpoint(r.ctx, b.ID))
	}
	return stop
}

func sleeps(t *testing.T, flags string) string {
	return fixture.Build(t, "testdata/sleeps", "emcc-121 -g -sASYNCIFY "+flags+" sleeps.c -o sleeps.js")
}

func TestAsyncifyMakesNoHitsOfItsOwn(t *testing.T) {
	options := launch.Options{Target: "sleeps.js"}
	prepare(t, sleeps(t, "-O0"), options).passes(map[string]int{
		"nap": 5, "sleeps.c@before": 5, "sleeps.c@sleep": 5, "sleeps.c@after": 5, "sleeps.c@for": 1, "sleeps.c@call": 3, "sleeps.c@if": 3,
		"sleeps.c@odd": 1, "sleeps.c@even": 2, "sleeps.c@last-sleep": 1, "sleeps.c@nest": 2, "sleeps.c@print": 1, "main": 1,
	})
	prepare(t, sleeps(t, "-O2"), options).passes(map[string]int{"nap": 5, "sleeps.c@sleep": 5, "sleeps.c@last-sleep": 1, "sleeps.c@print": 1})
}

func TestStepsFollowACallThroughItsSleep(t *testing.T) {
	r := start(t, sleeps(t, "-O0"), launch.Options{Target: "sleeps.js"}, "nap")
	stop := r.step(r.only(r.stopAt("before")), over, "sleep", "after", "nap-return", "call", "if", "even")
	stop = r.step(r.step(stop, over, "for", "call"), into, "before")
	stop = r.step(r.step(stop, out, "call"), over, "if", "odd")
	r.must(stop.RunTo(r.ctx, r.location("sleeps.c@last-sleep")))
	stop = r.step(r.step(r.stopAt("last-sleep"), over, "nested"), into, "bottom")
	stop = r.step(stop, over, "nest", "nest-return")
	r.equal(functions(stop, 2), "nest", "main")
}

func TestCoroutinesHitAndStepAsTheirSourceReads(t *testing.T) {
	for target, recipe := range map[string]string{
		"coroutines.wasm": "$CXX -g -std=c++20 coroutines.cpp -o coroutines.wasm",
		"coroutines.js":   "em++ -g -std=c++20 -fwasm-exceptions coroutines.cpp -o coroutines.js",
	} {
		t.Run(target, func(t *testing.T) {
			dir, options := fixture.Build(t, "testdata/coroutines", recipe), launch.Options{Target: target}
			prepare(t, dir, options).passes(map[string]int{
				"count": 2, "coroutines.cpp@total": 2, "coroutines.cpp@for": 2, "coroutines.cpp@await": 4, "coroutines.cpp@add": 4, "coroutines.cpp@print": 2,
				"lazy": 1, "coroutines.cpp@lazy-first": 1, "coroutines.cpp@outer": 1, "coroutines.cpp@inner": 2, "coroutines.cpp@lazy-await": 4,
			})

			r := start(t, dir, options, "count hits 2") // The other task is resumed first.
			stop := r.step(r.only(r.stopAt("total")), over, "for", "await", "add")
			r.expect(stop, "total", "200")
			stop = r.step(stop, over, "for", "await", "add", "for", "print")
			r.expect(stop, "total", "211")
			r.must(stop.RunTo(r.ctx, r.location("coroutines.cpp@ready")))
			// A task that finishes has nothing to wait for.
			stop = r.stopAt("ready")
			for steps := 0; stop.Frames[0].Function != "main"; steps++ {
				r.must(stop.Step(r.ctx, over))
				if stop = r.stop(); steps > 1 {
					t.Fatalf("the end of the task led to %s", r.where(stop))
				}
			}
		})
	}
}

// With four states, LLVM's switch does not start at the first. With tail calls, a frame is replaced as it suspends.
func TestGeneratorsThatAwaitHitAndStepAsTheirSourceReads(t *testing.T) {
	for _, flag := range []string{"-mno-tail-call", "-mtail-call"} {
		t.Run(flag, func(t *testing.T) {
			dir := fixture.Build(t, "testdata/coroutines", "$CXX -g -std=c++20 "+flag+" generator.cpp -o generator.wasm")
			r := prepare(t, dir, launch.Options{Target: "generator.wasm"})
			r.passes(map[string]int{
				"evens": 2, "twice": 4, "generator.cpp@for": 2, "generator.cpp@await": 4, "generator.cpp@yield": 4, "generator.cpp@print": 3, "generator.cpp@return": 1,
			})

			r.only(nil)
			r.breakAt("generator.cpp@await if i == 2")
			r.must(r.Restart(r.ctx))
			r.step(r.stopAt("await"), over, "yield", "print", "for", "return", "drive")
		})
	}
}

func TestStepsFollowACallThatJSPISuspends(t *testing.T) {
	dir := fixture.Build(t, "testdata/sleeps", "emcc -g -sJSPI sleeps.c -o sleeps.js && echo '<script src=sleeps.js></script>' > sleeps.html")
	r := start(t, dir, launch.Options{Target: "sleeps.html"}, "sleeps.c@call hits 1")
	stop := r.step(r.stopAt("call"), over, "if") // The first suspension leaves the JavaScript that called main behind.
	r.equal(returned(stop), "nap 101")
	stop = r.step(r.step(stop, over, "even", "for", "call"), into, "before")
	r.step(stop, over, "sleep", "after")
}

func TestAsyncRustHitsAndStepsAsItsSourceReads(t *testing.T) {
	dir := fixture.Build(t, "testdata/futures", "rustc -g --edition 2021 --crate-type cdylib --target wasm32-unknown-unknown futures.rs")
	options := launch.Options{Target: "futures.wasm", Invoke: "run"}
	prepare(t, dir, options).passes(map[string]int{
		"futures.rs@sum": 2, "futures.rs@await": 2, "futures.rs@nested": 2, "futures.rs@inner-await": 2, "futures.rs@looped": 4, "futures.rs@result": 2,
	})

	r := start(t, dir, options, "futures.rs@sum hits 2") // The other task is polled first.
	stop := r.step(r.only(r.stopAt("sum")), over, "await", "nested")
	r.expect(stop, "sum", "200")
	r.must(stop.RunTo(r.ctx, r.location("futures.rs@inner-await")))
	stop = r.step(r.stopAt("inner-await"), over, "inner-result")
	r.expect(stop, "id", "2")
	r.step(stop, over, "inner-end", "nested")
}
