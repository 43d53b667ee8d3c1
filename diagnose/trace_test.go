package diagnose_test

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/wasmscope/wasmscope/diagnose"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

// crashes builds a trapping module in several ways, with the trace that Node prints for each.
func crashes(t testing.TB) string {
	return fixture.Build(t, "testdata", `
		cxx="$CXX -nostdlib --no-wasm-opt -Wl,--no-entry -fdebug-compilation-dir=/src"
		$cxx host.cpp -o host.wasm
		$cxx -g crash.cpp -o app.wasm
		$cxx -g crash.cpp -Wl,--compress-relocations,--strip-all -o small.wasm
		$CXX -c crash.cpp && wasm-ld-22 --no-entry --no-demangle crash.o -o names.wasm
		mkdir next && $cxx -g -O1 crash.cpp -o next/app.wasm
		for name in app small names next/app; do node crash.js $name.wasm >$name.txt; done`)
}

func openModule(t testing.TB, dir, name string, options symbols.Options) *symbols.Module {
	t.Helper()
	options.URL = "https://shop.test/" + name
	m, err := symbols.Open(context.Background(), objfile.FromBytes(fixture.Read(t, dir, name)), options)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func recorded(t testing.TB, name string) string { return string(fixture.Read(t, crashes(t), name)) }

const wantFrames = `    at shop::Till::share (/src/crash.cpp:3:75)
    at shop::split (/src/crash.cpp:7:15) [inlined]
    at shop::settle<int> (/src/crash.cpp:11:10)
    at run (/src/crash.cpp:16:10)
`

func TestNodeTrace(t *testing.T) {
	twin := symbols.Options{DebugData: objfile.FromBytes(fixture.Read(t, crashes(t), "app.wasm"))}
	for name, options := range map[string]symbols.Options{"app": {}, "small": twin} {
		text := recorded(t, name+".txt")
		lines := strings.SplitAfter(text, "\n")
		want := lines[0] + wantFrames + strings.Join(lines[4:], "")
		trace := diagnose.SymbolizeTrace(openModule(t, crashes(t), name+".wasm", options), text)
		if diff := cmp.Diff(want, trace.Text); diff != "" || len(trace.Frames) != 3 || trace.Foreign != 1 {
			t.Errorf("%s: %d frames, %d foreign:\n%s", name, len(trace.Frames), trace.Foreign, diff)
		}
	}
}

func TestTraceWithoutDWARFGetsDemangledNames(t *testing.T) {
	text := recorded(t, "names.txt")
	got := diagnose.SymbolizeTrace(openModule(t, crashes(t), "names.wasm", symbols.Options{}), text).Text
	if !strings.Contains(text, "_ZNK4shop4Till5share") || !strings.Contains(got, "at shop::Till::share (wasm://wasm/") || strings.Contains(got, "_ZN") {
		t.Errorf("%s\nbecame\n%s", text, got)
	}
}

func TestTraceOfAnotherBuildIsLeftAlone(t *testing.T) {
	m := openModule(t, crashes(t), "app.wasm", symbols.Options{})
	for _, name := range []string{"next/app.txt", "small.txt"} {
		if trace := diagnose.SymbolizeTrace(m, recorded(t, name)); trace.Text != recorded(t, name) || trace.Foreign != 4 {
			t.Errorf("%s became\n%s", name, trace.Text)
		}
	}
}

func TestSameOffsetInAnotherModuleIsLeftAlone(t *testing.T) {
	m := openModule(t, crashes(t), "app.wasm", symbols.Options{})
	text := recorded(t, "app.txt")
	place := regexp.MustCompile(`wasm-function\S+\b`).FindString(text)
	for _, frame := range []string{
		"    at https://cdn.test/codec.wasm:" + place,
		"    at decode (wasm://wasm/0badcafe:" + place + ")",
		"decode@https://cdn.test/app.wasm:" + place,
	} {
		if got := diagnose.SymbolizeTrace(m, text+frame).Text; !strings.HasSuffix(got, "\n"+frame) || !strings.Contains(got, wantFrames) {
			t.Errorf("got\n%s", got)
		}
	}
}

// pastedForms rewrites Node's trace as other engines print it and as logs hold it.
func pastedForms(t testing.TB) map[string]string {
	text := recorded(t, "app.txt")
	restyle := func(template string) string {
		return regexp.MustCompile(`    at app\.wasm\.(.*) \(wasm://\S+:wasm-function\[(\d+)\]:(\w+)\)`).ReplaceAllString(text, template)
	}
	quote := func(text string) string {
		quoted, _ := json.Marshal(map[string]string{"level": "error", "stack": text})
		return string(quoted)
	}
	prefix := func(text, with string) string { return with + strings.ReplaceAll(text, "\n", "\n"+with) }
	firefox := restyle("app.wasm.$1@https://shop.test/@scope/main.js line 4 > WebAssembly.instantiate:wasm-function[$2]:$3")
	return map[string]string{
		"Chrome":            restyle("    at app.wasm.$1 (https://shop.test/app.3f2a.wasm?v=2:wasm-function[$2]:$3)"),
		"nameless":          restyle("    at wasm://wasm/5d1c0a2e:wasm-function[$2]:$3"),
		"console":           restyle("$$func$2 @ app.wasm:$3"),
		"console stack":     restyle("    at app.wasm.$1 (5d1c0a2e:$3)"),
		"Windows path":      restyle(`    at $1 (C:\2\new folder\app.wasm:wasm-function[$2]:$3)`),
		"Firefox":           firefox,
		"Firefox, nameless": restyle("@https://shop.test/app.wasm:wasm-function[$2]:$3"),
		"Firefox in a log":  prefix(firefox, "12:00:01 me@host [error] "),
		"Firefox in JSON":   quote(firefox),
		"CRLF and BOM":      "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"),
		"log prefixes":      prefix(text, "2027-01-02T05:00:00Z (pid 7) web-1 | "),
		"colours":           prefix(strings.ReplaceAll(text, ")\n", ")\x1b[39m\n"), "\x1b[90m"),
		"one line":          strings.Join(strings.Fields(text), " "),
		"JSON":              quote(strings.ReplaceAll(text, "\n", "\r\n")),
		"JSON from PHP":     strings.ReplaceAll(quote(text), "/", `\/`),
		"JSON in JSON":      quote(quote(text)),
	}
}

func TestPastedForms(t *testing.T) {
	m := openModule(t, crashes(t), "app.wasm", symbols.Options{})
	calls := regexp.MustCompile(`(?:^|[\s"])(shop::\S+?|run)(?: \(| @ |@)/src/crash.cpp:(\d+)`)
	for name, text := range pastedForms(t) {
		trace := diagnose.SymbolizeTrace(m, text)
		var got []string
		for _, match := range calls.FindAllStringSubmatch(trace.Text, -1) {
			got = append(got, match[1]+":"+match[2])
		}
		leftovers := regexp.MustCompile(`int,| int |\x1b|\r|\\n`).MatchString(trace.Text)
		if fmt.Sprint(got) != "[shop::Till::share:3 shop::split:7 shop::settle<int>:11 run:16]" || leftovers ||
			!strings.Contains(trace.Text, "host.wasm.start") || !diagnose.IsTrace(text) {
			t.Errorf("%s:\n%s\nbecame\n%s", name, text, trace.Text)
		}
		if strings.Contains(name, "log") && strings.Count(trace.Text, "\n"+text[:20]) != strings.Count(trace.Text, "\n") {
			t.Errorf("%s: a line lost its prefix:\n%s", name, trace.Text)
		}
	}
}

func TestOneModuleUnderTwoURLs(t *testing.T) {
	forms := pastedForms(t)
	trace := diagnose.SymbolizeTrace(openModule(t, crashes(t), "app.wasm", symbols.Options{}), recorded(t, "app.txt")+forms["Firefox"])
	if len(trace.Frames) != 6 {
		t.Errorf("got\n%s", trace.Text)
	}
}

func TestCutFrameSpoilsNoOther(t *testing.T) {
	text := recorded(t, "app.txt")
	text = text[:strings.Index(text, ")\n    at host")-1]
	if trace := diagnose.SymbolizeTrace(openModule(t, crashes(t), "app.wasm", symbols.Options{}), text); len(trace.Frames) != 2 {
		t.Errorf("got\n%s", trace.Text)
	}
}

func FuzzTrace(f *testing.F) {
	m := openModule(f, crashes(f), "app.wasm", symbols.Options{})
	for _, text := range pastedForms(f) {
		f.Add(text)
	}
	f.Add("    #1 0x00000c9b in main+0xc9b (/app/main.js+0xc9b)\nSUMMARY: AddressSanitizer: heap-use-after-free (/app/main.js+0xc97) in main+0xc97")
	f.Fuzz(func(t *testing.T, text string) {
		trace := diagnose.SymbolizeTrace(m, text)
		if found := len(trace.Frames)+trace.Foreign > 0; found != diagnose.IsTrace(text) {
			t.Errorf("IsTrace disagrees with %+v", trace)
		}
		if len(trace.Frames) == 0 && !strings.ContainsAny(text, "\r\x1b\\\ufeff") && trace.Text != text {
			t.Errorf("text without our frames became %q", trace.Text)
		}
	})
}
