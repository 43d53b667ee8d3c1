//go:build !js

package debugger_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/launch"
)

const (
	over = debugger.StepOver
	into = debugger.StepInto
	out  = debugger.StepOut
)

func startSteps(t *testing.T, breakpoints ...string) *rig {
	dir := fixture.Build(t, "testdata/steps", "$CC -g -O0 steps.c -o steps.wasm")
	return start(t, dir, launch.Options{Target: "steps.wasm"}, breakpoints...)
}

// The loop on one line runs a hundred million instructions, which single-stepping would take minutes over.
func TestStepOverVisitsEachLineOnce(t *testing.T) {
	r := startSteps(t, "main")
	stop := r.step(r.stopAt("main-add"), over, "main-twice", "main-printf", "main-factorial", "main-descend",
		"main-qsort", "main-loop", "main-after", "main-return")
	r.expect(stop, "total", "64")
	r.must(stop.Step(r.ctx, over))
	r.finish()
}

func TestStepIntoAndOutOfCallsInlinedCallsAndCallbacks(t *testing.T) {
	r := startSteps(t, "main")
	stop := r.step(r.stopAt("main-add"), into, "add")
	r.expect(stop, "a + b", "7")
	stop = r.step(stop, into, "add-return", "main-add", "main-twice", "twice")
	if r.equal(functions(stop, 2), "twice", "main"); !stop.Frames[0].Inlined {
		t.Error("twice is not marked as inlined")
	}
	stop = r.step(stop, out, "main-twice")
	stop = r.step(stop, into, "main-printf", "main-factorial") // through libc and the host's JavaScript
	r.must(stop.RunTo(r.ctx, r.location("steps.c@main-qsort")))
	stop = r.step(r.stopAt("main-qsort"), into, "compare")
	r.must(stop.Step(r.ctx, out))
	if got := r.where(r.stop()); got != "main-qsort" && got != "main-loop" {
		t.Errorf("stepping out of the callback led to %s", got)
	}
}

func TestStepsKeepRecursiveCallsApart(t *testing.T) {
	r := startSteps(t, "steps.c@main-factorial")
	stop := r.stopAt("main-factorial")
	for _, n := range []string{"4", "3", "2"} { // The whole function is one line.
		stop = r.step(stop, into, "factorial")
		r.expect(stop, "n", n)
	}
	for _, n := range []string{"3", "4"} {
		stop = r.step(stop, over, "factorial")
		r.expect(stop, "n", n)
	}
	r.must(stop.RunTo(r.ctx, r.location("steps.c@descend-call")))
	stop = r.step(r.stopAt("descend-call"), over, "descend-return")
	r.expect(stop, "depth * 10 + below", "33")
}

func TestBreakpointsAndLogpointsActDuringSteps(t *testing.T) {
	r := startSteps(t, "main", "steps.c@twice-return", "steps.c@descend-return log depth {depth}", "steps.c@main-qsort log {total}")
	stop := r.step(r.stopAt("main-add"), over, "main-twice", "twice-return")
	if stop.Reason != debugger.ReasonBreakpoint {
		t.Errorf("the reason is %s", stop.Reason)
	}
	r.step(stop, over, "main-twice", "main-printf", "main-factorial", "main-descend", "main-qsort")
	r.equal(r.logs, "depth 0", "depth 1", "depth 2", "depth 3", "49")
}

func TestSkipListCanBeChanged(t *testing.T) {
	r := startSteps(t, "main")
	r.SetSkipList(append(r.SkipList(), "ad*", "twice"))
	r.step(r.stopAt("main-add"), into, "main-twice", "main-printf")
}

func TestInstructionStepAndRunTo(t *testing.T) {
	r := startSteps(t, "add")
	stop := r.stopAt("add")
	module, err := stop.Frames[0].Module.Symbols()
	r.must(err)
	body, _ := module.Wasm.BodyAt(stop.Frames[0].Offset)
	for code := module.Wasm.Decode(body); code.Next() && code.End() < body.End-1; {
		if code.Offset == stop.Frames[0].Offset {
			r.must(stop.Step(r.ctx, debugger.StepInstruction))
			if stop = r.stop(); stop.Frames[0].Offset != code.End() {
				t.Fatalf("stepped from %#x to %#x, want %#x", code.Offset, stop.Frames[0].Offset, code.End())
			}
		}
	}
	if err := stop.RunTo(r.ctx, "nowhere.c:3"); err == nil || !strings.Contains(err.Error(), "nowhere.c") {
		t.Errorf("running to nowhere: %v", err)
	}
	r.must(stop.RunTo(r.ctx, "descend"))
	if err := stop.Resume(r.ctx); !errors.Is(err, debugger.ErrResumed) {
		t.Errorf("resuming twice: %v", err)
	}
	r.resume(r.stopAt("descend")) // The goal is gone, or the recursion would stop again.
	r.finish()
}

func TestStepsInOptimisedCodeEndOnlyInTheProgramsLines(t *testing.T) {
	dir := fixture.Build(t, "testdata/steps", "$CC -g -O2 -c steps.c && $CC -g steps.o -o steps.wasm")
	r := start(t, dir, launch.Options{Target: "steps.wasm"}, "main")
	var visited []string
	for stop := r.stop(); len(visited) < 100; stop = r.stop() {
		if visited = append(visited, r.where(stop)); !strings.HasPrefix(r.where(stop), "main") {
			t.Fatalf("stepping over went to %q", visited)
		} else if r.where(stop) == "main-return" {
			break
		}
		r.must(stop.Step(r.ctx, over))
	}
	for _, want := range []string{"main-twice", "main-printf", "main-descend", "main-loop", "main-return"} {
		if !slices.Contains(visited, want) {
			t.Errorf("%s is not among %q", want, visited)
		}
	}
}

func TestStepsCrossBetweenJavaScriptAndWasm(t *testing.T) {
	r := start(t, pages(t), launch.Options{Target: "idle.html"}, "relay")
	r.printed("ready")
	r.inPage("await load('plain.wasm'); drive(5); drive(6)")
	stop := r.step(r.stopAt("relay"), into, "callback", "scale")
	r.equal(functions(stop, 4), "scale", "callback", "relay", "drive")
	source, err := stop.Frames[1].Source(r.ctx)
	if err != nil || !stop.Frames[1].JavaScript || !strings.Contains(string(source.Text), "wasm.scale(n)") {
		t.Errorf("the JavaScript frame is %+v, %v", stop.Frames[1].Position, err)
	}
	stop = r.step(stop, out, "callback-return", "relay")
	r.resume(r.step(stop, over, "relay-return", "drive-return"))

	r.SetSkipList([]string{"callback"})
	r.step(r.step(r.stopAt("relay"), into, "scale"), out, "relay")
}

func TestStepsPassThroughStandardLibraries(t *testing.T) {
	t.Run("C++", func(t *testing.T) {
		r := start(t, copies(t), launch.Options{Target: "copies.wasm"}, "main")
		stop := r.step(r.stopAt("vector"), into, "push", "template", "push", "double")
		r.step(r.step(stop, over, "sort"), into, "lambda")
	})
	t.Run("Rust", func(t *testing.T) {
		r := start(t, rust(t), launch.Options{Target: "lib.wasm", Invoke: "closures", InvokeArgs: []string{"5"}}, "lib.rs@sum")
		r.expect(r.step(r.stopAt("sum"), into, "closure"), "n", "10")
	})
}

func TestPauseInterruptsALoop(t *testing.T) {
	r := start(t, counter(t), launch.Options{Target: "counter.wasm", Args: []string{"-1"}}, "counter.c@main")
	r.resume(r.stopAt("main"))
	for range 3 {
		r.must(r.Pause(r.ctx))
		stop := r.stop()
		inMain := slices.IndexFunc(stop.Frames, func(f *debugger.Frame) bool { return f.Function == "main" })
		if stop.Reason != debugger.ReasonPause || inMain < 0 || stop.Thread.State() != debugger.Paused {
			t.Fatalf("%s in %q", stop.Reason, functions(stop, 5))
		}
		r.resume(stop)
	}
}

// Logpoints and steps pause all the time, and V8 drops a request to pause that comes meanwhile.
func TestEachRequestToPauseGivesOneStop(t *testing.T) {
	r := start(t, counter(t), launch.Options{Target: "counter.wasm", Args: []string{"-1"}}, "main", "visit log {i}")
	stop := r.stop()
	for round := range 60 {
		if round%2 == 0 {
			r.resume(stop)
		} else {
			r.must(stop.RunTo(r.ctx, "scalars")) // which is never called
		}
		for range round % 3 {
			await[debugger.Logged](r)
		}
		r.must(r.Pause(r.ctx))
		if stop = r.stop(); stop.Reason != debugger.ReasonPause {
			t.Fatalf("stopped for %s", stop.Reason)
		}
	}
}
