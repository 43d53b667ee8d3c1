//go:build !js

package debugger_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/launch"
)

func startChecked(t *testing.T, dir string, options launch.Options, breakpoints ...string) *rig {
	t.Helper()
	r := prepare(t, dir, options)
	r.must(r.SetChecks(r.ctx, debugger.Checks{Memory: true}))
	for _, text := range breakpoints {
		r.breakAt(text)
	}
	r.must(r.Start(r.ctx))
	return r
}

// ownLine returns the marker of the innermost call of a stack that is in the test's own source.
func (r *rig) ownLine(stack []debugger.Position) string {
	for _, at := range stack {
		if strings.HasPrefix(at.File, r.dir) {
			return r.where(&debugger.Stop{Frames: []*debugger.Frame{{Position: at}}})
		}
	}
	return fmt.Sprint(stack)
}

var anyAddress = regexp.MustCompile(`0x[0-9a-f]{3,}`)

// fault waits for a memory check's stop, and returns it with a text in which addresses read ADDRESS.
func (r *rig) fault() (*debugger.Stop, string) {
	r.Helper()
	stop := r.stop()
	return stop, fmt.Sprintf("%s %s: %s", r.where(stop), stop.Cause, anyAddress.ReplaceAllString(stop.Description, "ADDRESS"))
}

func (r *rig) faults(want ...string) {
	r.Helper()
	for _, text := range want {
		stop, got := r.fault()
		if r.resume(stop); !strings.HasPrefix(got, text) {
			r.Errorf("got  %s\nwant %s", got, text)
		}
	}
}

// leaks waits for the program to succeed, and returns the size and the marker of each leak.
func (r *rig) leaks() (found []string) {
	r.Helper()
	r.until(func(e debugger.Event) bool {
		if leak, leaked := e.(debugger.Leaked); leaked {
			found = append(found, fmt.Sprint(leak.Bytes, " ", r.ownLine(leak.Frames)))
		}
		exited, ended := e.(debugger.Exited)
		return ended && exited.Code == 0 && exited.Failure == ""
	})
	return found
}

func TestMemoryChecksWithEachAllocator(t *testing.T) {
	for name, test := range map[string]struct{ recipe, target string }{
		"wasi-libc": {"$CC -g faults.c -o faults.wasm", "faults.wasm"},
		"dlmalloc":  {"emcc -g faults.c -o faults.js", "faults.js"},
		"emmalloc":  {"emcc -g -sMALLOC=emmalloc faults.c -o faults.js", "faults.js"},
		"mimalloc":  {"emcc -g -sMALLOC=mimalloc -sALLOW_MEMORY_GROWTH faults.c -o faults.js", "faults.js"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := fixture.Build(t, "testdata/faults", test.recipe)
			r := startChecked(t, dir, launch.Options{Target: test.target}, "faults.c@before", "faults.c@after")
			r.faults("null null-access: null pointer: read of 4 bytes at 0x4")
			r.faults("overflow heap-overflow: heap overflow: write of 4 bytes at ADDRESS, just past the end of a block of 16 bytes at ADDRESS",
				"underflow heap-overflow: heap underflow: read of 4 bytes at ADDRESS, 4 bytes before a block of 16 bytes",
				"strcpy heap-overflow: heap overflow: write of ",
				"discard bad-free: invalid free: ADDRESS is 4 bytes into a block of 16 bytes")

			stop, text := r.fault()
			r.equal([]string{text, r.ownLine(stop.Block.Allocated), r.ownLine(stop.Block.Freed)},
				"dangling use-after-free: use after free: read of 4 bytes at ADDRESS, 8 bytes into a freed block of 16 bytes at ADDRESS", "make", "discard")
			if shown := r.value(stop, "box"); !strings.HasSuffix(shown, " (freed)") || strings.Contains(r.value(stop, "label"), "freed") {
				t.Errorf("box = %s, label = %s", shown, r.value(stop, "label"))
			}
			if value, err := stop.Frames[0].Evaluate("box[1]"); err == nil && value.Snapshot(dwarfeval.SnapshotOptions{}).Error == "" {
				t.Errorf("a freed element reads %s", r.value(stop, "box[1]"))
			}
			r.resume(stop)
			r.faults("discard bad-free: double free: the block of 16 bytes", "discard bad-free: invalid free: ADDRESS is not in any block",
				"moved use-after-free")

			var live [2][]debugger.Allocations
			for i, marker := range []string{"before", "after"} {
				stop = r.stopAt(marker)
				var err error
				live[i], err = stop.Thread.LiveBlocks(r.ctx)
				r.must(err)
				r.resume(stop)
			}
			leak := await[debugger.Leaked](r).Allocations
			for _, found := range append(debugger.Growth(live[0], live[1]), leak) {
				own := slices.DeleteFunc(slices.Clone(found.Frames), func(at debugger.Position) bool { return at.Function == "make" })
				r.equal([]string{fmt.Sprint(found.Bytes, found.Count), r.ownLine(own)}, "72 3", "leak")
			}
			r.equal(r.leaks())

			r = startChecked(t, dir, launch.Options{Target: test.target, Args: []string{"dig"}})
			r.faults("dig stack-overflow: stack overflow: the stack (65536 bytes, 64 KiB) is used up; dig holds 4")
		})
	}
}

const rustFaults = "rustc -g --edition 2021 --crate-type cdylib --target wasm32-unknown-unknown faults.rs "

func TestChecksInRust(t *testing.T) {
	for _, level := range []string{"0", "2"} {
		t.Run("opt-level "+level, func(t *testing.T) {
			dir := fixture.Build(t, "testdata/faults", rustFaults+"-C opt-level="+level)
			r := startChecked(t, dir, launch.Options{Target: "faults.wasm", Invoke: "clean"})
			r.equal(r.leaks())

			// The block that the export returns is no leak.
			r = startChecked(t, dir, launch.Options{Target: "faults.wasm", Invoke: "forget"})
			r.equal(r.leaks(), "40 forget")

			r = startChecked(t, dir, launch.Options{Target: "faults.wasm", Invoke: "dangle"}, "watch SEEN")
			r.writes("seen: SEEN changed from 0 to 9")
			stop := r.stopAt("read")
			r.equal([]string{string(stop.Cause), r.ownLine(stop.Block.Allocated), r.ownLine(stop.Block.Freed)}, "use-after-free", "vec", "drop")
		})
	}
}

func TestLibcxxRunsClean(t *testing.T) {
	for _, level := range []string{"-O0", "-O2"} {
		t.Run(level, func(t *testing.T) {
			r := startChecked(t, fixture.Build(t, "testdata/faults", "$CXX -g "+level+" clean.cpp -o clean.wasm"), launch.Options{Target: "clean.wasm"})
			r.equal(r.leaks())
			r.printed("xx")
		})
	}
}

// notice waits for the session's first message, which the rig would take for a failure.
func (r *rig) notice(want string) {
	r.Helper()
	for {
		event, err := r.Next(r.ctx)
		r.must(err)
		if notice, ok := event.(debugger.Notice); ok {
			if !strings.Contains(notice.Text, want) {
				r.Errorf("got %s, want %s", notice.Text, want)
			}
			return
		}
	}
}

func TestWhatIsNotCheckedIsSaid(t *testing.T) {
	startChecked(t, pages(t), launch.Options{Target: "node.mjs"}).notice("the heap is not checked: the module has no allocator")

	dir := fixture.BuildFiles(t, map[string]string{"t.cjs": `
		const seven = [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 127, 3, 2, 1, 0, 7, 5, 1, 1, 102, 0, 0, 10, 6, 1, 4, 0, 65, 7, 11];
		console.log(new WebAssembly.Instance(new WebAssembly.Module(new Uint8Array(seven))).exports.f());`}, "true")
	r := startChecked(t, dir, launch.Options{Target: "t.cjs"})
	r.notice("runs without checks: it has no linear memory")
	r.printed("7")
}

// Copies of an allocator in its callers would make false alarms.
func TestRustsGlobalAllocatorIsCheckedUnlessInlined(t *testing.T) {
	build := func(level string) string {
		return fixture.Build(t, "testdata/faults", rustFaults+"--cfg own_allocator -C opt-level="+level)
	}
	r := startChecked(t, build("0"), launch.Options{Target: "faults.wasm", Invoke: "forget"})
	if leaks := r.leaks(); len(leaks) != 1 || !strings.HasPrefix(leaks[0], "40 ") {
		t.Errorf("leaked %q", leaks)
	}

	r = startChecked(t, build("2"), launch.Options{Target: "faults.wasm", Invoke: "clean"})
	r.notice("the heap is not checked: the #[global_allocator] may be inlined")
	r.equal(r.leaks())
}

// A constructor that ran at build time leaves blocks that the checks never saw allocated.
func TestBlocksFromBuildTimeCanBeFreed(t *testing.T) {
	dir := fixture.BuildFiles(t, map[string]string{"early.c": `#include <stdio.h>
		#include <stdlib.h>
		#include <string.h>
		static char *early;
		__attribute__((constructor)) static void prepare(void) { early = strdup("early"); }
		int main(void) {
			puts(early = realloc(early, 99));
			free(early);
			volatile char *late = malloc(4);
			return late[4];
		}`}, "emcc-121 -O1 --profiling-funcs -sEVAL_CTORS early.c -o early.js")
	r := startChecked(t, dir, launch.Options{Target: "early.js"})
	r.equal([]string{string(r.stop().Cause)}, "heap-overflow")
}

func TestABlockThatJavaScriptKeepsIsNoLeak(t *testing.T) {
	dir := fixture.BuildFiles(t, map[string]string{"kept.c": `#include <emscripten.h>
		#include <setjmp.h>
		#include <stdlib.h>
		int main(void) {
			jmp_buf unused;
			setjmp(unused); // Calls now pass through JavaScript.
			calloc(1, 12); // @lost
			return *emscripten_run_script_string("''");
		}`}, "emcc -g -w kept.c -o kept.js")
	r := startChecked(t, dir, launch.Options{Target: "kept.js"})
	r.equal(r.leaks(), "12 lost")
}
