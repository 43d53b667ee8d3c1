package offsetmap_test

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/compact"
	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/offsetmap"
)

const source = `
extern int printf(const char *, ...);
typedef float floats __attribute__((vector_size(16)));
static int table[300], calls;
_Thread_local int mine;
static int twice(int x) { return 2 * x + table[x & 7]; }
static int thrice(int x) { return 3 * x + table[200] + ++mine; }
int (*volatile chosen[])(int) = {twice, thrice};
floats scale(floats v, int n) { __atomic_fetch_add(&calls, n, __ATOMIC_SEQ_CST); return v * (float)n; }
int pick(int n) {
  switch (n) {
  case 0: return table[1];
  case 1: __builtin_memset(table, n, sizeof table); return 7;
  case 2: return (int)scale((floats){1, 2, 3, 4}, n)[2];
  case 3: return LIMIT;
  }
  return chosen[n & 1](n);
}
int main(int argc, char **argv) {
  long long sum = 5000000000;
  for (int i = 0; i < 9; i++) sum += pick(i + argc);
  return printf("%lld\n", sum) < 0;
}`

// links builds each variant twice: NAME.wasm with padding and DWARF, NAME.small with neither.
func links(t testing.TB) string {
	return fixture.BuildFiles(t, map[string]string{"a.c": source, "plain.c": `int helper(int *p) { return p[3]; }`}, `
		both() {
		  local name=$1; shift
		  "$@" -o $name.wasm
		  "$@" -Wl,--compress-relocations,--strip-all -o $name.small
		}
		$CC -O1 -c plain.c
		both O0 $CC -g -DLIMIT=40 a.c plain.o -Wl,--export=helper
		both other $CC -g -DLIMIT=41 a.c plain.o -Wl,--export=helper
		both O2 $CC -gdwarf-5 -O2 -DLIMIT=40 -msimd128 -matomics -mtail-call a.c
		both mvp $CC -g -O1 -DLIMIT=40 -mcpu=mvp a.c
		both wide clang-22 --target=wasm64 -g -O1 -DLIMIT=40 a.c -nostdlib --no-wasm-opt -Wl,--no-entry,--export-all,--allow-undefined
		both shared clang-22 --target=wasm32-emscripten -g -fPIC -DLIMIT=40 -fvisibility=default a.c -nostdlib \
		  -shared -Wl,--no-entry,--experimental-pic,--unresolved-symbols=import-dynamic`)
}

var variants = []string{"O0", "O2", "mvp", "wide", "shared"}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func dwarfOf(w *objfile.Wasm) *debuginfo.Info {
	return must(debuginfo.Open(w.Custom, debuginfo.Options{}))
}

func recoverMap(running *objfile.Wasm, info *debuginfo.Info) (*offsetmap.Map, error) {
	return offsetmap.Recover(running, info, offsetmap.Functions(info))
}

// eachInstruction visits the nth instruction of both modules, for every n.
func eachInstruction(running, twin *objfile.Wasm, visit func(objfile.CodeOffset, debuginfo.Address)) {
	theirs := must(twin.Bodies())
	for i, body := range must(running.Bodies()) {
		for a, b := running.Decode(body), twin.Decode(theirs[i]); a.Next() && b.Next(); {
			visit(a.Offset, debuginfo.Address(b.Offset))
		}
	}
}

func TestTwinIsExactBothWays(t *testing.T) {
	for _, name := range variants {
		running, twin := fixture.Wasm(t, links(t), name+".small"), fixture.Wasm(t, links(t), name+".wasm")
		moved, _ := offsetmap.Misfits(running, dwarfOf(twin))
		if starts, ends := offsetmap.Misfits(twin, dwarfOf(twin)); moved == 0 || starts+ends > 0 {
			t.Errorf("%s: compaction is not told from its absence", name)
		}
		m := must(offsetmap.Twin(running, twin, false))
		eachInstruction(running, twin, func(offset objfile.CodeOffset, address debuginfo.Address) {
			low, high, err := m.Expanded(offset)
			first, last, ok := m.Running(address)
			if low != address || high != address || err != nil || first != offset || last != offset || !ok {
				t.Fatalf("%s: %#x is %#x; got %#x-%#x (%v), and back %#x-%#x", name, offset, address, low, high, err, first, last)
			}
		})
		for i, body := range must(twin.Bodies()) {
			if end, _, _ := m.Running(debuginfo.Address(body.End)); end != must(running.Bodies())[i].End {
				t.Fatalf("%s: the end of body %d maps to %#x", name, i, end)
			}
		}
	}
}

func TestAnotherBuildIsRefused(t *testing.T) {
	running := fixture.Wasm(t, links(t), "O0.small")
	if _, err := offsetmap.Twin(running, fixture.Wasm(t, links(t), "other.wasm"), false); err == nil || !strings.Contains(err.Error(), `("pick") differs`) {
		t.Errorf("a twin with one other constant: %v", err)
	}
	for _, name := range variants[1:] {
		if _, err := offsetmap.Twin(running, fixture.Wasm(t, links(t), name+".wasm"), false); err == nil {
			t.Errorf("%s passes for the twin of O0", name)
		}
		if _, err := recoverMap(running, dwarfOf(fixture.Wasm(t, links(t), name+".wasm"))); err == nil {
			t.Errorf("the DWARF of %s passes for that of O0", name)
		}
	}
}

// recoveredShare checks that recovery never excludes the truth, and returns the share of the
// instructions with a line whose candidates all have that line.
func recoveredShare(t *testing.T, running, twin *objfile.Wasm) float64 {
	info := dwarfOf(twin)
	m, err := recoverMap(running, info)
	if err != nil {
		t.Fatal(err)
	}
	var all, certain int
	eachInstruction(running, twin, func(offset objfile.CodeOffset, address debuginfo.Address) {
		want, ok := info.LineAt(address)
		if !ok {
			return
		}
		all++
		low, high, err := m.Expanded(offset)
		if errors.Is(err, offsetmap.ErrUnmapped) {
			return
		}
		if first, last, _ := m.Running(address); err != nil || address < low || address > high || offset < first || offset > last {
			t.Fatalf("%#x is %#x; got %#x-%#x (%v), and back %#x-%#x", offset, address, low, high, err, first, last)
		}
		if !slices.ContainsFunc(slices.Collect(info.LinesIn(debuginfo.Range{Low: low, High: high + 1})), func(l debuginfo.Line) bool {
			return l.Line != want.Line || l.File != want.File
		}) {
			certain++
		}
	})
	t.Logf("%d of %d instructions have one possible line", certain, all)
	return float64(certain) / float64(all)
}

func TestRecoveryNeverExcludesTheTruth(t *testing.T) {
	for _, name := range variants {
		t.Run(name, func(t *testing.T) {
			if share := recoveredShare(t, fixture.Wasm(t, links(t), name+".small"), fixture.Wasm(t, links(t), name+".wasm")); share < 0.95 {
				t.Errorf("only %.3f of the instructions have their line", share)
			}
		})
	}
}

func compacted(w *objfile.Wasm) *objfile.Wasm {
	result := must(compact.Compact(context.Background(), w, compact.Options{DebugURL: "side.wasm"}))
	return must(objfile.OpenWasm(objfile.FromBytes(must(io.ReadAll(result.Module.Reader())))))
}

func TestRecoveryFindsSQLitesLines(t *testing.T) {
	for _, name := range []string{"sqlite-O0.wasm", "sqlite-O2.wasm"} {
		twin := fixture.Wasm(t, fixture.Corpus(t, name))
		if share := recoveredShare(t, compacted(twin), twin); share < 0.99 {
			t.Errorf("%s: only %.4f of the instructions have their line", name, share)
		}
	}
}

func FuzzMaps(f *testing.F) {
	for _, name := range []string{"wide", "shared"} {
		f.Add(fixture.Read(f, links(f), name+".small"), fixture.Read(f, links(f), name+".wasm"))
	}
	f.Fuzz(func(t *testing.T, small, expanded []byte) {
		running, err := objfile.OpenWasm(objfile.FromBytes(small))
		twin, twinErr := objfile.OpenWasm(objfile.FromBytes(expanded))
		if err != nil || twinErr != nil {
			return
		}
		maps := make([]*offsetmap.Map, 3)
		maps[0], _ = offsetmap.Twin(running, twin, false)
		if info, err := debuginfo.Open(twin.Custom, debuginfo.Options{}); err == nil {
			maps[1], _ = recoverMap(running, info)
			maps[2], _, _ = offsetmap.Direct(running, offsetmap.Functions(info))
		}
		for _, m := range slices.DeleteFunc(maps, func(m *offsetmap.Map) bool { return m == nil }) {
			for n := range len(expanded) {
				if low, high, err := m.Expanded(objfile.CodeOffset(n)); err == nil && low > high {
					t.Fatalf("%#x is at %#x-%#x", n, low, high)
				}
				if low, high, ok := m.Running(debuginfo.Address(n)); ok && (low > high || int64(high) > running.Code().Size()) {
					t.Fatalf("%#x runs at %#x-%#x", n, low, high)
				}
			}
		}
	})
}
