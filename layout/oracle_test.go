package layout

import (
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/objfile"
)

const runWASI = `node --no-warnings -e '
  const wasi = new (require("wasi").WASI)({version: "preview1"});
  wasi.start(new WebAssembly.Instance(new WebAssembly.Module(fs.readFileSync("program")), wasi.getImportObject()))'`

func openInfo(t testing.TB, path ...string) *debuginfo.Info {
	t.Helper()
	return readInfo(t, fixture.Wasm(t, path...).DebugSection)
}

func readInfo(t testing.TB, section func(name string) (objfile.Data, error)) *debuginfo.Info {
	t.Helper()
	info, err := debuginfo.Open(func(name string) objfile.Data {
		data, err := section(name)
		if err != nil {
			t.Error(err)
		}
		return data
	}, debuginfo.Options{ZeroIsLive: true})
	if err != nil {
		t.Fatal(err)
	}
	return info
}

func findOne(t testing.TB, info *debuginfo.Info, name string) *Layout {
	t.Helper()
	found, err := Find(info, name)
	if err != nil || len(found) != 1 {
		t.Fatalf("Find(%q) = %d layouts, %v", name, len(found), err)
	}
	return found[0]
}

// maskWithout returns size bytes of ones, but for the bits of spans.
func maskWithout(size int64, spans []Span) string {
	mask := slices.Repeat([]byte{0xff}, int(size))
	for _, s := range spans {
		for bit := s.BitOffset; bit < s.End(); bit++ {
			mask[bit/8] &^= 1 << (bit % 8)
		}
	}
	return hex.EncodeToString(mask)
}

func paddingOfRuns(l *Layout) (spans []Span) {
	for start := int64(0); start < l.Bits(); start += 8192 {
		for _, run := range l.Runs(Span{start, 8192}) {
			if run.IsPadding() {
				spans = appendSpan(spans, run.Span)
			}
		}
	}
	return spans
}

const buildAndRunWasm = "$CXX -w -gdwarf-5 -fstandalone-debug -fno-rtti -nostdlib++ program.cpp -o program && " + runWASI + " > printed"

func TestRandomWasmProgramsAgreeOnTheirPadding(t *testing.T) {
	checkRandomPrograms(t, buildAndRunWasm, openInfo)
}

func checkRandomPrograms(t *testing.T, recipe string, open func(testing.TB, ...string) *debuginfo.Info) {
	t.Helper()
	const seeds, types = 8, 150
	for seed := range uint64(seeds) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			dir := fixture.BuildFiles(t, map[string]string{"program.cpp": generateProgram(seed, types, seed%4 != 0)}, recipe)
			info := open(t, dir, "program")
			lines := strings.Split(strings.TrimSpace(string(fixture.Read(t, dir, "printed"))), "\n")
			if len(lines) != types {
				t.Fatalf("the program printed %d types", len(lines))
			}
			for _, line := range lines {
				fields := strings.Fields(line)
				checkAgainstProgram(t, findOne(t, info, fields[0]), fields[1], fields[2:])
			}
			if t.Failed() {
				t.Log("the program is in", dir)
			}
		})
	}
}

func checkAgainstProgram(t *testing.T, l *Layout, mask string, virtualBases []string) {
	t.Helper()
	if l.Caveat != "" && l.Caveat != inferredCaveat {
		t.Errorf("%s: %s", l.Name, l.Caveat)
		return
	}
	if got := maskWithout(l.Size, l.Padding); got != mask {
		t.Errorf("%s has the mask\n%s, but the program says\n%s", l.Name, got, mask)
	}
	if got := paddingOfRuns(l); !slices.Equal(got, l.Padding) || totalBits(got) != l.PaddingBits {
		t.Errorf("%s: runs have the padding %v, the layout %v and %d bits", l.Name, got, l.Padding, l.PaddingBits)
	}
	var got []string
	for _, m := range l.Members {
		if m.Role == VirtualBase {
			got = append(got, fmt.Sprintf("%s=%d", m.Name, m.BitOffset/8))
		}
	}
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(virtualBases))) {
		t.Errorf("%s has the virtual bases %v, but the program says %v", l.Name, got, virtualBases)
	}
}

// The compiler is given each proposed order, and must find the promised size.
func TestProposedOrdersHaveThePromisedSize(t *testing.T) {
	for seed := range uint64(2) {
		source := generateProgram(seed, 150, seed%4 != 0)
		dir := fixture.BuildFiles(t, map[string]string{"program.cpp": source}, buildAndRunWasm)
		layouts, _, err := Rank(t.Context(), openInfo(t, dir, "program"), nil)
		if err != nil {
			t.Fatal(err)
		}
		var checks []string
		for _, l := range layouts {
			if r := l.Reorder(); r != nil && strings.HasPrefix(l.Name, "T") {
				checks = append(checks, fmt.Sprintf("namespace reordered { %s static_assert(sizeof(%s_) == %d); }\n",
					reorderedDefinition(source, l, r), l.Name, r.Size))
			}
		}
		if len(checks) < 10 {
			t.Errorf("only %d of 150 random types were given a smaller order", len(checks))
		}
		fixture.BuildFiles(t, map[string]string{"check.cpp": source + strings.Join(checks, "")}, "$CXX -w -fsyntax-only -c check.cpp")
	}
}

// reorderedDefinition rewrites a generated struct, moving the source text of its fields.
func reorderedDefinition(source string, l *Layout, r *Reordering) string {
	var head, body string
	for line := range strings.Lines(source) {
		if head, body, _ = strings.Cut(strings.TrimSuffix(line, " };\n"), " { "); strings.HasPrefix(head, "struct ") {
			if name, _, _ := strings.Cut(head, " :"); strings.HasSuffix(name, " "+l.Name) {
				break
			}
		}
	}
	fields := ""
	if strings.Contains(body, "virtual void") {
		fields = "virtual void f() {} "
	}
	for _, m := range r.Members {
		name := m.Name
		if name == "" {
			name = m.Layout.Members[0].Name
		}
		for _, prefix := range []string{"alignas(16) ", "[[no_unique_address]] "} {
			if strings.Contains(body, prefix+strings.TrimPrefix(m.Declaration(), "::")) || m.align == 16 && prefix[0] == 'a' && m.Name != "" && m.Layout.Align < 16 {
				fields += prefix
			}
		}
		if m.Name == "" {
			fields += fmt.Sprintf("union { %s struct { char %[2]sa; short %[2]sb; }; }; ", m.Layout.Members[0].Declaration(), name)
		} else {
			fields += m.Declaration() + " "
		}
	}
	return strings.Replace(head, " "+l.Name, " "+l.Name+"_", 1) + " { " + fields + "};"
}
