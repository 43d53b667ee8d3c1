//go:build !js

package debugger_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/launch"
	"github.com/wasmscope/wasmscope/objfile"
)

func TestBreakpointsHitInFramesAndWorkers(t *testing.T) {
	r := start(t, pages(t), launch.Options{Target: "idle.html"}, "scale")
	r.printed("ready")
	for _, test := range []struct {
		code string
		kind debugger.ThreadKind
		want []string
	}{
		{"new Worker('worker.js', {name: '1'})", debugger.WorkerThread, []string{"1", "2"}}, // The first starts the second.
		{"new SharedWorker('worker.js', {name: '3'})", debugger.WorkerThread, []string{"3"}},
		{"document.body.innerHTML += '<iframe src=start.html#4>'", debugger.MainThread, []string{"4"}},
		{"document.body.innerHTML = `<iframe credentialless src=//localhost:${location.port}/start.html#5>`", debugger.FrameThread, []string{"5"}},
		{"navigator.serviceWorker.register('service.js')", debugger.WorkerThread, []string{"7"}},
		{"(await loadBytes('plain.wasm')).scale(6)", debugger.MainThread, []string{"6"}},
	} {
		r.inPage(test.code)
		var got []string
		for range test.want {
			stop := r.stopAt("scale")
			if got = append(got, r.value(stop, "n")); stop.Thread.Kind != test.kind {
				t.Errorf("%s stopped in %s", test.code, stop.Thread.Name)
			}
			r.resume(stop)
		}
		slices.Sort(got)
		r.equal(got, test.want...)
	}
	if modules := debugger.CachedModules(r.Session); len(modules) != 1 {
		t.Errorf("%d modules were parsed", len(modules))
	}
}

// V8 names a large module from bytes by its length alone.
func TestModulesOfEqualLengthFromBytesAreNotConfused(t *testing.T) {
	const source = "char filler[20000] = {1};\n__attribute__((export_name(\"scale\"))) int scale(int NAME) {\n  return filler[0] + NAME;\n}\n"
	dir := fixture.BuildFiles(t, map[string]string{
		"one.c": strings.ReplaceAll(source, "NAME", "one"), "two.c": strings.ReplaceAll(source, "NAME", "two"),
		"load.js": string(fixture.Read(t, "testdata/pages/load.js")), "idle.html": string(fixture.Read(t, "testdata/pages/idle.html")),
	}, "for n in one two; do clang-22 --target=wasm32 -nostdlib -Wl,--no-entry -g $n.c -o same.wasm && mv same.wasm $n.wasm; done")
	r := start(t, dir, launch.Options{Target: "idle.html"}, "one.c:3", "two.c:3")
	r.printed("ready")
	r.inPage("(await loadBytes('one.wasm')).scale(1); (await loadBytes('two.wasm')).scale(2)")
	r.equal(r.collect(1, "one"), "1")
	r.equal(r.collect(1, "two"), "2")
	if modules := r.Modules(); len(modules) != 2 || modules[0].Size != modules[1].Size {
		t.Errorf("the modules are %+v", modules)
	}
}

func TestBreakpointsFollowReloadsAndRebuilds(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(pages(t))); err != nil {
		t.Fatal(err)
	}
	r := start(t, dir, launch.Options{Target: "start.html"}, "plain.c@scale-return")
	first := r.stopAt("scale-return")
	caller := first.Frames[1]
	if source, err := caller.Source(r.ctx); err != nil || !strings.HasPrefix(strings.Split(string(source.Text), "\n")[caller.Line-1][caller.Column-1:], "scale(") {
		t.Errorf("the page's script is not at %+v: %q, %v", caller.Position, source.Text, err)
	}
	r.must(r.Restart(r.ctx)) // while stopped
	stop := r.stopAt("scale-return")
	r.expect(stop, "scaled", "42")
	if _, err := first.Frames[0].Machine().Local(0); !errors.Is(err, debugger.ErrResumed) {
		t.Errorf("reading a frame of the old page: %v", err)
	}
	r.resume(stop)
	r.printed("scaled 42")

	rebuilt := fixture.Build(t, "testdata/pages", plainFlags+" '-DFACTOR=n+n*n-1' -o plain.wasm")
	r.must(os.WriteFile(filepath.Join(dir, "plain.wasm"), fixture.Read(t, rebuilt, "plain.wasm"), 0o600))
	for range 3 {
		r.inPage("location.reload()")
		stop = r.stopAt("scale-return")
		if r.expect(stop, "scaled", "881"); stop.Frames[0].Offset == first.Frames[0].Offset {
			t.Error("the rebuild did not move the line")
		}
		r.resume(stop)
	}
	if modules := debugger.CachedModules(r.Session); len(modules) != 1 || len(r.Breakpoints()[0].Places) != 1 {
		t.Errorf("%d modules are kept, and the breakpoint is %+v", len(modules), r.Breakpoints()[0])
	}
}

func TestRestartRunsAnEndedProgramAgain(t *testing.T) {
	r := startCounter(t, "visit hits 10")
	for range 3 {
		r.equal(r.collect(1, "i"), "9")
		r.finish()
		r.must(r.Restart(r.ctx))
	}
}

func TestRestartEndsALoop(t *testing.T) {
	r := start(t, counter(t), launch.Options{Target: "counter.wasm", Args: []string{"-1"}}, "counter.c@main")
	for range 2 {
		r.resume(r.stopAt("main"))
		r.must(r.Restart(r.ctx))
	}
	r.stopAt("main")
}

func TestDebugFileCanBeChosenAtAStop(t *testing.T) {
	dir := fixture.Build(t, "testdata/pages", plainFlags+" -o full.wasm && llvm-strip-22 --strip-debug --keep-section=name full.wasm -o plain.wasm && "+
		plainFlags+" -DFACTOR=n+n -o other.wasm")
	r := start(t, dir, launch.Options{Target: "start.html"}, "scale", "plain.c@scale-return")
	stop := r.stop()
	module := stop.Frames[0].Module
	if _, err := stop.Frames[0].Variables(); err == nil || module.Problem() == nil || stop.Frames[0].Line != 0 {
		t.Fatalf("a stripped module has line %d", stop.Frames[0].Line)
	}
	if module.SetDebugFile(r.ctx, objfile.FromBytes(fixture.Read(t, dir, "other.wasm"))) == nil {
		t.Error("another build's file was taken")
	}
	r.must(module.SetDebugFile(r.ctx, objfile.FromBytes(fixture.Read(t, dir, "full.wasm"))))
	if stop = r.stop(); stop.Frames[0].Line == 0 {
		t.Error("the renewed stop has no line")
	}
	r.must(r.RemoveBreakpoint(r.ctx, 1))
	r.resume(stop)
	r.expect(r.stopAt("scale-return"), "scaled", "42")
	r.must(r.Restart(r.ctx))
	r.stopAt("scale-return")
}

func TestPageOnAnotherServer(t *testing.T) {
	dir := pages(t)
	server := httptest.NewServer(http.FileServer(http.Dir(dir)))
	defer server.Close()
	r := start(t, dir, launch.Options{Target: server.URL + "/start.html#8"}, "scale")
	r.expect(r.stopAt("scale"), "n", "8")
	r.must(r.Restart(r.ctx))
	r.expect(r.stopAt("scale"), "n", "8")

	server.Close()
	gone := prepare(t, dir, launch.Options{Target: server.URL})
	if err := gone.Start(gone.ctx); err == nil || !strings.Contains(err.Error(), "cannot load") {
		t.Errorf("with the server gone: %v", err)
	}
}

func TestNodeWithWorkerThreads(t *testing.T) {
	r := start(t, pages(t), launch.Options{Target: "node.mjs", Args: []string{"4"}, Env: []string{"GREETING=hello"}}, "scale")
	r.equal(r.collect(2, "n"), "4", "99")
	if exit := await[debugger.Exited](r); exit.Code != 3 {
		t.Error(exit)
	}
	lines := strings.SplitAfter(r.output, "\n")
	slices.Sort(lines)
	r.equal(lines, "", "8 hello\n", "to stderr\n")
}

// Past a size, a module is read from its URL, once for all threads.
func largePages(t *testing.T) string {
	return fixture.Build(t, "testdata/pages", plainFlags+" -o small.wasm && head -c 17000000 /dev/zero > filler && "+
		"llvm-objcopy-22 --add-section filler=filler small.wasm plain.wasm && rm filler && "+
		"cp node.mjs plain.mjs && cp node.mjs small.mjs")
}

func TestLargeModuleOfNodeIsReadFromTheFileBesideItsScript(t *testing.T) {
	for script, fromFile := range map[string]bool{"plain.mjs": true, "small.mjs": false, "node.mjs": false} {
		r := start(t, largePages(t), launch.Options{Target: script, Args: []string{"5"}}, "scale")
		stop := r.stop()
		r.expect(stop, "n", "5")
		module, err := stop.Frames[0].Module.Symbols()
		if r.must(err); module.Wasm.Data.InMemory() == fromFile {
			t.Errorf("with %s, read from a file: %t", script, !fromFile)
		}
	}
}

func TestLargeModuleIsFetchedOnce(t *testing.T) {
	dir := largePages(t)
	var ours atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if request.URL.Path == "/plain.wasm" && !strings.Contains(request.UserAgent(), "Chrome") {
			ours.Add(1)
		}
		http.FileServer(http.Dir(dir)).ServeHTTP(w, request)
	}))
	defer server.Close()
	r := start(t, dir, launch.Options{Target: server.URL + "/start.html"}, "scale")
	r.equal(r.collect(1, "n"), "21")
	r.inPage("new Worker('worker.js', {name: '1'})")
	r.collect(2, "n")
	if fetches := ours.Load(); fetches != 1 {
		t.Errorf("the debugger fetched the module %d times", fetches)
	}
}

// The window is drawn off screen, so that the test needs no display.
func TestHeadedBrowser(t *testing.T) {
	chrome := launch.ChromeOptions{Headed: true, Flags: []string{"--ozone-platform=headless"}}
	r := start(t, pages(t), launch.Options{Target: "start.html", Chrome: chrome}, "scale")
	r.expect(r.stop(), "n", "21")
	if agent, err := r.EvaluateJavaScript(r.ctx, "navigator.userAgent"); err != nil || strings.Contains(fmt.Sprint(agent), "Headless") {
		t.Errorf("the browser is %v, %v", agent, err)
	}
}

func TestDialogsAndDebuggerStatementsDoNotHangAPage(t *testing.T) {
	r := start(t, pages(t), launch.Options{Target: "idle.html"})
	r.printed("ready")
	r.must(r.Pause(r.ctx))
	go func() { _, _ = r.EvaluateJavaScript(r.ctx, "0") }()
	r.resume(r.stop())
	r.inPage("'✓'; debugger; console.log('typed', prompt('Input:'))")
	r.resume(r.stop())
	for !strings.Contains(r.output, "typed null") {
		event, err := r.Next(r.ctx)
		r.must(err)
		if output, ok := event.(debugger.Output); ok {
			r.output += output.Text
		}
	}
}

// Chrome either keeps a tab's frame and debugger over a reload or, with RenderDocument, makes new ones.
func TestBreakpointHitsAfterARestartDuringAStepOrAPause(t *testing.T) {
	for _, flag := range []string{"--enable-features=RenderDocument:level/all-frames", "--disable-features=RenderDocument"} {
		t.Run(flag, func(t *testing.T) {
			options := launch.Options{Target: "counter.wasm", Chrome: launch.ChromeOptions{Flags: []string{flag}}}
			r := start(t, counter(t), options, "counter.c@call hits 1")
			for round := range 12 {
				stop := r.stopAt("call")
				r.expect(stop, "i", "0")
				switch round % 4 {
				case 0, 1:
					r.must(stop.Step(r.ctx, []debugger.StepKind{over, into}[round%2]))
				case 2:
					r.must(stop.Step(r.ctx, out)) // It never arrives.
					r.finish()
				case 3:
					r.resume(stop)
					r.finish()
					r.must(r.Pause(r.ctx))
				}
				r.must(r.Restart(r.ctx))
				r.skipTo(debugger.Navigated{})
			}
			// No page has left a breakpoint behind in the script that they share.
			r.only(r.stopAt("call"))
			r.must(r.Restart(r.ctx))
			r.skipTo(debugger.Navigated{})
			r.finish()
		})
	}
}

func TestBreakpointHitsAfterRestartsInQuickSuccession(t *testing.T) {
	r := start(t, pages(t), launch.Options{Target: "start.html"}, "scale")
	r.stop()
	for range 15 {
		r.must(r.Restart(r.ctx))
	}
	// Only the last page's stop can last.
	for {
		event, err := r.Next(r.ctx)
		r.must(err)
		if stopped, ok := event.(debugger.Stopped); ok {
			if _, err := stopped.Stop.Frames[0].Machine().Local(0); err == nil {
				r.expect(stopped.Stop, "n", "21")
				return
			}
		}
	}
}
