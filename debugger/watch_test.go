//go:build !js

package debugger_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/launch"
)

func watches(t *testing.T) string {
	return fixture.Build(t, "testdata/watches", "$CC -g -O0 -msimd128 -matomics watches.c -o watches.wasm")
}

// write waits for a watchpoint's stop, and returns its marker and description.
func (r *rig) write() string {
	r.Helper()
	stop := r.stop()
	if stop.Reason != debugger.ReasonWatchpoint {
		r.Fatalf("stopped at %s for %s %s", r.where(stop), stop.Reason, stop.Description)
	}
	defer r.resume(stop)
	return r.where(stop) + ": " + stop.Description
}

func (r *rig) writes(want ...string) {
	r.Helper()
	for _, text := range want {
		if got := r.write(); got != text {
			r.Errorf("got  %s\nwant %s", got, text)
		}
	}
}

func TestWatchpointsFindEachKindOfWrite(t *testing.T) {
	specs := []string{
		"watch counter hits %2 if counter > 20", "watch counter if counter < 30 log now {counter}", "watch player.health",
		"watch flags.high", "watch padding(flags)", "watch table", "watch total", "watch lanes..+2", "watch lanes[3]", "watch noise",
	}
	var slots []string
	for i := 0; i < 40; i += 2 {
		specs, slots = append(specs, fmt.Sprintf("watch slots[%d]", i)), append(slots, fmt.Sprintf("slots: slots[%d] changed from 0 to %d", i, i+1))
	}
	r := start(t, watches(t), launch.Options{Target: "watches.wasm"}, specs...)
	for range 2 {
		r.logs = nil
		r.writes("counter: counter changed from 30 to 40", "counter: counter changed from 50 to 60",
			"memcpy: player.health changed from 100 to 1701011820", "high: flags.high changed from 0 to 9")
		r.writes("dirty: padding(flags) (byte 2) changed from 00 to 01", "dirty: flags.high changed from 9 to 0",
			"table: table ([517]) changed from 0 to 7")
		r.writes(slots...)
		r.writes("atomic: total changed from 0 to 1099511627776", "vector: lanes[3] changed from 0 to 0.5")
		if got := r.write(); !strings.HasPrefix(got, "entropy: JavaScript changed noise from 0 to ") {
			t.Errorf("got %s", got)
		}
		r.finish()
		r.equal(r.logs, "now 10", "now 20")
		r.printed("2 56 3")
		r.must(r.Restart(r.ctx))
	}
}

func TestWatchpointsAtStops(t *testing.T) {
	r := start(t, watches(t), launch.Options{Target: "watches.wasm"}, "watches.c@heap")
	watch := func(stop *debugger.Stop, frame int, text string) (debugger.Breakpoint, error) {
		spec, err := debugger.ParseBreakpoint("watch " + text)
		r.must(err)
		return stop.Frames[frame].AddWatchpoint(r.ctx, spec)
	}
	if _, err := watch(r.stopAt("heap"), 0, "*cell"); !errors.Is(err, debugger.ErrNotRewritten) {
		t.Fatalf("in a plain run: %v", err)
	}
	r.must(r.SetChecks(r.ctx, debugger.Checks{Watch: true}))
	r.must(r.Restart(r.ctx))

	stop := r.stopAt("heap")
	for _, text := range []string{"nothing", "1 + 2", "padding(counter)", "8..4", "0x7ffffff0..+4"} {
		if _, err := watch(stop, 0, text); err == nil {
			t.Errorf("%s is watched", text)
		}
	}
	onHeap, err := watch(stop, 0, "*cell if *cell > 0")
	r.must(err)
	r.expect(stop, "*cell = 40", "40") // An edit is no hit.
	r.must(stop.Step(r.ctx, over))
	stop = r.stopAt("bump")
	r.equal([]string{stop.Description, r.value(stop, "*target")}, "*cell changed from 40 to 41", "41")
	r.must(r.RemoveBreakpoint(r.ctx, onHeap.ID))
	first := r.breakAt("bump hits 2")
	r.resume(stop)

	// The local is watched through a pointer, and ends with its own frame. Two later calls reuse its bytes.
	stop = r.stopAt("bump")
	r.must(r.RemoveBreakpoint(r.ctx, first.ID))
	_, err = watch(stop, 0, "*target")
	r.must(err)
	r.resume(stop)
	r.writes("bump: *target changed from 0 to 1", "bump: *target changed from 1 to 2")
	r.equal([]string{await[debugger.WatchpointEnded](r).Text}, "the watchpoint on *target has ended with the frame of tally")
	r.finish()
}

func TestAWatchpointOnALocalWaitsForAStop(t *testing.T) {
	r := start(t, watches(t), launch.Options{Target: "watches.wasm"}, "tally hits 1", "watch sum if sum > 1")
	r.resume(r.stop())
	for stop := r.stop(); ; stop = r.stop() {
		// Its first write is the initialiser's, whatever the stack held before.
		if r.resume(stop); stop.Description == "sum changed from 1 to 2" {
			break
		}
	}
	await[debugger.WatchpointEnded](r)
	r.finish()
}

func TestChecksInThreads(t *testing.T) {
	dir := fixture.Build(t, "testdata/crew", "emcc -g -O0 -pthread -sPROXY_TO_PTHREAD -sPTHREAD_POOL_SIZE=4 -sEXIT_RUNTIME crew.c -o crew.js && "+
		"echo '<script src=crew.js></script>' > crew.html")
	for _, target := range []string{"crew.js", "crew.html"} {
		t.Run(target, func(t *testing.T) {
			r := prepare(t, dir, launch.Options{Target: target})
			r.must(r.SetChecks(r.ctx, debugger.Checks{Watch: true, Memory: true}))
			r.breakAt("crew.c@go")
			r.must(r.Start(r.ctx))
			// The workers are spinning while it is set.
			stop := r.stopAt("go")
			r.breakAt("watch done")
			r.resume(stop)
			var got []string
			for range 6 {
				got = append(got, r.write()[:len("done: done changed")])
			}
			r.equal(slices.Compact(got), "done: done changed")
			stop = r.stopAt("read")
			r.equal([]string{string(stop.Cause), r.ownLine(stop.Block.Allocated), r.ownLine(stop.Block.Freed)}, "use-after-free", "shared", "release")
			r.resume(stop)
			r.printed("read 1")
		})
	}
}

func TestChecksInAStrippedAndCompactedModule(t *testing.T) {
	dir := fixture.Build(t, "testdata/watches", `$CC -g -O0 -msimd128 -matomics -c watches.c && $CC watches.o -o full.wasm
		$CC watches.o -Wl,--strip-all,--compress-relocations -o watches.wasm
		printf '\0\x1e\x13external_debug_info\x09full.wasm' >> watches.wasm`)
	r := startChecked(t, dir, launch.Options{Target: "watches.wasm"}, "watch player.health", "watch table[517]")
	r.writes("memcpy: player.health changed from 100 to 1701011820", "table: table[517] changed from 0 to 7")
	r.printed("2 56 3")
}

func TestChecksInMemory64(t *testing.T) {
	dir := fixture.Build(t, "testdata/wide", "clang-22 --target=wasm64 -nostdlib -fno-builtin -Wl,--no-entry -g wide.c -o wide.wasm")
	r := startChecked(t, dir, launch.Options{Target: "wide.wasm", Invoke: "go"}, "watch counts[2]")
	r.writes("store: counts[2] changed from 0 to 1099511627776", "fill: counts[2] changed from 1099511627776 to 1099511627777")
	stop := r.stopAt("read")
	r.equal([]string{string(stop.Cause), r.ownLine(stop.Block.Allocated), r.ownLine(stop.Block.Freed)}, "use-after-free", "make", "drop")
}

func TestAWatchpointInASideModule(t *testing.T) {
	dir := fixture.BuildFiles(t, map[string]string{
		"side.c": "int stock = 500;\nint restock(int delivery) {\n  return stock += delivery; // @restock\n}",
		"main.c": `#include <stdio.h>
			int restock(int);
			int main(void) { printf("%d\n", restock(14)); }`,
		"main.html": "<script src=main.js></script>",
	}, "emcc -g -sSIDE_MODULE side.c -o side.wasm && emcc -g -sMAIN_MODULE=2 main.c side.wasm -o main.js")
	r := startChecked(t, dir, launch.Options{Target: "main.html"}, "watch stock")
	r.writes("restock: stock changed from 500 to 514")
	r.printed("514")
}

func TestAGlobalIsWatchedWhileThePageRuns(t *testing.T) {
	dir := fixture.BuildFiles(t, map[string]string{
		"t.c": `int ticks;
			__attribute__((export_name("tick"))) void tick(void) { ticks = 7; } // @tick`,
		"t.html": `<script type=module>
			globalThis.wasm = (await WebAssembly.instantiateStreaming(fetch('t.wasm'))).instance.exports;
			console.log('ready');
		</script>`,
	}, "clang-22 --target=wasm32 -nostdlib -Wl,--no-entry -g t.c -o t.wasm")
	r := prepare(t, dir, launch.Options{Target: "t.html"})
	r.must(r.SetChecks(r.ctx, debugger.Checks{Watch: true}))
	r.must(r.Start(r.ctx))
	r.printed("ready")
	r.breakAt("watch ticks")
	_, err := r.EvaluateJavaScript(r.ctx, "void setTimeout(() => wasm.tick())")
	r.must(err)
	r.writes("tick: ticks changed from 0 to 7")
}

// The same steps, with and without checks, must show the same places, stacks and values.
func TestChecksAreNotSeen(t *testing.T) {
	r := startCorpus(t, "cjson-O0.wasm", "parse_object hits 1")
	walk := func(withValues bool) (path []string) {
		random := rand.New(rand.NewPCG(3, 4))
		kinds := []debugger.StepKind{over, over, into, into, into, into, debugger.StepInstruction, debugger.StepInstruction, out}
		stop := r.stop()
		for range 120 {
			kind := kinds[random.IntN(len(kinds))]
			if kind == out && len(stop.Frames) < 9 {
				kind = into
			}
			r.must(stop.Step(r.ctx, kind))
			stop = r.stop()
			var seen []any
			for _, frame := range stop.Frames {
				seen = append(seen, frame.Position, frame.Offset)
			}
			variables, _ := stop.Frames[0].Variables()
			for _, v := range variables {
				// Memory checks move the heap's blocks.
				if withValues || v.Kind() == dwarfeval.KindInteger {
					seen = append(seen, v.Snapshot(dwarfeval.SnapshotOptions{}).Marked())
				}
			}
			path = append(path, fmt.Sprint(seen))
		}
		return path
	}
	for _, checks := range []debugger.Checks{{Watch: true}, {Watch: true, Memory: true}} {
		plain := walk(!checks.Memory)
		r.must(r.SetChecks(r.ctx, checks))
		busy := r.breakAt("watch global_error if 0")
		r.must(r.Restart(r.ctx))
		for i, got := range walk(!checks.Memory) {
			if got != plain[i] {
				t.Fatalf("with %+v, step %d shows\n%s\nand without\n%s", checks, i, got, plain[i])
			}
		}
		if _, running := r.Checks(); running != checks {
			t.Fatalf("it ran with %+v", running)
		}
		r.must(r.RemoveBreakpoint(r.ctx, busy.ID))
		r.must(r.SetChecks(r.ctx, debugger.Checks{}))
		r.must(r.Restart(r.ctx))
	}
}

func TestTheProgramsOwnTracesAreTheOriginals(t *testing.T) {
	dir := fixture.BuildFiles(t, map[string]string{
		"t.c": `__attribute__((import_name("trace"))) void trace(void);
			int depth;
			__attribute__((export_name("go"))) void go(void) { if (++depth < 3) go(); else trace(); }`,
		"t.cjs": `const env = { trace: () => console.log(new Error().stack) };
			const { exports: wasm } = new WebAssembly.Instance(new WebAssembly.Module(require('fs').readFileSync(__dirname + '/t.wasm')), { env });
			console.log(Object.keys(wasm));
			wasm.go();`,
	}, "clang-22 --target=wasm32 -nostdlib -Wl,--no-entry -g t.c -o t.wasm")
	plain, checked := start(t, dir, launch.Options{Target: "t.cjs"}), start(t, dir, launch.Options{Target: "t.cjs"}, "watch depth log {depth}")
	plain.finish()
	checked.finish()
	checked.equal(checked.logs, "1", "2", "3")
	if checked.output != plain.output || !strings.Contains(plain.output, "wasm-function") {
		t.Errorf("with checks it printed\n%s\nand without\n%s", checked.output, plain.output)
	}
}

// With a pause for each write, the 200,000 here would take many minutes.
func TestAWatchpointsConditionUsesTheNamesWhereItWasSet(t *testing.T) {
	dir := fixture.BuildFiles(t, map[string]string{"t.c": `#include <stdlib.h>
		struct Node { unsigned kind : 2, key : 20; } *kept;
		int count, limit = 99999, last;
		static void make(void) {
			struct Node *node = calloc(1, sizeof *node);
			kept = node; // @made
		}
		static void bump(int *counter, int count, int limit) {
			++*counter; // @counter
			kept->key++; // @key
		}
		int main(void) {
			make();
			for (int round = 0; round <= limit; round++) bump(&count, 0, 0);
			for (int turn = 0; turn < 3; turn++) last += 5; // @last
		}`}, "$CC -g t.c -o t.wasm")
	r := start(t, dir, launch.Options{Target: "t.wasm"}, "t.c@made", "watch count if count == limit",
		"watch node->key if node -> key % 60000 == 0", "watch last if turn == 1")
	r.resume(r.stopAt("made"))
	r.writes("key: node->key changed from 59999 to 60000", "counter: count changed from 99998 to 99999", "last: last changed from 5 to 10")
	r.finish()
}

func TestChecksTurnedOnInARunningPageMakeNoStop(t *testing.T) {
	dir := fixture.BuildFiles(t, map[string]string{
		"t.c": `int ticks;
			__attribute__((export_name("tick"))) void tick(void) {
				ticks++; // @tick
			}`,
		"t.html": `<script>
			WebAssembly.instantiateStreaming(fetch('t.wasm')).then(({ instance }) => setInterval(() => instance.exports.tick(), 5));
		</script>`,
	}, "clang-22 --target=wasm32 -nostdlib -Wl,--no-entry -g t.c -o t.wasm")
	r := start(t, dir, launch.Options{Target: "t.html"})
	for range 3 {
		once := func() {
			b := r.breakAt("t.c@tick")
			stop := r.stopAt("tick")
			r.must(r.RemoveBreakpoint(r.ctx, b.ID))
			r.resume(stop)
		}
		once()
		watch := r.breakAt("watch ticks hits 1")
		once()
		r.must(r.Restart(r.ctx))
		r.writes("tick: ticks changed from 0 to 1")
		r.must(r.RemoveBreakpoint(r.ctx, watch.ID))
		r.must(r.Restart(r.ctx))
	}
}

func TestATabThatAnEarlierSessionRewroteRunsOn(t *testing.T) {
	owner, attach := running(t)
	const load = "load('plain.wasm').then(() => {})"
	first := startChecked(t, owner.dir, attach)
	_, err := first.EvaluateJavaScript(first.ctx, load)
	first.must(err)
	first.Close()

	r := start(t, owner.dir, attach)
	r.notice("runs with the checks of another session")
	r.inPage("wasm.peek(0), wasm.peek(4), console.log('went on')")
	r.printed("went on")
	r.breakAt("plain.c@scale")
	r.must(r.Restart(r.ctx))
	r.printed("ready")
	r.inPage(load + ".then(() => wasm.scale(2))")
	r.stopAt("scale")
}
