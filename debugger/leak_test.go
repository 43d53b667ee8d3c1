//go:build !js

package debugger_test

import (
	"context"
	"errors"
	"runtime"
	"testing"
	"weak"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/internal/browsertest"
	"github.com/wasmscope/wasmscope/launch"
)

func liveHeap() int64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestMemoryStaysFlatOverStepsAndReloads(t *testing.T) {
	const slack = 1 << 20
	flat := func(t *testing.T, count int, act func()) {
		t.Helper()
		for range 5 {
			act()
		}
		heap, goroutines := liveHeap(), runtime.NumGoroutine()
		for range count {
			act()
		}
		if grown, more := liveHeap()-heap, runtime.NumGoroutine()-goroutines; grown > slack || more > 10 {
			t.Errorf("the heap grew by %d bytes, and there are %d more goroutines", grown, more)
		}
	}
	t.Run("steps", func(t *testing.T) {
		r := start(t, counter(t), launch.Options{Target: "counter.wasm", Args: []string{"-1"}}, "main")
		stop := r.stop()
		flat(t, 1000, func() { stop = r.stepAndLook(stop, debugger.StepInto) })
	})
	t.Run("reloads", func(t *testing.T) {
		r := start(t, copies(t), launch.Options{Target: "copies.wasm"}, "copies.cpp@sort")
		flat(t, 50, func() {
			r.expect(r.stop(), "numbers", "[3, 1, 2]")
			r.must(r.Restart(r.ctx))
		})
	})
}

// Go keeps the context of a stopped timer until the timer would have been due.
func TestContextOfAHoldDoesNotKeepItsModule(t *testing.T) {
	contexts := make(chan context.Context, 1)
	var module weak.Pointer[debugger.Module]
	guest := guestsOfAPage(t)(debugger.Options{BeforeStart: func(ctx context.Context, m *debugger.Module) {
		module = weak.Make(m)
		contexts <- ctx
	}})
	guest.breakAt("plain.c@scale")
	guest.inPage("(await load('plain.wasm')).scale(3)")
	guest.resume(guest.stopAt("scale"))
	kept := <-contexts

	debugger.Call(guest.Session, "Page.reload")
	guest.until(func(debugger.Event) bool { return len(guest.Modules()) == 0 })
	browsertest.Until(t, func() error {
		if runtime.GC(); module.Value() != nil {
			return errors.New("the old page's module is still in memory")
		}
		return nil
	})
	runtime.KeepAlive(kept)
}
