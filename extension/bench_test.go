//go:build !js

package extension_test

import (
	"io"
	"net/http"
	"path/filepath"
	"testing"
	"time"

	"github.com/wasmscope/wasmscope/internal/fixture"
)

const extensionProcess = "--extension-process"

const emscriptenPage = `<script>
	var Module = { noInitialRun: true, onRuntimeInitialized() { window.run = () => void setTimeout(Module._main) } };
</script><script src="emscripten.js"></script><script>window.run = undefined /* Emscripten has one too */</script>`

// serveCorpus returns the URL of a page that loads a large module.
func serveCorpus(t testing.TB, module string) string {
	s := serve(t, filepath.Dir(fixture.Corpus(t, module)))
	if module != "emscripten.wasm" {
		return s.URL + "/?wasi&module=" + module
	}
	s.handle("/", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, emscriptenPage) })
	return s.URL
}

// BenchmarkFirstScope times real DevTools from opening until the sources are listed, and from starting
// the program until Scope shows a variable. The tests poll every 40 ms, which bounds the precision.
func BenchmarkFirstScope(b *testing.B) {
	for _, program := range []struct {
		module, file string
		line         int
		variable     string
	}{
		{"sqlite-O0.wasm", "sqlite3.c", 82554, "pCur"},
		{"big.wasm", "u0150_fmt.cpp", 11, "seed"},
		{"split.wasm", "u0150_fmt.cpp", 11, "seed"},
		{"emscripten.wasm", "u0150_fmt.cpp", 11, "seed"},
		{"rust.wasm", "rust.rs", 1799, "ordered"},
	} {
		b.Run(program.module, func(b *testing.B) {
			var listing, pausing time.Duration
			var memory float64
			for b.Loop() {
				r := startBrowser(b, setup{})
				r.openPage(serveCorpus(b, program.module))
				r.page.Wait("window.run")

				began := time.Now()
				r.openDevTools()
				r.sourceURL("/" + program.file)
				listing += time.Since(began)

				r.toggleBreakpoint("/"+program.file, program.line)
				began = time.Now()
				r.run(1)
				r.devtools.WaitText(scopeRows, program.variable)
				pausing += time.Since(began)
				memory = r.browser.ResidentMiB(extensionProcess)
				r.devtools.Screenshot("bench-" + program.module)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(listing.Milliseconds())/float64(b.N), "ms-to-sources")
			b.ReportMetric(float64(pausing.Milliseconds())/float64(b.N), "ms-to-scope")
			b.ReportMetric(memory, "MiB")
		})
	}
}
