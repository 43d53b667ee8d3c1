//go:build !js

package crash_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/diagnose/crash"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/launch"
)

// modes are the ways to build C++ with exceptions: JavaScript's, and both of WebAssembly's encodings.
var modes = []string{"js", "legacy", "exnref", "js-O2", "legacy-O2"}

func throws(t *testing.T) string {
	return fixture.Build(t, "testdata/cpp", `
		em++ -g throws.cpp -o none.js
		em++ -g -fexceptions throws.cpp -o js.js
		em++ -g -fwasm-exceptions throws.cpp -o legacy.js
		em++-121 -g -fwasm-exceptions -sWASM_LEGACY_EXCEPTIONS=0 throws.cpp -o exnref.js
		em++-121 -g -O2 -fexceptions throws.cpp -o js-O2.js
		em++-121 -g -O2 -fwasm-exceptions throws.cpp -o legacy-O2.js`)
}

var thrown = []want{
	{crash.Exception, "uncaught exception shop::Spoiled: spoiled 9 days ago, and beyond saving", "spoiled", "days=9"},
	{crash.Exception, "uncaught exception std::out_of_range: map::at:  key not found", "missing", "kind=1"},
	{crash.Exception, "uncaught exception int: 9", "number", ""},
	{crash.Exception, "uncaught exception char const*: no jars", "text", ""},
}

// eachMode runs the program with some arguments in every mode, under Node and in Chrome.
func eachMode(t *testing.T, args []string, breakpoints []string, check func(*testing.T, outcome, func(...want))) {
	dir := throws(t)
	for _, mode := range modes {
		checkRun := func(t *testing.T, options launch.Options) {
			o := run(t, options, breakpoints...)
			check(t, o, func(wants ...want) {
				if t.Helper(); strings.HasSuffix(mode, "-O2") {
					wants = optimised(wants)
				}
				o.expect(t, wants...)
			})
		}
		t.Run(mode+"/node", func(t *testing.T) {
			if mode == "exnref" || mode == "js-O2" { // Node 20 cannot compile the first.
				fixture.UseNewestNode(t)
			}
			checkRun(t, launch.Options{Target: filepath.Join(dir, mode+".js"), Args: args})
		})
		if !strings.HasSuffix(mode, "-O2") {
			t.Run(mode+"/chrome", func(t *testing.T) {
				html := fmt.Sprintf(`<script>var Module = {arguments: [%s]};
					onerror = onunhandledrejection = () => { setTimeout(console.log, 0, 'the end') }</script><script src="%s.js"></script>`,
					strings.ReplaceAll(strings.Trim(fmt.Sprintf("%q", args), "[]"), `" "`, `", "`), mode)
				checkRun(t, launch.Options{Target: page(t, dir, "page.html", html)})
			})
		}
	}
}

func TestCaughtExceptionsMakeNoStop(t *testing.T) {
	const script = `(async () => {
		_handled();
		for (let kind = 0; kind < 4; kind++) try { /[}']/.test('}'); _unhandled(kind) } catch {}
		await Promise.resolve().then(() => _unhandled(0)).catch(() => {});
		await (async () => { await 0; _unhandled(0) })().catch(() => {});
		console.log('the end');
	})()`
	eachMode(t, []string{script}, nil, func(t *testing.T, o outcome, expect func(...want)) {
		if expect(); !strings.Contains(o.output, "handled 11") || len(o.uncaught) > 0 {
			t.Errorf("%+v", o)
		}
	})
}

func TestUncaughtExceptionsStopOnceAtTheirThrow(t *testing.T) {
	const script = `globalThis.process?.on('uncaughtException', () => {}); globalThis.onerror = null;
		for (let kind = 0; kind < 4; kind++) setTimeout(() => { try { _unhandled(kind) } finally {} });
		setTimeout(() => _kept()); setTimeout(() => setTimeout(console.log, 0, 'the end'))`
	eachMode(t, []string{script}, nil, func(_ *testing.T, _ outcome, expect func(...want)) {
		expect(append(thrown, want{crash.Exception, thrown[1].description, "kept", ""})...)
	})
}

func TestExceptionThatLeavesMain(t *testing.T) {
	eachMode(t, []string{"main", "1"}, nil, func(_ *testing.T, _ outcome, expect func(...want)) { expect(thrown[1]) })
}

func TestExceptionThatLeavesNoexcept(t *testing.T) {
	eachMode(t, []string{"sealed"}, nil, func(_ *testing.T, _ outcome, expect func(...want)) {
		expect(want{crash.Exception, "uncaught exception shop::Spoiled: spoiled 5 days * std::terminate is called)", "spoiled", "days=5"})
	})
}

func TestThrowWithoutExceptionSupport(t *testing.T) {
	for kind, w := range thrown[:2] {
		w.description += " (nothing can catch it without -fwasm-exceptions or -fexceptions)"
		run(t, launch.Options{Target: filepath.Join(throws(t), "none.js"), Args: []string{"main", fmt.Sprint(kind)}}).expect(t, w)
	}
}

func TestAbortWithWasmExceptions(t *testing.T) {
	run(t, launch.Options{Target: filepath.Join(throws(t), "legacy.js"), Args: []string{"abort"}}).expect(t, want{crash.Abort, "abort() was called", "abort", ""})
}

func TestBreakpointsOnThrows(t *testing.T) {
	const script = `for (let kind = 0; kind < 4; kind++) try { _unhandled(kind) } catch {}; console.log('the end')`
	var all []want
	for _, w := range thrown {
		w.description = strings.TrimPrefix(w.description, "uncaught ")
		all = append(all, w)
	}
	eachMode(t, []string{script}, []string{"throw"}, func(_ *testing.T, _ outcome, expect func(...want)) { expect(all...) })
	for _, mode := range []string{"js.js", "legacy.js"} {
		for breakpoint, wants := range map[string][]want{
			"throw std::exception": all[:2], "throw Tagged": all[:1], "throw const char *": all[3:], "throw error": nil,
			"throw if kind == 2": all[2:3], "throw hits 2": all[1:2],
		} {
			t.Run(mode+"/"+breakpoint, func(t *testing.T) {
				run(t, launch.Options{Target: filepath.Join(throws(t), mode), Args: []string{script}}, breakpoint).expect(t, wants...)
			})
		}
	}
}
