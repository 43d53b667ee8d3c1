//go:build !js

package debugger_test

import (
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/launch"
)

func TestFaultsStopAtTheirLineWithVariables(t *testing.T) {
	dir := fixture.Build(t, "testdata/traps", "$CC -g -O0 traps.c -o traps.wasm && emcc -g -O0 traps.c -o emscripten.js")
	for _, test := range []struct{ target, fault, variable, value, description string }{
		{"traps.wasm", "divide", "top + bottom", "12", "divide by zero"},
		{"traps.wasm", "load", "(unsigned)wild", "4294967280", "out of bounds"},
		{"traps.wasm", "assert", "level", "5", "level < 3"},
		{"emscripten.js", "load", "(unsigned)wild", "4294967280", "out of bounds"},
		{"emscripten.js", "assert", "level", "5", "level < 3"},
		{"emscripten.js", "abort", "why", "6", "abort() was called"},
	} {
		t.Run(test.target+"/"+test.fault, func(t *testing.T) {
			r := start(t, dir, launch.Options{Target: test.target, Args: []string{test.fault}})
			stop := r.stopAt(test.fault)
			if stop.Reason != debugger.ReasonTrap || !strings.Contains(stop.Description, test.description) {
				t.Errorf("%s: %s", stop.Reason, stop.Description)
			}
			r.expect(stop, test.variable, test.value)
			r.resume(stop) // It stops once, however often it is rethrown.
			if exit := await[debugger.Exited](r); exit == (debugger.Exited{}) {
				t.Error("the program ended well")
			}
		})
	}
}

func TestRustPanicStopsAtItsLine(t *testing.T) {
	r := start(t, rust(t), launch.Options{Target: "lib.wasm", Invoke: "pick", InvokeArgs: []string{"7"}})
	r.expect(r.stopAt("pick"), "index", "7")
}

func TestTrapThatJavaScriptCatchesStopsEachTime(t *testing.T) {
	r := start(t, pages(t), launch.Options{Target: "idle.html"})
	r.printed("ready")
	r.inPage(`await load('plain.wasm');
		for (const where of [-8, -4]) try { try { JSON.parse('{') } catch {} wasm.peek(where) } catch {}
		console.log('survived')`)
	r.equal(r.collect(2, "(int)where"), "-8", "-4")
	r.printed("survived")
}

// V8 cannot pause at a stack overflow, but it does give the stack.
func TestStackOverflowIsReportedWithItsStack(t *testing.T) {
	dir := fixture.BuildFiles(t, map[string]string{"deep.c": "int down(int n) { return down(n + 1) + 1; }\nint main(void) { return down(0); }\n"},
		"$CC -g -O0 deep.c -Wl,-z,stack-size=64000000 -o deep.wasm")
	r := start(t, dir, launch.Options{Target: "deep.wasm"})
	if overflow := await[debugger.Uncaught](r); !overflow.Trap || overflow.Stack[1].Function != "down" || overflow.Stack[1].Line != 1 {
		t.Errorf("%s at %+v", overflow.Text, overflow.Stack[1])
	}
	if exit := await[debugger.Exited](r); !strings.Contains(exit.Failure, "call stack size") {
		t.Error(exit)
	}
}

func TestBreakpointHitsAfterATrapHasCutAStepShort(t *testing.T) {
	r := start(t, pages(t), launch.Options{Target: "idle.html"}, "peek")
	r.printed("ready")
	r.inPage("await load('plain.wasm'); for (const where of [-8, 4]) try { wasm.peek(where) } catch {}")
	stop := r.step(r.stopAt("peek"), over, "peek")
	r.resume(stop)
	if next := r.stopAt("peek"); stop.Reason != debugger.ReasonTrap || next.Reason != debugger.ReasonBreakpoint {
		t.Errorf("the stops are for a %s and a %s", stop.Reason, next.Reason)
	}
}
