//go:build !js

package seeded_test

import (
	"flag"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/internal/pausetest"
	"github.com/wasmscope/wasmscope/internal/seeded"
)

var (
	firstSeed = flag.Int("first-seed", 1, "the first of the random programs")
	seedCount = flag.Int("seeds", 0, "how many random programs to run in each language, in place of the usual ones")
)

// usualSeeds are among those that have found faults.
var usualSeeds = map[*seeded.Language][]int{
	seeded.C: {1, 4, 5, 10, 54}, seeded.CPlusPlus: {2, 13, 23, 24, 5016}, seeded.Rust: {2, 4, 19, 34, 56, 96}, seeded.Zig: {1, 3, 6, 45, 62},
}

func seedsOf(language *seeded.Language) (seeds []int) {
	if *seedCount == 0 {
		return usualSeeds[language]
	}
	for i := range *seedCount {
		seeds = append(seeds, *firstSeed+i)
	}
	return seeds
}

// seedsPerModule keeps one run of Node within its deadline.
const seedsPerModule = 25

// passes are what wasm-opt does to each build.
var passes = []struct{ name, flags string }{{"linked", ""}, {"O2", "-O2"}, {"O3", "-O3"}, {"asyncify", "--asyncify"}}

// floor is the least that a build must show, in percent. It keeps a debugger that withholds everything from passing.
type floor struct{ exactValues, shownValues, exactCalls float64 }

func floorOf(optimised, rewritten bool) floor {
	return map[[2]bool]floor{
		{false, false}: {90, 90, 100}, {false, true}: {75, 75, 30},
		{true, false}: {1, 25, 85}, {true, true}: {0, 10, 35},
	}[[2]bool{optimised, rewritten}]
}

// A failure names a function such as f17_4, whose seed is 17. To run it alone:
//
//	go test ./internal/seeded -v -run RandomPrograms/Rust/release/O2 -first-seed 17 -seeds 1
func TestRandomPrograms(t *testing.T) {
	for _, language := range seeded.Languages {
		for _, build := range []struct{ name, recipe string }{{"debug", language.Unoptimised}, {"release", language.Optimised}} {
			for _, pass := range passes {
				t.Run(strings.ReplaceAll(language.Name, "+", "p")+"/"+build.name+"/"+pass.name, func(t *testing.T) {
					counts := &tally{missing: map[string]int{}}
					for seeds := range slices.Chunk(seedsOf(language), seedsPerModule) {
						program := seeded.Generate(language, seeds)
						counts.run(t, language, program, compile(t, program, build.recipe, pass.flags))
					}
					least := floorOf(build.recipe == language.Optimised, pass.flags != "")
					if *seedCount == 1 { // One program is too few for shares.
						least = floor{}
					} else if language == seeded.Zig && build.name == "debug" && pass.name == "O3" {
						least.exactCalls = 0 // wasm-opt replaces the constant that has the row of nearly every call.
					}
					counts.report(t, least)
				})
			}
		}
	}
}

func compile(t *testing.T, program seeded.Program, recipe, flags string) string {
	dir := fixture.BuildFiles(t, program.Files, recipe)
	if flags != "" {
		files := maps.Clone(program.Files)
		files["linked.wasm"] = withoutDiscriminators(t, dir)
		dir = fixture.BuildFiles(t, files, "wasm-opt-121 -g "+flags+" linked.wasm -o a.wasm 2>log || { cat log >&2; false; }")
	}
	return dir
}

func (c *tally) run(t *testing.T, language *seeded.Language, program seeded.Program, dir string) {
	wrongBefore := len(c.wrong)
	run := pausetest.Start(t, filepath.Join(dir, "host.js"))
	isGenerated := func(f *debugger.Frame) bool {
		return f.Line >= program.FirstLine && path.Base(f.File) == language.File || f.Line == 0 && generatedName.MatchString(f.Function)
	}
	for _, want := range program.Stops {
		c.addStop(groupFrames(run.Next().Frames, isGenerated), want)
	}
	if run.NextOrExit() != nil {
		t.Fatal("the program stops more often than its model")
	}
	if len(c.wrong) > wrongBefore {
		t.Logf("%d wrong in %s", len(c.wrong)-wrongBefore, dir)
	}
}

func (c *tally) report(t *testing.T, least floor) {
	t.Log(c)
	reasons := slices.SortedFunc(maps.Keys(c.missing), func(a, b string) int { return c.missing[b] - c.missing[a] })
	for _, reason := range reasons[:min(len(reasons), 3)] {
		t.Logf("%d unavailable: %s", c.missing[reason], reason)
	}
	got := floor{percent(c.exact, c.values), percent(c.exact+c.recovered+c.uncertain, c.values), percent(c.exactCalls, c.calls)}
	if got.exactValues < least.exactValues || got.shownValues < least.shownValues || got.exactCalls < least.exactCalls {
		t.Errorf("too little is shown: %+.3v, want at least %+v", got, least)
	}
	if len(c.wrong) > 0 {
		t.Errorf("wrong without a mark:\n%s", strings.Join(c.wrong[:min(len(c.wrong), 30)], "\n"))
	}
}
