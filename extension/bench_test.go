//go:build !js

package extension_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/internal/browsertest"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

const extensionProcess = "--extension-process"

const emscriptenPage = `<script>
	var Module = { noInitialRun: true, onRuntimeInitialized() { window.run = () => void setTimeout(Module._main) } };
</script><script src="emscripten.js"></script><script>window.run = undefined /* Emscripten has one too */</script>`

// serveCorpus returns a server, and the URL of its page that loads a large module.
func serveCorpus(t testing.TB, module string) (*server, string) {
	s := serve(t, filepath.Dir(fixture.Corpus(t, module)))
	if module != "emscripten.wasm" {
		return s, s.URL + "/?wasi&module=" + module
	}
	s.handle("/", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, emscriptenPage) })
	return s, s.URL
}

// serveRebuilt serves a module with a size and a date that differ from build to build.
func serveRebuilt(path string, build int) http.HandlerFunc {
	return func(w http.ResponseWriter, request *http.Request) {
		file, err := os.Open(path)
		if err != nil {
			http.NotFound(w, request)
			return
		}
		defer file.Close()
		info, _ := file.Stat()
		section := padded(nil, build)
		w.Header().Set("Content-Type", "application/wasm")
		w.Header().Set("Content-Length", fmt.Sprint(info.Size()+int64(len(section))))
		w.Header().Set("Last-Modified", time.Unix(int64(1e9+build), 0).UTC().Format(http.TimeFormat))
		_, _ = io.Copy(w, io.MultiReader(file, bytes.NewReader(section)))
	}
}

// place is a line of a module in the corpus, and a variable that is in scope there.
type place struct {
	module, file string
	line         int
	variable     string
}

var (
	inSQLite = place{"sqlite-O0.wasm", "sqlite3.c", 82554, "pCur"}
	inBig    = place{"big.wasm", "u0150_fmt.cpp", 11, "seed"}
	// Nothing was tuned to these two, which come from ./build.sh corpus --wide.
	inRust       = place{"rust.wasm", "rust.rs", 19, "keys"}
	inEmscripten = place{"emscripten.wasm", "u0150_fmt.cpp", 9, "rows"}
)

// The engines that DevTools is timed with.
const (
	ours      = "wasmscope"
	rewriting = "wasmscope-watch"   // with a watchpoint, so that the module is rewritten
	rebuilt   = "wasmscope-rebuilt" // with another build at each reload
	google    = "google"
	floor     = "floor" // a plugin that answers at once
	noPlugin  = "none"
)

// race is a browser with one engine, which reads the corpus's sources from the disk.
type race struct {
	*rig
	place
	source string // its URL
	offset objfile.FileOffset
}

func startRace(b *testing.B, engine string, at place) race {
	path := fixture.Corpus(b, at.module)
	folder := filepath.Dir(path)
	m, err := symbols.Open(b.Context(), fixture.Wasm(b, path).Data, symbols.Options{})
	must(b, err)
	sites, err := m.ResolveLine(at.file, at.line, 0)
	must(b, err)
	urlOf := func(source string) string {
		if rest, isRemapped := strings.CutPrefix(source, "/corpus"); isRemapped {
			source = folder + rest
		}
		return symbols.FileURL(source)
	}
	r := race{place: at, source: urlOf(sites[0].File), offset: m.Wasm.FileOffset(sites[0].Offset)}

	if strings.HasPrefix(engine, ours) {
		r.rig = startBrowser(b, setup{})
		settings := cdp.Params{"settings": cdp.Params{"pathMaps": []cdp.Params{{"from": "/corpus", "to": folder}}}}
		r.serviceWorker().Wait("chrome.storage.local.set(" + browsertest.Quote(settings) + ").then(() => true)")
		return r
	}
	var sources []string
	for _, source := range m.Sources() {
		sources = append(sources, urlOf(source))
	}
	dir := b.TempDir()
	corpus := cdp.Params{
		"folder": folder, "sources": sources, "source": r.source, "line": at.line, "column": m.Frames(sites[0].Offset)[0].Column,
		"offset": sites[0].Offset, "variable": at.variable,
	}
	must(b, os.WriteFile(filepath.Join(dir, "corpus.js"), []byte("const corpus = "+browsertest.Quote(corpus)), 0o600))
	switch engine {
	case google:
		installed := fixture.BuildFiles(b, nil, "npm install --prefix . --ignore-scripts @vscode/dwarf-debugging@0.0.2")
		must(b, os.CopyFS(filepath.Join(dir, "dist"), os.DirFS(filepath.Join(installed, "node_modules/@vscode/dwarf-debugging/dist"))))
		must(b, os.CopyFS(dir, os.DirFS("testdata/peer")))
	case floor:
		must(b, os.CopyFS(dir, os.DirFS("testdata/floor")))
	default:
		dir = emptyExtension(b)
	}
	r.rig = startBrowser(b, setup{instead: dir})
	return r
}

func emptyExtension(t testing.TB) string {
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "manifest.json"), []byte(`{"manifest_version":3,"name":"None","version":"1"}`), 0o600))
	return dir
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// setBreakpoint waits until DevTools lists the source, and then does what a click in its gutter does.
func (r race) setBreakpoint() {
	r.devtools.Wait(fmt.Sprintf(`(async () => {
		if (!document.querySelector('.root-view')) return false;
		const [{ Workspace }, { BreakpointManager }] =
			await Promise.all([import('./models/workspace/workspace.js'), import('./models/breakpoints/breakpoints.js')]);
		const source = Workspace.WorkspaceImpl.instance().uiSourceCodeForURL(%q);
		const breakpoint = source && await BreakpointManager.BreakpointManager.instance().setBreakpoint(source, %d, undefined, '', true, false, 'USER_ACTION');
		await breakpoint?.updateBreakpoint();
		return breakpoint?.bound();
	})()`, r.source, r.line-1))
}

// setRawBreakpoint is for DevTools without a plugin, which has only offsets. The condition is JavaScript, or empty.
func (r *rig) setRawBreakpoint(offset objfile.FileOffset, condition string) {
	r.devtools.Wait(fmt.Sprintf(`document.querySelector('.root-view') && import('./core/sdk/sdk.js').then((SDK) => {
		const model = SDK.TargetManager.TargetManager.instance().primaryPageTarget().model(SDK.DebuggerModel.DebuggerModel);
		return model.setBreakpointByURL(model.scripts().find((script) => script.isWasm()).sourceURL, 0, %d, %q);
	})`, offset, condition))
}

func reportMedian(b *testing.B, unit string, times []time.Duration) {
	slices.Sort(times)
	b.ReportMetric(float64(times[len(times)/2].Milliseconds()), unit)
	b.ReportMetric(0, "ns/op")
}

// timings holds the durations that a benchmark has measured, by the name of their metric.
type timings map[string][]time.Duration

func (t timings) add(name string, took time.Duration) { t[name] = append(t[name], took) }

// byTurns reports the medians of what is measured with each engine. The engines take turns, each in a new browser,
// because in a virtual machine the cost of touching fresh memory drifts severalfold.
func byTurns(b *testing.B, at place, engines []string, measure func(r race, engine string, times timings)) {
	times := timings{}
	for b.Loop() {
		for _, engine := range engines {
			r := startRace(b, engine, at)
			measure(r, engine, times)
			r.browser.Close()
		}
	}
	for name, taken := range times {
		reportMedian(b, "ms-"+name, taken)
	}
}

// BenchmarkFirstScope times real DevTools, from opening it on a loaded page until a breakpoint is bound, the program
// has been started and Scope shows a variable. It polls every 40 ms.
func BenchmarkFirstScope(b *testing.B) {
	for _, at := range []place{inSQLite, inBig, inRust, inEmscripten} {
		b.Run(at.module, func(b *testing.B) { byTurns(b, at, []string{ours, google, floor}, race.timeFirstScope) })
	}
}

func (r race) timeFirstScope(engine string, times timings) {
	_, url := serveCorpus(r.t, r.module)
	r.openPage(url)
	r.page.Wait("window.run")
	began := time.Now()
	r.openWindow()
	r.setBreakpoint()
	r.run(1)
	r.devtools.WaitText(scopeRows, r.variable)
	times.add(engine, time.Since(began))
	r.devtools.Screenshot("bench-" + engine + "-" + r.module)
}

// BenchmarkReload times reloads of a page that runs big.wasm at once, until Call Stack shows the breakpoint's line.
// The page's own loading varies by two seconds with any engine or none, so the time after that is reported too.
func BenchmarkReload(b *testing.B) {
	byTurns(b, inBig, []string{ours, noPlugin, floor, rebuilt, rewriting, google}, race.timeReloads)
}

func (r race) timeReloads(engine string, times timings) {
	site, url := serveCorpus(r.t, r.module)
	shown := fmt.Sprint(r.file, ":", r.line)
	r.openPage(url + "&start")
	r.page.Wait("window.run")
	switch engine {
	case noPlugin:
		r.openWindow()
		r.setRawBreakpoint(r.offset, "")
		shown = r.module
	case rewriting:
		r.openDevTools()
		r.setBreakpoint()
		r.openSidebar()
		r.addBreakpoint("watch 16..+4")
	default:
		r.openWindow()
		r.setBreakpoint()
	}
	for build := range 5 {
		if engine == rebuilt {
			site.handle("/"+r.module, serveRebuilt(fixture.Corpus(r.t, r.module), build))
		}
		time.Sleep(time.Second) // DevTools is still drawing the last pause, and no user would be so quick.
		began := time.Now()
		r.reload()
		r.awaitCallStack(shown)
		paused := time.Now()
		r.resume()
		r.page.Wait("window.run")
		var loaded int64
		r.page.Eval("+localStorage.loaded", &loaded)
		times.add(engine, paused.Sub(began))
		times.add(engine+"-after-load", paused.Sub(time.UnixMilli(loaded)))
	}
}

// awaitCallStack looks only at that pane. A search of all of DevTools would slow it the more, the more sources it lists.
func (r *rig) awaitCallStack(text string) {
	r.devtools.Wait(fmt.Sprintf(`import('./panels/sources/sources.js').then(({ CallStackSidebarPane: { CallStackSidebarPane } }) =>
		new Promise((resolve) => {
			const look = () => CallStackSidebarPane.instance().contentElement.deepTextContent().includes(%q) ? resolve(true) : setTimeout(look, 5);
			look();
		}))`, text))
}

// BenchmarkSourceNotOnDisk times opening a source of big.wasm, just after DevTools has listed it, until the editor
// says what the extension found. Without a path map its sources are nowhere, as those of a build in a container are.
func BenchmarkSourceNotOnDisk(b *testing.B) {
	var times []time.Duration
	for b.Loop() {
		_, url := serveCorpus(b, inBig.module)
		r := inspect(b, url)
		const file = "u0298_fmt.cpp"
		r.sourceURL(file)
		began := time.Now()
		r.openSource(file, 1)
		r.devtools.WaitText(".cm-nonBreakableLine")
		r.devtools.WaitGone(editorText, "wasmscope is looking")
		times = append(times, time.Since(began))
		r.browser.Close()
	}
	reportMedian(b, "ms-to-text", times)
}
