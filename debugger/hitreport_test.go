//go:build !js

package debugger_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/launch"
)

func TestHitCountsCostNoRoundTrips(t *testing.T) {
	for _, target := range []string{"counter.wasm", "counter.mjs"} {
		t.Run(target, func(t *testing.T) {
			options := launch.Options{Target: target, Args: []string{"3000"}}
			r := start(t, counter(t), options, "visit hits %1200", "visit hits 700 if i % 2 == 1", "counter.c@call hits 2000")
			r.equal(r.collect(4, "i"), "1199", "1399", "1999", "2399")
			r.finish()
			for i, want := range []int{3000, 1500, 3000} {
				if got := r.Breakpoints()[i].HitCount; got != want {
					t.Errorf("breakpoint %d has %d hits, want %d", i+1, got, want)
				}
			}
			if calls := debugger.Calls(r.Session); calls > 1500 { // Most are the pings of a slow machine.
				t.Errorf("%d protocol calls for 9000 hits", calls)
			}
		})
	}
}

func TestAHitCountIsRightAtEveryStopAndAtTheEnd(t *testing.T) {
	for _, target := range []string{"counter.wasm", "counter.mjs"} {
		t.Run(target, func(t *testing.T) {
			r := start(t, counter(t), launch.Options{Target: target, Args: []string{"2000"}}, "visit hits 5000", "counter.c@call if i == 500")
			expectHits := func(want int) {
				t.Helper()
				if got := r.Breakpoints()[0].HitCount; got != want {
					t.Errorf("%d hits, want %d", got, want)
				}
			}
			stop := r.stop()
			expectHits(500)
			// A second breakpoint makes the same instruction pause at every hit, for a while.
			other, err := r.AddBreakpoint(r.ctx, debugger.BreakpointSpec{Location: "visit"})
			r.must(err)
			r.resume(stop)
			stop = r.stop()
			expectHits(501)
			r.must(r.RemoveBreakpoint(r.ctx, other.ID))
			r.resume(stop)
			r.finish()
			expectHits(2000)
		})
	}
}

func TestHitCountsStayRightThroughStepsAndEdits(t *testing.T) {
	r := start(t, counter(t), launch.Options{Target: "counter.wasm", Args: []string{"100"}}, "visit hits %10", "counter.c@call if i == 14")
	r.equal(r.collect(1, "i"), "9")
	r.resume(r.step(r.stopAt("call"), into, "visit"))
	stop := r.stopAt("visit")
	r.expect(stop, "i", "19")
	_, err := r.UpdateBreakpoint(r.ctx, 1, debugger.BreakpointSpec{Location: "visit", Hits: "3"})
	r.must(err)
	r.resume(stop)
	r.equal(r.collect(1, "i"), "22")
	r.finish()
}

// In a page, the main thread spins while it joins the others, and takes few commands meanwhile.
func TestHitsAreCountedAndLoggedInARewrittenModule(t *testing.T) {
	for _, target := range []string{"counter.wasm", "counter.mjs"} {
		t.Run(target, func(t *testing.T) {
			r := prepare(t, counter(t), launch.Options{Target: target, Args: []string{"3000"}})
			r.must(r.SetChecks(r.ctx, debugger.Checks{Watch: true, Memory: true}))
			r.breakAt("visit hits %1200")
			r.breakAt("counter.c@call hits %1000 log at {i}")
			r.must(r.Start(r.ctx))
			r.equal(r.collect(2, "i"), "1199", "2399")
			if _, running := r.Checks(); !running.Watch {
				t.Error("the module was not rewritten")
			}
			r.finish()
			r.equal(r.logs, "at 999", "at 1999", "at 2999")
			if count, calls := r.Breakpoints()[0].HitCount, debugger.Calls(r.Session); count != 3000 || calls > 1500 {
				t.Errorf("%d hits were counted in %d protocol calls, want 3000 in few", count, calls)
			}
		})
	}
}

func TestThreadsShareOneHitCount(t *testing.T) {
	const source = `#include <pthread.h>
#include <stdio.h>
void visit(int i) {}
void *run(void *unused) { for (int i = 0; i < 100; i++) visit(i); return 0; }
int main(void) {
  pthread_t threads[2];
  run(0);
  for (int i = 0; i < 2; i++) pthread_create(&threads[i], 0, run, 0);
  for (int i = 0; i < 2; i++) pthread_join(threads[i], 0);
  run(0);
  puts("joined");
}
`
	dir := fixture.BuildFiles(t, map[string]string{"threads.c": source}, "emcc -g -pthread -sPTHREAD_POOL_SIZE=2 threads.c -o threads.js"+threadsPage)
	for _, target := range []string{"threads.html", "threads.js"} {
		t.Run(target, func(t *testing.T) {
			r := start(t, dir, launch.Options{Target: target}, "visit hits %65")
			values := r.collect(6, "i")
			r.equal(slices.Delete(values, 1, 4), "64", "24", "89") // The others are in the threads that race.
			r.printed("joined")
		})
	}
}

func TestLogpointsOnNumbersCostNoRoundTripsAndLoseNothing(t *testing.T) {
	const count = 3000
	r := start(t, counter(t), launch.Options{Target: "counter.wasm", Args: []string{strconv.Itoa(count)}},
		"counter.c@call log {i}", "visit log key {node->key} at {i}", "visit hits %1000 log {*node}")
	var want []string
	for i := range count {
		if want = append(want, strconv.Itoa(i), "key 7 at "+strconv.Itoa(i)); i%1000 == 999 {
			want = append(want, "{key: 7, next: 0x0}")
		}
	}
	r.until(func(event debugger.Event) bool { _, printed := event.(debugger.Output); return printed })
	if !slices.Equal(r.logs, want) {
		t.Errorf("before the output came %d messages, want %d", len(r.logs), len(want))
	}
	if calls := debugger.Calls(r.Session); calls > 1500 {
		t.Errorf("%d protocol calls for %d messages", calls, len(want))
	}
}

// Node's output comes by two pipes, and the messages by a socket.
func TestMessagesKeepTheirPlacesInNodesOutput(t *testing.T) {
	const rounds = 1500
	dir := fixture.BuildFiles(t, map[string]string{"a.c": `#include <stdio.h>
void visit(int i) {}
int main(void) {
  for (int i = 0; i < 1500; i++) {
    visit(i);
    if (i % 3 < 2) fprintf(i % 3 ? stdout : stderr, "printed %d\n", i);
  }
}`}, "emcc -g a.c -o a.js")
	r := start(t, dir, launch.Options{Target: "a.js"}, "visit log logged {i}")
	var got, want strings.Builder
	r.until(func(event debugger.Event) bool {
		switch event := event.(type) {
		case debugger.Logged:
			got.WriteString(event.Text + "\n")
		case debugger.Output:
			got.WriteString(event.Text)
		}
		_, exited := event.(debugger.Exited)
		return exited
	})
	for i := range rounds {
		if fmt.Fprintf(&want, "logged %d\n", i); i%3 < 2 {
			fmt.Fprintf(&want, "printed %d\n", i)
		}
	}
	if diff := cmp.Diff(want.String(), got.String()); diff != "" {
		t.Error(diff)
	}
	if calls := debugger.Calls(r.Session); calls > rounds {
		t.Errorf("%d protocol calls for %d messages", calls, rounds)
	}
}

// The first hit always pauses, so its message is the oracle for the second's.
func TestReportedMessagesAreThoseOfAPause(t *testing.T) {
	for name, c := range map[string]struct{ source, recipe, message string }{
		"a.c": {`enum Mood { Idle, Busy };
struct Bits { int low : 3; unsigned high : 5; _Bool on; };
void show(char c, unsigned u, long long big, float f, double zero, enum Mood mood, struct Bits *bits) {
  return;
}
int main(void) {
  struct Bits bits = {-2, 17, 1};
  for (int i = 0; i < 40; i++) show('K', -1, -(1LL << 60) - 1, 0.1f, -0.0, Busy, &bits);
}`, "$CC -g a.c -o a.wasm", "{c} {u} {big} {f} {zero} {1 / zero} {mood} {bits->low} {bits->high} {bits->on} {u > 1} {(char)(c + 1)} {f * 2} {{7}} {7}"},
		"a.rs": {`#[derive(Clone, Copy)] enum Mood { _Idle, Busy }
#[inline(never)]
fn show(c: char, u: u8, big: u64, f: f32, on: bool, mood: Mood, pair: &(i16, f64)) {
    std::hint::black_box((c, u, big, f, on, mood, pair));
}
#[no_mangle] pub extern "C" fn _start() { for _ in 0..40 { show('é', 200, u64::MAX, 0.1, true, Mood::Busy, &(-3, 1e300)) } }
`, "rustc -g --edition 2021 --crate-type cdylib --target wasm32-unknown-unknown a.rs", "{c} {u} {big:?} {f} {on} {!on} {mood} {pair.0} {pair.1} {u as i8} {3}"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := fixture.BuildFiles(t, map[string]string{name: c.source}, c.recipe)
			r := prepare(t, dir, launch.Options{Target: "a.wasm"})
			r.breakAt(name + ":4 log " + c.message)
			var pauses atomic.Int32
			debugger.Listen(r.Session, func(event cdp.Event) {
				if event.Method == "Debugger.paused" {
					pauses.Add(1)
				}
			})
			r.must(r.Start(r.ctx))
			r.finish()
			if different := slices.Compact(slices.Clone(r.logs)); len(r.logs) != 40 || len(different) != 1 || pauses.Load() > 20 {
				t.Errorf("%d messages in %d pauses: %q", len(r.logs), pauses.Load(), different)
			}
		})
	}
}
