//go:build !js

package web

import (
	"path/filepath"
	"testing"

	"github.com/wasmscope/wasmscope/internal/fixture"
)

func TestThePageExplainsACrashAndCallsFunctions(t *testing.T) {
	dir := fixture.BuildFiles(t, map[string]string{"main.c": `#include <assert.h>
		#include <stdio.h>
		struct Jar { int grams; } jar = {250};
		int depth(int n) { return n ? 1 + depth(n - 1) : printf("the bottom\n") * 0; }
		int main(int argc, char **argv) {
			struct Jar *held = &jar, full = jar;
			assert(argc > 1 && depth(held->grams));
		}`}, "$CC -g -Wl,-z,stack-size=1000000 main.c -o main.wasm")
	config := target(filepath.Join(dir, "main.wasm"))
	config.Launch.Summaries = []string{"Jar={grams} g"}
	p := openPage(t, servePage(t, config).URL)
	p.WaitText(status, "Paused on trap", "assertion failed: argc > 1")
	p.WaitText(variables, "250 g")
	p.enter("#prompt", "depth(5000) + full.grams")
	p.WaitText(console, "5250", "the bottom")
	p.wantNoProblems()
}
