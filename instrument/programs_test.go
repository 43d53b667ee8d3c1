//go:build !js

package instrument_test

import (
	"testing"

	"github.com/wasmscope/wasmscope/instrument"
	"github.com/wasmscope/wasmscope/internal/fixture"
)

func TestRealProgramsRunCleanAndUnchanged(t *testing.T) {
	for name, args := range map[string][]string{"sqlite": nil, "lua": luaWork(10), "cjson": nil} {
		for _, level := range []string{"-O0", "-O2"} {
			t.Run(name+level, func(t *testing.T) {
				plain := job{module: fixture.Corpus(t, name+level+".wasm"), args: args}
				checked := plain
				checked.checks, checked.watches = instrument.Checks{Watch: true, Memory: true}, idleWatches(20)
				want, got := plain.run(t), checked.run(t)
				if got.output != want.output || want.output == "" {
					t.Errorf("with checks it printed\n%s\nand without\n%s", got.output, want.output)
				}
				if len(got.questions)+len(got.unchecked) > 0 {
					t.Errorf("reported %+v; not checked: %v", got.questions, got.unchecked)
				}
			})
		}
	}
}
