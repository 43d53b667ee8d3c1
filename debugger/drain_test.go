//go:build !js

package debugger_test

import (
	"slices"
	"testing"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/launch"
)

func TestReportsOfFalseConditionsDoNotPileUpInThePage(t *testing.T) {
	r := prepare(t, counter(t), launch.Options{Target: "counter.wasm", Args: []string{"-1"}})
	r.breakAt("visit if i < 0")
	r.breakAt("visit if node->key == 8")
	reports, enough := 0, make(chan struct{})
	debugger.Listen(r.Session, func(event cdp.Event) {
		if event.Method == "Debugger.scriptParsed" {
			if reports++; reports == 20_000 {
				close(enough)
			}
		}
	})
	r.must(r.Start(r.ctx))
	select {
	case <-enough:
	case <-r.ctx.Done():
		t.Fatal("the endless loop holds its reports back")
	}
	r.breakAt("visit if i > 0 && node->key == 7")
	if stop := r.stop(); !slices.Equal(stop.Breakpoints, []int{3}) {
		t.Errorf("of three conditions at one place, %v stopped", stop.Breakpoints)
	}
}

func TestFalseConditionsLeaveNothingInThePage(t *testing.T) {
	for _, target := range []string{"counter.wasm", "counter.mjs"} {
		t.Run(target, func(t *testing.T) {
			r := start(t, counter(t), launch.Options{Target: target, Args: []string{"-1"}}, "visit if i % 20000 == 0")
			heap := func() float64 {
				stop := r.stop()
				defer r.resume(stop)
				// This collects garbage, which the command for that does not do during a pause.
				r.must(debugger.Ask(r.ctx, r.Session, "HeapProfiler.startSampling", nil))
				r.must(debugger.Ask(r.ctx, r.Session, "HeapProfiler.stopSampling", nil))
				var usage struct{ UsedSize float64 }
				r.must(debugger.Ask(r.ctx, r.Session, "Runtime.getHeapUsage", &usage))
				return usage.UsedSize
			}
			if before, after := heap(), heap(); after > before+4e6 {
				t.Errorf("20,000 hits took the page's heap from %.0f to %.0f bytes", before, after)
			}
		})
	}
}
