//go:build !js

package seeded_test

import (
	"encoding/binary"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/internal/pausetest"
	"github.com/wasmscope/wasmscope/internal/seeded"
)

// The clock stands still, since Lua seeds its hashes from it.
const wasiHost = `process.removeAllListeners("warning");
const wasi = new (require("node:wasi").WASI)({version: "preview1", args: ["program", "-e", require("node:fs").readFileSync(__dirname + "/input", "utf8")]});
const imports = {wasi_snapshot_preview1: {...wasi.wasiImport, clock_time_get: () => 0}};
WebAssembly.instantiate(require("node:fs").readFileSync(__dirname + "/a.wasm"), imports).then(({instance}) => wasi.start(instance));`

const luaScript = `local words = {}
for word in ("the quick brown fox jumps over the lazy dog"):gmatch("%a+") do words[#words + 1] = word:upper() end
table.sort(words, function(a, b) return a .. "!" < b .. "!" end)
local squares = coroutine.wrap(function() for i = 1, 6 do coroutine.yield(("%d:%5.1f"):format(i, i * i)) end end)
local lazy = setmetatable({}, {__index = function(_, key) return load("return {" .. #key .. " * 7, 'x'}")()[1] end})
for i, word in ipairs(words) do words[i] = word:gsub("[AEIOU]", function(vowel) return lazy[vowel:rep(i)] end) end
print(table.concat(words, " "), squares(), squares(), pcall(error, {code = 7}), utf8.char(233, 9731), string.pack("i4z", 7, "end"):len())`

// realProgram is one of the corpus. All its builds call the function of its breakpoint in the same order.
type realProgram struct {
	name, input, breakpoint string
	// varying names the integers that are made from addresses, which differ between compiles.
	varying []string
	passes  []string
}

var realPrograms = []realProgram{
	// Asyncify cannot handle the exceptions that Lua's setjmp is made of.
	{"lua", luaScript, "realloc hits %3", []string{"h", "hash", "seed", "rnd"}, []string{"-O3"}},
	{"cjson", "", "malloc", nil, []string{"-O2", "--asyncify"}},
}

// TestRealPrograms has no model to go by, so each build is held against the one at -O0.
func TestRealPrograms(t *testing.T) {
	for _, program := range realPrograms {
		var truth []seeded.Stop
		listed := map[string]int{}
		program.eachStop(t, "O0", "", func(stack []wasmFrame) { truth = append(truth, program.record(t, stack, listed)) })
		if len(truth) < 30 {
			t.Fatalf("%s stopped only %d times", program.name, len(truth))
		}
		for _, level := range []string{"O0", "O2"} {
			for _, pass := range append([]string{""}, program.passes...) {
				if level+pass == "O0" {
					continue
				}
				t.Run(program.name+"/"+level+pass, func(t *testing.T) {
					counts, left := &tally{missing: map[string]int{}, entriesUnknown: true}, truth
					program.eachStop(t, level, pass, func(stack []wasmFrame) {
						if len(left) == 0 {
							t.Fatal("the program stops more often than at -O0")
						}
						counts.addStop(stack, left[0])
						left = left[1:]
					})
					if counts.report(t, floorOf(level == "O2", pass != "")); len(left) > 0 {
						t.Errorf("%d stops are missing", len(left))
					}
				})
			}
		}
	}
}

func (p realProgram) eachStop(t *testing.T, level, pass string, visit func([]wasmFrame)) {
	files := map[string]string{"a.wasm": string(fixture.Read(t, fixture.Corpus(t, p.name+"-"+level+".wasm"))), "host.js": wasiHost, "input": p.input}
	recipe := "true"
	if pass != "" {
		recipe = "wasm-opt-121 -g " + pass + " a.wasm -o a.wasm 2>log || { cat log >&2; false; }"
	}
	run := pausetest.Start(t, filepath.Join(fixture.BuildFiles(t, files, recipe), "host.js"), p.breakpoint)
	for stop := run.NextOrExit(); stop != nil; stop = run.NextOrExit() {
		visit(groupFrames(stop.Frames, isInCorpusSource))
	}
}

// isInCorpusSource goes by the function, since a frame that has no line may have no file either.
func isInCorpusSource(f *debugger.Frame) bool {
	m, _ := f.Module.Symbols()
	scope := m.Frames(f.Offset)[f.InlineIndex].Scope
	return scope != nil && strings.HasPrefix(m.Path(scope.Call().Entry.Declared().File), "/corpus/")
}

// record takes a stop of the -O0 build for the truth. It reads the integers of each line only the first two times.
func (p realProgram) record(t *testing.T, stack []wasmFrame, listed map[string]int) (stop seeded.Stop) {
	for _, frame := range stack {
		for _, f := range frame.calls {
			values, err := f.Variables()
			if err != nil || frame.unsure {
				t.Fatalf("%s:%d is not exact at -O0: %v", f.Function, f.Line, err)
			}
			call, line := seeded.Call{Function: f.Function, Line: f.Line, OtherLine: f.Line}, fmt.Sprint(f.File, f.Line)
			if listed[line]++; listed[line] > 2 {
				values = nil
			}
			for _, v := range values {
				data, err := v.Bytes()
				if err == nil && v.Type.Underlying().Kind == debuginfo.KindBase && len(data) <= 8 && !slices.Contains(p.varying, v.Name) {
					now := binary.LittleEndian.Uint64(append(slices.Clone(data), make([]byte, 8)...))
					call.Values = append(call.Values, seeded.Value{Expression: v.Name, Bits: 8 * len(data), Now: now})
				}
			}
			stop = append(stop, call)
		}
	}
	return stop
}
