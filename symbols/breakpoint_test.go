package symbols_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/symbols"
)

func lineOf(t testing.TB, file, marker string) int {
	t.Helper()
	return fixture.Line(t, string(fixture.Read(t, "testdata/programs", file)), marker)
}

func wantSites(t *testing.T, sites []symbols.Site, err error, line int, functions ...string) {
	t.Helper()
	var got []string
	for _, site := range sites {
		if got = append(got, site.Function); site.Line != line {
			t.Errorf("bound at %v, want line %d", site.Frame, line)
		}
	}
	if slices.Sort(got); err != nil || !slices.Equal(got, functions) {
		t.Errorf("bound in %q (%v), want %q", got, err, functions)
	}
}

func TestLineBreakpoints(t *testing.T) {
	m := openSound(t, buildShapes(t, "-g", ""), "app.wasm")
	for _, c := range []struct {
		file, asked, bound string
		functions          []string
	}{
		{"shapes.cpp", "// the loop", "// the loop", []string{"total"}},
		{"shapes.cpp", "a comment above", "// the loop", []string{"total"}},
		{"shapes.h", "every instantiation", "every instantiation", []string{"geo::twice<double>", "geo::twice<int>"}},
		{"shapes.h", "every inlined copy", "every inlined copy", []string{"geo::note", "geo::note"}},
		{"util.cpp", "opens measure", "only calls", []string{"geo::measure"}},
	} {
		t.Run(c.asked, func(t *testing.T) {
			sites, err := m.ResolveLine(c.file, lineOf(t, c.file, c.asked), 0)
			wantSites(t, sites, err, lineOf(t, c.file, c.bound), c.functions...)
		})
	}
}

func TestColumnPicksAStatement(t *testing.T) {
	m := openSound(t, buildShapes(t, "-g", ""), "app.wasm")
	line, second := lineOf(t, "shapes.cpp", "two statements"), len("    sum += geo::sink; s")
	whole, _ := m.ResolveLine("shapes.cpp", line, 0)
	sites, err := m.ResolveLine("shapes.cpp", line, second)
	wantSites(t, sites, err, line, "total")
	if sites[0].Column < second || sites[0].Offset <= whole[0].Offset {
		t.Errorf("column %d bound at %v, the whole line at %v", second, sites[0], whole[0])
	}
}

func TestLineThatOnlyCallsAnInlinedFunction(t *testing.T) {
	m := openSound(t, buildShapes(t, "-g -O2", ""), "app.wasm")
	line := lineOf(t, "shapes.cpp", "geo::note(i)")
	sites, err := m.ResolveLine("shapes.cpp", line, 0)
	if err != nil {
		t.Fatal(err)
	}
	for _, site := range sites {
		if site.Line != line || site.Depth != 1 || m.Frames(site.Offset)[0].Function != "geo::note" {
			t.Errorf("bound at %v, depth %d", site.Frame, site.Depth)
		}
	}
}

func TestLineCopiedIntoBothBranchesBindsInBoth(t *testing.T) {
	dir := fixture.BuildFiles(t, map[string]string{"twin.c": `
volatile int a, b;
int main(void) {
  if (a) {
#line 100
    b = 1;
#line 7
  } else {
#line 100
    a = 2;
#line 9
  }
}`}, "$CC -g twin.c -o app.wasm")
	sites, err := openSound(t, dir, "app.wasm").ResolveLine("twin.c", 100, 0)
	wantSites(t, sites, err, 100, "main", "main")
}

func TestLineInABranchDoesNotBindInTheOther(t *testing.T) {
	const source = `
export fn grow(n: u32) u32 {
    var r: u32 = 1;
    if (n > 5) {
        r += n;
    }
    return r;
}`
	dir := fixture.BuildFiles(t, map[string]string{"grow.zig": source}, "zig build-exe -target wasm32-freestanding -fno-entry -rdynamic grow.zig")
	line := fixture.Line(t, source, "r += n")
	sites, err := openSound(t, dir, "grow.wasm").ResolveLine("grow.zig", line, 0)
	wantSites(t, sites, err, line, "grow")
}

func TestFunctionBreakpoints(t *testing.T) {
	m := openSound(t, buildShapes(t, "-g", ""), "app.wasm")
	for _, name := range []string{"measure", "geo::measure", "::geo::measure", " measure() ", "geo::measure(geo::Shape const&, geo::Point)"} {
		sites, err := m.ResolveFunction(name)
		wantSites(t, sites, err, lineOf(t, "util.cpp", "only calls"), "geo::measure")
	}
	sites, err := m.ResolveFunction("twice")
	wantSites(t, sites, err, lineOf(t, "shapes.h", "every instantiation"), "geo::twice<double>", "geo::twice<int>")
	sites, err = m.ResolveFunction("twice< int >")
	wantSites(t, sites, err, lineOf(t, "shapes.h", "every instantiation"), "geo::twice<int>")
	sites, err = m.ResolveFunction("note")
	wantSites(t, sites, err, lineOf(t, "shapes.h", "every inlined copy"), "geo::note", "geo::note")
}

func TestRustAndZigBreakpoints(t *testing.T) {
	rust := openSound(t, fixture.Build(t, "testdata/programs", "rustc -g --crate-type cdylib --target wasm32-unknown-unknown lib.rs -o app.wasm"), "app.wasm")
	line := lineOf(t, "lib.rs", "in the closure")
	sites, err := rust.ResolveLine("lib.rs", line, 0) // the standard library has files of that name too
	wantSites(t, sites, err, line, "lib::total::{closure#0}")

	zig := openSound(t, fixture.Build(t, "testdata/programs", "zig build-exe -target wasm32-wasi -fllvm main.zig -femit-bin=app.wasm"), "app.wasm")
	for _, name := range []string{"total", "main.total"} {
		sites, err = zig.ResolveFunction(name)
		wantSites(t, sites, err, lineOf(t, "main.zig", "var sum"), "total")
	}
}

func TestBreakpointErrors(t *testing.T) {
	m := openSound(t, buildShapes(t, "-g", ""), "app.wasm")
	second := func(_ []symbols.Site, err error) error { return err }
	for _, c := range []struct {
		err     error
		unknown bool
		want    string
	}{
		{second(m.ResolveLine("shape.cpp", 3, 0)), true, "did you mean /src/shapes.cpp"},
		{second(m.ResolveLine("apes.cpp", 3, 0)), true, "no source file"},
		{second(m.ResolveFunction("mesure")), true, "did you mean geo::measure"},
		{second(m.ResolveFunction("other::measure")), true, "no function"},
		{second(m.ResolveFunction("removed")), true, "no function"},
		{second(m.ResolveLine("util.cpp", 999, 0)), false, "no code at or after line 999"},
		{second(m.ResolveLine("util.cpp", lineOf(t, "util.cpp", "n * never_used"), 0)), false, "geo::removed, which has no code"},
	} {
		if errors.As(c.err, new(*symbols.UnknownError)) != c.unknown || !strings.Contains(fmt.Sprint(c.err), c.want) {
			t.Errorf("got %v, want %q", c.err, c.want)
		}
	}
}

func TestAmbiguousSuffixListsTheFiles(t *testing.T) {
	dir := fixture.BuildFiles(t, map[string]string{
		"a/util.c": "int b(void);\nint main(void) { return b(); }",
		"b/util.c": "int b(void) { return 0; }",
	}, "$CC -g -ffile-prefix-map=$PWD=/src a/util.c b/util.c -o app.wasm")
	m := openSound(t, dir, "app.wasm")
	if _, err := m.MatchSource("util.c"); !strings.Contains(fmt.Sprint(err), "/src/a/util.c, /src/b/util.c") {
		t.Errorf("got %v", err)
	}
	for _, typed := range []string{"b/util.c", "./b/util.c", `b\util.c`, "/src/b/util.c", "../b/util.c"} {
		if path, err := m.MatchSource(typed); path != "/src/b/util.c" {
			t.Errorf("%s matched %q: %v", typed, path, err)
		}
	}
}

func TestNamesWithoutDWARF(t *testing.T) {
	dir := buildShapes(t, "", `$CXX shapes.o util.o -Wl,--strip-debug,--keep-section=name -o app.wasm
		$CXX shapes.o util.o -Wl,--strip-debug,--keep-section=name,--no-demangle -o mangled.wasm`)
	for _, name := range []string{"app.wasm", "mangled.wasm"} {
		m := openModule(t, dir+"/"+name, symbols.Options{})
		if !errors.Is(m.NoInfo, symbols.ErrNoDebugInfo) {
			t.Fatal(m.NoInfo)
		}
		sites, err := m.ResolveFunction("Shape::area")
		wantSites(t, sites, err, 0, "geo::Shape::area")
		sites, err = m.ResolveFunction("twice<int>")
		wantSites(t, sites, err, 0, "geo::twice<int>")
	}
}

func TestRustFunctionsAreFoundBySymbolInEitherMangling(t *testing.T) {
	dir := fixture.BuildFiles(t, map[string]string{"u.rs": `
		pub struct Shop<T>(T);
		trait Open { fn hours(&self) -> i32; }
		impl<T> Shop<T> { #[inline(never)] fn open(n: T) -> Self { Shop(n) } }
		impl Open for Shop<i32> { #[inline(never)] fn hours(&self) -> i32 { self.0 } }
		#[inline(never)] fn twice<T: Copy>(x: T) -> (T, T) { (x, x) }
		#[no_mangle] pub extern "C" fn go() -> i32 { twice(Shop::open(1).hours()).0 + twice(2u8).0 as i32 }`}, `
		rust="rustc --target wasm32-unknown-unknown --crate-type cdylib -Cstrip=debuginfo u.rs"
		$rust -o legacy.wasm
		$rust -Csymbol-mangling-version=v0 -o v0.wasm
		$rust -Csymbol-mangling-version=v0 -Clink-arg=--demangle -o demangled.wasm`)
	for _, file := range []string{"legacy.wasm", "v0.wasm", "demangled.wasm"} {
		m := openModule(t, dir+"/"+file, symbols.Options{})
		want := map[string]int{
			"twice": 2, "u::twice": 2, "open": 1, "Shop::open": 1, "u::Shop::open": 1, "Shop::hours": 1, "Open::hours": 1,
			"<Shop as Open>::hours": 1, "wice": 0, "Open::open": 0,
		}
		if file != "legacy.wasm" {
			want["twice<u8>"], want["twice::<u8>"] = 1, 1
		}
		for name, count := range want {
			if sites, err := m.ResolveFunction(name); len(sites) != count {
				t.Errorf("%s: %s has %d sites (%v), want %d", file, name, len(sites), err, count)
			}
		}
	}
}
