//go:build !js

package diagnose_test

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/diagnose"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

func patients(t *testing.T) string {
	return fixture.BuildFiles(t, map[string]string{
		"app.c": `#include <stdio.h>
			static int mix(int a, int b) { int sum = a + b, unused = puts("") * a; return sum * 7; }
			int main(int argc, char **argv) { return printf("%d\n", mix(argc, 4)); }`,
		// All that the linker keeps of it is the initialiser, which has no place or variable.
		"small.cpp": `int seed(); int start = seed(); int unused(int n) { return n + start; }`,
		"pair.cpp":  `struct Pair { int a, b; }; Pair make() { return {1, 2}; }`,
		"user.cpp": `struct Pair { int a, b; }; Pair make(); extern int start; int seed() { return 1; }
			int main() { Pair p = make(); return p.a + start; }`,
		"lib.rs": `#[no_mangle] pub extern "C" fn twice(n: u32) -> u32 { let sum = n.wrapping_add(n); sum }`,
	}, `
		$CC -g app.c -o good.wasm
		$CC -g -O2 app.c -o optimised.wasm
		$CC -g app.c -Wl,--strip-debug -o stripped.wasm
		$CC -g app.c -Wl,--strip-all,--compress-relocations -o small.wasm
		$CC -c app.c && $CC -g app.o -o linked-only.wasm
		$CC -gline-tables-only app.c -o lines.wasm
		$CC -g -gsplit-dwarf -c app.c -o split.o && $CC split.o -o split.wasm && rm split.dwo
		cp app.c edited.c && $CC -gdwarf-5 edited.c -o edited.wasm && echo >>edited.c
		cp app.c gone.c && $CC -g gone.c -o gone.wasm && rm gone.c
		llvm-objcopy-22 --only-keep-debug good.wasm codeless.wasm
		$CXX -g small.cpp pair.cpp user.cpp -o small-functions.wasm
		wasm-opt-121 -O1 good.wasm -o forgot-g.wasm
		$WASMSCOPE_TOOLCHAINS/assemblyscript/node_modules/.bin/wasm-opt -g -O1 good.wasm -o stale.wasm
		emcc-121 -g -sEVAL_CTORS app.c -o evaluated.js
		emcc -g -c app.c -o em.o && emcc em.o -o compiled-only.js
		emcc -g -gseparate-dwarf em.o -o separate.js && rm separate.wasm.debug.wasm
		rust="rustc --target wasm32-unknown-unknown --crate-type cdylib lib.rs"
		$rust -g -o rust.wasm
		$rust -C debuginfo=1 -o rust-lines.wasm
		$rust -C strip=debuginfo -o rust-stripped.wasm`)
}

func examine(t *testing.T, module []byte, name, debug string) []diagnose.Finding {
	options := symbols.Options{Fetcher: symbols.LocalFetcher{}, URL: symbols.FileURL(patients(t) + "/" + name)}
	if debug != "" {
		options.DebugData = objfile.FromBytes(fixture.Read(t, patients(t), debug))
	}
	m, err := symbols.Open(context.Background(), objfile.FromBytes(module), options)
	if err != nil {
		t.Fatal(err)
	}
	return diagnose.Examine(context.Background(), m)
}

func TestDoctorNamesCauseAndRemedy(t *testing.T) {
	for _, c := range []struct{ module, debug, want, remedy string }{
		{"stripped", "", "error DWARF: there is no DWARF, although code was compiled with -g", "--strip-debug"},
		{"compiled-only", "", "error DWARF: there is no DWARF: emcc removes it when linking", "-g both when compiling and when linking"},
		{"linked-only", "", "warning lines: only the toolchain's libraries", "-g when compiling"},
		{"lines", "", "warning variables: line tables only: app.c", "-gline-tables-only"},
		{"rust-lines", "", "warning variables: line tables only: lib.rs", "debug = true"},
		{"rust-stripped", "", "error DWARF: Rust build", "strip = false"},
		{"optimised", "", "note variables: the optimiser left", "-O0"},
		{"split", "", "warning side files: split.dwo", ".dwp"},
		{"separate", "", "error side files: separate.wasm.debug.wasm", "--debug"},
		{"edited", "", "warning sources: changed since the build", "build again"},
		{"gone", "", "warning sources: 0 of 1 source files", "--source-map"},
		{"small", "", "warning names: no name section", "--strip-debug"},
		{"small", "good", "ok code: through its twin", ""},
		{"small", "codeless", "note code: offsets are recovered", "keep the code section"},
		{"small", "optimised", "error DWARF: another build", "one link"},
		{"evaluated", "", "error damage: a tool that ran after the linker wiped", "-sEVAL_CTORS"},
		{"stale", "", "error DWARF: out of date", "npm's binaryen"},
		{"forgot-g", "", "error damage: a tool that ran after the linker wiped", "wasm-opt -g"},
		{"good", "", "ok producers: clang version 22", ""},
		{"good", "", "ok DWARF: DWARF 4, embedded", ""},
		{"good", "", "ok code: expanded", ""},
	} {
		if c.debug != "" {
			c.debug += ".wasm"
		}
		findings := examine(t, fixture.Read(t, patients(t), c.module+".wasm"), c.module+".wasm", c.debug)
		kind, message, _ := strings.Cut(c.want, ": ")
		if !slices.ContainsFunc(findings, func(f diagnose.Finding) bool {
			return fmt.Sprint(f.Severity, " ", f.Topic) == kind && strings.Contains(f.Message, message) && strings.Contains(f.Remedy, c.remedy)
		}) {
			t.Errorf("%s %s: no %q among\n%v", c.module, c.debug, c.want, findings)
		}
		for _, f := range findings {
			if (f.Severity == diagnose.OK) != (f.Remedy == "") {
				t.Errorf("%s: %+v", c.module, f)
			}
		}
	}
}

func TestHealthyBuildsHaveNoComplaints(t *testing.T) {
	for _, name := range []string{"good.wasm", "rust.wasm", "small-functions.wasm"} {
		for _, f := range examine(t, fixture.Read(t, patients(t), name), name, "") {
			// In the smallest, the linker's own functions are over a tenth of all.
			if f.Severity != diagnose.OK && (f.Topic != diagnose.TopicLines || name != "small-functions.wasm") {
				t.Errorf("%s: %+v", name, f)
			}
		}
	}
}

func TestDoctorFindsDamage(t *testing.T) {
	module := fixture.Read(t, patients(t), "good.wasm")
	w, _ := objfile.OpenWasm(objfile.FromBytes(module))
	section, _ := w.Custom(".debug_info").All()
	copy(section[len(section)/2:], bytes.Repeat([]byte{0xfe, 0x7f}, 32))
	findings := examine(t, module, "good.wasm", "")
	if !slices.ContainsFunc(findings, func(f diagnose.Finding) bool {
		return f.Severity == diagnose.Warning && f.Topic == diagnose.TopicDamage
	}) {
		t.Errorf("got %v", findings)
	}
}
