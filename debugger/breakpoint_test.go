//go:build !js

package debugger_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/launch"
)

func startCounter(t testing.TB, breakpoints ...string) *rig {
	return start(t, counter(t), launch.Options{Target: "counter.wasm"}, breakpoints...)
}

func copies(t *testing.T) string {
	return fixture.Build(t, "testdata/copies", "$CXX -g -O0 copies.cpp -o copies.wasm")
}

func rust(t *testing.T) string {
	return fixture.Build(t, "testdata/rust", "rustc -g --edition 2021 --crate-type cdylib --target wasm32-unknown-unknown lib.rs")
}

func TestBreakpointsHitOnFirstLaunch(t *testing.T) {
	r := startCounter(t, "counter.c@prepare", "main")
	r.resume(r.stopAt("prepare"))
	stop := r.stopAt("main")
	r.expect(stop, "argc", "1")
	if !slices.Equal(stop.Breakpoints, []int{2}) || stop.Reason != debugger.ReasonBreakpoint {
		t.Errorf("%s %v", stop.Reason, stop.Breakpoints)
	}
	r.resume(stop)
	r.finish()
	r.equal([]string{r.output}, "total 45\n")
}

// The linker gives a module with shared memory a start function, which runs during instantiation.
func TestBreakpointHitsInTheStartFunction(t *testing.T) {
	dir := fixture.BuildFiles(t, map[string]string{"start.c": "int data = 5;\nint _start(void) { return data; }\n"},
		"clang-22 --target=wasm32 -nostdlib -g -matomics -mbulk-memory -Wl,--shared-memory,--max-memory=1048576 start.c -o start.wasm")
	r := start(t, dir, launch.Options{Target: "start.wasm"}, "__wasm_init_memory")
	r.equal(functions(r.stop(), 1), "__wasm_init_memory")
}

func TestBreakpointsByColumnAndOffsetAndMoved(t *testing.T) {
	r := startCounter(t, "counter.c@comment")
	stop := r.stopAt("visit")
	moved := r.Breakpoints()[0]
	if want := fmt.Sprintf("moved to line %d", stop.Frames[0].Line); !strings.Contains(moved.Note, want) {
		t.Errorf("the note is %q", moved.Note)
	}
	r.must(r.RemoveBreakpoint(r.ctx, moved.ID))
	r.breakAt(r.location("counter.c@two") + ":15")
	r.resume(stop)
	if stop = r.stopAt("two"); stop.Frames[0].Column < 15 {
		t.Errorf("stopped in column %d", stop.Frames[0].Column)
	}
	module, err := stop.Frames[0].Module.Symbols()
	r.must(err)
	call := stop.Frames[1].Offset
	r.breakAt(fmt.Sprintf("%#x", int64(module.Wasm.FileOffset(call))))
	r.resume(stop)
	if stop = r.stopAt("call"); stop.Frames[0].Offset != call {
		t.Errorf("stopped at %#x, want %#x", stop.Frames[0].Offset, call)
	}
}

func TestBreakpointsOnOneInstructionDoNotDisarmEachOther(t *testing.T) {
	r := startCounter(t, "visit", "counter.c@visit", "counter.c@comment if i == 5")
	stop := r.stopAt("visit")
	if !slices.Equal(stop.Breakpoints, []int{1, 2}) {
		t.Errorf("hit %v", stop.Breakpoints)
	}
	r.must(r.RemoveBreakpoint(r.ctx, 1))
	r.resume(stop)
	stop = r.stop()
	r.expect(stop, "i", "1")
	disabled := r.Breakpoints()[0].BreakpointSpec
	disabled.Disabled = true
	if b, err := r.UpdateBreakpoint(r.ctx, 2, disabled); err != nil || b.HitCount != 2 {
		t.Errorf("disabled: %+v, %v", b, err)
	}
	r.resume(stop)
	r.equal(r.collect(1, "i"), "5")
	r.finish()
}

func TestConditionsHitCountsAndLogpoints(t *testing.T) {
	r := startCounter(t, "visit hits %2 if i > 3 && node->key == 7", "counter.c@two hits >=9 log i={i} node={*node} {{")
	r.equal(r.collect(3, "i"), "5", "7", "9")
	r.finish()
	r.equal(r.logs, "i=8 node={key: 7, next: 0x0} {", "i=9 node={key: 7, next: 0x0} {")
	if hits := r.Breakpoints()[0].HitCount; hits != 6 {
		t.Errorf("%d hits", hits)
	}
}

func TestConditionThatCannotBeEvaluatedStopsAndSaysWhy(t *testing.T) {
	r := startCounter(t, "visit if 12 / (i - 2) == 99", "counter.c@main if nobody == 1")
	for _, want := range []struct{ marker, why string }{{"main", "nobody"}, {"visit", "zero"}} {
		stop := r.stopAt(want.marker)
		if !strings.Contains(stop.Description, "cannot evaluate") || !strings.Contains(stop.Description, want.why) {
			t.Errorf("the description is %q", stop.Description)
		}
		r.resume(stop)
	}
	r.finish()
}

func TestFalseConditionsCostNoRoundTrips(t *testing.T) {
	r := start(t, counter(t), launch.Options{Target: "counter.wasm", Args: []string{"2000"}}, "visit if i == 1999 && node->key == 7")
	r.expect(r.stop(), "i", "1999")
	if calls := debugger.Calls(r.Session); calls > 100 {
		t.Errorf("%d protocol calls for 2000 hits", calls)
	}
}

func TestUnboundBreakpointsAreNamedWithNearMatches(t *testing.T) {
	r := startCounter(t, "vizit", "cuonter.c:12", "counter.c:9999", "0xffffff")
	r.finish()
	message := fmt.Sprint(r.Unbound())
	for _, want := range []string{"vizit never bound", "visit", "counter.c", "at or after line 9999", "0xffffff"} {
		if !strings.Contains(message, want) {
			t.Errorf("%q lacks %q", message, want)
		}
	}
}

func TestBreakpointsBindInEveryCopy(t *testing.T) {
	t.Run("template and inlined", func(t *testing.T) {
		r := start(t, copies(t), launch.Options{Target: "copies.wasm"}, "copies.cpp@template", "note")
		r.equal(r.collect(2, "a"), "1", "2.5")
		r.equal(r.collect(2, "n"), "7", "8")
		r.finish()
	})
	t.Run("Rust closure and generic", func(t *testing.T) {
		options := launch.Options{Target: "lib.wasm", Invoke: "closures", InvokeArgs: []string{"5"}}
		r := start(t, rust(t), options, "lib.rs@closure", "lib.rs@apply")
		r.equal(r.collect(1, "value"), "1")
		r.equal(r.collect(2, "n"), "10", "20")
		r.equal(r.collect(1, "value"), "40")
		r.equal(r.collect(1, "n"), "40")
		r.equal([]string{await[debugger.Exited](r).Result}, "47")
	})
}

func TestBreakpointAddedToARunningLoopHits(t *testing.T) {
	r := start(t, counter(t), launch.Options{Target: "counter.wasm", Args: []string{"-1"}}, "main")
	r.resume(r.stop())
	r.breakAt("counter.c@call if i > 3")
	r.expect(r.stopAt("call"), "rounds", "-1")
}
