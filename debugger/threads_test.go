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

func startThreads(t *testing.T, target string, breakpoints ...string) *rig {
	dir := fixture.Build(t, "testdata/threads", pthreadFlags+"-DTHREADS=2 -sPTHREAD_POOL_SIZE=4 -sEXIT_RUNTIME"+threadsPage)
	return start(t, dir, launch.Options{Target: target}, breakpoints...)
}

func TestSharedMemoryIsReadAsItIsNow(t *testing.T) {
	r := startThreads(t, "threads.html", "work", "together")
	waiting, running := r.stopAt("work"), r.stopAt("work")
	r.expect(waiting, "ticks", "0")
	running = r.step(running, out, "run")
	r.expect(waiting, "ticks", "1")
	r.expect(running, "ticks += 10", "11")
	r.resume(running)
	r.resume(waiting)

	// Another thread now counts all the time.
	stop := r.stopAt("together")
	for first := r.value(stop, "ticks"); r.value(stop, "ticks") == first; {
		r.must(r.ctx.Err())
	}
}

func TestStopAllHoldsAndResumesEveryThread(t *testing.T) {
	for _, target := range []string{"threads.html", "threads.js"} {
		t.Run(target, func(t *testing.T) {
			r := startThreads(t, target, "work")
			stops := []*debugger.Stop{r.stopAt("work"), r.stopAt("work")}
			r.SetStopAll(true)
			r.AwaitHeld(r.ctx)
			following := func(t *debugger.Thread) bool { return t.Stop() != nil && !slices.Contains(stops, t.Stop()) }
			follower := slices.IndexFunc(r.Threads(), following)
			if follower < 0 {
				t.Fatal("the thread that joins them has not paused")
			}
			r.breakAt("threads.c@spin")
			r.resume(r.Threads()[follower].Stop())
			for _, stop := range stops {
				<-stop.Done()
			}

			stop := r.only(r.stopAt("spin"))
			r.AwaitHeld(r.ctx)
			r.expect(stop, "ticks", strconv.Itoa(len(stops)))
			spins := func(t *debugger.Thread) bool {
				other := t.Stop()
				return other != nil && len(other.Frames) > 0 && other.Frames[other.Focus].Function == "main"
			}
			if !slices.ContainsFunc(r.Threads(), spins) {
				t.Error("main has not paused")
			}
			r.resume(stop)
			r.printed("joined")
		})
	}
}
