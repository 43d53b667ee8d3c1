//go:build !js

package debuginfo_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/objfile"
)

// relocatables builds objects, partial links and programs, with llvm-dwarfdump's view of each.
func relocatables(t testing.TB) string {
	const unit = `
		extern int ext(int);
		template <class T> struct Box { char tag; T value; };
		template <class T> [[gnu::noinline]] T shared(Box<T> b) { return b.value + ext(b.tag); }
		thread_local int NAME(count);
		int NAME(small)(int x) { return ext(x) + ext(x + 1) + shared(Box<int>{1, x}); }
		#define FOUR(x) x x x x
		int NAME(large)(int x) {
		  volatile char buffer[5000];
		  if (x < 0) return ext(buffer[1]);
		  FOUR(FOUR(FOUR(x = ext(x + buffer[x]);)))
		  return x + NAME(count);
		}`
	return fixture.BuildFiles(t, map[string]string{
		"a.cpp": "#define NAME(x) a_##x\n" + unit, "b.cpp": "#define NAME(x) b_##x\n" + unit,
	}, `
		flags="-O1 -c -fno-exceptions -fno-asynchronous-unwind-tables -fno-unwind-tables"
		for target in x86_64 aarch64 riscv32 riscv64; do
		  clang++-22 --target=$target-linux-gnu $flags -gdwarf-5 -fdebug-types-section a.cpp -o $target-a.elf
		  clang++-22 --target=$target-linux-gnu $flags -gdwarf-4 -gz=zlib -ffunction-sections b.cpp -o $target-b.elf
		  ld.lld-22 -r $target-a.elf $target-b.elf -o $target-partial.elf
		  ld.lld-22 -shared -z notext --noinhibit-exec --compress-debug-sections=zstd $target-partial.elf -o $target-program.elf 2>/dev/null
		done
		clang++-22 --target=x86_64-linux-gnu $flags -g -gdwarf64 a.cpp -o dwarf64.elf
		llvm-readelf-22 -r riscv64-partial.elf >riscv.relocations
		$CXX $flags -gdwarf-5 -fdebug-types-section a.cpp -o a.wasm
		$CXX $flags -gdwarf-4 b.cpp -o b.wasm
		wasm-ld-22 -r a.wasm b.wasm -o partial.wasm
		for f in *.elf *.wasm; do llvm-dwarfdump-22 --debug-frame $f >$f.frames; llvm-dwarfdump-22 --debug-line $f >$f.lines; done`)
}

func eachRelocatable(t *testing.T, pattern string, check func(t *testing.T, path string, file objfile.File)) {
	paths, _ := filepath.Glob(filepath.Join(relocatables(t), pattern))
	if len(paths) < 3 {
		t.Fatalf("only %v were built", paths)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			file, err := objfile.Open(objfile.FromBytes(fixture.Read(t, path)))
			if err != nil {
				t.Fatal(err)
			}
			check(t, path, file)
		})
	}
}

func relocatedSection(t testing.TB, file objfile.File, name string) objfile.Data {
	data, err := file.DebugSection(name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// llvmFrames reduces llvm-dwarfdump's text to records, and instructions with their last number.
func llvmFrames(dump string) (lines []string) {
	dump, _, _ = strings.Cut(dump, ".eh_frame contents")
	pattern := regexp.MustCompile(`(?m)^0*(\w+) \w+ \w+ (?:CIE|FDE cie=0*(\w+) pc=0*(\w+)\.\.\.0*(\w+))$|^  (DW_CFA_\w+):(?: (?:\S+ )??\+?(-?\d+))?(?: to \w+| \S+)?$`)
	for _, m := range pattern.FindAllStringSubmatch(dump, -1) {
		lines = append(lines, strings.Join(strings.Fields(strings.Join(m[1:], " ")), " "))
	}
	return lines
}

func TestFramesAgreeWithLLVM(t *testing.T) {
	relocations := string(fixture.Read(t, relocatables(t), "riscv.relocations"))
	for _, kind := range []string{"SET6", "SUB6", "SET16", "ADD16", "SUB64", "SUB_ULEB128"} {
		if !strings.Contains(relocations, "R_RISCV_"+kind) {
			t.Errorf("the fixture has no R_RISCV_%s", kind)
		}
	}
	eachRelocatable(t, "*.elf", func(t *testing.T, path string, file objfile.File) {
		section, _ := relocatedSection(t, file, ".debug_frame").All()
		var got []string
		cies := map[uint64]bool{}
		for record, err := range debuginfo.FrameRecords(section, file.(*objfile.ELF).AddressSize()) {
			if err != nil {
				t.Fatal(err)
			}
			got = append(got, fmt.Sprintf("%x", record.Offset))
			if record.IsFDE {
				cies[record.CIE.Offset] = true
				got[len(got)-1] += fmt.Sprintf(" %x %x %x", record.CIE.Offset, record.Range.Low, record.Range.High)
			}
			for _, in := range record.Instructions {
				if n := len(in.Operands); n > 0 && !strings.HasSuffix(in.Op, "_register") && !strings.Contains(in.Op, "restore") {
					in.Op += fmt.Sprint(" ", in.Operands[n-1])
				}
				got = append(got, in.Op)
			}
		}
		if diff := cmp.Diff(llvmFrames(string(fixture.Read(t, path+".frames"))), got); diff != "" || len(got) < 10 {
			t.Errorf("among %d lines:\n%s", len(got), diff)
		}
		if strings.Contains(path, "partial") && len(cies) < 2 {
			t.Errorf("the FDEs point at %d CIEs", len(cies))
		}
	})
}

func TestRelocatedLinesAgreeWithLLVM(t *testing.T) {
	check := func(t *testing.T, path string, file objfile.File) {
		info, err := debuginfo.Open(func(name string) objfile.Data { return relocatedSection(t, file, name) }, debuginfo.Options{ZeroIsLive: true})
		if err != nil {
			t.Fatal(err)
		}
		var got, want []string
		for _, u := range info.Units() {
			for _, sequence := range u.Lines().Sequences() {
				for _, row := range sequence.Rows() {
					got = append(got, fmt.Sprintf("%x %d %d", row.Address, row.Line, row.Column))
				}
			}
			if name := u.Name(); name != "a.cpp" && name != "b.cpp" {
				t.Errorf("a unit is called %q", name)
			}
		}
		for _, m := range regexp.MustCompile(`(?m)^0x0*(\w+) +(\d+) +(\d+)`).FindAllStringSubmatch(string(fixture.Read(t, path+".lines")), -1) {
			want = append(want, strings.Join(m[1:], " "))
		}
		if diff := cmp.Diff(want, got); diff != "" || len(got) < 10 || len(info.Problems()) > 0 {
			t.Errorf("problems %v among %d rows:\n%s", info.Problems(), len(got), diff)
		}
	}
	eachRelocatable(t, "*-[ab].elf", check)
	eachRelocatable(t, "*-partial.elf", check)
	eachRelocatable(t, "*.wasm", check)
}

func TestDamagedFrameRecordCostsOnlyItself(t *testing.T) {
	const (
		cie    = "\x0c\x00\x00\x00\xff\xff\xff\xff\x01\x00\x04\x78\x1e\x0c\x1f\x00"
		orphan = "\x0c\x00\x00\x00\x10\x00\x00\x00\x00\x01\x00\x00\x08\x00\x00\x00"
		fde    = "\x14\x00\x00\x00\x00\x00\x00\x00\x00\x02\x00\x00\x08\x00\x00\x00\x42\x13\x7e\x10\x03\x02\x77\x08"
	)
	var got []string
	for record, err := range debuginfo.FrameRecords([]byte(cie+orphan+fde+"\xff\x00"), 4) {
		got = append(got, fmt.Sprint(record.Range, record.Instructions, err))
	}
	want := []string{
		"{0 0} [{DW_CFA_def_cfa [31 0] []}] <nil>",
		"{0 0} [] the frame record at 0x10: it points at 0x10, where there is no CIE",
		"{512 520} [{DW_CFA_advance_loc [8] []} {DW_CFA_def_cfa_offset_sf [16] []} {DW_CFA_expression [3] [119 8]}] <nil>",
		"{0 0} [] the frame record at 0x38: data ends too soon",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func FuzzFrames(f *testing.F) {
	for _, name := range []string{"riscv64-partial.elf", "aarch64-a.elf", "dwarf64.elf"} {
		file, _ := objfile.Open(objfile.FromBytes(fixture.Read(f, relocatables(f), name)))
		section, _ := relocatedSection(f, file, ".debug_frame").All()
		f.Add(section)
	}
	f.Fuzz(func(t *testing.T, section []byte) {
		decoded := 0
		for record := range debuginfo.FrameRecords(section, 8) {
			decoded += 1 + len(record.Instructions)
		}
		if decoded > len(section) {
			t.Errorf("%d things came out of %d bytes", decoded, len(section))
		}
	})
}

func FuzzRelocations(f *testing.F) {
	for _, name := range []string{"riscv32-a.elf", "x86_64-b.elf", "a.wasm", "partial.wasm"} {
		f.Add(fixture.Read(f, relocatables(f), name))
	}
	f.Fuzz(func(t *testing.T, input []byte) {
		original := string(input)
		file, err := objfile.Open(objfile.FromBytes(input))
		if err != nil {
			return
		}
		for _, name := range []string{".debug_info", ".debug_line", ".debug_frame", ".debug_loclists"} {
			_, _ = file.DebugSection(name)
		}
		if string(input) != original {
			t.Error("relocating changed the file")
		}
	})
}
