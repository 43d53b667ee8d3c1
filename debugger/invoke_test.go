//go:build !js

package debugger_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/launch"
)

func callees(t testing.TB) string {
	return fixture.Build(t, "testdata/calls", `
		$CC -g plain.c -o plain.wasm
		emcc -g -sALLOW_MEMORY_GROWTH -sINITIAL_MEMORY=1MB plain.c -o em.js
		emcc -g -pthread plain.c -o shared.js
		emcc-121 -g -O2 -msimd128 -sASYNCIFY optimised.c -o sleepy.js
		$CC -g -O2 -msimd128 optimised.c -o optimised.wasm
		$CC -g -O2 -msimd128 -Wl,--export=__stack_pointer optimised.c -o exported.wasm
		$CXX -g shapes.cpp -o shapes.wasm
		em++ -g -fwasm-exceptions shapes.cpp -o throws.js
		em++ -g -fexceptions shapes.cpp -o invokes.js
		rustc --edition 2021 -g --target wasm32-unknown-unknown --crate-type cdylib kinds.rs -o rust.wasm
		zig build-exe kinds.zig -target wasm32-freestanding -fno-entry -rdynamic -femit-bin=zig.wasm`)
}

// ask evaluates an expression that may call. What is wanted is its text, or "!" and a part of its error.
func (r *rig) ask(stop *debugger.Stop, expression, want string) {
	r.Helper()
	var got string
	value, err := stop.Frames[stop.Focus].EvaluateOnce(r.ctx, expression)
	if err == nil {
		got = value.Snapshot(dwarfeval.SnapshotOptions{}).Marked()
	}
	if part, fails := strings.CutPrefix(want, "!"); fails && (err == nil || !strings.Contains(err.Error(), part)) || !fails && got != want {
		r.Errorf("%s = %s (%v), want %s", expression, got, err, want)
	}
}

// askAll evaluates the expressions that a source lists in its comments.
func (r *rig) askAll(stop *debugger.Stop, source string) {
	r.Helper()
	_, listed, found := strings.Cut(string(fixture.Read(r, r.dir, source)), "\n//? ")
	if !found {
		r.Fatalf("%s lists no expressions", source)
	}
	for entry := range strings.SplitSeq(listed, "\n//? ") {
		line, _, _ := strings.Cut(entry, "\n")
		expression, want, _ := strings.Cut(line, " => ")
		r.ask(stop, expression, want)
	}
}

func TestCallsLeaveALeafUnharmed(t *testing.T) {
	for _, target := range []string{"plain.wasm", "em.js", "shared.js"} {
		t.Run(target, func(t *testing.T) {
			r := start(t, callees(t), launch.Options{Target: target}, "plain.c@leaf", "add")
			stop := r.stopAt("leaf")
			r.askAll(stop, "plain.c")
			if target == "shared.js" {
				r.ask(stop, "divide(0)", "!its writes stay")
				r.ask(stop, "count", "99")
			} else {
				r.ask(stop, "dive(0)", "!it trapped")
				r.ask(stop, "check(0)", "!its writes were undone")
				r.ask(stop, "quit()", "!it would end the program")
				r.ask(stop, "count", "4")
			}
			if target == "plain.wasm" {
				r.ask(stop, `exists("/a")`, "!cannot be used while the program is paused")
			}
			if _, err := stop.Frames[0].Evaluate("bump()"); err == nil || !strings.Contains(err.Error(), "called only by") {
				t.Errorf("what is evaluated at each stop made a call: %v", err)
			}
			r.resume(stop)
			r.resume(r.stop()) // in add, which no call of ours has stopped in
			r.finish()
			if !strings.Contains(r.output, "node 40\n") || !strings.Contains(r.output, "result 46, then 55\n") {
				t.Errorf("the program printed %q", r.output)
			}
		})
	}
}

func TestCallsThatNeverReturnAreEnded(t *testing.T) {
	for _, target := range []string{"plain.wasm", "em.js"} {
		t.Run(target, func(t *testing.T) {
			t.Parallel()
			r := start(t, callees(t), launch.Options{Target: target}, "plain.c@leaf")
			stop := r.stopAt("leaf")
			r.ask(stop, "spin()", "!it did not return within 5s")
			r.ask(stop, "count", "3")
			r.resume(stop)
			r.finish()
			r.printed("result 46, then 55\n")
		})
	}
}

func TestCallsOfCPlusPlus(t *testing.T) {
	for _, target := range []string{"shapes.wasm", "throws.js", "invokes.js"} {
		t.Run(target, func(t *testing.T) {
			r := start(t, callees(t), launch.Options{Target: target}, "shapes.cpp@main", "shapes.cpp@area")
			stop := r.stopAt("main")
			r.askAll(stop, "shapes.cpp")
			if target != "shapes.wasm" {
				r.ask(stop, "careful(3)", "-3")
				r.ask(stop, "risky(3)", "!it threw")
			}
			r.resume(stop)
			stop = r.stopAt("area")
			r.ask(stop, "tag() + size()", "18")
			r.resume(stop)
			r.finish()
			r.printed("area 16, n 0\n")
		})
	}
}

func TestCallsOfRustAndZig(t *testing.T) {
	for _, test := range [][3]string{{"rust.wasm", "kinds.rs", "-2"}, {"zig.wasm", "kinds.zig", "6"}} {
		t.Run(test[0], func(t *testing.T) {
			r := start(t, callees(t), launch.Options{Target: test[0], Invoke: "go"}, test[1]+"@go")
			stop := r.stopAt("go")
			r.askAll(stop, test[1])
			r.resume(stop)
			r.equal([]string{await[debugger.Exited](r).Result}, test[2])
		})
	}
}

func TestCallsOfOptimisedCode(t *testing.T) {
	for target, also := range map[string][2]string{
		"optimised.wasm": {"lanes(4)", "!-Wl,--export=__stack_pointer"},
		"exported.wasm":  {"lanes(4)", "8"},
		"sleepy.js":      {"nap()", "!it would suspend the program"},
	} {
		r := start(t, callees(t), launch.Options{Target: target}, "report")
		stop := r.stop()
		r.askAll(stop, "optimised.c")
		r.ask(stop, also[0], also[1])
		r.resume(stop)
		r.printed("total 27\n")
	}
}

func TestCallsAgreeWithTheirArithmetic(t *testing.T) {
	r := start(t, callees(t), launch.Options{Target: "plain.wasm"}, "plain.c@leaf")
	stop, random := r.stopAt("leaf"), rand.New(rand.NewPCG(1, 2))
	for range 50 {
		a, b, c, d := int8(random.Uint32()), uint16(random.Uint32()), random.Int64N(1<<62)-1<<61, random.IntN(2000)-1000
		r.ask(stop, fmt.Sprintf("mix(%d, %d, %dLL, %d, 0.5)", a, b, c, d), fmt.Sprint(int64(a)+int64(b)+c+int64(d/2)))
	}
}

func TestCallsAreNoHitsOfAWatchpoint(t *testing.T) {
	for _, checks := range []debugger.Checks{{Watch: true}, {Watch: true, Memory: true}} {
		r := prepare(t, callees(t), launch.Options{Target: "plain.wasm"})
		r.must(r.SetChecks(r.ctx, checks))
		r.breakAt("watch count")
		r.breakAt("plain.c@leaf")
		r.must(r.Start(r.ctx))
		stop := r.stopAt("leaf")
		r.askAll(stop, "plain.c")
		r.ask(stop, "dive(0)", "!its writes were undone")
		r.ask(stop, "count", "4")
		r.resume(stop)
		r.finish()
		r.printed("result 46, then 55\n")
	}
}

func TestSummaries(t *testing.T) {
	r := start(t, callees(t), launch.Options{Target: "shapes.wasm", Summaries: []string{
		"Vec=first", "geo::Vec = ({x}, {y})", "Box=#{id} to {corner}, {this->corner.x * 2} {{wide}}", "std::vector={self.size()} in {self}",
	}}, "shapes.cpp@main")
	stop := r.stopAt("main")
	r.ask(stop, "v.scaled(2)", "(4, 0)")
	r.ask(stop, "*shape", "#7 to (3, 4), 6 {wide}")
	r.ask(stop, "box", "#7 to (3, 4), 6 {wide}")
	r.ask(stop, "list", "3 in [1, 2, 3]")
	r.ask(stop, "v.y", "0")
	if err := r.SetSummaries([]string{"Vec={x +}"}); err == nil {
		t.Error("a bad expression was accepted")
	}
	r.must(r.SetSummaries(nil))
	r.ask(stop, "v", "{x: 2, y: 0}")

	r = start(t, callees(t), launch.Options{Target: "plain.wasm", Summaries: []string{"struct node={key} {*next}", "Length={metres} m"}}, "plain.c@leaf")
	stop = r.stopAt("leaf")
	r.ask(stop, "l", "0.25 m")
	r.value(stop, "last.next = &first")
	r.ask(stop, "first", "2 40 2 …")

	for _, test := range [][3]string{{"rust.wasm", "kinds.rs", "3/0.5"}, {"zig.wasm", "kinds.zig", "10/1"}} {
		r = start(t, callees(t), launch.Options{Target: test[0], Invoke: "go", Summaries: []string{"Point={x}/{self.y}"}}, test[1]+"@go")
		r.ask(r.stopAt("go"), "point", test[2])
	}
}

func BenchmarkCall(b *testing.B) {
	for _, target := range []string{"plain.wasm", "em.js"} {
		r := start(b, callees(b), launch.Options{Target: target}, "plain.c@leaf")
		frame := r.stopAt("leaf").Frames[0]
		for _, expression := range []string{"total(&first)", "dump(&first)", "fib(25)"} {
			b.Run(target+"/"+expression, func(b *testing.B) {
				for b.Loop() {
					_, err := frame.EvaluateOnce(r.ctx, expression)
					r.must(err)
				}
			})
		}
	}
}
