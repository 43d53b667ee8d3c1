//go:build !js

package compact_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/wasmscope/wasmscope/compact"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/objfile"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func built(t testing.TB, name string) []byte {
	return fixture.Read(t, fixture.Build(t, "testdata", ". ./build.sh"), name)
}

func open(module []byte) *objfile.Wasm { return must(objfile.OpenWasm(objfile.FromBytes(module))) }

func contents(o objfile.Output) []byte { return must(io.ReadAll(o.Reader())) }

func run(module []byte, options compact.Options) (*compact.Result, error) {
	return compact.Compact(context.Background(), open(module), options)
}

func withSection(module []byte, name, payload string) []byte {
	body := string(rune(len(name))) + name + payload
	return append(binary.AppendUvarint(append(slices.Clone(module), 0), uint64(len(body))), body...)
}

// landmarks lists the start of each body and instruction, and the end of each body.
func landmarks(w *objfile.Wasm) (offsets []objfile.CodeOffset) {
	for _, body := range must(w.Bodies()) {
		offsets = append(offsets, body.Start)
		for d := w.Decode(body); d.Next(); {
			offsets = append(offsets, d.Offset)
		}
		offsets = append(offsets, body.End)
	}
	return offsets
}

// llvmView is what LLVM's tools make of a module, with each code address replaced by the number
// of the instruction that it points at. Compaction must not change it.
type llvmView struct{ Symbols, Addresses, Verdict []string }

var (
	dumpedAddresses = regexp.MustCompile(`(?m)(?:_pc\t\(|^0x0{8})(?:0x)?([0-9a-f]{8,16})\b|\[0x([0-9a-f]+), +0x([0-9a-f]+)\)`)
	deadCodeSize    = regexp.MustCompile(`\(dead code\)\s+DW_AT_high_pc`)
	anyNumber       = regexp.MustCompile(`0x[0-9a-f]+`)
)

func viewWithLLVM(t *testing.T, module []byte) (view llvmView) {
	offsets := landmarks(open(module))
	var input strings.Builder
	for _, offset := range offsets {
		fmt.Fprintf(&input, "%#x\n", offset)
	}
	dir := fixture.BuildFiles(t, map[string]string{"m.wasm": string(module), "offsets": input.String()}, `
		llvm-symbolizer-22 --functions=short --obj=m.wasm <offsets >symbols
		llvm-dwarfdump-22 --debug-info --debug-line m.wasm >dump
		llvm-dwarfdump-22 --verify m.wasm >verdict 2>&1 || true
		rm m.wasm`)
	view.Symbols = strings.Split(string(fixture.Read(t, dir, "symbols")), "\n")
	view.Verdict = strings.Split(anyNumber.ReplaceAllString(string(fixture.Read(t, dir, "verdict")), "N"), "\n")
	for _, match := range dumpedAddresses.FindAllStringSubmatch(deadCodeSize.ReplaceAllString(string(fixture.Read(t, dir, "dump")), ""), -1) {
		for _, digits := range match[1:] {
			address, err := strconv.ParseInt(digits, 16, 64)
			if n, found := slices.BinarySearch(offsets, objfile.CodeOffset(address)); found && err == nil {
				digits = "#" + strconv.Itoa(n)
			}
			if digits != "" {
				view.Addresses = append(view.Addresses, digits)
			}
		}
	}
	return view
}

func TestLLVMSeesTheSameProgram(t *testing.T) {
	for _, name := range []string{"v3", "v4-O0", "v4-O2", "v5-O0", "v5-O2", "addends", "wide", "rust"} {
		t.Run(name, func(t *testing.T) {
			before := built(t, name+".wasm")
			after := contents(must(run(before, compact.Options{})).Module)
			ours, linkers := must(open(after).Code().All()), must(open(built(t, name+".small")).Code().All())
			if len(ours) > len(linkers) || name != "rust" && !bytes.Equal(ours, linkers) {
				t.Errorf("our %d bytes of code are not the linker's %d", len(ours), len(linkers))
			}
			want := viewWithLLVM(t, before)
			if diff := cmp.Diff(want, viewWithLLVM(t, after)); diff != "" || len(want.Addresses) < 100 {
				t.Errorf("among %d addresses:\n%.2000s", len(want.Addresses), diff)
			}
			if again := contents(must(run(after, compact.Options{})).Module); !bytes.Equal(again, after) {
				t.Error("compacting twice changes the module")
			}
		})
	}
}

func TestAddressRangesMoveCodeOnly(t *testing.T) {
	before := built(t, "v4-O0.wasm")
	after := contents(must(run(before, compact.Options{})).Module)
	ranges := func(module []byte) (code int, data []string) {
		dir := fixture.BuildFiles(t, map[string]string{"m.wasm": string(module)}, "llvm-dwarfdump-22 --debug-aranges m.wasm >dump")
		for _, match := range dumpedAddresses.FindAllStringSubmatch(string(fixture.Read(t, dir, "dump")), -1) {
			low, high := must(strconv.ParseInt(match[2], 16, 64)), must(strconv.ParseInt(match[3], 16, 64))
			if body, _ := open(module).BodyAt(objfile.CodeOffset(low)); int64(body.Start) == low && int64(body.End) == high {
				code++
			} else {
				data = append(data, match[0])
			}
		}
		return code, data
	}
	wantCode, wantData := ranges(before)
	if code, data := ranges(after); code != wantCode || code < 5 || !slices.Equal(data, wantData) || len(data) == 0 {
		t.Errorf("%d functions and data %v; want %d and %v", code, data, wantCode, wantData)
	}
}

func TestSideFileIsPaired(t *testing.T) {
	for _, name := range []string{"v4-O2.wasm", "v5-O0.wasm", "split.wasm"} {
		before := open(built(t, name))
		result := must(run(built(t, name), compact.Options{DebugURL: "app.debug.wasm"}))
		module, side := open(contents(result.Module)), open(contents(result.Debug))
		if id := module.BuildID(); id == nil || !bytes.Equal(id, side.BuildID()) || bytes.Equal(id, before.BuildID()) {
			t.Errorf("%s: the IDs are %x and %x, and were %x", name, id, side.BuildID(), before.BuildID())
		}
		if module.ExternalDebugInfo() != "app.debug.wasm" || module.Custom(".debug_info").Size() != 0 || side.Custom(".debug_info").Size() == 0 {
			t.Errorf("%s: the DWARF did not move", name)
		}
		if twin := name == "split.wasm"; twin != (result.TwinReason != nil) || twin != (side.Code().Size() == before.Code().Size()) {
			t.Errorf("%s: the side file has %d bytes of code (%v)", name, side.Code().Size(), result.TwinReason)
		}
	}
}

func TestNothingIsLeftStale(t *testing.T) {
	plain := built(t, "v4-O2.wasm")
	damaged := slices.Clone(plain)
	for _, s := range open(plain).Sections {
		if s.Name == ".debug_info" {
			copy(damaged[s.Payload+200:], bytes.Repeat([]byte{0xfe}, 40))
		}
	}
	for want, module := range map[string][]byte{
		"split units":                 built(t, "split.wasm"),
		"object file":                 built(t, "split.o"),
		`--keep-section "profile"`:    withSection(plain, "profile", "\x10"),
		"source map":                  withSection(plain, "sourceMappingURL", "\x01m"),
		`".debug_frame" is unknown`:   withSection(plain, ".debug_frame", "\x00"),
		"cannot be rewritten: cannot": damaged,
	} {
		if _, err := run(module, compact.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	module := withSection(withSection(plain, "licence", "MIT"), "profile", "\x10")
	out := open(contents(must(run(module, compact.Options{Keep: []string{"licence"}, Drop: []string{"profile"}})).Module))
	if out.Custom("licence").Size() != 3 || out.Custom("profile").Size() != 0 {
		t.Error("the sections were not kept and dropped as asked")
	}
}

func TestBranchHintsFollowTheirInstructions(t *testing.T) {
	const name = "metadata.code.branch_hint"
	hints := func(w *objfile.Wasm) string {
		bodies := must(w.Bodies())
		section := binary.AppendUvarint(nil, uint64(len(bodies)))
		for _, body := range bodies {
			var items []byte
			var count uint64
			for d := w.Decode(body); d.Next(); {
				if d.Op == objfile.OpBrIf {
					items, count = append(binary.AppendUvarint(items, uint64(d.Offset-body.Start)), 1, 0), count+1
				}
			}
			section = append(binary.AppendUvarint(binary.AppendUvarint(section, uint64(w.FunctionIndex(body))), count), items...)
		}
		return string(section)
	}
	plain := built(t, "v4-O2.wasm")
	out := open(contents(must(run(withSection(plain, name, hints(open(plain))), compact.Options{})).Module))
	if got := string(must(out.Custom(name).All())); got != hints(out) || got == hints(open(plain)) {
		t.Error("the hints do not point at the branches")
	}
}

func TestLinkMovesNoCode(t *testing.T) {
	small := built(t, "v4-O2.small")
	early := append(withSection(small[:objfile.HeaderSize], "external_debug_info", "\x03old"), small[objfile.HeaderSize:]...)
	for _, module := range [][]byte{small, early, withSection(small, "external_debug_info", "\x03old")} {
		out := contents(compact.Link(open(module), "https://example.test/a b.wasm"))
		if w := open(out); w.ExternalDebugInfo() != "https://example.test/a b.wasm" || w.FileOffset(0) != open(module).FileOffset(0) ||
			bytes.Count(out, []byte("external_debug_info")) != 1 {
			t.Errorf("the link is %q and the code is at %#x", w.ExternalDebugInfo(), w.FileOffset(0))
		}
	}
}

func FuzzCompact(f *testing.F) {
	f.Add(built(f, "wide.wasm"))
	f.Add(built(f, "v4-O0.wasm"))
	f.Fuzz(func(t *testing.T, module []byte) {
		w, err := objfile.OpenWasm(objfile.FromBytes(module))
		if err != nil {
			return
		}
		if result, err := compact.Compact(context.Background(), w, compact.Options{}); err == nil {
			if before, after := len(landmarks(w)), len(landmarks(open(contents(result.Module)))); before != after {
				t.Errorf("%d instructions became %d", before, after)
			}
		}
	})
}
