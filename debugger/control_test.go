//go:build !js

package debugger_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/launch"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

func TestAClientEndsOnlyItsOwnPauses(t *testing.T) {
	owner, attach := running(t)
	one, other := start(t, owner.dir, attach), start(t, owner.dir, attach)
	one.inPage("await load('plain.wasm'); setInterval(() => {}, 5); console.log('loaded')")
	one.printed("loaded")
	for range 3 {
		other.must(other.Pause(other.ctx))
		paused := other.stop()
		one.stop()
		other.resume(paused)
		await[debugger.Resumed](one)

		b := one.breakAt("scale")
		one.inPage("wasm.scale(4)")
		stop := one.stopAt("scale")
		other.expect(other.stopAt("scale"), "n", "4")
		// The other client sees each pause of a step, and must leave the last one standing.
		stop = one.step(stop, over, "scale-return")
		other.until(func(event debugger.Event) bool {
			for ; event != nil; event = other.Poll() {
				if seen, ok := event.(debugger.Stopped); ok && other.where(seen.Stop) == "scale-return" {
					return true
				}
			}
			return false
		})
		one.expect(stop, "scaled", "8")
		one.must(one.RemoveBreakpoint(one.ctx, b.ID))
		last := other.Threads()[0].Stop()
		one.resume(stop)
		<-last.Done()
	}
}

func TestRestartForgetsAGoalThatWasNotReached(t *testing.T) {
	r := start(t, pages(t), launch.Options{Target: "start.html"}, "scale hits 1")
	r.must(r.stopAt("scale").RunTo(r.ctx, "relay"))
	r.printed("scaled 42")
	r.must(r.RemoveBreakpoint(r.ctx, 1))
	r.output = ""
	r.must(r.Restart(r.ctx))
	r.printed("scaled 42")
	r.inPage("await load('plain.wasm'); drive(5); console.log('driven')")
	r.printed("driven")
}

func TestJavaScriptThatReachesABreakpointReturnsAfterIt(t *testing.T) {
	r := start(t, pages(t), launch.Options{Target: "idle.html"}, "scale")
	r.printed("ready")
	result := make(chan any, 1)
	go func() {
		value, _ := r.EvaluateJavaScript(r.ctx, "load('plain.wasm').then((wasm) => wasm.scale(4))")
		result <- value
	}()
	r.resume(r.stopAt("scale"))
	if value := <-result; value != 8.0 {
		t.Errorf("it gave %v", value)
	}
}

func TestStopEndsWhenADebugFileRenewsIt(t *testing.T) {
	dir := fixture.Build(t, "testdata/pages", plainFlags+" -o full.wasm && llvm-strip-22 --strip-debug --keep-section=name full.wasm -o plain.wasm")
	r := start(t, dir, launch.Options{Target: "start.html"}, "scale")
	old := r.stop()
	r.must(old.Frames[0].Module.SetDebugFile(r.ctx, objfile.FromBytes(fixture.Read(t, dir, "full.wasm"))))
	<-old.Done()
	_, read := old.Frames[0].Machine().Local(0)
	for _, err := range []error{read, old.Resume(r.ctx), old.Step(r.ctx, over), old.RunTo(r.ctx, "relay")} {
		if !errors.Is(err, debugger.ErrResumed) {
			t.Errorf("the old stop answers %v", err)
		}
	}
	r.step(r.stop(), over, "scale")
}

func TestReadingEndsWithItsContext(t *testing.T) {
	r := startCounter(t, "visit")
	stop := r.stop()
	ctx, cancel := context.WithCancel(r.ctx)
	cancel()
	if _, err := stop.Frames[0].WithContext(ctx).Evaluate("i + 1"); err == nil || !strings.Contains(err.Error(), context.Canceled.Error()) {
		t.Errorf("a cancelled evaluation gave %v", err)
	}
	r.expect(stop, "i + 1", "1")
}

// panicky stands for any fault of the reader.
type panicky struct{ symbols.LocalFetcher }

func (f panicky) Fetch(ctx context.Context, url string) (objfile.Data, error) {
	if strings.HasSuffix(url, "full.wasm") {
		panic("a fault in reading")
	}
	return f.LocalFetcher.Fetch(ctx, url)
}

func TestPanicWhileAModuleLoadsCostsOnlyThatModule(t *testing.T) {
	const point = ` && printf '\0\x1e\x13external_debug_info\x09full.wasm' >> split.wasm`
	dir := fixture.Build(t, "testdata/pages", plainFlags+" -o plain.wasm && llvm-strip-22 --strip-debug plain.wasm -o split.wasm"+point)
	r := prepareWith(t, dir, launch.Options{Target: "idle.html"}, panicky{})
	r.breakAt("plain.c@scale")
	r.must(r.Start(r.ctx))
	r.printed("ready")
	r.inPage("(await load('split.wasm')).scale(2); (await load('plain.wasm')).scale(3)")
	r.expect(r.stopAt("scale"), "n", "3")
	lost := slices.DeleteFunc(r.Modules(), func(m *debugger.Module) bool { return m.Problem() == nil })
	if len(lost) != 1 || !strings.Contains(lost[0].Problem().Error(), "a fault in reading") {
		t.Errorf("the lost modules are %+v", lost)
	}
}

func TestServiceWorkerRunsAgainAfterChromeStopsIt(t *testing.T) {
	r := start(t, pages(t), launch.Options{Target: "idle.html"}, "scale")
	r.printed("ready")
	r.inPage(`navigator.serviceWorker.onmessage = (event) => console.log('reply', event.data);
		await navigator.serviceWorker.register('replier.js');
		globalThis.replier = (await navigator.serviceWorker.ready).active;
		console.log('registered')`)
	r.printed("registered")
	debugger.Call(r.Session, "ServiceWorker.enable")
	for _, n := range []string{"1", "2", "3"} {
		r.inPage("replier.postMessage(" + n + ")")
		stop := r.stopAt("scale")
		r.expect(stop, "n", n)
		r.resume(stop)
		r.printed("reply " + n)
		debugger.Call(r.Session, "ServiceWorker.stopAllWorkers")
		r.until(func(debugger.Event) bool { return len(r.Threads()) == 1 })
	}
}

func TestConsoleSpecifiersAreExpanded(t *testing.T) {
	r := start(t, pages(t), launch.Options{Target: "idle.html"})
	r.printed("ready")
	r.output = ""
	r.inPage(`console.log('%cA%c %d', 'color:red', '', 3); console.log('%s=%i%% %f', 'n', 2.5, 1.5, 'more');
		console.log('%d %x %s', 1); console.log('100%'); console.log('done')`)
	r.printed("done")
	r.equal(strings.Split(r.output, "\n"), "A 3", "n=2% 1.5 more", "1 %x %s", "100%", "done", "")
}

func TestBreakpointInJavaScriptSaysThatItTakesNone(t *testing.T) {
	r := startCounter(t, "counter.js:3")
	r.finish()
	if err := r.Unbound(); err == nil || !strings.Contains(err.Error(), "JavaScript takes no breakpoints") {
		t.Error(err)
	}
}

func TestAudioWorkletStopsAndTakesEdits(t *testing.T) {
	dir := fixture.Build(t, "testdata/worklet", "emcc -g -sAUDIO_WORKLET -sWASM_WORKERS worklet.c -o worklet.js && echo '<script src=worklet.js></script>' > worklet.html")
	r := start(t, dir, launch.Options{Target: "worklet.html"}, "worklet.c@process")
	stop := r.stopAt("process")
	r.expect(stop, "blocks = 40", "40")
	r.resume(stop)
	r.expect(r.stopAt("process"), "blocks", "41")
}
