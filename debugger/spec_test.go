package debugger

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/debugger/internal/step"
)

var breakpointTexts = map[string]BreakpointSpec{
	" my file.c:12 \r\n":                     {Location: "my file.c:12"},
	`C:\src\a.c:3:7 if(n > 2)`:               {Location: `C:\src\a.c:3:7`, Condition: "(n > 2)"},
	"log":                                    {Location: "log"},
	"if.c:4 if log > 1 && n != log":          {Location: "if.c:4", Condition: "log > 1 && n != log"},
	"f if hits == 2":                         {Location: "f", Condition: "hits == 2"},
	`f if name == "a log b" log saw {n} if`:  {Location: "f", Condition: `name == "a log b"`, Log: "saw {n} if"},
	"my app log v2/t.c:3":                    {Location: "my app log v2/t.c:3"},
	`C:\what if x\t.c:3:7 if n log a/b.c:1`:  {Location: `C:\what if x\t.c:3:7`, Condition: "n", Log: "a/b.c:1"},
	`"a log b.c:3" hits 2`:                   {Location: "a log b.c:3", Hits: "2"},
	"f log see util.c:3":                     {Location: "f", Log: "see util.c:3"},
	"f if a/b.c ? p.q:3":                     {Location: "f", Condition: "a/b.c ? p.q:3"},
	"f if (T)1 == (a) / 2":                   {Location: "f", Condition: "(T)1 == (a) / 2"},
	"f if n as u8 > 2":                       {Location: "f", Condition: "n as u8 > 2"},
	"f if p.* == .idle":                      {Location: "f", Condition: "p.* == .idle"},
	"f log don't log this if it isn't":       {Location: "f", Log: "don't log this if it isn't"},
	"operator new hits >= 3 if size log big": {Location: "operator new", Hits: ">= 3", Condition: "size", Log: "big"},
}

func TestParseBreakpoint(t *testing.T) {
	for text, want := range breakpointTexts {
		if got, err := ParseBreakpoint(text); err != nil || got != want {
			t.Errorf("%q gave %+v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", " ", "f if", "f log", "f hits 0", "f hits %0", "f hits => 3", "f hits many", "f if o ==", "f if (a", "f if a = 1", "f if a b"} {
		if got, err := ParseBreakpoint(text); err == nil {
			t.Errorf("%q gave %+v", text, got)
		}
	}
}

func FuzzParseBreakpoint(f *testing.F) {
	for text := range breakpointTexts {
		f.Add(text)
	}
	f.Add(`" a.c:1"`)
	f.Fuzz(func(t *testing.T, text string) {
		spec, err := ParseBreakpoint(text)
		if err != nil {
			return
		}
		if !strings.Contains(text, spec.Location) || !strings.Contains(text, spec.Condition) {
			t.Errorf("%q gave %+v", text, spec)
		}
		if file, _, ok := spec.SourceLine(); ok && !strings.HasPrefix(strings.TrimSpace(spec.Location), file+":") {
			t.Errorf("%q names the file %q", spec.Location, file)
		}
	})
}

func TestHitCounts(t *testing.T) {
	for text, want := range map[string][]int{"": {1, 2, 3, 4}, "3": {3}, ">2": {3, 4}, ">=2": {2, 3, 4}, "<3": {1, 2}, "<=1": {1}, "%2": {2, 4}} {
		acts, err := parseHits(text)
		if err != nil {
			t.Fatal(err)
		}
		if got := slices.DeleteFunc([]int{1, 2, 3, 4}, func(hit int) bool { return !acts(hit) }); !slices.Equal(got, want) {
			t.Errorf("%q picks %v", text, got)
		}
	}
}

func TestStoredBreakpointsStillRead(t *testing.T) {
	var got BreakpointSpec
	err := json.Unmarshal([]byte(`{"location":"a.c:1","condition":"n","hits":"2","log":"x","disabled":true}`), &got)
	if err != nil || got != (BreakpointSpec{Location: "a.c:1", Condition: "n", Hits: "2", Log: "x", Disabled: true}) {
		t.Errorf("read %+v, %v", got, err)
	}
}

func TestDefaultSkipList(t *testing.T) {
	for file, want := range map[string]bool{
		`C:\emsdk\upstream\emscripten\cache\sysroot\include\c++\v1\vector`: true,
		"/home/a/zig-linux-x86_64-0.15.1/lib/std/debug.zig":                true,
		"/home/a/.rustup/toolchains/stable/lib/rustlib/src/rust/lib.rs":    true,
		"wasisdk://v25.0/src/wasi-libc/libc-top-half/musl/src/stdio/a.c":   true,
		"/home/a/game/src/std/list.c":                                      false,
		"/home/a/game/core/alloc.rs":                                       false,
	} {
		if got := step.SkipList(DefaultSkipList()).Skips(step.Position{Function: "invoke_handler", File: file, Line: 1}); got != want {
			t.Errorf("%s is skipped: %v", file, got)
		}
	}
}
