//go:build !js

package expr_test

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/dwarfeval/expr"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/internal/pausetest"
)

// pause is one frame of a program in V8, as each way of deciding a condition sees it.
type pause struct {
	context       context.Context
	frame         *debugger.Frame
	scope, static *dwarfeval.Frame
}

func pauseAt(t testing.TB, module, breakpoint string) pause {
	run := pausetest.Start(t, module, breakpoint)
	return pauseIn(t, run.Context, run.Next().Frames[0])
}

func pauseIn(t testing.TB, ctx context.Context, frame *debugger.Frame) pause {
	static, err := frame.Module.Program().Frame(frame.Offset, frame.InlineIndex, nil)
	if err != nil {
		t.Fatal(err)
	}
	return pause{ctx, frame, pausetest.Scope(t, frame), static}
}

// inV8 says what the compiled condition gives: "true", "false" or, where it must leave
// the matter to a pause, "undecided".
func (p pause) inV8(t rapid.TB, condition string) string {
	filter, err := expr.CompileCondition(p.static, condition)
	if err != nil || filter == "true" {
		return "undecided"
	}
	function := expr.AnyOf(filter)
	js := "(" + function.Text + ")(" + function.Arguments + ")"
	checkOwnWords(t, js)
	result, err := p.frame.EvaluateJavaScript(p.context, strings.Replace(js, "catch{return true}", `catch{return "undecided"}`, 1))
	if err != nil {
		t.Fatalf("%s: %v in %s", condition, err, js)
	}
	return fmt.Sprint(result)
}

// checkAgreement fails if V8 decides a condition otherwise than a pause does, and reports whether it decided.
func (p pause) checkAgreement(t rapid.TB, condition string) bool {
	holds, err := expr.Test(p.scope, condition)
	got := p.inV8(t, condition)
	if got != "undecided" && (err != nil || got != fmt.Sprint(holds)) {
		t.Errorf("%s is %s in V8, but %t (error: %v) at a pause", condition, got, holds, err)
	}
	return got != "undecided"
}

// argumentsProgram keeps its arguments alive across the call of mark. Optimised, they are in wasm locals.
const argumentsProgram = cDeclarations + `
__attribute__((noinline)) void mark(void) { __asm__ volatile("" ::: "memory"); }
__attribute__((noinline)) double mix(signed char a, unsigned short b, int c, unsigned d, long long e, float f, double g, short *p) {
  unsigned sum = c + d;
  mark(); // here
  return a + b + c + sum * d + e + f + g + *p;
}
int _start(void) { return mix(sc, us, least, ui, ll, fl, db, cursor) == 1; }
`

func TestBothWaysAgree(t *testing.T) {
	for _, flags := range []string{"wasm32 -O0", "wasm32 -O2", "wasm64 -O0", "wasm64 -O2"} {
		t.Run(flags, func(t *testing.T) {
			dir := fixture.BuildFiles(t, map[string]string{"a.c": argumentsProgram},
				"clang-22 -g -nostdlib --no-wasm-opt -Wl,--no-gc-sections --target="+flags+" a.c -o a.wasm")
			p := pauseAt(t, dir+"/a.wasm", fmt.Sprint("a.c:", fixture.Line(t, argumentsProgram, "// here")))
			for _, condition := range []string{"a == -128", "b == 65535", "c < 0", "d == 4000000000", "e == ll", "f == 0.1f", "g == -2.5", "p[1] == 7"} {
				if got := p.inV8(t, condition); got != "true" {
					t.Errorf("%s is %s in V8", condition, got)
				}
			}
			rapid.Check(t, func(t *rapid.T) {
				g := cGrammar(t)
				g.integers = append(strings.Fields("a b c d e sum *p p[a] table[b] table[three] *(short*)d *(char*)zero (long)&table[ll&3] (long)&p[e]"), g.integers...)
				g.floats = append([]string{"f", "g"}, g.floats...)
				text := g.cNumber(3)
				p.checkAgreement(t, text)
				// Comparing with the value tests all of its bits.
				if value, err := expr.Eval(p.scope, "(long long)("+text+")"); err == nil {
					number, _ := value.Uint()
					p.checkAgreement(t, fmt.Sprintf("(long long)(%s) == %#x", text, number))
				}
			})
		})
	}
}

// TestTranscriptsAgree also names conditions that must not cost a pause.
func TestTranscriptsAgree(t *testing.T) {
	for program, quick := range map[program][]string{
		cProgram: {
			"list->next->value == 2", "shape.tilt < 0 && shape.corners[1].y == 4", "by_value.y == -7", "grid[1][2] == 6",
			`greeting == "héllo"`, `!strcmp(shape.name, "box")`, "color == GREEN", "counter == 3", "((struct Node *)opaque)->value",
		},
		cxxProgram:  {"floor == 3 && size == 6 && alias == 3", "where.y == 2", "axis == geo::Axis::Y", "sized == this", "floor || doors[9]"},
		rustProgram: {"point_ref_ref.y == -4", "tuple.1 > 2.0", "color == Color::Green", "array[2] as i32 == 4", "limit == 12"},
		zigProgram:  {"held.pointer.x == 3", "color == .green", "slice.len == 3", "box == .box", "odd == -3", "none_text == null"},
	} {
		scenes := program.scenes(t)
		var breakpoints []string
		for _, s := range scenes {
			breakpoints = append(breakpoints, s.breakpoint)
		}
		run := pausetest.Start(t, program.module(t), breakpoints...)
		for i, s := range scenes {
			p := pauseIn(t, run.Context, run.Next().Frames[0])
			for _, text := range s.expressions {
				p.checkAgreement(t, text)
				if value, err := expr.Read(p.scope, text); err == nil {
					number, _ := value.Int()
					p.checkAgreement(t, fmt.Sprintf("(%s) == %d", text, number))
				}
			}
			for _, condition := range quick {
				if i == 0 && p.inV8(t, condition) != "true" {
					t.Errorf("%s is %s in V8", condition, p.inV8(t, condition))
				}
			}
		}
	}
}

const loopProgram = `
struct Item { int id; const char *name; struct Item *next; };
struct Item items[3] = {{0, "plain", &items[1]}, {1, "it's\"); throw 1 //", 0}, {2, 0, &items[0]}};
int total;
void visit(int i, struct Item *item) {
  total += item->id; // here
}
int main(void) {
  for (int i = 0; i < 6; i++) visit(i, &items[i % 3]);
}
`

// stops runs loopProgram with a conditional breakpoint, and describes each stop.
func stops(t *testing.T, condition string) []string {
	dir := fixture.BuildFiles(t, map[string]string{"a.c": loopProgram}, "$CC -g a.c -o a.wasm")
	run := pausetest.Start(t, dir+"/a.wasm", fmt.Sprintf("a.c:%d if %s", fixture.Line(t, loopProgram, "// here"), condition))
	var found []string
	for stop := run.NextOrExit(); stop != nil; stop = run.NextOrExit() {
		found = append(found, expr.Interpolate(pausetest.Scope(t, stop.Frames[0]), "{i} ")+stop.Description)
	}
	return found
}

func TestConditionalBreakpoints(t *testing.T) {
	for condition, want := range map[string]string{
		`i > 2 && item->name == "it's\"); throw 1 //"`: `^4 $`,
		"i < 3 && item->next->id == 9":                 `^1 .*item->next: it is a null pointer$`,
		"6 / (5 - i) == 2":                             `^2 \|5 .*division by zero$`,
		"i == 3 && strlen(item->name) == 5":            `^3 $`,
		"itme->id == 7":                                `^0 .*did you mean item\?`,
	} {
		t.Run(condition, func(t *testing.T) {
			if got := strings.Join(stops(t, condition), "|"); !regexp.MustCompile(want).MatchString(got) {
				t.Errorf("it stops at %q, want %s", got, want)
			}
		})
	}
}
