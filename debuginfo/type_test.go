package debuginfo_test

import (
	"encoding/binary"
	"slices"
	"testing"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/internal/fixture"
)

var typeBuilds = []string{"-gdwarf-2", "-gdwarf-4", "-gdwarf-5", "-gdwarf-5 -gsimple-template-names", "-gdwarf-5 -fdebug-types-section"}

func TestTypesAreSpeltAndMeasuredAsInTheSource(t *testing.T) {
	for _, flags := range typeBuilds {
		info := openSound(t, buildTypes(t, flags))
		for _, want := range []struct {
			name, declaration string
			size, align       int64
		}{
			{"pointers", "const char *const *pointers", 4, 4},
			{"grid", "int grid[2][3]", 24, 4},
			{"row", "int (*row)[3]", 4, 4},
			{"callback", "int (*callback)(const char *, ...)", 4, 4},
			{"handlers", "void (*handlers[4])(int)", 16, 4},
			{"to_field", "int outer::Holder::*to_field", 4, 4},
			{"to_method", "int (outer::Holder::*to_method)(char)", 8, 4},
			{"box", "outer::v1::Box<short, 3> box", 6, 2},
			{"plain", "volatile outer::Plain plain", 4, 4},
			{"packed", "Packed packed", 6, 0},
			{"extended", "long double extended", 16, 16},
			{"complex_number", "complex complex_number", 8, 4},
			{"Holder::shared", "int outer::Holder::shared", 4, 4},
		} {
			e := findOne(t, info, debuginfo.NameVariable, want.name)
			size, _ := e.Type().Size()
			if got := e.Type().Declare(e.QualifiedName()); got != want.declaration || size != want.size || want.align != 0 && e.Type().Align() != want.align {
				t.Errorf("%s: got %q, size %d, align %d; want %+v", flags, got, size, e.Type().Align(), want)
			}
		}
	}
}

func TestBothBitFieldEncodings(t *testing.T) {
	for _, flags := range typeBuilds {
		var got [][2]int64
		for _, m := range findOne(t, openSound(t, buildTypes(t, flags)), debuginfo.NameType, "Packed").AsType().Members() {
			got = append(got, [2]int64{m.BitOffset, m.BitSize})
		}
		if want := [][2]int64{{0, 0}, {8, 30}, {38, 7}}; !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", flags, got, want)
		}
	}
}

func TestEnumeratorsKeepTheirSign(t *testing.T) {
	info := openSound(t, buildTypes(t, "-g"))
	var got []int64
	for _, name := range []string{"Plain", "Scoped"} {
		for _, e := range findOne(t, info, debuginfo.NameType, name).AsType().Enumerators() {
			got = append(got, int64(binary.LittleEndian.Uint64(e.Value[:])), int64(e.Value[15]))
		}
	}
	if want := []int64{-2, 0xff, 200, 0, -1, 0}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestFindMatchesNamesAsTheSourceWould(t *testing.T) {
	info := openSound(t, buildTypes(t, "-g"))
	for _, c := range []struct {
		kind  debuginfo.NameKind
		name  string
		found bool
	}{
		{debuginfo.NameType, "outer::Box<short,3>", true},
		{debuginfo.NameType, "::outer::v1::Box", true},
		{debuginfo.NameType, "Box<short, 4>", false},
		{debuginfo.NameType, "::Holder", false},
		{debuginfo.NameEnumerator, "outer::Below", true},
		{debuginfo.NameEnumerator, "Plain::Below", true},
		{debuginfo.NameEnumerator, "Scoped::Top", true},
		{debuginfo.NameEnumerator, "outer::Top", false},
		{debuginfo.NameVariable, "unused_global", false},
	} {
		if found := len(slices.Collect(info.Find(c.kind, c.name, nil))) > 0; found != c.found {
			t.Errorf("%s: found is %v", c.name, found)
		}
	}
}

func TestCDeclarationIsCompletedOnlyIfAllUnitsAgree(t *testing.T) {
	info := openSound(t, buildTypes(t, "-g"))
	for name, incomplete := range map[string]bool{"agreed": false, "disputed": true} {
		if got := findOne(t, info, debuginfo.NameVariable, name).Type().Elem().Underlying().IsIncomplete(); got != incomplete {
			t.Errorf("*%s: incomplete is %v", name, got)
		}
	}
	for name, want := range map[string]bool{"Agreed": true, "Disputed": false} {
		if _, known := info.FindType(name, nil).Size(); known != want {
			t.Errorf("the size of %s is known: %v", name, known)
		}
	}
}

func TestALambdaIsNamedAndFoundAsOne(t *testing.T) {
	dir := fixture.BuildFiles(t, map[string]string{"a.cpp": `
		class { public: int get() { return 2; } } nameless;
		extern "C" int keep(int n) { return [n] { return n; }() + nameless.get(); }`,
	}, "$CXX -g -nostdlib -Wl,--no-entry,--export=keep a.cpp -o a.wasm")
	info := openSound(t, fixture.Wasm(t, dir, "a.wasm"))
	for typed, want := range map[string]string{
		"keep::operator()":           "keep::(lambda)::operator()",
		"keep::(lambda)::operator()": "keep::(lambda)::operator()",
		"get":                        "(anonymous class)::get",
	} {
		e := findOne(t, info, debuginfo.NameFunction, typed)
		if got := e.QualifiedName(); got != want || !e.Declaration().Parent().AsType().IsAnonymous() {
			t.Errorf("%s is named %s, want %s in an anonymous type", typed, got, want)
		}
	}
}
