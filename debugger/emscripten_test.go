//go:build !js

package debugger_test

import (
	"slices"
	"strconv"
	"testing"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/launch"
)

const (
	pthreadFlags = "emcc -g -O0 -pthread -sPROXY_TO_PTHREAD threads.c -o threads.js "
	threadsPage  = " && echo '<script src=threads.js></script>' > threads.html"
)

func TestTwentyThreadsStopOnceEachAndShareOneParse(t *testing.T) {
	const count = 20
	dir := fixture.Build(t, "testdata/threads", pthreadFlags+"-DTHREADS=20 -sPTHREAD_POOL_SIZE=21"+threadsPage)
	r := start(t, dir, launch.Options{Target: "threads.html"}, "work")
	var stops []*debugger.Stop
	numbers, threads := map[string]bool{}, map[int]bool{}
	for range count { // All are left stopped, so each must be in a worker of its own.
		stop := r.stopAt("work")
		number, _ := strconv.Atoi(r.value(stop, "number"))
		r.expect(stop, "mine", strconv.Itoa(100+number))
		stops, numbers[strconv.Itoa(number)], threads[stop.Thread.ID] = append(stops, stop), true, true
		if stop.Frames[0].Module != stops[0].Frames[0].Module {
			t.Error("the module was parsed again")
		}
	}
	paused := slices.DeleteFunc(r.Threads(), func(t *debugger.Thread) bool { return t.State() != debugger.Paused })
	if len(numbers) != count || len(threads) != count || len(paused) != count {
		t.Errorf("%d numbers in %d threads, of which %d are paused", len(numbers), len(threads), len(paused))
	}
	for _, stop := range stops {
		r.resume(stop)
	}
	r.printed("joined")
}

func TestThreadLocalsWithSplitDWARFAndStopAll(t *testing.T) {
	dir := fixture.Build(t, "testdata/threads", "emcc -g -O0 -pthread -fPIC -gsplit-dwarf -gdwarf-5 -DTHREADS=2 -c threads.c && "+
		"emcc -g -pthread -sPROXY_TO_PTHREAD -sPTHREAD_POOL_SIZE=4 threads.o -o threads.js"+threadsPage)
	r := start(t, dir, launch.Options{Target: "threads.html"}, "work", "together")
	r.equal(r.collect(2, "mine - number + first"), "101", "101")

	stop := r.stopAt("together")
	r.SetStopAll(true)
	spins := func(t *debugger.Thread) bool {
		other := t.Stop()
		return other != nil && other.Frames[other.Focus].Function == "spin"
	}
	r.until(func(debugger.Event) bool { return slices.ContainsFunc(r.Threads(), spins) })
	ticks := r.value(stop, "ticks")
	_, err := stop.Frames[0].EvaluateJavaScript(r.ctx, "0") // It empties the caches.
	r.must(err)
	r.expect(stop, "ticks", ticks)
	r.resume(stop)
	r.printed("joined")
}

func TestSideModuleHasItsOwnGlobals(t *testing.T) {
	dir := fixture.Build(t, "testdata/side", "emcc -g -O0 -sSIDE_MODULE side.c -o side.wasm && "+
		"emcc -g -O0 -sMAIN_MODULE=2 main.c side.wasm -o main.js && echo '<script src=main.js></script>' > main.html")
	r := start(t, dir, launch.Options{Target: "main.html"}, "side.c@restock")
	stop := r.stopAt("restock")
	r.expect(stop, "stock", "514")
	r.expect(stop, "shelves", "[3, 1, 4]")
	r.expect(r.step(stop, out, "main"), "stock", "11")
}

// Without wasm exceptions, Emscripten makes each call in a try block through JavaScript.
func TestStepsFollowExceptions(t *testing.T) {
	for _, flag := range []string{"-fexceptions", "-fwasm-exceptions"} {
		t.Run(flag, func(t *testing.T) {
			dir := fixture.Build(t, "testdata/throws", "em++ -g -O0 "+flag+" throws.cpp -o throws.js && echo '<script src=throws.js></script>' > throws.html")
			r := start(t, dir, launch.Options{Target: "throws.html"}, "main")
			stop := r.step(r.stopAt("careful"), over, "guard", "risky")
			r.expect(r.step(stop, over, "catch", "caught"), "refusal.code * 10 + cleaned", "21")

			r.must(r.Restart(r.ctx))
			stop = r.step(r.step(r.stopAt("careful"), over, "guard", "risky"), into, "throw")
			r.step(stop, over, "catch", "caught")
		})
	}
}

func TestRestartWhileWorkersAreStopped(t *testing.T) {
	dir := fixture.Build(t, "testdata/threads", pthreadFlags+"-DTHREADS=2 -sPTHREAD_POOL_SIZE=4"+threadsPage)
	r := start(t, dir, launch.Options{Target: "threads.html"}, "work")
	old := []*debugger.Stop{r.stopAt("work"), r.stopAt("work")}
	r.must(r.Restart(r.ctx))
	r.equal(r.collect(2, "first"), "1", "1")
	r.printed("joined")
	for _, stop := range old {
		<-stop.Done()
	}
}
