//go:build unix

package launch_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/launch"
	"github.com/wasmscope/wasmscope/symbols"
)

func program(t testing.TB, name string) string {
	return filepath.Join(fixture.Build(t, "testdata/wasi", `for name in calls shuffle tool; do $CC -g -w $name.c -o $name.wasm; done`), name)
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// running is a program under the debugger.
type running struct {
	t       testing.TB
	ctx     context.Context
	target  *launch.Target
	session *debugger.Session
	stdout  strings.Builder
}

func start(t testing.TB, options launch.Options, breakpoints ...string) *running {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	t.Cleanup(cancel)
	r := &running{t: t, ctx: ctx, target: must(launch.Start(ctx, options))(t)}
	t.Cleanup(r.target.Close)
	r.session = must(r.target.Debug(ctx, symbols.Options{Fetcher: symbols.LocalFetcher{}}))(t)
	t.Cleanup(r.session.Close)
	for _, location := range breakpoints {
		must(r.session.AddBreakpoint(ctx, debugger.BreakpointSpec{Location: location}))(t)
	}
	must(0, r.session.Start(ctx))(t)
	return r
}

// until collects output up to a stop or the end, or until it ends in a text that is not empty.
func (r *running) until(text string) debugger.Event {
	for {
		switch event := must(r.session.Next(r.ctx))(r.t).(type) {
		case debugger.Output:
			if r.stdout.WriteString(event.Text); text != "" && strings.HasSuffix(r.stdout.String(), text) {
				return event
			}
		case debugger.Stopped, debugger.Exited:
			return event
		}
	}
}

func (r *running) finish() (stdout string, code int) {
	r.t.Helper()
	event := r.until("")
	exit, ok := event.(debugger.Exited)
	if !ok || exit.Failure != "" {
		r.t.Fatalf("the program did not end well: %+v\n%s", event, &r.stdout)
	}
	r.session.Close()
	r.target.Close()
	return r.stdout.String(), exit.Code
}

// contents describes all that is in a folder.
func contents(t *testing.T, folder string) map[string]string {
	files := map[string]string{}
	for _, entry := range must(os.ReadDir(folder))(t) {
		data, _ := os.ReadFile(filepath.Join(folder, entry.Name()))
		files[entry.Name()] = fmt.Sprintf("%v %q", entry.Type(), data)
	}
	return files
}

func TestWASIAgreesWithNode(t *testing.T) {
	for _, test := range [][2]string{{"calls", "héllo"}, {"shuffle", "1"}, {"shuffle", "2"}} {
		t.Run(test[0], func(t *testing.T) {
			module, ours, theirs := program(t, test[0]+".wasm"), t.TempDir(), t.TempDir()
			node := exec.CommandContext(t.Context(), "node", "testdata/wasi/oracle.mjs", module, theirs, test[1])
			node.Stdin = strings.NewReader("input")
			want, err := node.Output()
			if len(want) == 0 {
				t.Fatal(err)
			}
			got, code := start(t, launch.Options{
				Target: module, Args: test[1:], Env: []string{"WHO=wörld"}, Dirs: []string{ours + "::box"}, Stdin: strings.NewReader("input"),
			}).finish()
			if diff := cmp.Diff(string(want), got); diff != "" || code != node.ProcessState.ExitCode() {
				t.Errorf("status %d, and Node's %d; output (-Node +ours):\n%s", code, node.ProcessState.ExitCode(), diff)
			}
			if diff := cmp.Diff(contents(t, theirs), contents(t, ours)); diff != "" {
				t.Errorf("files (-Node +ours):\n%s", diff)
			}
		})
	}
}

func TestWASIWhereNodeIsNoOracle(t *testing.T) {
	silent, open := io.Pipe()
	defer open.Close()
	if _, line := start(t, launch.Options{Target: program(t, "calls.wasm"), Stdin: silent}).finish(); line != 0 {
		t.Errorf("calls.c:%d does not hold", line)
	}
}

func noise(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
}

func TestInputIsAStreamAndOutputIsExact(t *testing.T) {
	for _, target := range []string{program(t, "tool.wasm"), "testdata/wasi/cat.mjs"} {
		input, typed := io.Pipe()
		r := start(t, launch.Options{Target: target, Args: []string{"cat"}, Stdin: input})
		go func() { _, _ = io.WriteString(typed, "name? ") }()
		r.until("name? ")

		// A program that waits for input can still be paused.
		if strings.HasSuffix(target, ".wasm") {
			must(0, r.session.Pause(r.ctx))(t)
			stop := r.until("").(debugger.Stopped).Stop
			if got := stop.Frames[stop.Focus].Function; got != "copy" {
				t.Errorf("paused in %s", got)
			}
			must(0, stop.Resume(r.ctx))(t)
		}
		rest := "\x89\xff\r\n\x00" + string(noise(300_000)) + "\xe2\x82"
		go func() { _, _ = io.WriteString(typed, rest); _ = typed.Close() }()
		if got, code := r.finish(); got != "name? "+rest || code != 0 {
			t.Errorf("%s: status %d, and %d bytes for %d", target, code, len(got), len("name? "+rest))
		}
	}
}

func TestEachRunGetsReplayedInputFromItsStart(t *testing.T) {
	stdin := launch.Replayed(io.MultiReader(strings.NewReader("once "), strings.NewReader("more")))
	for _, target := range []string{program(t, "tool.wasm"), "testdata/wasi/cat.mjs"} {
		if got, _ := start(t, launch.Options{Target: target, Args: []string{"cat"}, Stdin: stdin}).finish(); got != "once more" {
			t.Errorf("%s printed %q", target, got)
		}
	}
}

func TestWritesReachTheFileOfAProgramThatNeverGoesOn(t *testing.T) {
	box, data := t.TempDir(), noise(6<<20+123)
	must(0, os.WriteFile(filepath.Join(box, "in"), data, 0o600))(t)
	line := fixture.Line(t, string(fixture.Read(t, "testdata/wasi", "tool.c")), "// copied")
	for _, bufferSize := range []string{"4096", "5000000"} {
		options := launch.Options{Target: program(t, "tool.wasm"), Args: []string{"copy", "in", "out", bufferSize}, Dirs: []string{box + "::."}}
		r := start(t, options, fmt.Sprint("tool.c:", line))
		if _, stopped := r.until("").(debugger.Stopped); !stopped {
			t.Fatal("the program did not stop")
		}
		r.target.Close()
		if got := must(os.ReadFile(filepath.Join(box, "out")))(t); !bytes.Equal(got, data) {
			t.Errorf("with a buffer of %s, the copy has %d bytes for %d", bufferSize, len(got), len(data))
		}
	}
}

func TestNothingOutsideTheFolderIsReached(t *testing.T) {
	outside := t.TempDir()
	box, secret := filepath.Join(outside, "box"), filepath.Join(outside, "secret")
	must(0, errors.Join(
		os.MkdirAll(filepath.Join(box, "sub"), 0o700), os.WriteFile(secret, []byte("kept"), 0o600), os.WriteFile(filepath.Join(box, "own"), nil, 0o600),
		os.Symlink("../secret", filepath.Join(box, "relative")), os.Symlink(secret, filepath.Join(box, "absolute")),
		os.Symlink("..", filepath.Join(box, "up")), os.Symlink("../new", filepath.Join(box, "dangling")),
	))(t)
	before := contents(t, outside)
	run := func(args ...string) (string, int) {
		return start(t, launch.Options{Target: program(t, "tool.wasm"), Args: args, Dirs: []string{box + "::box"}}).finish()
	}
	closed := []string{"box/../secret", "box/sub/../../new", "box/..", "box/relative", "box/absolute", "box/up/", "box/up/secret", "box/dangling", secret}
	got, _ := run(append(append([]string{"reach"}, closed...), "box/sub/../own")...)
	if want := strings.Join(closed, ":\n") + ":\nbox/sub/../own: read write stat touch link\n"; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	for _, args := range [][]string{{"move", "box/own", "box/up/own"}, {"move", "box/../secret", "box/taken"}, {"symlink", "../../secret", "box/sub/way"}} {
		if _, errno := run(args...); errno == 0 {
			t.Errorf("%v succeeded", args)
		}
	}
	if diff := cmp.Diff(before, contents(t, outside)); diff != "" {
		t.Error(diff)
	}
}

func TestOnlyTheHostPageKnowsTheKey(t *testing.T) {
	target := must(launch.Start(t.Context(), launch.Options{Target: program(t, "tool.wasm"), Dirs: []string{t.TempDir()}}))(t)
	defer target.Close()
	page := must(url.Parse(target.Description.URL))(t)
	post := func(path string) (int, string) {
		request := must(http.NewRequestWithContext(t.Context(), http.MethodPost, "http://"+page.Host+path, nil))(t)
		response, err := http.DefaultClient.Do(request)
		must(0, err)(t)
		defer response.Body.Close()
		return response.StatusCode, string(must(io.ReadAll(response.Body))(t))
	}
	if _, html := post(page.Path); !strings.Contains(html, "tool.wasm") || strings.Contains(html, page.Query().Get("key")) {
		t.Errorf("the page is\n%s", html)
	}
	for query, want := range map[string]int{"": http.StatusForbidden, "key=guess": http.StatusForbidden, page.RawQuery: http.StatusOK} {
		if got, _ := post("/wasmscope-wasi?" + query); got != want {
			t.Errorf("%q gave status %d", query, got)
		}
	}
}

func BenchmarkCopy(b *testing.B) {
	const size = 64 << 20
	box := b.TempDir()
	must(0, os.WriteFile(filepath.Join(box, "in"), noise(size), 0o600))(b)
	for _, bufferSize := range []string{"1024", "65536"} {
		b.Run(bufferSize, func(b *testing.B) {
			b.SetBytes(size)
			for b.Loop() {
				start(b, launch.Options{Target: program(b, "tool.wasm"), Args: []string{"copy", "in", "out", bufferSize}, Dirs: []string{box + "::."}}).finish()
			}
		})
	}
}
