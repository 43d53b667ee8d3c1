//go:build !js

package view

import (
	"bytes"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/examples"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/layout"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

// exampleTypes returns Potion and Dose, after replacing text in the example's module.
func exampleTypes(t *testing.T, old, replacement string) []*layout.Layout {
	t.Helper()
	data := bytes.ReplaceAll(fixture.Read(t, "../examples", examples.Module), []byte(old), []byte(replacement))
	module, err := symbols.Open(t.Context(), objfile.FromBytes(data), symbols.Options{})
	if err != nil {
		t.Fatal(err)
	}
	layouts, _, err := layout.Rank(t.Context(), module.Info, nil)
	if err != nil {
		t.Fatal(err)
	}
	return layouts
}

func TestStopPointsOutPaddingThatIsNotZero(t *testing.T) {
	dose := exampleTypes(t, "", "")[1]
	var out strings.Builder
	err := NewTerminal(&out).Stop(Stop{
		Title: "Trap", Thread: "worker 2", Focus: 1, Source: []byte("a\nb\nc\n"),
		Frames: []Frame{{Function: "abort"}, {Function: "mix", File: `C:\src\a.c`, Line: 1, Column: 4, Inlined: true}},
		Values: []dwarfeval.Snapshot{
			{
				Name: "dose", Type: "Dose", Value: "{unit: 100 'd', amount: <optimised out>}", Shape: dwarfeval.Record, Recovered: true,
				ByValue: true, Layout: dose, Bytes: append([]byte{'d', 0, 0xaa}, make([]byte, 13)...), Missing: []layout.Span{{BitOffset: 64, BitSize: 64}},
			},
			{Name: "i", Type: "int", Value: "3", Uncertain: true},
			{Name: "gone", Error: "optimised out"},
			{Name: "local", Type: "Dose", Value: "{}", Shape: dwarfeval.Record, Uncertain: true, Layout: dose, Bytes: make([]byte, 16)},
			{Name: "a", Error: "it is not reliable: a tool has moved it (link again)"},
			{Name: "b", Error: "it is not reliable: a tool has moved it (link again)"},
		},
	})
	want := `Trap in mix at a.c:1 [worker 2]
> 1 | a
  2 | b
  3 | c

  dose = {unit: 100 'd', amount: <optimised out>}  (recovered: as on entry)
    Dose passed by value, 16 B, 7 B padding
    offset  +0 +1 +2 +3 +4 +5 +6 +7
         0  64                       unit
         1    ░00░aa░00░00░00░00░00  7 B padding, not zero
         8  ?? ?? ?? ?? ?? ?? ?? ??  amount
    ! The padding at offset 1 is not zero. Such bytes break memcmp and hashes, and leak when the object is copied out.

  i = 3  (uncertain: may be stale)  // int
  gone = <optimised out>
  local = {}  (uncertain)  // Dose, 7 B padding
  a = <it is not reliable: a tool has moved it (link again)>
  b = <it is not reliable, as above>

  #0  abort
  #1  mix (inlined)  C:\src\a.c:1:4

`
	if diff := cmp.Diff(want, out.String()); diff != "" || err != nil {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
}

func TestDeepStackIsCutInTheMiddle(t *testing.T) {
	var out strings.Builder
	if err := NewTerminal(&out).Stop(Stop{Frames: make([]Frame, 10000), Focus: 5000}); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"#31 ", "4968 more frames", "#5000", "#9999"} {
		if !strings.Contains(out.String(), want) || strings.Count(out.String(), "#") != maxTextFrames+1 {
			t.Fatalf("no %q among %d frames in\n%s", want, maxTextFrames+1, &out)
		}
	}
}

func printEverything(t *testing.T, terminal *Terminal, layouts []*layout.Layout, text string) {
	t.Helper()
	differences, shared := layout.Diff(layouts, exampleTypes(t, "", ""))
	value := dwarfeval.Snapshot{Name: text, Type: text, Value: text, Layout: layouts[0], Bytes: make([]byte, 40)}
	for _, err := range []error{
		terminal.Layouts(layouts), terminal.Ranking(layouts),
		terminal.Diff(Comparison{Left: text, Right: text, Differences: differences, Shared: shared}),
		terminal.Stop(Stop{
			Named: true, Title: text, Thread: text, Frames: []Frame{{Function: text, File: text, Line: 1}}, Source: []byte(text), SourceNote: text,
			Values: []dwarfeval.Snapshot{value, {Error: text}},
		}),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestModuleTextCannotDriveTheTerminal(t *testing.T) {
	const escape = "\x1b[31m\a"
	var out strings.Builder
	for _, name := range []string{"Potion", "amount"} {
		printEverything(t, NewTerminal(&out), exampleTypes(t, name, escape), escape)
	}
	if strings.ContainsAny(out.String(), "\x1b\a") || !strings.Contains(out.String(), `double \x1b[31m\a;`) {
		t.Errorf("printed %q", &out)
	}
}

func TestColourOnlyAddsToTheText(t *testing.T) {
	var bare, coloured strings.Builder
	printEverything(t, NewTerminal(&bare), exampleTypes(t, "amount", "weight"), "x")
	printEverything(t, &Terminal{out: &coloured, colour: true}, exampleTypes(t, "amount", "weight"), "x")
	parts := strings.Split(coloured.String(), "\x1b[")
	for i := 1; i < len(parts); i++ {
		_, parts[i], _ = strings.Cut(parts[i], "m")
	}
	if diff := cmp.Diff(strings.Fields(bare.String()), strings.Fields(strings.Join(parts, ""))); diff != "" || len(parts) == 1 {
		t.Errorf("with %d colours:\n%s", len(parts)/2, diff)
	}
}

func TestModuleTextStaysTextInReports(t *testing.T) {
	const markup = `"><b a`
	var out strings.Builder
	for _, name := range []string{"Potion", "amount"} {
		layouts := exampleTypes(t, name, markup)
		differences, shared := layout.Diff(layouts, exampleTypes(t, "", ""))
		if err := WriteReport(&out, markup, layouts, 2); err != nil {
			t.Fatal(err)
		}
		if err := WriteDiffReport(&out, Comparison{markup, markup, differences, shared}); err != nil {
			t.Fatal(err)
		}
	}
	if strings.Contains(out.String(), "<b a") || !strings.Contains(out.String(), "double &#34;&gt;&lt;b a;") {
		t.Errorf("wrote %s", &out)
	}
}

func TestToolchainFramesAreShortenedAndFolded(t *testing.T) {
	library := func(function string) Frame {
		return Frame{Function: function, File: "/usr/include/c++/v1/__algorithm/sort.h", Line: 7}
	}
	frames := []Frame{
		library("std::__2::__less<void, void>::operator()<int>"),
		library("std::__2::a"), library("std::__2::b"), library("std::__2::c"), library("std::__2::sort<int *>"),
		{Function: "order<std::__2::vector<int> >", File: "/home/me/app/main.cpp", Line: 3},
		library("std::__2::d"), library("std::__2::e"),
		{Function: "main", File: "/home/me/app/main.cpp", Line: 9},
	}
	var p page
	p.stack(frames, 5)
	const want = `  #0  std::__less<…>::operator()<…>  …/__algorithm/sort.h:7
      … 3 library frames
  #4  std::sort<…>  …/__algorithm/sort.h:7
  #5  order<std::vector<int> >  /home/me/app/main.cpp:3
  #6  std::d  …/__algorithm/sort.h:7
  #7  std::e  …/__algorithm/sort.h:7
  #8  main  /home/me/app/main.cpp:9
`
	if diff := cmp.Diff(want, p.String()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestOnlyTemplateArgumentsAreLeftOut(t *testing.T) {
	for name, want := range map[string]string{
		"std::operator<<<std::char_traits<char> >":       "std::operator<<<…>",
		"std::pair<int, int>::operator<":                 "std::pair<…>::operator<",
		"std::operator<=><int>":                          "std::operator<=><…>",
		"std::unique_ptr<T>::operator->":                 "std::unique_ptr<…>::operator->",
		"std::operator>><char>":                          "std::operator>><…>",
		"core::ops::FnOnce::call_once<fn(u8) -> u8, ()>": "core::ops::FnOnce::call_once<…>",
		"<alloc::vec::Vec<T> as core::ops::Drop>::drop":  "<alloc::vec::Vec<…> as core::ops::Drop>::drop",
		"std::broken<int":                                "std::broken<int",
	} {
		if got := (Frame{Function: name, File: "/usr/include/a.h"}).Brief().Function; got != want {
			t.Errorf("%s is shortened to %s, want %s", name, got, want)
		}
	}
}
