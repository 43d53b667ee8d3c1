//go:build !js

package extension_test

import (
	"testing"
	"time"

	"github.com/wasmscope/wasmscope/cdp"
)

// BenchmarkMemory reports the extension's memory, with the sidebar open, through a long session.
func BenchmarkMemory(b *testing.B) {
	pausedIn := func(b *testing.B, module, file string, line int) *rig {
		r := inspect(b, serveCorpus(b, module))
		r.openSidebar()
		r.toggleBreakpoint("/"+file, line)
		r.run(1)
		r.devtools.WaitText(scopeRows)
		return r
	}
	b.Run("reloads", func(b *testing.B) {
		r := pausedIn(b, "big.wasm", "u0150_fmt.cpp", 11)
		r.browser.ReportMemory(b, extensionProcess, 50, func() {
			r.resume()
			r.page.Eval("window.run = undefined", nil)
			r.reload()
			r.run(1)
			r.waitPaused("run", "u0150_fmt.cpp", 11)
			r.devtools.WaitText(scopeRows, "seed")
		})
		r.resume()
		r.page.Call("Page.navigate", cdp.Params{"url": "about:blank"}, nil)
		time.Sleep(5 * time.Second)
		b.ReportMetric(r.browser.ResidentMiB(extensionProcess), "MiB-after-leaving")
	})
	b.Run("steps", func(b *testing.B) {
		r := pausedIn(b, "sqlite-O0.wasm", "sqlite3.c", 82554)
		r.browser.ReportMemory(b, extensionProcess, 1000, func() { r.press("Step into") })
	})
}
