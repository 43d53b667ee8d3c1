package symbols_test

import (
	"path"
	"testing"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/symbols"
)

// wantOnlyCopy checks that every byte of a function has a line in one file, or none for "".
func wantOnlyCopy(t *testing.T, m *symbols.Module, function, file string) {
	t.Helper()
	sites, err := m.ResolveFunction(function)
	if err != nil || len(sites) != 1 {
		t.Fatalf("%s: sites %v, error %v", function, sites, err)
	}
	body, _ := m.Wasm.BodyAt(sites[0].Offset)
	for offset := m.Wasm.Decode(body).End(); offset < body.End; offset++ {
		frame := m.Frames(offset)[0]
		if _, name := path.Split(frame.File); frame.Function != function || name != file {
			t.Fatalf("%s+%d is %v, want it in %q", function, offset-body.Start, frame, file)
		}
	}
}

// wasm-ld points the DWARF of a discarded copy at the copy that it keeps.
func TestOnlyTheKeptCopyOfAnInlineFunctionCounts(t *testing.T) {
	const shared = "inline __attribute__((noinline)) int shared(int x) {\n  int y = x * 3;\n  return y + 1;\n}\n"
	files := map[string]string{
		"fast.cpp": shared + "int fast(int x) { return shared(x); }\nint after(int x) { return x + 2; }",
		"slow.cpp": shared + "int slow(int x) { return shared(x); }",
	}
	for name, c := range map[string]struct{ fastFlags, order, kept string }{
		"optimised first":      {"-g -O2", "fast.o slow.o", "fast.cpp"},
		"unoptimised first":    {"-g -O2", "slow.o fast.o", "slow.cpp"},
		"same code":            {"-g", "fast.o slow.o", "fast.cpp"},
		"kept one lacks DWARF": {"-O2", "fast.o slow.o", ""},
	} {
		t.Run(name, func(t *testing.T) {
			dir := fixture.BuildFiles(t, files, "$CXX "+c.fastFlags+" -c fast.cpp; $CXX -g -c slow.cpp; wasm-ld-22 --no-entry --export-all "+c.order+" -o app.wasm")
			m := openModule(t, dir+"/app.wasm", symbols.Options{})
			wantOnlyCopy(t, m, "shared", c.kept)
			wantOnlyCopy(t, m, "slow", "slow.cpp")
			if c.kept == "" {
				return
			}
			wantOnlyCopy(t, m, "after", "fast.cpp")
			for e := range m.Info.Find(debuginfo.NameFunction, "shared", nil) {
				if e.Unit().Name() != c.kept {
					t.Errorf("the copy in %s was found", e.Unit().Name())
				}
			}
		})
	}
}

func TestAWeakFunctionGivesWayToItsReplacement(t *testing.T) {
	for name, strong := range map[string]string{
		"same size":  "int other(void) { return 5; }\nint hook(void) { return 1; }",
		"other size": "int hook(void) { return 1000000; }",
	} {
		t.Run(name, func(t *testing.T) {
			dir := fixture.BuildFiles(t, map[string]string{
				"weak.c":   "__attribute__((weak)) int hook(void) { return 0; }\nint run(void) { return hook(); }",
				"strong.c": strong,
			}, "$CC -g -c weak.c strong.c; wasm-ld-22 --no-entry --export-all weak.o strong.o -o app.wasm")
			wantOnlyCopy(t, openSound(t, dir, "app.wasm"), "hook", "strong.c")
		})
	}
}
