//go:build !js

package debugger_test

import (
	"bytes"
	"errors"
	"testing"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/launch"
)

func TestTwentyScalarsTakeAtMostThreeRoundTrips(t *testing.T) {
	options := launch.Options{Target: "counter.wasm", Invoke: "scalars", InvokeArgs: []string{"-41", "0x100000001", "0.15625", "-inf"}}
	r := start(t, counter(t), options, "counter.c@scalars")
	stop := r.stop()
	before := debugger.Calls(r.Session)
	values, err := stop.Frames[0].Variables()
	r.must(err)
	var texts []string
	for _, value := range values {
		texts = append(texts, value.Snapshot(dwarfeval.SnapshotOptions{}).Value)
	}
	r.equal(texts, "-41", "4294967297", "0.15625", "-inf", "-40", "-39", "-38", "-37", "-36", "-35", "-34", "-33",
		"9", "10", "11", "12", "-inf", "-0", "inf", "8589934594")
	if trips := debugger.Calls(r.Session) - before; trips < 1 || trips > 3 {
		t.Errorf("%d round trips", trips)
	} else {
		t.Logf("%d round trips", trips)
	}
}

func TestMemoryIsReadAndWrittenUntilTheStopEnds(t *testing.T) {
	r := startCounter(t, "visit if i == 9")
	stop := r.stop()
	frame := stop.Frames[0]
	total, err := frame.Evaluate("total")
	r.must(err)
	address, _ := total.Address()
	outer, err := stop.Frames[1].Evaluate("total")
	r.must(err)
	if text, _ := outer.Text(); text != "36" {
		t.Errorf("total is %s", text)
	}
	r.must(frame.WriteMemory(address, []byte{100, 0, 0, 0}))
	if outer, err = stop.Frames[1].Evaluate("total"); err != nil {
		t.Fatal(err)
	} else if text, _ := outer.Text(); text != "100" {
		t.Errorf("after the write, the caller's frame has %s", text)
	}

	size, err := frame.EvaluateJavaScript(r.ctx, "memories[0].grow(20), memories[0].buffer.byteLength")
	r.must(err)
	bytesInMemory, _ := size.(float64)
	end := uint64(bytesInMemory)
	pattern := bytes.Repeat([]byte{1, 2, 3, 250, 0}, 200_000)
	back := make([]byte, len(pattern))
	r.must(frame.WriteMemory(end-uint64(len(pattern)), pattern))
	if r.must(frame.ReadMemory(end-uint64(len(back)), back)); !bytes.Equal(back, pattern) {
		t.Error("a megabyte did not read back as it was written")
	}
	for _, wild := range []uint64{end - 3, end, 1 << 40, 1<<64 - 2} {
		if frame.ReadMemory(wild, back[:4]) == nil || frame.WriteMemory(wild, back[:4]) == nil {
			t.Errorf("four bytes at %#x are in bounds", wild)
		}
	}

	r.resume(stop)
	if err := frame.ReadMemory(address, back[:4]); !errors.Is(err, debugger.ErrResumed) {
		t.Errorf("reading after the stop: %v", err)
	}
	r.finish()
	r.equal([]string{r.output}, "total 109\n")
}
