//go:build !js

package debugger_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/launch"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

// Both orders of the members give modules of one size.
const screenSource = `struct Screen { int width, depth; } screen = {.width = 640, .depth = 24};
int border(void) { return 3; }
__attribute__((export_name("scale"))) int scale(int n) {
  return n * screen.width + border(); // @scale
}`

// buildScreen takes pairs of texts to replace in the source.
func buildScreen(t *testing.T, filler int, flags string, edits ...string) string {
	files := map[string]string{"plain.c": strings.NewReplacer(edits...).Replace(screenSource)}
	for _, name := range []string{"start.html", "load.js", "worker.js"} {
		files[name] = string(fixture.Read(t, "testdata/pages", name))
	}
	// The script replaces its own module's file before it compiles the bytes that it had read.
	files["plain.mjs"] = `import { copyFileSync, readFileSync } from 'node:fs';
const path = new URL('plain.wasm', import.meta.url), bytes = readFileSync(path);
copyFileSync(process.argv[2], path);
new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports.scale(1);`
	return fixture.BuildFiles(t, files, plainFlags+" "+flags+fmt.Sprintf(` -fdebug-compilation-dir=. -o small.wasm && head -c %d /dev/zero > filler &&
		llvm-objcopy-22 --add-section filler=filler small.wasm plain.wasm && rm filler small.wasm`, filler))
}

// screenBuilds returns a copy of one build's folder, and the module of the other.
func screenBuilds(t *testing.T, filler int) (dir, rebuilt string) {
	dir, rebuilt = t.TempDir(), filepath.Join(buildScreen(t, filler, "", "width, depth", "depth, width"), "plain.wasm")
	if err := os.CopyFS(dir, os.DirFS(buildScreen(t, filler, ""))); err != nil {
		t.Fatal(err)
	}
	if len(fixture.Read(t, rebuilt)) != len(fixture.Read(t, dir, "plain.wasm")) {
		t.Fatal("the two builds differ in size")
	}
	return dir, rebuilt
}

const largeFiller = 17_000_000

func TestRebuildOfTheSameSizeIsNotTakenForTheRunningModule(t *testing.T) {
	t.Run("at its URL", func(t *testing.T) {
		dir, rebuilt := screenBuilds(t, largeFiller)
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
			inWorker := strings.Contains(request.Referer(), "worker.js")
			if request.URL.Path == "/plain.wasm" && (inWorker || !strings.Contains(request.UserAgent(), "Chrome")) {
				http.ServeFile(w, request, rebuilt)
				return
			}
			w.Header().Set("Cache-Control", "no-store")
			http.FileServer(http.Dir(dir)).ServeHTTP(w, request)
		}))
		defer server.Close()
		r := start(t, dir, launch.Options{Target: server.URL + "/start.html"}, "scale")
		r.equal(r.collect(1, "screen"), "{width: 640, depth: 24}")
		r.inPage("new Worker('worker.js', {name: '2'})")
		r.equal(r.collect(1, "screen"), "{depth: 24, width: 640}")
	})
	t.Run("beside a script", func(t *testing.T) {
		dir, rebuilt := screenBuilds(t, largeFiller)
		r := start(t, dir, launch.Options{Target: "plain.mjs", Args: []string{rebuilt}}, "scale")
		stop := r.stop()
		r.expect(stop, "screen", "{width: 640, depth: 24}")

		// No file has the module's bytes any more, so the source is judged by when the program started.
		r.must(os.WriteFile(filepath.Join(dir, "plain.c"), []byte("// edited\n"+screenSource), 0o600))
		if source, err := stop.Frames[0].Source(r.ctx); err != nil || !strings.Contains(source.Note, "has changed") {
			t.Errorf("the edited source is not marked: %v", err)
		}
	})
	t.Run("in a served folder", func(t *testing.T) {
		dir, rebuilt := screenBuilds(t, 1)
		r := start(t, dir, launch.Options{Target: "start.html"}, "scale")
		r.collect(1, "screen")
		if _, err := r.EvaluateJavaScript(r.ctx, "WebAssembly.compileStreaming(fetch('plain.wasm')).then((m) => { window.compiled = m })"); err != nil {
			t.Fatal(err)
		}
		r.must(os.WriteFile(filepath.Join(dir, "plain.wasm"), fixture.Read(t, rebuilt), 0o600))
		r.must(os.WriteFile(filepath.Join(dir, "late.js"), []byte("onmessage = (e) => new WebAssembly.Instance(e.data).exports.scale(1)"), 0o600))
		r.inPage("new Worker('late.js').postMessage(compiled)")
		r.equal(r.collect(1, "screen"), "{width: 640, depth: 24}")
	})
}

// serveTwoBuilds gives Chrome one folder, and wasmscope another.
func serveTwoBuilds(t *testing.T, running, served string) (url string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		dir := served
		if strings.Contains(request.UserAgent(), "Chrome") {
			dir = running
		}
		http.FileServer(http.Dir(dir)).ServeHTTP(w, request)
	}))
	t.Cleanup(server.Close)
	return server.URL + "/start.html"
}

// Another constant changes the code and leaves the DWARF as it was, so the digests of the two builds agree.
func TestCallsRunTheCodeThatThePageHas(t *testing.T) {
	for _, flags := range []string{"-gdwarf-4", "-gdwarf-4 -Wl,--export=__stack_pointer"} {
		running := buildScreen(t, largeFiller, flags)
		for _, served := range []string{running, buildScreen(t, largeFiller, flags, "return 3", "return 5")} {
			r := start(t, running, launch.Options{Target: serveTwoBuilds(t, running, served)}, "scale")
			stop := r.stop()
			r.ask(stop, "border()", "3")
			r.ask(stop, "scale(2)", "1283")
		}
	}
}

func TestCrashIsExplainedFromTheCodeThatThePageHas(t *testing.T) {
	running := buildScreen(t, largeFiller, "-gdwarf-4", "return 3", "return *(int *)0x30000000")
	for _, served := range []string{running, buildScreen(t, largeFiller, "-gdwarf-4", "return 3", "return *(int *)0x50000000")} {
		r := start(t, running, launch.Options{Target: serveTwoBuilds(t, running, served)})
		if text := r.stop().Description; !strings.Contains(text, "a read of 4 bytes at 0x30000000,") || strings.Contains(text, "uncertain") {
			t.Errorf("got %q", text)
		}
	}
}

func TestCrashIsUncertainAndCallsFailWithoutThePagesCode(t *testing.T) {
	running := buildScreen(t, largeFiller, "-gdwarf-4", "return 3", "return *(int *)0x30000000")
	r := prepare(t, running, launch.Options{Target: serveTwoBuilds(t, running, running), Chrome: launch.ChromeOptions{Port: true}})
	r.Close()
	transport, err := r.target.Dial(r.ctx)
	r.must(err)
	r.Session, err = debugger.Attach(r.ctx, cdp.NewConn(transport), debugger.Options{
		Target: r.target.Description, Modules: debugger.NewCache(symbols.Options{Fetcher: symbols.LocalFetcher{}}),
		ScriptBytes: func(context.Context, cdp.SessionID, string) (objfile.Data, error) {
			return objfile.Data{}, errors.New("too large")
		},
	})
	r.must(err)
	t.Cleanup(r.Close)
	r.must(r.Start(r.ctx))
	stop := r.stop()
	if !strings.Contains(stop.Description, "a read of 4 bytes") || !strings.HasSuffix(stop.Description, "(uncertain)") {
		t.Errorf("got %q", stop.Description)
	}
	r.ask(stop, "scale(2)", "!its code could not be read")
}
