//go:build !js

package crash_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/diagnose/crash"
	"github.com/wasmscope/wasmscope/launch"
	"github.com/wasmscope/wasmscope/symbols"
)

// stop is what a test keeps of a stop.
type stop struct {
	cause       crash.Cause
	description string
	line        string // the source of the line in focus
	variables   map[string]string
}

// outcome is all that a program did.
type outcome struct {
	stops    []stop
	uncaught []debugger.Uncaught
	output   string
	failed   bool
}

// run resumes every stop until the program exits, or prints "the end".
func run(t *testing.T, options launch.Options, breakpoints ...string) (o outcome) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatalf("%v, after %+v", err, o)
		}
	}
	target, err := launch.Start(ctx, options)
	must(err)
	defer target.Close()
	session, err := target.Debug(ctx, symbols.Options{Fetcher: symbols.LocalFetcher{}})
	must(err)
	defer session.Close()
	for _, text := range breakpoints {
		spec, err := debugger.ParseBreakpoint(text)
		must(err)
		_, err = session.AddBreakpoint(ctx, spec)
		must(err)
	}
	must(session.Start(ctx))
	for !strings.Contains(o.output, "the end") {
		event, err := session.Next(ctx)
		must(err)
		switch event := event.(type) {
		case debugger.Stopped:
			o.stops = append(o.stops, keep(event.Stop))
			must(event.Resume(ctx))
		case debugger.Uncaught:
			o.uncaught = append(o.uncaught, event)
		case debugger.Output:
			o.output += event.Text
		case debugger.Exited:
			o.failed = event.Code != 0 || event.Failure != ""
			return o
		}
	}
	return o
}

func keep(s *debugger.Stop) stop {
	kept := stop{cause: s.Cause, description: s.Description, variables: map[string]string{}}
	frame := s.Frames[s.Focus]
	if source, err := os.ReadFile(frame.File); err == nil && frame.Line > 0 {
		kept.line = strings.Split(string(source), "\n")[frame.Line-1]
	}
	values, _ := frame.Variables()
	for _, value := range values {
		kept.variables[value.Name], _ = value.Text()
	}
	return kept
}

// want is a stop as it should be. In its description, * stands for any text.
type want struct {
	cause       crash.Cause
	description string
	marker      string // the comment on its line, if that is to be checked
	variable    string // NAME=VALUE, likewise
}

func (o outcome) expect(t *testing.T, wants ...want) {
	t.Helper()
	if len(o.stops) != len(wants) {
		t.Fatalf("want %d stops, got %+v", len(wants), o)
	}
	for i, w := range wants {
		got := o.stops[i]
		pattern := "(?s)^" + strings.ReplaceAll(regexp.QuoteMeta(w.description), `\*`, ".*") + "$"
		if got.cause != w.cause || !regexp.MustCompile(pattern).MatchString(got.description) {
			t.Errorf("got %q: %q\nwant %q: %q", got.cause, got.description, w.cause, w.description)
		}
		if w.marker != "" && !strings.HasSuffix(got.line, "// "+w.marker) {
			t.Errorf("%s stopped at %q", w.marker, got.line)
		}
		if name, value, _ := strings.Cut(w.variable, "="); got.variables[name] != value {
			t.Errorf("want %s, got %v", w.variable, got.variables)
		}
	}
}

// optimised drops what an optimised build need not keep.
func optimised(wants []want) (fewer []want) {
	for _, w := range wants {
		fewer = append(fewer, want{cause: w.cause, description: w.description})
	}
	return fewer
}

// page writes files to a new folder that also has those of a fixture, and returns the first one's path.
func page(t *testing.T, fixtureDir string, namesAndTexts ...string) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(fixtureDir)); err != nil {
		t.Fatal(err)
	}
	for i := 0; i < len(namesAndTexts); i += 2 {
		if err := os.WriteFile(filepath.Join(dir, namesAndTexts[i]), []byte(namesAndTexts[i+1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return filepath.Join(dir, namesAndTexts[0])
}

// inChromeAndNode runs a script in both. It can await bytes(NAME) for a file of the fixture.
func inChromeAndNode(t *testing.T, dir, script string, check func(*testing.T, outcome)) {
	script += "\nconsole.log('the end');"
	for _, files := range [][]string{
		{"page.html", fmt.Sprintf(`<script type="module">const bytes = async (name) => (await fetch(name)).arrayBuffer(); %s</script>`, script)},
		{"main.mjs", `import { readFileSync } from 'node:fs'; const bytes = (name) => readFileSync(new URL(name, import.meta.url));` + script},
	} {
		t.Run(files[0], func(t *testing.T) { check(t, run(t, launch.Options{Target: page(t, dir, files...)})) })
	}
}

// build is a module, and what each of some calls of its fail(how, 9) must do.
type build struct {
	module string
	hows   []int
	wants  []want
}

// failEach makes every call in an instance of its own, all in one process.
func failEach(t *testing.T, dir string, builds ...build) {
	script := `const wasi = new Proxy({}, { get: () => () => 8 });
		const load = async (name) => name.endsWith('.mjs') ? (await (await import('./' + name)).default())._fail :
			(await WebAssembly.instantiate(await bytes(name), { wasi_snapshot_preview1: wasi })).instance.exports.fail;`
	var wants []want
	var calls strings.Builder
	for _, b := range builds {
		wants = append(wants, b.wants...)
		for _, how := range b.hows {
			fmt.Fprintf(&calls, "try { (await load(%q))(%d, 9) } catch {}\n", b.module, how)
		}
	}
	inChromeAndNode(t, dir, script+calls.String(), func(t *testing.T, o outcome) { o.expect(t, wants...) })
}
