package objfile_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/objfile"
	"pgregory.net/rapid"
)

func containerSample(t testing.TB) []byte {
	t.Helper()
	dir := fixture.BuildFiles(t, map[string]string{"sample.c": `
__attribute__((import_name("report"))) void report(double);
static long long widen(int a, float b) { return a + b; }
__attribute__((export_name("pick"))) void *pick(void) { report(1); return widen; }`},
		"$CC -nostdlib -Wl,--no-entry,--build-id=0xc0ffee sample.c -o sample.wasm")
	return fixture.Read(t, dir, "sample.wasm")
}

func TestContainer(t *testing.T) {
	sample := containerSample(t)
	for _, data := range []objfile.Data{objfile.FromBytes(sample), objfile.FromReader(bytes.NewReader(sample), int64(len(sample)))} {
		w, err := objfile.OpenWasm(data)
		if err != nil {
			t.Fatal(err)
		}
		bodies, err := w.Bodies()
		var got []string
		for _, body := range bodies {
			signature, _ := w.Signature(w.FunctionIndex(body))
			got = append(got, fmt.Sprint(w.Names().Function(w.FunctionIndex(body)), signature))
			if found, _ := w.BodyAt(body.End - 1); found != body || sample[w.FileOffset(body.End-1)] != 0x0b {
				t.Errorf("%+v does not end at its last instruction", body)
			}
			if _, ok := w.BodyAt(body.Header); ok {
				t.Errorf("the size field of %+v is in a body", body)
			}
		}
		if want := []string{"pick{[] [i32]}", "widen{[i32 f32] [i64]}"}; err != nil || !slices.Equal(got, want) {
			t.Errorf("functions %q (%v), want %q", got, err, want)
		}
		if index, _ := w.TableFunction(1, nil); w.Names().Function(index) != "widen" {
			t.Errorf("table slot 1 holds function %d", index)
		}
		if _, ok := w.GlobalIndex("__stack_pointer"); !ok || !bytes.Equal(w.BuildID(), []byte{0xc0, 0xff, 0xee}) {
			t.Errorf("stack pointer found: %v, build ID %x", ok, w.BuildID())
		}
	}
}

func TestWhatIsNotAModuleIsNamed(t *testing.T) {
	sample := string(containerSample(t))
	for content, want := range map[string]string{
		"":                                 "empty",
		"\ufeff\n<!DOCTYPE html>":          "HTML",
		"\x1f\x8b\x08\x00":                 "gunzip",
		"\x28\xb5\x2f\xfd\x24":             "compressed with Zstandard",
		"\x1b\x43\x00\xf8\x8d\x94\x6e\xde": "compressed",
		"\x00asm\x0d\x00\x01\x00":          "component",
		"\x00asm\x01":                      "truncated",
		sample[:len(sample)-3]:             "truncated",
		"(module)":                         "WebAssembly text",
		"int main(void) { return; }":       "not a WebAssembly module",
		// A section that claims 4 GiB.
		sample[:8] + "\x00\xff\xff\xff\xff\x0f\x01a": "truncated",
	} {
		if _, err := objfile.OpenWasm(objfile.FromBytes([]byte(content))); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%.20q: got %v, want %q", content, err, want)
		}
	}
}

func TestLEBsReadBackAtAnyWidth(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.Uint64().Draw(t, "value")
		encoded := binary.AppendUvarint(nil, want)
		for range rapid.IntRange(0, 10-len(encoded)).Draw(t, "padding") {
			encoded[len(encoded)-1] |= 0x80
			encoded = append(encoded, 0)
		}
		whole, cut := objfile.NewCursor(encoded), objfile.NewCursor(encoded[:len(encoded)-1])
		if got := whole.ULEB(); got != want || whole.Len() != 0 || cut.ULEB() != 0 || cut.Err() == nil {
			t.Fatalf("% x read as %d", encoded, got)
		}
	})
}

func FuzzContainer(f *testing.F) {
	f.Add(containerSample(f))
	f.Add([]byte(withImports(groupedImports)))
	f.Fuzz(func(t *testing.T, content []byte) {
		w, err := objfile.OpenWasm(objfile.FromReader(bytes.NewReader(content), int64(len(content))))
		if err != nil {
			return
		}
		bodies, _ := w.Bodies()
		for _, body := range bodies {
			if _, err := w.BodyBytes(body); err != nil {
				t.Errorf("%+v: %v", body, err)
			}
			w.Signature(w.FunctionIndex(body))
			w.Names().Function(w.FunctionIndex(body))
		}
		for range w.Names().Functions() {
			continue
		}
		w.TableFunction(1, nil)
		w.GlobalIndex("__tls_base")
		w.Producers()
		w.IsObject()
		w.BuildID()
		w.StartFunction()
		w.InitialGlobal(0)
		w.IsReadOnly(1024)
		if low, high, ok := w.InitialData(); ok && low > high {
			t.Errorf("the data reaches from %d back to %d", low, high)
		}
		_ = slices.Collect(w.TableFunctions())
	})
}

func TestNamesOfAnyLengthAreReadFromAFile(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := map[uint32]string{}
		lengths := rapid.SliceOf(rapid.OneOf(rapid.IntRange(1, 200), rapid.IntRange(65_000, 70_000))).Draw(t, "lengths")
		entries := binary.AppendUvarint(nil, uint64(len(lengths)))
		for i, length := range lengths {
			index := uint32(i * 100)
			want[index] = strings.Repeat(string(rune('a'+i%26)), length)
			entries = append(binary.AppendUvarint(binary.AppendUvarint(entries, uint64(index)), uint64(length)), want[index]...)
		}
		section := append(binary.AppendUvarint([]byte("\x04name\x01"), uint64(len(entries))), entries...)
		content := append(binary.AppendUvarint([]byte("\x00asm\x01\x00\x00\x00\x00"), uint64(len(section))), section...)
		w, err := objfile.OpenWasm(objfile.FromReader(bytes.NewReader(content), int64(len(content))))
		if err != nil || !maps.Equal(maps.Collect(w.Names().Functions()), want) {
			t.Fatalf("the list of names differs: %v", err)
		}
		for index, name := range want {
			if w.Names().Function(index) != name || w.Names().Function(index+1) != "" {
				t.Fatalf("function %d or the next has the wrong name", index)
			}
		}
	})
}

func TestTheLastSoundDebugLinkCounts(t *testing.T) {
	module := containerSample(t)
	for _, link := range []string{"\x03old", "\x03new", "\x09cut"} {
		module = append(module, "\x00\x18\x13external_debug_info"+link...)
	}
	w, err := objfile.OpenWasm(objfile.FromBytes(module))
	if err != nil || w.ExternalDebugInfo() != "new" {
		t.Fatalf("the link is %q (%v), want new", w.ExternalDebugInfo(), err)
	}
}

func TestRelocationsNameTheirSectionByIndex(t *testing.T) {
	dir := fixture.BuildFiles(t, map[string]string{"a.c": "int one(void) { return 1; }"}, "$CC -g -c a.c -o a.o")
	object := fixture.Read(t, dir, "a.o")
	// The section is zeroed first, so that only what the relocations write is left.
	info := func(object []byte) []byte {
		w, err := objfile.OpenWasm(objfile.FromBytes(object))
		if err != nil {
			t.Fatal(err)
		}
		guessed, _ := w.Custom(".debug_info").All()
		clear(guessed)
		section, err := w.DebugSection(".debug_info")
		if err != nil {
			t.Fatal(err)
		}
		relocated, _ := section.All()
		return relocated
	}
	renamed := bytes.Replace(object, []byte("reloc..debug_info"), []byte("reloc.another_one"), 1)
	if got, want := info(renamed), info(object); !bytes.Equal(got, want) || len(bytes.Trim(want, "\x00")) == 0 {
		t.Errorf("with the relocations renamed, the section is %x, want %x", got, want)
	}
}

func TestOnlyUnlinkedFilesAreObjects(t *testing.T) {
	dir := fixture.BuildFiles(t, map[string]string{"a.c": `int g = 3; __attribute__((export_name("f"))) int f(void) { return g; }`}, `
		$CC -g -c a.c -o compiled.o
		wasm-ld-22 -r compiled.o -o partial.o
		wasm-ld-22 -r --import-memory compiled.o -o partial-imported.o
		wasm-ld-22 --no-entry --emit-relocs compiled.o -o owned.wasm
		wasm-ld-22 --no-entry --emit-relocs --import-memory compiled.o -o imported.wasm
		wasm-ld-22 --no-entry --emit-relocs --import-memory=js,heap compiled.o -o renamed.wasm`)
	for _, name := range []string{"compiled.o", "partial.o", "partial-imported.o", "owned.wasm", "imported.wasm", "renamed.wasm"} {
		if got := fixture.Wasm(t, dir, name).IsObject(); got != strings.HasSuffix(name, ".o") {
			t.Errorf("%s is an object: %v", name, got)
		}
	}
}

// groupedImports has one plain import and a group of each compact kind.
const groupedImports = "\x03" + "\x01m\x01a\x00\x00" +
	"\x01n\x00\x7f\x02" + "\x01b\x03\x7f\x00" + "\x01c\x00\x00" +
	"\x01o\x00\x7e\x00\x00\x02" + "\x01d\x01e"

// withImports returns a module with one function of its own, which is named "own" if four are imported.
func withImports(imports string) string {
	return "\x00asm\x01\x00\x00\x00" + "\x01\x04\x01\x60\x00\x00" + "\x02" + string(rune(len(imports))) + imports +
		"\x03\x02\x01\x00" + "\x0a\x04\x01\x02\x00\x0b" + "\x00\x10\x04name\x01\x09\x02\x01\x01c\x04\x03own"
}

func TestCompactImports(t *testing.T) {
	w, err := objfile.OpenWasm(objfile.FromBytes([]byte(withImports(groupedImports))))
	if err != nil {
		t.Fatal(err)
	}
	iface, err := w.Interface()
	if got, want := fmt.Sprint(iface.Imports), "[{m a 0 0} {n b 3 0} {n c 0 1} {o d 0 2} {o e 0 3}]"; got != want || err != nil {
		t.Errorf("the imports are %s (%v), want %s", got, err, want)
	}
	if name := w.Names().Function(w.FunctionIndex(objfile.Body{})); name != "own" {
		t.Errorf("the function is named %q", name)
	}
}

func TestDamagedImportsGiveNoFunctionAnothersName(t *testing.T) {
	w, err := objfile.OpenWasm(objfile.FromBytes([]byte(withImports(strings.Replace(groupedImports, "\x00\x7f", "\x00\x7d", 1)))))
	if err != nil {
		t.Fatal(err)
	}
	_, err = w.Interface()
	_, hasBody := w.BodyOf(1)
	if name := w.Names().Function(w.FunctionIndex(objfile.Body{})); name != "" || hasBody || err == nil {
		t.Errorf("the function is named %q; an import has a body: %v; error %v", name, hasBody, err)
	}
}
