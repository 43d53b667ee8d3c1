package layout

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/objfile"
)

func compile(t testing.TB, name, source, recipe string) *debuginfo.Info {
	t.Helper()
	return openInfo(t, fixture.BuildFiles(t, map[string]string{name: source}, recipe), "out")
}

func compileC(t testing.TB, source string) *debuginfo.Info {
	t.Helper()
	return compile(t, "a.c", source, "$CC -w -gdwarf-5 -fno-eliminate-unused-debug-types -c a.c -o out")
}

// bytesSpans makes spans from pairs of byte offsets.
func bytesSpans(bounds ...int64) []Span {
	spans := []Span{}
	for pair := range slices.Chunk(bounds, 2) {
		spans = append(spans, Between(pair[0]*8, pair[1]*8))
	}
	return spans
}

func expectPadding(t *testing.T, l *Layout, want []Span) {
	t.Helper()
	if diff := cmp.Diff(want, l.Padding); diff != "" || l.PaddingBits != totalBits(want) {
		t.Errorf("%s has %d bits of padding (-want +got):\n%s", l.Name, l.PaddingBits, diff)
	}
}

func TestUnusualMembers(t *testing.T) {
	info := compileC(t, `
struct Named { char a; char pad[3]; int b; };
struct Flexible { int n; char c; short rest[]; };
struct Trailing { int n; char text[1]; };
struct Holder { struct Trailing first; int after; };
struct Three { char c[3]; };
struct Atomics { _Atomic struct Three pair[2]; char end; };
typedef float float3 __attribute__((ext_vector_type(3)));
struct Vertex { float3 at; };
typedef struct { char c; int i; } anonymous_t;
struct Nothing {};
struct Hollow { struct Nothing none[1000]; char c; };`)
	for name, want := range map[string][]Span{
		"Named": bytesSpans(), "Flexible": bytesSpans(5, 6), "Trailing": bytesSpans(), "Holder": bytesSpans(5, 8), "Atomics": bytesSpans(3, 4, 7, 8, 9, 12),
		"Vertex": bytesSpans(12, 16), "anonymous_t": bytesSpans(1, 4), "Hollow": bytesSpans(),
	} {
		l := findOne(t, info, name)
		if expectPadding(t, l, want); l.Name != name {
			t.Errorf("%s is called %s", name, l.Name)
		}
	}
}

func TestHugeArraysKeepAnExactTotal(t *testing.T) {
	info := compileC(t, `
struct Pair { char c; int i; };
struct Many { char first; struct Pair pairs[100000000]; short last; };
union Covered { struct Pair pairs[1000000]; char raw[4000000]; };`)
	many := findOne(t, info, "Many")
	if want := int64(3+3*100_000_000+2) * 8; !many.Truncated || many.PaddingBits != want || len(many.Padding) > maxSpans {
		t.Errorf("Many has %d bits of padding in %d spans, want %d", many.PaddingBits, len(many.Padding), want)
	}
	runs := many.Runs(Span{(4 + 8*99_999_999) * 8, 128})
	if got := fmt.Sprint(runs[0].Paths, runs[1].BitSize, runs[3].Paths); got != "[pairs[99999999].c] 24 [last]" {
		t.Errorf("the end of Many is %s", got)
	}
	if covered := findOne(t, info, "Covered"); covered.PaddingBits != 3*500_000*8 {
		t.Errorf("Covered has %d bits of padding", covered.PaddingBits)
	}
}

func TestUndefinedMemberIsNotPadding(t *testing.T) {
	info := compile(t, "a.cpp", `
struct Elsewhere { Elsewhere(); virtual ~Elsewhere(); double d; };
struct Holder { char c; Elsewhere inner; short s; };
Holder holder;`, "$CXX -g -c a.cpp -o out")
	l := findOne(t, info, "Holder")
	expectPadding(t, l, bytesSpans(1, 8, 26, 32))
	if !strings.Contains(l.Caveat, "-fstandalone-debug") || l.Reorder() != nil {
		t.Errorf("the caveat is %q, and the proposed order %v", l.Caveat, l.Reorder())
	}
}

func TestRustVariants(t *testing.T) {
	info := compile(t, "a.rs", `
#[repr(u8)] pub enum Shape { Dot, Line(u16), Box { w: u32, h: u8 } }
#[repr(C)] pub struct Pair { pub shapes: [Shape; 2], pub niche: Option<(bool, u32)> }
#[no_mangle] pub fn keep(_: &Pair) {}`, "rustc -g --target wasm32-unknown-unknown --crate-type cdylib a.rs -o out")
	shape := findOne(t, info, "a::Shape")
	expectPadding(t, shape, bytesSpans(1, 2, 9, 12))
	object := func(tag byte) []byte { return append([]byte{tag}, make([]byte, 11)...) }
	for tag, want := range [][]Span{bytesSpans(1, 12), bytesSpans(1, 2, 4, 12), bytesSpans(1, 4, 9, 12), shape.Padding} {
		expectPadding(t, shape.Active(object(byte(tag))), want)
	}

	pair := findOne(t, info, "a::Pair")
	niche := 24 + pair.Members[1].Layout.Tag().BitOffset/8
	data := slices.Concat(object(2), object(0), make([]byte, 8))
	if some := pair.Active(data); some.PaddingBits != (6+11+3)*8 {
		t.Errorf("with Some, Pair has the padding %v", some.Padding)
	}
	data[niche] = 2
	if none := pair.Active(data); none.PaddingBits != (6+11+7)*8 {
		t.Errorf("with None, Pair has the padding %v", none.Padding)
	}
	if short := pair.Active(data[:5]); short.PaddingBits != (6+4+3)*8 {
		t.Errorf("with one tag known, Pair has the padding %v", short.Padding)
	}

	if short := findOne(t, info, "Option<(bool,u32)>"); short.Kind != Enum || withoutPaths("Vec<&mut a::b::C, x.Y>") != "Vec<&mutC,Y>" {
		t.Errorf("a name without its paths found a %s", short.Kind)
	}

	layouts, _, _ := Rank(t.Context(), info, nil)
	if slices.ContainsFunc(layouts, func(l *Layout) bool { return strings.HasPrefix(l.Name, "a::Shape::") }) {
		t.Error("a variant is ranked as a type of its own")
	}
}

func TestZigTypesAreFoundWithoutTheirFile(t *testing.T) {
	info := compile(t, "a.zig", `
const Header = extern struct { a: u8, b: u64, c: u16 };
export fn first(h: *Header) u8 { return h.a; }`, "zig build-exe a.zig -target wasm32-freestanding -fno-entry -rdynamic -femit-bin=out")
	expectPadding(t, findOne(t, info, "Header"), bytesSpans(1, 8, 18, 24))
}

func TestRankingKeepsNamesakesThatDiffer(t *testing.T) {
	dir := fixture.BuildFiles(t, map[string]string{
		"a.c": "struct S { char c; int i; } a; struct Same { char c; double d; } x;",
		"b.c": "struct S { short s; int i; } b; struct Same { char c; double d; } y;",
	}, "$CC -g -nostdlib -Wl,--no-entry,--export-all a.c b.c -o out")
	layouts, broken, err := Rank(t.Context(), openInfo(t, dir, "out"), nil)
	var got []string
	for _, l := range layouts {
		got = append(got, fmt.Sprint(l.Name, " ", l.PaddingBits/8))
	}
	if want := []string{"Same 7", "S 3", "S 2"}; !slices.Equal(got, want) || broken != nil || err != nil {
		t.Errorf("ranked %q, want %q (%v, %v)", got, want, broken, err)
	}
}

// randomLayout makes a type whose members may overlap, and returns which bits they cover.
func randomLayout(t *rapid.T, depth, limit int) (*Layout, []bool) {
	kind := rapid.IntRange(0, min(2*depth, 4)).Draw(t, "kind")
	l := &Layout{Kind: Scalar, Size: rapid.Int64Range(0, 4).Draw(t, "size")}
	var covered []bool
	switch kind {
	case 0:
		return l, slices.Repeat([]bool{true}, int(l.Bits()))
	case 1:
		l.Kind, l.Count = Array, l.Size
		l.Elem, covered = randomLayout(t, depth-1, limit)
		l.Size, covered = l.Count*l.Elem.Size, slices.Repeat(covered, int(l.Count))
	default:
		l.Kind = Struct
		var offset int64
		for range kind {
			inner, bits := randomLayout(t, depth-1, limit)
			offset += 8 * rapid.Int64Range(0, 5).Draw(t, "gap")
			l.Members = append(l.Members, Member{Name: "m", Span: Span{offset, inner.Bits()}, Layout: inner})
			covered = append(covered, make([]bool, max(0, int(offset)+len(bits)-len(covered)))...)
			for i, bit := range bits {
				covered[int(offset)+i] = covered[int(offset)+i] || bit
			}
		}
		covered = append(covered, make([]bool, l.Bits())...)
		l.Size = int64(len(covered) / 8)
	}
	if err := l.findPadding(limit); err != nil {
		t.Fatal(err)
	}
	return l, covered
}

func TestPaddingIsWhatNoMemberCovers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		l, covered := randomLayout(t, 4, rapid.IntRange(1, 12).Draw(t, "limit"))
		var want []Span
		for bit, isCovered := range covered {
			if !isCovered {
				want = appendSpan(want, Span{int64(bit), 1})
			}
		}
		if l.PaddingBits != totalBits(want) || !slices.Equal(paddingOfRuns(l), want) {
			t.Fatalf("%d bits in the runs %v, want %v", l.PaddingBits, paddingOfRuns(l), want)
		}
		listed := maskWithout(l.Size, l.Padding)
		if l.Truncated {
			want = (&Layout{Padding: want}).PaddingIn(Span{0, l.listedBits()})
		}
		if listed != maskWithout(l.Size, want) {
			t.Fatalf("listed %v, want %v", l.Padding, want)
		}
	})
}

// FuzzDamagedTypes overwrites bytes of a real object's types, and uses whatever results.
func FuzzDamagedTypes(f *testing.F) {
	dir := fixture.BuildFiles(f, map[string]string{"a.cpp": generateProgram(1, 25, true), "a.rs": `
#[no_mangle] pub fn keep(_: &[Option<Result<(u8, u32), u16>>; 3]) {}`},
		`$CXX -w -g -fstandalone-debug -c a.cpp -o cpp.o
		rustc -g --target wasm32-unknown-unknown --crate-type lib --emit obj a.rs -o rust.o`)
	var files []*objfile.Wasm
	for i, name := range []string{"cpp.o", "rust.o"} {
		files = append(files, fixture.Wasm(f, dir, name))
		f.Add(uint8(i), []byte{0x40, 1, 0xff, 0x90, 0, 0x7f, 0x33, 2, 0})
	}
	f.Fuzz(func(t *testing.T, which uint8, edits []byte) {
		info, err := debuginfo.Open(func(name string) objfile.Data {
			section, _ := files[int(which)%len(files)].DebugSection(name)
			data, _ := section.All()
			if name == ".debug_info" {
				data = bytes.Clone(data)
				for ; len(edits) >= 3; edits = edits[3:] {
					data[int(binary.LittleEndian.Uint16(edits))%len(data)] = edits[2]
				}
			}
			return objfile.FromBytes(data)
		}, debuginfo.Options{ZeroIsLive: true})
		if err != nil {
			return
		}
		layouts, _, _ := Rank(t.Context(), info, nil)
		for _, l := range layouts {
			l.Reorder()
			for _, l := range []*Layout{l, l.Active(make([]byte, 64))} {
				l.Runs(Span{0, 4096})
				if l.PaddingBits < 0 || l.PaddingBits > l.Bits() {
					t.Errorf("%s has %d bits, of which %d are padding", l.Name, l.Bits(), l.PaddingBits)
				}
			}
		}
		if differences, _ := Diff(layouts, layouts); differences != nil {
			t.Errorf("%s differs from itself", differences[0].Name)
		}
	})
}

func BenchmarkRank(b *testing.B) {
	for _, name := range []string{"sqlite-O0.wasm", "ruby.wasm", "big.wasm"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				info := openInfo(b, fixture.Corpus(b, name))
				b.StartTimer()
				if _, _, err := Rank(b.Context(), info, nil); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestVirtualBasesAreLabelledAsInferred(t *testing.T) {
	info := compile(t, "a.cpp", `
struct Root { int n; };
struct Tight : virtual Root { int own; } tight;
struct Loose : virtual Root { char own; } loose;
struct alignas(16) Wide { char c; };
struct Middle : virtual Wide { int m; };
struct First { virtual void f() {} };
struct Last : First, Middle {} last;`, "$CXX -w -gdwarf-5 -fstandalone-debug -c a.cpp -o out")
	for name, caveat := range map[string]string{"Tight": "", "Loose": inferredCaveat} {
		l := findOne(t, info, name)
		if base := l.Members[len(l.Members)-1]; !base.Inferred || l.Caveat != caveat {
			t.Errorf("%s ends with %+v, and has the caveat %q", name, base, l.Caveat)
		}
	}
	loose := findOne(t, info, "Loose")
	if live := loose.Placed([]int64{5}); live.Caveat != "" || !slices.Equal(live.Padding, bytesSpans(9, 12)) {
		t.Errorf("placed at 5, it has the padding %v and the caveat %q", live.Padding, live.Caveat)
	}
	if loose.Placed([]int64{9}) != loose || loose.Placed([]int64{0}) != loose {
		t.Error("an impossible offset was believed")
	}
	if align := findOne(t, info, "Last").source.Align(); align != 16 {
		t.Errorf("a class with an over-aligned indirect virtual base has the alignment %d", align)
	}
}
