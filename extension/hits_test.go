//go:build !js

package extension_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/symbols"
)

// buildLoop makes a module whose run(n) calls visit and note n times, and then done.
func buildLoop(t testing.TB) string {
	return fixture.BuildFiles(t, map[string]string{"loop.c": `int total;
void note(int i) { total += i; }
void visit(int i) { note(i); }
void done(int count) { total = 0; }
__attribute__((export_name("run"))) int run(int count) {
  for (int i = 0; i < count; i++) visit(i);
  done(count);
  return count;
}`}, "clang-22 --target=wasm32 -nostdlib -Wl,--no-entry -g loop.c -o loop.wasm")
}

// inspectLoop opens that in DevTools, with some breakpoints and a logpoint on done.
func inspectLoop(t testing.TB, breakpoints ...string) *rig {
	r := inspect(t, serve(t, buildLoop(t)).URL+"/?module=loop.wasm")
	r.sourceURL("/loop.c")
	r.openSidebar()
	for _, text := range append(breakpoints, "done log done {count}.") {
		r.addBreakpoint(text)
	}
	return r
}

func TestLogpointsAndHitCountsKeepUpWithALoop(t *testing.T) {
	r := inspectLoop(t, "visit hits 1900", "note hits %5 log at {i}.")
	r.run(2000)
	r.waitPaused("visit", "loop.c", 3)
	r.waitScope("i: 1899")
	r.resume()
	r.sidebar.WaitText(".ws-entry", "done 2000.")
	entries := r.sidebar.Texts(".ws-entry")
	for n := range 400 {
		if want := fmt.Sprintf("at %d.", 5*n+4); n >= len(entries) || !strings.Contains(entries[n], want) {
			t.Fatalf("message %d of %d is not %q: %q", n+1, len(entries), want, entries[max(0, min(n, len(entries))-2):min(n+1, len(entries))])
		}
	}
}

// BenchmarkHit times a hot loop in real DevTools, until the sidebar shows a message from after the loop. The page
// itself finishes sooner, since Chrome queues what V8 reports of each hit.
func BenchmarkHit(b *testing.B) {
	for _, kind := range []struct{ name, breakpoint string }{
		{"condition", "visit if i < 0"}, {"count", "visit hits 2000000000"}, {"log", "visit log {i}"},
	} {
		b.Run(kind.name, func(b *testing.B) {
			r := inspectLoop(b, kind.breakpoint)
			r.run(0)
			r.sidebar.WaitText(".ws-entry", "done 0.")
			// WaitText would lay out every message each time that it looks.
			timeLoop(b, r, func() { r.sidebar.Wait(fmt.Sprintf("document.body.textContent.includes('done %d.')", b.N)) })
		})
	}
	// DevTools' own false condition, without any extension, is the most that Chrome allows.
	b.Run("floor", func(b *testing.B) {
		dir := buildLoop(b)
		m, err := symbols.Open(b.Context(), fixture.Wasm(b, filepath.Join(dir, "loop.wasm")).Data, symbols.Options{})
		must(b, err)
		sites, err := m.ResolveLine("loop.c", 3, 0)
		must(b, err)
		r := startBrowser(b, setup{instead: emptyExtension(b)})
		r.openPage(serve(b, dir).URL + "/?module=loop.wasm")
		r.page.Wait("window.run")
		r.openWindow()
		r.setRawBreakpoint(m.Wasm.FileOffset(sites[0].Offset), "$var0.value < 0")
		timeLoop(b, r, func() {
			r.page.Wait("window.took")
			r.devtools.Eval(`import('./core/sdk/sdk.js').then((SDK) =>
				SDK.TargetManager.TargetManager.instance().primaryPageTarget().runtimeAgent().invoke_getIsolateId())`, nil)
		})
	})
}

func timeLoop(b *testing.B, r *rig, awaitEnd func()) {
	b.ResetTimer()
	r.page.Eval(fmt.Sprintf("{ const began = performance.now(); run(%d); void setTimeout(() => window.took = performance.now() - began) }", b.N), nil)
	awaitEnd()
	b.StopTimer()
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "hits/s")
	var took float64
	r.page.Wait("window.took")
	r.page.Eval("took", &took)
	b.ReportMetric(float64(b.N)/took*1e3, "page-hits/s")
}
