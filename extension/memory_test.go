//go:build !js

package extension_test

import (
	"fmt"
	"testing"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/internal/browsertest"
)

func pausedIn(t testing.TB, module, file string, line int) *rig {
	_, url := serveCorpus(t, module)
	r := inspect(t, url)
	r.openSidebar()
	r.toggleBreakpoint("/"+file, line)
	r.run(1)
	r.devtools.WaitText(scopeRows)
	return r
}

func TestLeavingAPageGivesBackItsModule(t *testing.T) {
	const mostOfTheModule = 150 // MiB
	r := pausedIn(t, "big.wasm", "u0150_fmt.cpp", 11)
	r.resume()
	before := r.browser.ResidentMiB(extensionProcess)
	r.page.Call("Page.navigate", cdp.Params{"url": "about:blank"}, nil)
	browsertest.Until(t, func() error {
		if now := r.browser.ResidentMiB(extensionProcess); now > before-mostOfTheModule {
			return fmt.Errorf("the extension held %.0f MiB, and still holds %.0f", before, now)
		}
		return nil
	})
}

// BenchmarkMemory reports the extension's memory, with the sidebar open, through a long session.
func BenchmarkMemory(b *testing.B) {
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
	})
	b.Run("steps", func(b *testing.B) {
		r := pausedIn(b, "sqlite-O0.wasm", "sqlite3.c", 82554)
		r.browser.ReportMemory(b, extensionProcess, 1000, func() { r.press("Step into") })
	})
}
