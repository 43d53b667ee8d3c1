//go:build !js

package trust_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/internal/pausetest"
)

func TestAnEditTakesEffectOrIsRefused(t *testing.T) {
	for _, language := range []struct{ source, compile, optimise string }{
		{"edits.c", "$CC" + freestanding, "-O2"},
		{"edits.cpp", "$CXX -std=c++20" + freestanding, "-O2"},
		{"edits.rs", rustc, "-O"},
		{"edits.zig", zig, "-O ReleaseFast"},
	} {
		compile := language.compile + language.source
		t.Run(language.source, func(t *testing.T) { checkEdits(t, language.source, compile, false) })
		if language.source != "edits.zig" { // Binaryen fails on the line table of a debug build.
			t.Run(language.source+" after wasm-opt", func(t *testing.T) { checkEdits(t, language.source, compile+rewritten("--asyncify -O2"), false) })
		}
		t.Run(language.source+" optimised", func(t *testing.T) { checkEdits(t, language.source, compile+" "+language.optimise, true) })
	}
}

// checkEdits tries an edit at each stop, and compares the outcome with what the program then reports.
func checkEdits(t *testing.T, source, recipe string, optimised bool) {
	output := filepath.Join(t.TempDir(), "seen.txt")
	t.Setenv("SEEN_FILE", output)
	dir := fixture.Build(t, "testdata/edits", recipe+host)
	lines := strings.Split(string(fixture.Read(t, dir, source)), "\n")
	run := pausetest.Start(t, filepath.Join(dir, "run.js"), "stop")
	type attempt struct {
		edit string
		err  error
	}
	var attempts []attempt
	for stop := run.NextOrExit(); stop != nil; stop = run.NextOrExit() {
		frame := stop.Frames[1]
		_, comment, _ := strings.Cut(lines[frame.Line-1], "// ")
		demand, target, _ := strings.Cut(comment, ": ")
		// Assignments are plain and compound in turn.
		edit := []string{target + " = 77", target + " += 77 - " + target}[len(attempts)%2]
		_, err := evaluate(frame, edit)
		if err != nil && demand == "must" && !optimised {
			t.Errorf("%s was refused: %v", edit, err)
		}
		attempts = append(attempts, attempt{edit, err})
	}
	seen := strings.Fields(string(fixture.Read(t, output)))
	if want := strings.Count(strings.Join(lines, "\n"), "stop(); seen("); len(seen) != want || len(attempts) != want {
		t.Fatalf("%d stops and %d reports, want %d", len(attempts), len(seen), want)
	}
	for i, a := range attempts {
		if t.Logf("%s: %v", a.edit, a.err); (a.err == nil) != (seen[i] == "77") {
			t.Errorf("%s gave error %v, and the program then saw %s", a.edit, a.err, seen[i])
		}
	}
}
