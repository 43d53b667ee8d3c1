//go:build !js

package debugger_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/launch"
	"github.com/wasmscope/wasmscope/symbols"
)

const testDeadline = 90 * time.Second

// rig is a program under a real browser or Node. Lines of its source are named by "// @marker" comments.
type rig struct {
	testing.TB
	*debugger.Session
	ctx    context.Context
	dir    string
	target *launch.Target

	output string
	logs   []string
}

func counter(t testing.TB) string {
	return fixture.Build(t, "testdata/counter", "$CC -g -O0 counter.c -Wl,--export=scalars -o counter.wasm")
}

const plainFlags = "clang-22 --target=wasm32 -nostdlib -Wl,--no-entry -g -O0 plain.c"

func pages(t testing.TB) string {
	return fixture.Build(t, "testdata/pages", plainFlags+" -o plain.wasm")
}

// prepare launches a file of a folder, without letting it run.
func prepare(t testing.TB, dir string, options launch.Options) *rig {
	t.Helper()
	return prepareWith(t, dir, options, symbols.LocalFetcher{})
}

func prepareWith(t testing.TB, dir string, options launch.Options, fetcher symbols.Fetcher) *rig {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), testDeadline)
	t.Cleanup(cancel)
	if options.Target != "" && !strings.HasPrefix(options.Target, "http") {
		options.Target = filepath.Join(dir, options.Target)
	}
	target, err := launch.Start(ctx, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(target.Close)
	session, err := target.Debug(ctx, symbols.Options{Fetcher: fetcher})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(session.Close)
	return &rig{TB: t, Session: session, ctx: ctx, dir: dir, target: target}
}

// start launches a file of a folder and runs it with breakpoints, in which "file@marker" names a line.
func start(t testing.TB, dir string, options launch.Options, breakpoints ...string) *rig {
	t.Helper()
	r := prepare(t, dir, options)
	for _, text := range breakpoints {
		r.breakAt(text)
	}
	r.must(r.Start(r.ctx))
	return r
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) location(text string) string {
	file, marker, marked := strings.Cut(text, "@")
	if !marked {
		return text
	}
	return fmt.Sprintf("%s:%d", file, fixture.Line(r, string(fixture.Read(r, r.dir, file)), "@"+marker))
}

func (r *rig) breakAt(text string) debugger.Breakpoint {
	r.Helper()
	spec, err := debugger.ParseBreakpoint(text)
	r.must(err)
	spec.Location = r.location(spec.Location)
	b, err := r.AddBreakpoint(r.ctx, spec)
	r.must(err)
	return b
}

// until reads events, keeping the output, up to one that the function accepts.
func (r *rig) until(accept func(debugger.Event) bool) debugger.Event {
	r.Helper()
	for {
		event, err := r.Next(r.ctx)
		if err != nil {
			r.Fatalf("%v\noutput: %s\nbreakpoints: %+v", err, r.output, r.Breakpoints())
		}
		switch event := event.(type) {
		case debugger.Output:
			r.output += event.Text
		case debugger.Logged:
			r.logs = append(r.logs, event.Text)
		case debugger.Notice:
			r.Errorf("notice: %s", event.Text)
		}
		if accept(event) {
			return event
		}
		switch event := event.(type) {
		case debugger.Stopped:
			r.Fatalf("unexpected stop at %s: %s %s", r.where(event.Stop), event.Reason, event.Description)
		case debugger.Exited:
			r.Fatalf("unexpected end: %v\noutput: %s\nbreakpoints: %+v", event, r.output, r.Breakpoints())
		case debugger.Uncaught:
			r.Fatalf("uncaught: %s", event.Text)
		}
	}
}

func await[E debugger.Event](r *rig) E {
	r.Helper()
	event, _ := r.until(func(e debugger.Event) bool { _, ok := e.(E); return ok }).(E)
	return event
}

func (r *rig) stop() *debugger.Stop {
	r.Helper()
	return await[debugger.Stopped](r).Stop
}

// stopAt waits for a stop, which must be at a marker.
func (r *rig) stopAt(marker string) *debugger.Stop {
	r.Helper()
	stop := r.stop()
	if got := r.where(stop); got != marker {
		r.Fatalf("stopped at %s (%s %s), want %s", got, stop.Reason, stop.Description, marker)
	}
	return stop
}

func (r *rig) resume(stop *debugger.Stop) {
	r.Helper()
	r.must(stop.Resume(r.ctx))
}

// step takes one step for each marker, at which it must arrive.
func (r *rig) step(stop *debugger.Stop, kind debugger.StepKind, markers ...string) *debugger.Stop {
	r.Helper()
	for _, marker := range markers {
		r.must(stop.Step(r.ctx, kind))
		stop = r.stopAt(marker)
	}
	return stop
}

func (r *rig) finish() {
	r.Helper()
	if exit := await[debugger.Exited](r); exit != (debugger.Exited{}) {
		r.Fatalf("%v\noutput: %s", exit, r.output)
	}
}

func (r *rig) printed(text string) {
	r.Helper()
	if !strings.Contains(r.output, text) {
		r.until(func(debugger.Event) bool { return strings.Contains(r.output, text) })
	}
}

// inPage runs JavaScript without waiting for it, since it may stop.
func (r *rig) inPage(code string) {
	r.Helper()
	_, err := r.EvaluateJavaScript(r.ctx, "void setTimeout(async () => {"+code+"})")
	r.must(err)
}

// where returns the marker of a stop's line, or else its position.
func (r *rig) where(stop *debugger.Stop) string {
	frame := stop.Frames[stop.Focus]
	source, _ := os.ReadFile(filepath.Join(r.dir, path.Base(frame.File)))
	if lines := strings.Split(string(source), "\n"); frame.Line > 0 && frame.Line <= len(lines) {
		if _, marker, ok := strings.Cut(lines[frame.Line-1], "// @"); ok {
			return marker
		}
	}
	return fmt.Sprintf("%s %s:%d", frame.Function, path.Base(frame.File), frame.Line)
}

func (r *rig) value(stop *debugger.Stop, expression string) string {
	r.Helper()
	value, err := stop.Frames[stop.Focus].Evaluate(expression)
	r.must(err)
	text, err := value.Text()
	r.must(err)
	return text
}

func (r *rig) expect(stop *debugger.Stop, expression, want string) {
	r.Helper()
	if got := r.value(stop, expression); got != want {
		r.Errorf("at %s, %s = %s, want %s", r.where(stop), expression, got, want)
	}
}

// collect resumes from a number of stops, and returns an expression's values at them.
func (r *rig) collect(count int, expression string) (values []string) {
	r.Helper()
	for range count {
		stop := r.stop()
		values = append(values, r.value(stop, expression))
		r.resume(stop)
	}
	return values
}

func (r *rig) equal(got []string, want ...string) {
	r.Helper()
	if !slices.Equal(got, want) {
		r.Errorf("got %q, want %q", got, want)
	}
}

// failure reads events until the session ends, and returns why.
func (r *rig) failure() error {
	for {
		if _, err := r.Next(r.ctx); err != nil {
			if errors.Is(err, context.DeadlineExceeded) {
				r.Fatal("the session hangs")
			}
			return err
		}
	}
}

func functions(stop *debugger.Stop, count int) (names []string) {
	for _, frame := range stop.Frames[:min(count, len(stop.Frames))] {
		names = append(names, frame.Function)
	}
	return names
}

// skipTo discards events up to one that equals the given one.
func (r *rig) skipTo(want debugger.Event) {
	r.Helper()
	for {
		event, err := r.Next(r.ctx)
		if r.must(err); event == want {
			return
		}
	}
}
