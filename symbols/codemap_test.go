//go:build !js

package symbols_test

import (
	"encoding/binary"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/internal/oracle"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

// relinked links the C++ sample in the ways that people shrink it. Each link has its own hashed ID.
func relinked(t testing.TB, flags string) string {
	return buildShapes(t, flags, `
		link="$CXX shapes.o util.o"
		$link -Wl,--build-id,--compress-relocations,--strip-all -o small.wasm
		$link -Wl,--compress-relocations,--strip-debug -o anonymous.wasm
		$link -Wl,--build-id=0x01 -o renamed.wasm
		llvm-objcopy-22 --only-keep-debug app.wasm codeless.wasm
		llvm-objcopy-22 --strip-debug app.wasm stripped.wasm
		$CXX util.o shapes.o -o reordered.wasm
		llvm-objcopy-22 --only-keep-debug reordered.wasm reordered-codeless.wasm`)
}

func openPair(t *testing.T, dir, module, debug string) *symbols.Module {
	return openModule(t, filepath.Join(dir, module), symbols.Options{DebugData: objfile.FromBytes(fixture.Read(t, dir, debug))})
}

// byInstruction gives the frames of each instruction, the breakpoints of each line and, unless
// recovery may have moved them within their lines, the numbers of their instructions.
func byInstruction(t *testing.T, m *symbols.Module) (frames, sites []string, exact []int) {
	if m.Info == nil {
		t.Fatal(m.NoInfo)
	}
	offsets := oracle.Instructions(t, m.Wasm)
	for _, offset := range offsets {
		calls := m.Frames(offset)
		if len(calls) == 0 || calls[0].Line == 0 {
			calls = nil
		}
		for i := range calls {
			calls[i].Column = 0
		}
		frames = append(frames, fmt.Sprint(calls))
	}
	path, _ := m.MatchSource("shapes.cpp")
	for _, line := range m.MappedLines(path) {
		bound, _ := m.ResolveLine(path, line, 0)
		for _, site := range bound {
			n, _ := slices.BinarySearch(offsets, site.Offset)
			sites = append(sites, fmt.Sprint(line, site.Line, site.Function))
			if mapping, _ := m.Mapping(); mapping != symbols.MappingRecovered {
				exact = append(exact, n)
			}
		}
	}
	return frames, sites, exact
}

func TestCompactedCodeHasThePlainBuildsLines(t *testing.T) {
	for _, flags := range []string{"-O0 -gdwarf-4", "-O2 -gdwarf-5", "-O2 -gdwarf-5 -gsplit-dwarf"} {
		dir := relinked(t, flags)
		wantFrames, wantSites, wantExact := byInstruction(t, openSound(t, dir, "app.wasm"))
		for _, c := range []struct {
			module, debug string
			mapping       symbols.Mapping
		}{
			{"stripped.wasm", "app.wasm", symbols.MappingDirect},
			{"stripped.wasm", "codeless.wasm", symbols.MappingDirect},
			{"small.wasm", "app.wasm", symbols.MappingTwin},
			{"anonymous.wasm", "codeless.wasm", symbols.MappingRecovered},
		} {
			m := openPair(t, dir, c.module, c.debug)
			frames, sites, exact := byInstruction(t, m)
			unknown := 0
			for i := range frames {
				if c.mapping == symbols.MappingRecovered && frames[i] == "[]" && wantFrames[i] != "[]" {
					frames[i], unknown = wantFrames[i], unknown+1
				}
			}
			if mapping, _ := m.Mapping(); mapping != c.mapping || unknown*100 > len(frames) || len(sites) < 9 {
				t.Errorf("%s %v: mapping %d, %d sites, %d of %d lines unknown", flags, c, mapping, len(sites), unknown, len(frames))
			}
			if diff := cmp.Diff(wantFrames, frames) + cmp.Diff(wantSites, sites); diff != "" || exact != nil && !slices.Equal(exact, wantExact) {
				t.Errorf("%s %v:\n%.3000s", flags, c, diff)
			}
		}
	}
}

func TestAnotherBuildIsRefusedWithTheReason(t *testing.T) {
	dir := relinked(t, "-O0 -gdwarf-4")
	for _, c := range [][3]string{
		{"stripped.wasm", "renamed.wasm", "build_id is 01"},
		{"stripped.wasm", "reordered.wasm", "differs from the module's"},
		{"anonymous.wasm", "reordered.wasm", "differs from the module's"},
		{"stripped.wasm", "reordered-codeless.wasm", "do not fit"},
		{"anonymous.wasm", "reordered-codeless.wasm", "do not fit"},
	} {
		if m := openPair(t, dir, c[0], c[1]); m.Info != nil || !strings.Contains(fmt.Sprint(m.Refused), "another build") || !strings.Contains(fmt.Sprint(m.Refused), c[2]) {
			t.Errorf("%v: %v", c, m.Refused)
		}
	}
}

// withDWARF appends DWARF sections to a module that has none.
func withDWARF(t *testing.T, module []byte, sections debuginfo.Sections, names []objfile.Section) *symbols.Module {
	for _, s := range names {
		if contents, _ := sections(s.Name).All(); strings.HasPrefix(s.Name, ".debug_") {
			payload := slices.Concat([]byte{byte(len(s.Name))}, []byte(s.Name), contents)
			module = append(binary.AppendUvarint(append(module, 0), uint64(len(payload))), payload...)
		}
	}
	m, err := symbols.Open(t.Context(), objfile.FromBytes(module), symbols.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestEmbeddedDWARFThatDoesNotFit(t *testing.T) {
	dir := relinked(t, "-O0 -gdwarf-4")
	plain, other := openSound(t, dir, "app.wasm").Wasm, openSound(t, dir, "reordered.wasm").Wasm
	if mapping, _ := withDWARF(t, fixture.Read(t, dir, "small.wasm"), plain.Custom, plain.Sections).Mapping(); mapping != symbols.MappingRecovered {
		t.Errorf("compacted code with expanded DWARF has mapping %d", mapping)
	}
	want, _, _ := byInstruction(t, openSound(t, dir, "app.wasm"))

	// The library's functions are where this DWARF says, and only the program's own are not.
	m := withDWARF(t, fixture.Read(t, dir, "stripped.wasm"), other.Custom, other.Sections)
	if _, misfits := m.Mapping(); m.Info != nil && misfits == 0 {
		t.Error("nothing is said about DWARF of which a part fits")
	}
	unrelated := openSound(t, relinked(t, "-O2 -gdwarf-5"), "app.wasm").Wasm
	stale := withDWARF(t, fixture.Read(t, dir, "stripped.wasm"), unrelated.Custom, unrelated.Sections)
	if !strings.Contains(fmt.Sprint(stale.NoInfo), "out of date") {
		t.Errorf("the message is %v", stale.NoInfo)
	}
	for i, offset := range oracle.Instructions(t, m.Wasm) {
		for _, frames := range [][]symbols.Frame{m.Frames(offset), stale.Frames(offset)} {
			for j := range frames {
				frames[j].Column = 0
			}
			if len(frames) == 0 || frames[0].Function == "" || frames[0].Line != 0 && fmt.Sprint(frames) != want[i] {
				t.Fatalf("%#x has %v, want %s or just a name", offset, frames, want[i])
			}
		}
	}
}

// In a module of fewer than 128 functions, wasm-bindgen writes every address one too high.
func TestAddressesAsWasmBindgenCountsThem(t *testing.T) {
	dir := fixture.BuildFiles(t, map[string]string{"a.c": "int g;\nint f(int x) {\n  g += x;\n  return g;\n}\nint h(void) {\n  return f(2);\n}"}, `
		$CC -g -nostdlib a.c -Wl,--no-entry,--export=h -o app.wasm && llvm-objcopy-22 --strip-debug app.wasm stripped.wasm`)
	plain := openSound(t, dir, "app.wasm")
	moved, err := plain.Info.Rewrite(t.Context(), debuginfo.Motion{
		End: debuginfo.Address(plain.Wasm.Code().Size()), IsCode: func(debuginfo.Range) bool { return false },
		Move: func(a debuginfo.Address) debuginfo.Address { return a + min(a, 1) },
	})
	if err != nil {
		t.Fatal(err)
	}
	m := withDWARF(t, fixture.Read(t, dir, "stripped.wasm"), func(name string) objfile.Data {
		if contents := moved[name]; contents != nil {
			return objfile.FromBytes(contents)
		}
		return plain.Wasm.Custom(name)
	}, plain.Wasm.Sections)
	want, _, _ := byInstruction(t, plain)
	if got, _, _ := byInstruction(t, m); !slices.Equal(got, want) || moved[".debug_info"] == nil {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestOverriddenWeakFunctionLeavesNoLines(t *testing.T) {
	dir := fixture.BuildFiles(t, map[string]string{
		"short.c":  "__attribute__((weak)) int hook(int weak) { return weak; }\nint first(void) { return hook(1); }",
		"long.c":   "__attribute__((weak)) int hook(int weak) { return weak * weak * weak / (weak + 1) - weak * weak * weak % (weak - 1) + weak * weak * weak * weak; }",
		"strong.c": "int g;\nint hook(int strong) {\n  g += strong;\n  return g;\n}",
		"last.c":   "int hook(int);\nint last(void) { return hook(2); }",
	}, `
		for order in "short.c long.c strong.c last.c" "strong.c last.c long.c short.c" "last.c short.c long.c strong.c"; do
		  link="$CC -g -nostdlib $order -Wl,--no-entry,--export-all -o ${order%%.*}"
		  $link.wasm && $link.small -Wl,--compress-relocations,--strip-debug
		  llvm-objcopy-22 --only-keep-debug ${order%%.*}.wasm ${order%%.*}.codeless
		done`)
	for _, name := range []string{"short", "strong", "last"} {
		for _, c := range [][2]string{{".wasm", ".wasm"}, {".small", ".wasm"}, {".small", ".codeless"}} {
			m := openPair(t, dir, name+c[0], name+c[1])
			if m.Refused != nil {
				t.Fatal(name, c, m.Refused)
			}
			sites, _ := m.ResolveFunction("hook")
			// Without code to measure, it may stay unknown which definition won.
			if len(sites) != 1 || sites[0].Line != 3 && (c[1] != ".codeless" || sites[0].Line != 0) {
				t.Fatalf("%s %v: hook is at %v", name, c, sites)
			}
			for _, offset := range oracle.Instructions(t, m.Wasm) {
				if frames := m.Frames(offset); len(frames) > 0 && frames[0].File != "" && (frames[0].Function == "hook") != strings.HasSuffix(frames[0].File, "strong.c") {
					t.Errorf("%s %v: %#x has %v", name, c, offset, frames)
				}
			}
			if sites, err := m.ResolveLine("long.c", 1, 0); err == nil {
				t.Errorf("%s %v: a line that was not linked binds at %v", name, c, sites)
			}
		}
	}
}

func TestLoneCopyThatLostToOneWithoutDWARF(t *testing.T) {
	dir := fixture.BuildFiles(t, map[string]string{
		"weak.c":   "__attribute__((weak)) int hook(int weak) { return weak; }",
		"strong.c": "int g;\nint hook(int strong) { return g += strong * g; }",
		"last.c":   "int hook(int);\nint last(void) { return hook(2); }",
	}, `$CC -g -c weak.c last.c && $CC -c strong.c
		link="wasm-ld-22 --no-entry --export-all weak.o strong.o last.o"
		$link -o app.wasm && $link --compress-relocations --strip-debug -o small.wasm`)
	for _, name := range []string{"app.wasm", "small.wasm"} {
		m := openPair(t, dir, name, "app.wasm")
		wantOnlyCopy(t, m, "hook", "")
		wantOnlyCopy(t, m, "last", "last.c")
	}
}

func TestLargeTwinIsComparedOnFirstUse(t *testing.T) {
	const functions = 600
	var source strings.Builder
	for i := range functions {
		fmt.Fprintf(&source, "int f%d(int x) {\n  asm(\".rept 4000\\nnop\\n.endr\");\n  return x + (%[1]d == 300 ? N : 1);\n}\n", i)
	}
	dir := fixture.BuildFiles(t, map[string]string{"a.c": source.String()}, `
		for n in 1 2; do $CC -g -DN=$n -nostdlib a.c -Wl,--no-entry,--export-all -o $n.wasm; done`)
	var reports []error
	m := openModule(t, dir+"/1.wasm", symbols.Options{
		DebugData: objfile.FromBytes(fixture.Read(t, dir, "2.wasm")), Report: func(err error) { reports = append(reports, err) },
	})
	if m.Refused != nil || len(reports) > 0 {
		t.Fatal("the sample met the one function that differs: ", m.Refused, reports)
	}
	bodies, _ := m.Wasm.Bodies()
	for _, body := range slices.Concat(bodies[1:], bodies[1:]) {
		if frame := m.Frames(body.End - 1)[0]; (frame.Line == 0) != (frame.Function == "f300") {
			t.Errorf("got %v", frame)
		}
	}
	if _, misfits := m.Mapping(); misfits != 1 || len(reports) != 1 || !strings.Contains(reports[0].Error(), "f300") {
		t.Errorf("%d misfits, reports %v", misfits, reports)
	}
}
