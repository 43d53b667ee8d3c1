package symbols_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/symbols"
)

// buildShapes compiles the C++ sample unit by unit as /src, then runs a recipe on the objects.
func buildShapes(t testing.TB, flags, then string) string {
	t.Helper()
	return fixture.Build(t, "testdata/programs",
		"$CXX -ffile-prefix-map=$PWD=/src "+flags+" -c shapes.cpp util.cpp\n$CXX shapes.o util.o -Wl,--build-id -o app.wasm\n"+then)
}

// describe spells out all that the module knows of the sample's own code.
func describe(t *testing.T, m *symbols.Module) (facts []string) {
	t.Helper()
	if m.Info == nil {
		t.Fatal(m.NoInfo)
	}
	bodies, _ := m.Wasm.Bodies()
	for _, body := range bodies {
		for _, line := range m.BodyLines(body.Start) {
			if !strings.HasPrefix(line.File, "/src/") {
				continue
			}
			for _, frame := range m.Frames(line.Start) {
				facts = append(facts, fmt.Sprint(line.Span, frame))
				for scope := frame.Scope; scope != nil && scope.Call() == frame.Scope.Call(); scope = scope.Parent {
					facts = append(facts, describeVariables(t, scope)...)
				}
			}
		}
	}
	for _, name := range []string{"geo::note", "twice", "measure"} {
		sites, err := m.ResolveFunction(name)
		facts = append(facts, fmt.Sprint(name, offsetsOf(sites), err))
	}
	for global := range m.Info.Find(debuginfo.NameVariable, "geo::sink", nil) {
		facts = append(facts, global.Type().Declare(global.QualifiedName()))
	}
	return facts
}

func describeVariables(t *testing.T, scope *debuginfo.Scope) (facts []string) {
	for e := range scope.Entry.Children() {
		if e.Tag() != debuginfo.TagVariable && e.Tag() != debuginfo.TagFormalParameter {
			continue
		}
		locations, err := e.Locations(debuginfo.AttrLocation)
		if err != nil {
			t.Error(err)
		}
		fact := []string{e.Type().Declare(e.Name())}
		for _, location := range locations {
			fact = append(fact, fmt.Sprintf("%v %x", location.Range, location.Expr))
		}
		record := e.Type().Underlying()
		if record.Kind == debuginfo.KindReference {
			record = record.Elem().Underlying()
		}
		for _, member := range record.Members() {
			fact = append(fact, fmt.Sprintf(".%s@%d", member.Name, member.BitOffset))
		}
		facts = append(facts, strings.Join(fact, " "))
	}
	return facts
}

func offsetsOf(sites []symbols.Site) (offsets []int64) {
	for _, site := range sites {
		offsets = append(offsets, int64(site.Offset))
	}
	return offsets
}

const pack = "llvm-dwp-22 shapes.dwo util.dwo -o app.wasm.dwp; rm *.dwo"

func TestEveryEncodingGivesTheSameAnswers(t *testing.T) {
	for _, optimisation := range []string{"-O0", "-O2"} {
		want := describe(t, openSound(t, buildShapes(t, optimisation+" -gdwarf-4", ""), "app.wasm"))
		if !slices.ContainsFunc(want, func(fact string) bool { return strings.Contains(fact, ".sides@32") }) {
			t.Fatalf("geo::Shape was not completed from the other unit:\n%s", strings.Join(want, "\n"))
		}
		for _, build := range []struct{ flags, then string }{
			{"-gdwarf-5", ""},
			{"-gdwarf-5 -mllvm -minimize-addr-in-v5=Form", ""},
			{"-gdwarf-4 -fdebug-types-section", ""},
			{"-gdwarf-5 -fdebug-types-section", ""},
			{"-gdwarf-4 -gsplit-dwarf", ""},
			{"-gdwarf-5 -gsplit-dwarf", ""},
			{"-gdwarf-5 -gsplit-dwarf -gno-pubnames", ""},
			{"-gdwarf-5 -gsplit-dwarf -gpubnames", ""},
			{"-gdwarf-5 -gsplit-dwarf -fdebug-types-section", ""},
			{"-gdwarf-4 -gsplit-dwarf -fdebug-types-section", ""},
			{"-gdwarf-4 -gsplit-dwarf", pack},
			{"-gdwarf-5 -gsplit-dwarf", pack},
			{"-gdwarf-5 -gsplit-dwarf -gpubnames -fdebug-types-section", pack},
			{"-gdwarf-4 -gsplit-dwarf -fdebug-types-section", pack},
		} {
			t.Run(fmt.Sprint(optimisation, build.flags, build.then != ""), func(t *testing.T) {
				got := describe(t, openSound(t, buildShapes(t, optimisation+" "+build.flags, build.then), "app.wasm"))
				if diff := cmp.Diff(want, got); diff != "" {
					t.Errorf("against plain DWARF 4 (-want +got):\n%s", diff)
				}
			})
		}
	}
}

// separateEmscripten splits the DWARF and moves what remains to a side file.
const separateEmscripten = `em++ -ffile-prefix-map=$PWD=/src -gdwarf-5 -gsplit-dwarf -gpubnames -c shapes.cpp util.cpp
em++ -g shapes.o util.o -gseparate-dwarf -Wl,--build-id -sERROR_ON_WASM_CHANGES_AFTER_LINK -o app.js`

func TestSideFileWithSplitUnits(t *testing.T) {
	dir := fixture.Build(t, "testdata/programs", separateEmscripten)
	m := openModule(t, filepath.Join(dir, "app.wasm"), symbols.Options{})
	if !strings.HasSuffix(m.DebugURL, "/app.wasm.debug.wasm") {
		t.Fatalf("debug file %q: %v", m.DebugURL, m.NoInfo)
	}
	wantMeasure(t, m)
}

// wantMeasure checks a breakpoint and a parameter, which takes both lines and entries.
func wantMeasure(t *testing.T, m *symbols.Module) {
	t.Helper()
	sites, err := m.ResolveFunction("geo::measure")
	if err != nil || len(sites) != 1 || sites[0].Scope == nil {
		t.Fatalf("sites %v, error %v, %v", sites, err, m.NoInfo)
	}
	if facts := describeVariables(t, sites[0].Scope.Call()); len(facts) != 2 || !strings.HasPrefix(facts[1], "geo::Point corner") {
		t.Errorf("parameters: %q", facts)
	}
}

// copyFiles makes a folder from pairs of a source path and a name.
func copyFiles(t *testing.T, pairs ...string) string {
	t.Helper()
	dir := t.TempDir()
	for pair := range slices.Chunk(pairs, 2) {
		writeFile(t, filepath.Join(dir, pair[1]), fixture.Read(t, pair[0]))
	}
	return dir
}

func writeFile(t *testing.T, path string, data []byte) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, data, 0o644)); err != nil {
		t.Fatal(err)
	}
}

func TestMissingFilesAreNamedWithThePlacesTried(t *testing.T) {
	built := fixture.Build(t, "testdata/programs", separateEmscripten)
	dir := copyFiles(t, built+"/app.wasm", "app.wasm")
	var missing *symbols.MissingError
	m := openModule(t, dir+"/app.wasm", symbols.Options{})
	if !errors.As(m.NoInfo, &missing) || !slices.Contains(missing.Tried, dir+"/app.wasm.debug.wasm") {
		t.Errorf("without the side file: %v", m.NoInfo)
	}

	dir = copyFiles(t, built+"/app.wasm", "app.wasm", built+"/app.wasm.debug.wasm", "app.wasm.debug.wasm", built+"/shapes.dwo", "util.dwo")
	var reports []string
	m = openModule(t, dir+"/app.wasm", symbols.Options{Report: func(err error) { reports = append(reports, err.Error()) }})
	for range 2 {
		sites, err := m.ResolveLine("util.cpp", lineOf(t, "util.cpp", "only calls"), 0)
		if err != nil || sites[0].Line == 0 {
			t.Fatalf("lines must survive a missing .dwo: %v %v", sites, err)
		}
	}
	if len(reports) != 1 || !strings.Contains(reports[0], dir+"/util.dwo: it is from another build") || !strings.Contains(reports[0], dir+"/app.wasm.dwp") {
		t.Errorf("reports: %q", reports)
	}
}

func TestSideFileNeedsNoCode(t *testing.T) {
	dir := buildShapes(t, "-g", `llvm-objcopy-22 --strip-debug app.wasm stripped.wasm
		llvm-objcopy-22 --only-keep-debug --keep-section build_id app.wasm no-code.wasm
		llvm-objcopy-22 --remove-section TYPE --remove-section EXPORT app.wasm moved-code.wasm`)
	want := describe(t, openSound(t, dir, "app.wasm"))
	for _, side := range []string{"no-code.wasm", "moved-code.wasm"} {
		search := symbols.Search{Debug: []string{symbols.FileURL(filepath.Join(dir, side))}}
		if diff := cmp.Diff(want, describe(t, openModule(t, dir+"/stripped.wasm", symbols.Options{Search: search}))); diff != "" {
			t.Errorf("%s (-want +got):\n%s", side, diff)
		}
	}
}

func TestModuleFromBytesFindsItsSideFile(t *testing.T) {
	built := fixture.Build(t, "testdata/programs", separateEmscripten)
	other := buildShapes(t, "-g", "")
	renamed := copyFiles(t, built+"/app.wasm.debug.wasm", "v2/deep/symbols.wasm", other+"/app.wasm", "v1/symbols.wasm",
		built+"/util.dwo", "objects/util.dwo", built+"/shapes.dwo", "objects/shapes.dwo")
	for name, options := range map[string]symbols.Options{
		"by the page's URL": {PageURL: symbols.FileURL(built + "/index.html")},
		"by name":           {Search: symbols.Search{Folders: []string{FolderURL(built)}}},
		"by build_id":       {Search: symbols.Search{Debug: []string{FolderURL(renamed)}}},
	} {
		t.Run(name, func(t *testing.T) {
			options.URL = "wasm://wasm/0001f2a6"
			wantMeasure(t, openModule(t, built+"/app.wasm", options))
		})
	}
}

func TestSideFileFromAnotherBuildIsRefused(t *testing.T) {
	dir := buildShapes(t, "-g", "llvm-objcopy-22 --strip-debug app.wasm stripped.wasm")
	search := symbols.Search{Debug: []string{symbols.FileURL(buildShapes(t, "-g -O2", "") + "/app.wasm")}}
	m := openModule(t, dir+"/stripped.wasm", symbols.Options{Search: search})
	if m.Info != nil || !strings.Contains(fmt.Sprint(m.NoInfo), "another build") {
		t.Errorf("NoInfo: %v", m.NoInfo)
	}
}

func TestSplitUnitsAreFetchedOnDemand(t *testing.T) {
	for _, flags := range []string{"-gdwarf-4 -gsplit-dwarf", "-gdwarf-5 -gsplit-dwarf", "-gdwarf-5 -gsplit-dwarf -gpubnames"} {
		fetcher := &diskFetcher{}
		m := openModule(t, buildShapes(t, flags, "")+"/app.wasm", symbols.Options{Fetcher: fetcher})
		if !slices.Contains(m.Sources(), "/src/util.cpp") || len(fetcher.fetched) > 0 {
			t.Errorf("%s: listing sources fetched %v", flags, fetcher.fetched)
		}
		if wantMeasure(t, m); !slices.Equal(fetcher.fetched, []string{"util.dwo"}) {
			t.Errorf("%s: one breakpoint fetched %v", flags, fetcher.fetched)
		}
	}
}

func TestFilesOfAModuleFromBytesAreFoundByItsName(t *testing.T) {
	packed, other := buildShapes(t, "-gdwarf-5 -gsplit-dwarf", pack), buildShapes(t, "-O2 -gdwarf-5 -gsplit-dwarf", pack)
	plain := buildShapes(t, "-g", `$CXX shapes.o util.o -o app.wasm; llvm-objcopy-22 --strip-debug app.wasm stripped.wasm
		cp stripped.wasm linked.wasm; printf '\0\x1e\x13external_debug_info\x09side.wasm' >>linked.wasm`)
	beside := copyFiles(t, packed+"/app.wasm.dwp", "app.wasm.dwp")
	site := copyFiles(t, other+"/app.wasm.dwp", "app.wasm.dwp", packed+"/app.wasm.dwp", "assets/app.wasm.dwp", plain+"/app.wasm", "assets/side.wasm")
	inSite := symbols.Options{Search: symbols.Search{Debug: []string{FolderURL(site)}}}
	for name, c := range map[string]struct {
		module  string
		options symbols.Options
	}{
		"a package beside the script":      {packed + "/app.wasm", symbols.Options{PageURL: symbols.FileURL(beside + "/main.js")}},
		"a package below another build's":  {packed + "/app.wasm", inSite},
		"a side file deep in a folder":     {plain + "/linked.wasm", inSite},
		"an unstripped copy with its name": {plain + "/stripped.wasm", symbols.Options{Search: symbols.Search{Debug: []string{FolderURL(plain)}}}},
	} {
		t.Run(name, func(t *testing.T) {
			c.options.URL = "wasm://wasm/0001f2a6"
			wantMeasure(t, openModule(t, c.module, c.options))
		})
	}
	m := openModule(t, plain+"/linked.wasm", symbols.Options{URL: "wasm://wasm/1", Search: symbols.Search{Debug: []string{FolderURL(beside)}}})
	if !strings.Contains(fmt.Sprint(m.NoInfo), "every folder under "+beside) {
		t.Errorf("without the side file: %v", m.NoInfo)
	}
}
