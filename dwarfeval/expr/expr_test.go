//go:build !js

package expr_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/dwarfeval/expr"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/internal/pausetest"
)

// Rust's and Zig's transcripts are played with those languages' formatters.

func TestC(t *testing.T) { pausetest.Play(t, cProgram.folder, cProgram.recipe, "a.wasm") }

func TestCXX(t *testing.T) {
	t.Run("LLVM", func(t *testing.T) { pausetest.Play(t, cxxProgram.folder, cxxProgram.recipe, "a.wasm") })
	t.Run("Emscripten", func(t *testing.T) {
		pausetest.Play(t, cxxProgram.folder, "em++ -std=c++20 -g program.cpp -o a.js", "a.js")
	})
}

func TestTemplates(t *testing.T) {
	frame := pauseAt(t, cProgram.module(t), cProgram.scenes(t)[0].breakpoint).scope
	for template, want := range map[string]string{
		"n is {n}, p is { by_value }!":  "n is 100, p is {x: 7, y: -7}!",
		"{{n}} {{{n}}} {} {n:?} { é":    "{n} {100} {} 100 { é",
		`{shape.name == "}"} {'}' + 0}`: "false 125",
		"{n / 0} {counter = 1}":         "<n / 0: division by zero> <counter = 1: an assignment is not allowed here; to compare, write ==>",
	} {
		if got := expr.Interpolate(frame, template); got != want {
			t.Errorf("%s gives %s, want %s", template, got, want)
		}
	}

	corner := frame.Lookup("shape").Member("corners").Index(1).Member("y")
	if err := expr.Assign(corner, "n - 1.5"); err != nil {
		t.Fatal(err)
	}
	if got := expr.Interpolate(frame, "{shape.corners}"); got != "[{x: 1, y: 2}, {x: 3, y: 98}]" {
		t.Errorf("after the assignment the corners are %s", got)
	}
}

const optimisedProgram = `
__attribute__((noinline)) void mark(void) { __asm__ volatile("" ::: "memory"); }
volatile int input = 5;
__attribute__((noinline)) int work(int kept, int dropped) {
  mark(); // here
  return kept;
}
int main(void) { return work(input, input) == 0; }
`

func TestOptimisedOperands(t *testing.T) {
	dir := fixture.BuildFiles(t, map[string]string{"a.c": optimisedProgram}, "$CC -g -O2 a.c -o a.wasm")
	p := pauseAt(t, dir+"/a.wasm", fmt.Sprint("a.c:", fixture.Line(t, optimisedProgram, "// here")))
	for text, want := range map[string]string{
		"kept + 1":             "6",
		"kept + dropped":       "dropped: optimised out",
		"dropped * 0":          "dropped: optimised out",
		"kept > 9 && dropped":  "false",
		"sizeof dropped":       "4",
		"&kept":                "not in linear memory",
		"kept = 1":             "V8 cannot write a wasm local",
		"input = kept+dropped": "dropped: optimised out",
	} {
		value, err := expr.Eval(p.scope, text)
		got := fmt.Sprint(err)
		if err == nil {
			got, _ = value.Text()
		}
		if got != want && (err == nil || !strings.Contains(got, want)) {
			t.Errorf("%s gives %s, want %s", text, got, want)
		}
		p.checkAgreement(t, text)
	}
}
