//go:build !js

package extension_test

import (
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/wasmscope/wasmscope/internal/fixture"
)

// extensionMiB returns the resident memory of the extension's process, once it has had time to collect.
func (r *rig) extensionMiB() float64 {
	time.Sleep(5 * time.Second)
	r.hidden.Call("HeapProfiler.collectGarbage", nil, nil)
	var all struct{ ProcessInfo []struct{ ID int } }
	r.browser.Call("SystemInfo.getProcessInfo", nil, &all)
	for _, process := range all.ProcessInfo {
		row, _ := exec.CommandContext(r.t.Context(), "ps", "-ww", "-o", "rss=,args=", "-p", strconv.Itoa(process.ID)).Output()
		if strings.Contains(string(row), "--extension-process") {
			kib, _ := strconv.ParseFloat(strings.Fields(string(row))[0], 64)
			return kib / 1024
		}
	}
	r.t.Fatal("the extension has no process")
	return 0
}

// BenchmarkMemory reports the extension's memory, with the sidebar open, after each fifth of a long session.
func BenchmarkMemory(b *testing.B) {
	pausedIn := func(b *testing.B, module, file string, line int) *rig {
		r := inspect(b, serve(b, filepath.Dir(fixture.Corpus(b, module))).URL+"/?wasi&module="+module)
		r.openSidebar()
		r.toggleBreakpoint("/"+file, line)
		r.run(1)
		r.devtools.WaitText(scopeRows)
		return r
	}
	repeat := func(b *testing.B, r *rig, count int, act func()) {
		for done := 1; done <= count; done++ {
			if act(); done%(count/5) == 0 {
				b.ReportMetric(r.extensionMiB(), "MiB-after-"+strconv.Itoa(done))
			}
		}
	}
	b.Run("reloads", func(b *testing.B) {
		r := pausedIn(b, "big.wasm", "u0150_fmt.cpp", 11)
		repeat(b, r, 50, func() {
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
		repeat(b, r, 1000, func() { r.press("Step into") })
	})
}
