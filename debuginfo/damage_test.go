package debuginfo_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/debuginfo"
	"pgregory.net/rapid"
)

const (
	function = debuginfo.TagSubprogram
	inlined  = debuginfo.TagInlinedSubroutine
)

func chainAt(info *debuginfo.Info, address debuginfo.Address) string {
	var names []string
	for scope := info.ScopeAt(address); scope != nil; scope = scope.Parent {
		names = append(names, scope.Entry.Name())
	}
	return strings.Join(names, " ")
}

func TestRemovedCodeAndDataAreDropped(t *testing.T) {
	for _, size := range []int{4, 8} {
		for _, mark := range []uint64{0, math.MaxUint64, math.MaxUint64 - 1} {
			b := newBuilder(size)
			global := func(name string, expr ...byte) node {
				location := attr{debuginfo.AttrLocation, debuginfo.FormExprloc, append([]byte{byte(len(expr))}, expr...)}
				return node{tag: debuginfo.TagVariable, attrs: []attr{named(name), location}}
			}
			b.unit(b.lines([][2]uint64{{0x10, 5}, {0x20, 5}}, [][2]uint64{{mark, 9}, {mark + 0x800, 9}}),
				b.code(function, "live", 0x10, 0x10), b.code(function, "dead", mark, 0x800),
				global("gone", append([]byte{0x03}, b.addresses(mark)...)...),
				global("firstThreadLocal", slices.Concat([]byte{0xed, 3, 1, 0, 0, 0, 0x03}, b.addresses(0), []byte{0x22})...))
			info := b.open(t)
			u := info.Units()[0]
			line, _ := info.LineAt(0x18)
			_, beyond := info.LineAt(0x100)
			if chainAt(info, 0x18) != "live" || chainAt(info, 0x100) != "" || line.Line != 5 || beyond || !slices.Equal(info.LineNumbers(u.Files()[0]), []int{5}) {
				t.Errorf("code marked %#x in %d bytes survives", mark, size)
			}
			if globals := u.Globals(); len(globals) != 1 || globals[0].Name() != "firstThreadLocal" {
				t.Errorf("marked %#x in %d bytes: %d globals", mark, size, len(globals))
			}
		}
	}
}

func TestDamagedRangesLeaveTheInlineChain(t *testing.T) {
	b := newBuilder(4)
	b.unit(nil, b.code(function, "f", 0x100, 0x100,
		b.listed(inlined, "emptied", []uint64{0, 1}, b.code(inlined, "orphan", 0x110, 0x10)),
		b.code(inlined, "parent", 0x130, 0x20, b.code(inlined, "endless", 0x140, 1<<32-0x140)),
		b.code(inlined, "backwards", 0x160, 1<<32-0x10),
		b.listed(inlined, "mixed", []uint64{0x190, 0x180, 0x1a0, 0x1b0, 0x900, 0x910}),
	))
	info := b.open(t)
	for address, want := range map[debuginfo.Address]string{
		0x100: "f", 0x118: "orphan emptied f", 0x138: "parent f", 0x148: "endless parent f", 0x150: "f",
		0x168: "f", 0x188: "f", 0x1a8: "mixed f", 0x908: "",
	} {
		if got := chainAt(info, address); got != want {
			t.Errorf("at %#x: got %q, want %q", address, got, want)
		}
	}
}

// Older wasm-bindgen writes 0xffffffff for dead code, which in a DWARF 4 list selects a base.
func TestBindgenMarksStayWithinTheirList(t *testing.T) {
	const dead = math.MaxUint32
	b := newBuilder(4)
	variable := func(name string, list ...[]byte) node {
		return node{tag: debuginfo.TagVariable, attrs: []attr{named(name), b.add(debuginfo.AttrLocation, ".debug_loc", slices.Concat(list...))}}
	}
	expr := []byte{1, 0, 0x50}
	b.unit(nil, b.listed(function, "f", []uint64{dead, dead, 0x10, 0x40},
		variable("spoiled", b.addresses(dead, dead), expr, b.addresses(0x20, 0x30), expr, b.addresses(0, 0)),
		variable("sound", b.addresses(0x10, 0x20), expr, b.addresses(0, 0)),
	))
	scope := b.open(t).ScopeAt(0x18)
	variables := slices.Collect(scope.Entry.Children())
	if spoiled, _ := variables[0].Locations(debuginfo.AttrLocation); len(spoiled) > 0 {
		t.Errorf("a list that was misread gave %v", spoiled)
	}
	if sound, err := variables[1].Locations(debuginfo.AttrLocation); len(sound) != 1 || sound[0].Range != (debuginfo.Range{Low: 0x10, High: 0x20}) {
		t.Errorf("the next list gave %v, %v", sound, err)
	}
}

func TestRowsInAnyOrderGiveTheSameLines(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		var rows [][2]uint64
		for i := range uint64(rapid.IntRange(1, 30).Draw(r, "rows")) {
			rows = append(rows, [2]uint64{0x10 + 4*i, 1 + i})
		}
		b := newBuilder(4)
		b.unit(b.lines(append(rapid.Permutation(rows).Draw(r, "order"), [2]uint64{0x10 + 4*uint64(len(rows)), 1})))
		info := b.open(t)
		for _, row := range rows {
			if line, _ := info.LineAt(debuginfo.Address(row[0] + 3)); line.Line != int(row[1]) {
				r.Fatalf("at %#x: line %d, want %d", row[0]+3, line.Line, row[1])
			}
		}
	})
}

func TestOverlappingCallsGoToTheLastWritten(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		b := newBuilder(4)
		var calls []node
		want := slices.Repeat([]string{"f"}, 0x40)
		for i := range rapid.IntRange(0, 12).Draw(r, "calls") {
			low := rapid.IntRange(0, 0x3f).Draw(r, "low")
			size := rapid.IntRange(1, 0x40-low).Draw(r, "size")
			calls = append(calls, b.code(inlined, fmt.Sprint(i), uint64(0x100+low), uint64(size)))
			copy(want[low:], slices.Repeat([]string{fmt.Sprint(i, " f")}, size))
		}
		b.unit(nil, b.code(function, "f", 0x100, 0x40, calls...))
		info := b.open(t)
		for i := range want {
			if got := chainAt(info, debuginfo.Address(0x100+i)); got != want[i] {
				r.Fatalf("at +%#x: got %q, want %q", i, got, want[i])
			}
		}
	})
}

func TestABrokenUnitCostsOnlyItselfAndIsReportedOnce(t *testing.T) {
	const version, firstEntry = 4, 11
	for name, at := range map[string]int{"version": version, "root entry": firstEntry, "later entry": firstEntry + 12} {
		b := newBuilder(4)
		b.unit(nil, b.code(function, "before", 0x10, 0x10))
		broken := b.unit(nil, b.code(function, "broken", 0x20, 0x10))
		b.unit(nil, b.code(function, "after", 0x30, 0x10))
		b.sections[".debug_info"][broken+at] = 0x7f
		info := b.open(t)
		for range 2 {
			if got := []string{chainAt(info, 0x10), chainAt(info, 0x20), chainAt(info, 0x30)}; !slices.Equal(got, []string{"before", "", "after"}) {
				t.Errorf("%s: got %q", name, got)
			}
		}
		if len(info.Problems()) != 1 {
			t.Errorf("%s: problems %v", name, info.Problems())
		}
	}
}

func TestTypesThatContainThemselvesEnd(t *testing.T) {
	const firstChild = 11 + 12
	self := attr{debuginfo.AttrType, debuginfo.FormRef4, u32(firstChild)}
	for _, tag := range []debuginfo.Tag{
		debuginfo.TagTypedef, debuginfo.TagConstType, debuginfo.TagArrayType, debuginfo.TagStructureType,
		debuginfo.TagEnumerationType, debuginfo.TagSubroutineType, debuginfo.TagAtomicType,
	} {
		b := newBuilder(4)
		parts := slices.Repeat([]node{{tag: debuginfo.TagMember, attrs: []attr{self}}, {tag: debuginfo.TagFormalParameter, attrs: []attr{self}}}, 4)
		b.unit(nil, node{tag, []attr{self}, parts})
		looped := b.open(t).Units()[0].EntryAt(firstChild).AsType()
		size, _ := looped.Underlying().Size()
		if looped.Entry.Tag() != tag || size != 0 || looped.Align() != 1 || len(looped.Name()) > 1<<16 {
			t.Errorf("tag %#x: size %d, a name of %d bytes", tag, size, len(looped.Name()))
		}
	}
}

func TestNestingIsReadUpToItsLimit(t *testing.T) {
	for depth, problems := range map[int]int{1000: 0, 1100: 1} {
		b := newBuilder(4)
		call := b.code(inlined, "f", 0x10, 0x10)
		for range depth - 1 {
			call = b.code(inlined, "f", 0x10, 0x10, call)
		}
		b.unit(nil, b.code(function, "f", 0x10, 0x10, call))
		info := b.open(t)
		if frames := strings.Count(chainAt(info, 0x10), "f"); frames <= 1000 || len(info.Problems()) != problems {
			t.Errorf("depth %d: %d frames, problems %v", depth, frames, info.Problems())
		}
	}
}

func TestStridesAndTagRangesAreNotGuessed(t *testing.T) {
	b := newBuilder(4)
	b.unit(nil,
		node{tag: debuginfo.TagArrayType, attrs: []attr{{debuginfo.AttrByteStride, debuginfo.FormData1, []byte{8}}}},
		node{tag: debuginfo.TagStructureType, children: []node{{tag: debuginfo.TagVariantPart, children: []node{
			{tag: debuginfo.TagVariant, attrs: []attr{{debuginfo.AttrDiscrList, debuginfo.FormBlock1, []byte{2, 0, 7}}}},
			{tag: debuginfo.TagVariant},
		}}}},
	)
	types := slices.Collect(b.open(t).Units()[0].Root().Children())
	if kind := types[0].AsType().Elem().Kind; kind != debuginfo.KindUnknown {
		t.Errorf("a strided array has elements of kind %d", kind)
	}
	if variant := types[1].AsType().Variants().Select([]byte{7}); variant != nil {
		t.Errorf("a variant was chosen: %+v", variant)
	}
}
