//go:build !js

package dwarfeval_test

import (
	"bytes"
	"encoding/hex"
	"flag"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/internal/pausetest"
	"github.com/wasmscope/wasmscope/layout"
)

var (
	firstSeed = flag.Int("first-seed", 1, "the first of the random programs")
	seedCount = flag.Int("seeds", 12, "how many random programs to run")
)

const supportSource = `#include <stdio.h>
volatile unsigned long long state = 88172645463325252ull;
void probe(void) { state = state; }
void sink(unsigned long long x) { state = state * 31 + x; }
void escape(const void *p) { state = state; }
unsigned long long source(void) { return (state = state * 6364136223846793005ull + 1442695040888963407ull) >> 7 ^ state << 9; }
void dump(const char *label, const char *name, const unsigned char *bytes, size_t size) {
  printf("%s %s ", label, name);
  while (size--) printf("%02x", *bytes++);
  puts("");
}
`

const runWASI = `process.removeAllListeners("warning");
const wasi = new (require("node:wasi").WASI)({version: "preview1"});
const code = require("node:fs").readFileSync(__dirname + "/a.wasm");
WebAssembly.instantiate(code, wasi.getImportObject()).then(({instance}) => wasi.start(instance));
`

// truth is what a generated program prints about itself.
type truth struct {
	probes [][]printed
	masks  map[string]string // by type
}

type printed struct {
	expression, bytes string
	onEntry           string // the bytes that an argument had
}

func readTruth(text string) truth {
	result := truth{masks: map[string]string{}}
	onEntry := map[string]string{}
	for line := range strings.Lines(text) {
		switch fields := strings.Fields(line); fields[0] {
		case "probe":
			result.probes = append(result.probes, nil)
		case "mask":
			result.masks[fields[1]] = fields[2]
		case "entry":
			onEntry[fields[1]] = fields[2]
		case "value":
			last := &result.probes[len(result.probes)-1]
			*last = append(*last, printed{fields[1], fields[2], onEntry[fields[1]]})
		}
	}
	return result
}

// tally counts the scalars that the debugger was asked for.
type tally struct {
	total, exact, recovered, outdated, uncertain, uncertainWrong int
	wrong                                                        []string
	lastMissing                                                  string
}

func (c tally) share(n int) float64 { return 100 * float64(n) / float64(c.total) }

func (c tally) String() string {
	return fmt.Sprintf("%d values: %.1f%% exact, %.1f%% recovered (%d since assigned to), %.1f%% uncertain (%d wrong), %.1f%% unavailable, %d (%.2f%%) wrong",
		c.total, c.share(c.exact), c.share(c.recovered), c.outdated, c.share(c.uncertain), c.uncertainWrong,
		c.share(c.total-c.exact-c.recovered-c.uncertain-len(c.wrong)), len(c.wrong), c.share(len(c.wrong)))
}

// expectation is in percent of all values. The floors keep a debugger that withholds everything from passing.
type expectation struct {
	name, recipe     string
	exact, recovered float64 // at least
	available        float64 // at least, with the uncertain ones
}

const compile = "$CC -w -fwrapv program.c support.c "

func TestRandomPrograms(t *testing.T) {
	checkRandomPrograms(t, false,
		expectation{name: "O2", recipe: compile + "-g -O2 -o a.wasm", exact: 3, recovered: 5, available: 30},
		expectation{name: "O2, printing", recipe: compile + "-g -O2 -DTRUTH -o a.wasm", exact: 12, recovered: 15, available: 55},
		expectation{name: "O1, DWARF 5", recipe: compile + "-gdwarf-5 -O1 -o a.wasm", exact: 3, recovered: 5, available: 30},
		expectation{name: "O2 and wasm-opt", recipe: compile + "-g -O2 -o b.wasm; wasm-opt -all -g -O2 b.wasm -o a.wasm", exact: 2, recovered: 5, available: 20},
	)
}

func TestRandomProgramsThatReassign(t *testing.T) {
	checkRandomPrograms(t, true,
		// Even here clang leaves a by-value struct that is never used out of the debug info.
		expectation{name: "O0", recipe: compile + "-g -O0 -o a.wasm", exact: 98},
		expectation{name: "O0 and wasm-opt", recipe: compile + "-g -O0 -o b.wasm; wasm-opt -all -g -O2 b.wasm -o a.wasm", exact: 50},
		expectation{name: "O2", recipe: compile + "-g -O2 -o a.wasm", exact: 3, recovered: 5, available: 30},
		expectation{name: "Os", recipe: compile + "-g -Os -o a.wasm", exact: 3, recovered: 5, available: 30},
		expectation{name: "Og", recipe: compile + "-g -Og -o a.wasm", exact: 3, recovered: 5, available: 30},
	)
}

func checkRandomPrograms(t *testing.T, reassign bool, builds ...expectation) {
	files := map[string]string{"program.c": generate(*firstSeed, *seedCount, reassign), "support.c": supportSource, "run.js": runWASI}
	want := readTruth(string(fixture.Read(t, fixture.BuildFiles(t, files,
		compile+"-DTRUTH -o a.wasm; node run.js >truth.txt"), "truth.txt")))
	for _, b := range builds {
		t.Run(b.name, func(t *testing.T) {
			c := compareWithTruth(t, filepath.Join(fixture.BuildFiles(t, files, b.recipe), "run.js"), want)
			t.Log(c)
			if len(c.wrong) > 0 {
				t.Errorf("wrong without a mark:\n%s", strings.Join(c.wrong, "\n"))
			}
			if c.share(c.exact) < b.exact || c.share(c.recovered) < b.recovered || c.share(c.exact+c.recovered+c.uncertain) < b.available {
				t.Errorf("want at least %v%% exact, %v%% recovered and %v%% available; missing, for one, is %s",
					b.exact, b.recovered, b.available, c.lastMissing)
			}
		})
	}
}

func compareWithTruth(t *testing.T, target string, want truth) (counts tally) {
	run := pausetest.Start(t, target, "probe")
	for i, values := range want.probes {
		frame := run.Next().Frames[1]
		if i == 0 {
			comparePadding(t, pausetest.Scope(t, frame), want.masks)
		}
		for _, value := range values {
			counts.add(frame, value)
		}
	}
	if run.NextOrExit() != nil {
		t.Error("the program has more probes than it printed")
	}
	return counts
}

func (c *tally) add(frame *debugger.Frame, want printed) {
	c.total++
	var data []byte
	v, err := frame.Evaluate(want.expression)
	if err == nil {
		data, err = v.Bytes()
	}
	switch got := hex.EncodeToString(data); {
	case err != nil:
		c.lastMissing = fmt.Sprintf("line %d, offset %#x: %s: %v", frame.Line, frame.Offset, want.expression, err)
	case v.Uncertain:
		if c.uncertain++; got != want.bytes {
			c.uncertainWrong++
		}
	case v.Recovered && got == want.onEntry:
		if c.recovered++; got != want.bytes {
			c.outdated++
		}
	case !v.Recovered && got == want.bytes:
		c.exact++
	default:
		c.wrong = append(c.wrong, fmt.Sprintf("line %d, offset %#x: %s is %s, but was read as %s", frame.Line, frame.Offset, want.expression, want.bytes, got))
	}
}

func comparePadding(t *testing.T, frame *dwarfeval.Frame, masks map[string]string) {
	compared := 0
	for name, want := range masks {
		record, ok := frame.LookupType(name)
		if !ok { // no variable has it
			continue
		}
		size, _ := record.Size()
		padding := frame.Temporary(record, make([]byte, size)).Snapshot(dwarfeval.SnapshotOptions{}).Padding
		if got := usedBits(size, padding); got != want {
			t.Errorf("%s uses bits %s, but padding leaves %s", name, want, got)
		}
		compared++
	}
	if compared < len(masks)/2 {
		t.Errorf("only %d of %d types were found", compared, len(masks))
	}
}

func usedBits(size int64, padding []layout.Span) string {
	mask := bytes.Repeat([]byte{0xff}, int(size))
	for _, span := range padding {
		for bit := span.BitOffset; bit < span.End(); bit++ {
			mask[bit/8] &^= 1 << (bit % 8)
		}
	}
	return hex.EncodeToString(mask)
}
