//go:build !js

package trust_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/internal/pausetest"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

// library is a program of the corpus, and the lines at which its builds are compared.
type library struct {
	name        string
	files       []string
	stride      int // one in so many of their lines is a stop
	args        []string
	allocations string // a breakpoint
	native      string // the sources of the same program for this machine
}

var (
	cJSON = library{name: "cjson", files: []string{"cJSON.c"}, stride: 2, allocations: "malloc", native: "cjson/cJSON.c cjson_main.c"}
	lua   = library{
		name: "lua", files: []string{"lparser.c", "llex.c", "lcode.c", "lstrlib.c", "ltablib.c", "lapi.c"}, stride: 4,
		allocations: "l_alloc hits %12", native: "$(ls lua/src/*.c | grep -v luac.c)",
		args: []string{"-e", `local words = {}
			for i = 1, 12 do words[#words + 1] = ("%x-%s"):format(i * 7919 % 100, ("ab"):rep(i % 4)) end
			table.sort(words, function(a, b) return a > b end)
			local text, count = table.concat(words, " "):gsub("(%d)%-", "<%1>")
			while count > 9 and not text:find("z", 1, true) do count = count // 2 - 0.5 end
			if count ~= 3 or words[1] then text = text:upper():sub(2, -3) .. table.remove(words) end`},
	}
)

const runWASI = `process.removeAllListeners("warning");
const wasi = new (require("node:wasi").WASI)({version: "preview1", args: %s});
const imports = wasi.getImportObject();
imports.wasi_snapshot_preview1 = {...imports.wasi_snapshot_preview1, clock_time_get: () => 52}; // Lua seeds its hashes with the time.
WebAssembly.instantiate(require("node:fs").readFileSync(__dirname + "/a.wasm"), imports).then(({instance}) => wasi.start(instance));`

// build returns a folder with the library at an optimisation level, after a further recipe.
func (l library) build(t testing.TB, level, recipe string) string {
	args, _ := json.Marshal(append([]string{l.name}, l.args...)) // Strings cannot fail.
	return fixture.BuildFiles(t, map[string]string{
		"a.wasm": string(fixture.Read(t, fixture.Corpus(t, l.name+level+".wasm"))), "run.js": fmt.Sprintf(runWASI, args),
	}, "true"+recipe)
}

// stops samples the lines that have code in every one of some builds.
func (l library) stops(t testing.TB, dirs ...string) (stops []string) {
	builds := map[string]int{}
	for _, dir := range dirs {
		m, err := symbols.Open(t.Context(), objfile.FromBytes(fixture.Read(t, dir, "a.wasm")), symbols.Options{})
		if err != nil {
			t.Fatal(err)
		}
		for _, source := range m.Sources() {
			if !slices.Contains(l.files, path.Base(source)) {
				continue
			}
			for _, line := range m.MappedLines(source) {
				stop := fmt.Sprint(path.Base(source), ":", line)
				if builds[stop]++; builds[stop] == len(dirs) && line%l.stride == 0 {
					stops = append(stops, stop)
				}
			}
		}
	}
	return stops
}

// reading is a variable at a stop.
type reading struct {
	dwarfeval.Snapshot
	// isComparable says that it is a number, which unlike an address is the same in each build.
	isComparable bool
}

// atFirstHits reads the innermost frame when each stop is first reached. The keys are "FILE:LINE NAME",
// and "FILE:LINE" for the stop itself.
func atFirstHits(t testing.TB, dir string, stops []string) map[string]reading {
	run := pausetest.Start(t, filepath.Join(dir, "run.js"), stops...)
	readings := map[string]reading{}
	for stop := run.NextOrExit(); stop != nil; stop = run.NextOrExit() {
		at := fmt.Sprint(path.Base(stop.Frames[0].File), ":", stop.Frames[0].Line)
		if _, seen := readings[at]; !seen {
			readings[at] = reading{}
			values, _ := stop.Frames[0].Variables() // Without them, all count as missing.
			for _, v := range values {
				kind := v.Kind()
				readings[at+" "+v.Name] = reading{v.Snapshot(dwarfeval.SnapshotOptions{}), kind == dwarfeval.KindInteger || kind == dwarfeval.KindFloat}
			}
		}
		for _, id := range stop.Breakpoints {
			if err := run.Session.RemoveBreakpoint(run.Context, id); err != nil {
				t.Fatal(err)
			}
		}
	}
	return readings
}

// hasValue reports whether the unoptimised build has a variable at a stop that another build reached too.
func hasValue[T any](key string, original reading, other map[string]T) bool {
	at, _, isVariable := strings.Cut(key, " ")
	_, isReached := other[at]
	return isVariable && isReached && original.Error == ""
}

// atAllocations reads the callers' variables at a sample of the allocations.
func atAllocations(t *testing.T, l library, recipe string) map[string]dwarfeval.Snapshot {
	run := pausetest.Start(t, filepath.Join(l.build(t, "-O0", recipe), "run.js"), l.allocations)
	values := map[string]dwarfeval.Snapshot{}
	for n, stop := 0, run.NextOrExit(); stop != nil; n, stop = n+1, run.NextOrExit() {
		for depth, frame := range stop.Frames[1:] {
			variables, _ := frame.Variables() // Without them, all count as missing.
			for _, v := range variables {
				if strings.HasPrefix(frame.File, "/corpus/") {
					values[fmt.Sprintf("stop %d, frame %d: %s in %s", n, depth+1, v.Name, frame.Function)] = v.Snapshot(dwarfeval.SnapshotOptions{})
				}
			}
		}
	}
	return values
}

func TestUnoptimisedLibrariesKeepTheirVariablesThroughWasmOpt(t *testing.T) {
	// Asyncify cannot rewrite the exceptions that stand for Lua's longjmp.
	for l, passes := range map[*library][]string{&cJSON: {"-O3", "--asyncify", "--asyncify -O2"}, &lua: {"-O2"}} {
		want := atAllocations(t, *l, "")
		maps.DeleteFunc(want, func(_ string, s dwarfeval.Snapshot) bool { return s.Error != "" })
		for _, flags := range passes {
			got, equal := atAllocations(t, *l, rewritten(flags)), 0
			for key, w := range want {
				switch g, listed := got[key]; {
				case !listed || g.Error != "" || g.Uncertain || g.Recovered:
				case g.Value == w.Value:
					equal++
				default:
					t.Errorf("%s after %s: %s is %s, but was %s", l.name, flags, key, g.Value, w.Value)
				}
			}
			if t.Logf("%s after %s: %d of %d values are unmarked and equal", l.name, flags, equal, len(want)); len(want) < 500 || equal < len(want)*95/100 {
				t.Error("want 95% of at least 500")
			}
		}
	}
}

func TestAnOptimisedLibraryAgreesWithItsUnoptimisedBuild(t *testing.T) {
	plain, optimised := cJSON.build(t, "-O0", ""), cJSON.build(t, "-O2", "")
	stops := cJSON.stops(t, plain, optimised)
	want, got := atFirstHits(t, plain, stops), atFirstHits(t, optimised, stops)
	var total, read, bridged int
	for key, w := range want {
		if !hasValue(key, w, got) {
			continue
		}
		total++
		g, listed := got[key]
		if !listed || g.Error != "" {
			continue
		}
		read++
		isBridged := strings.Contains(g.Doubt, "lost track")
		if isBridged {
			bridged++
		}
		if w.isComparable && (isBridged || !g.Uncertain && !g.Recovered) && g.Value != w.Value {
			t.Errorf("%s is %s, but was read as %s", key, w.Value, g.Value)
		}
	}
	if total < 500 || read < total*45/100 || bridged == 0 {
		t.Errorf("%d of %d values were read, %d of them across a gap in their locations", read, total, bridged)
	}
}

// BenchmarkSharesBesideGDB reports how many of the variables that have a value at -O0 can be read at
// -O2, here and by gdb in the same source that the same clang compiled for this machine.
func BenchmarkSharesBesideGDB(b *testing.B) {
	for _, l := range []library{cJSON, lua} {
		b.Run(l.name, func(b *testing.B) {
			plain, optimised := l.build(b, "-O0", ""), l.build(b, "-O2", "")
			stops := l.stops(b, plain, optimised)
			want, got, native := atFirstHits(b, plain, stops), atFirstHits(b, optimised, stops), l.askGDB(b, stops)
			counts := map[string]float64{}
			for key, w := range want {
				if !hasValue(key, w, got) || !hasValue(key, w, native) {
					continue
				}
				g, listed := got[key]
				state := map[bool]string{false: "exact", true: "recovered"}[g.Recovered]
				if g.Uncertain {
					state = "uncertain"
				}
				if counts["values"]++; listed && g.Error == "" {
					counts["%-read"]++
					counts["%-"+state]++
					if w.isComparable && g.Value != w.Value {
						counts[state+"-differ"]++
					}
				}
				if strings.Contains(g.Error, "has been reused") || strings.Contains(g.Error, "operand stack") || strings.Contains(g.Error, "not been set") {
					counts["%-stale-location"]++
				}
				if text := native[key]; text != "" && text != "<optimized out>" {
					counts["%-gdb-read"]++
					if number, _, _ := strings.Cut(w.Value, " "); w.isComparable && w.Type != "double" && !strings.HasPrefix(text+" ", number+" ") {
						counts["gdb-differ"]++
					}
				}
			}
			for unit, n := range counts {
				if strings.HasPrefix(unit, "%") {
					n *= 100 / counts["values"]
				}
				b.ReportMetric(n, unit)
			}
		})
	}
}

// askGDB is atFirstHits for the native build. It gives the text of each variable.
func (l library) askGDB(t testing.TB, stops []string) map[string]string {
	script := `
stops = [gdb.Breakpoint(stop, temporary=True) for stop in STOPS]
gdb.execute("run")
while gdb.selected_inferior().pid:
    frame, seen = gdb.selected_frame(), set()
    at = "%s:%d" % (frame.find_sal().symtab.filename.split("/")[-1], frame.find_sal().line)
    print("@", at, "=")
    block = frame.block()
    while block:
        for symbol in block:
            if (symbol.is_variable or symbol.is_argument) and symbol.name not in seen:
                seen.add(symbol.name)
                try: print("@", at, symbol.name, "=", symbol.value(frame).format_string(max_elements=4))
                except gdb.error: pass
        block = None if block.function else block.superblock
    gdb.execute("continue")
`
	sources := filepath.Dir(fixture.Corpus(t, "src/cjson_main.c"))
	dir := fixture.BuildFiles(t, map[string]string{"ask.py": strings.Replace(script, "STOPS", fmt.Sprintf("%q.split()", strings.Join(stops, " ")), 1)},
		fmt.Sprintf(`out=$PWD; cd %q; clang-22 -w -g -O2 %s -lm -o "$out/native"`, sources, l.native))
	command := exec.CommandContext(t.Context(), "gdb", append([]string{"-batch", "-x", "ask.py", "--args", "./native"}, l.args...)...)
	command.Dir = dir
	output, err := command.Output()
	if err != nil {
		t.Fatalf("gdb: %v", err)
	}
	texts := map[string]string{}
	for line := range strings.Lines(string(output)) {
		if line, isAnswer := strings.CutPrefix(line, "@ "); isAnswer {
			key, text, _ := strings.Cut(line, " =")
			if _, seen := texts[key]; !seen {
				texts[key] = strings.TrimSpace(text)
			}
		}
	}
	return texts
}
