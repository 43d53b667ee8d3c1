package debuginfo_test

import (
	"debug/dwarf"
	"slices"
	"testing"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/objfile"
)

func standardReader(t *testing.T, module *objfile.Wasm) *dwarf.Data {
	t.Helper()
	section := func(name string) []byte {
		b, _ := module.Custom(".debug_" + name).All()
		return b
	}
	data, err := dwarf.New(section("abbrev"), nil, nil, section("info"), section("line"), nil, section("ranges"), section("str"))
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"addr", "line_str", "str_offsets", "rnglists"} {
		if err := data.AddSection(".debug_"+name, section(name)); err != nil {
			t.Fatal(err)
		}
	}
	return data
}

// TestEntriesMatchTheStandardLibrary walks both readers in step.
func TestEntriesMatchTheStandardLibrary(t *testing.T) {
	for name, module := range map[string]*objfile.Wasm{
		"SQLite":  fixture.Wasm(t, fixture.Corpus(t, "sqlite-O2.wasm")),
		"DWARF 5": buildTypes(t, "-O2 -gdwarf-5"),
	} {
		t.Run(name, func(t *testing.T) {
			standard := standardReader(t, module).Reader()
			for _, u := range openSound(t, module).Units() {
				compareEntry(t, u.Root(), debuginfo.Entry{}, standard)
			}
			if extra, _ := standard.Next(); extra != nil {
				t.Errorf("missed the entry at %#x", extra.Offset)
			}
		})
	}
}

func compareEntry(t *testing.T, got, parent debuginfo.Entry, standard *dwarf.Reader) {
	want, err := standard.Next()
	if err != nil || uint64(want.Offset) != got.Offset() || uint16(want.Tag) != uint16(got.Tag()) || got.Parent() != parent {
		t.Fatalf("at %#x: want %+v (%v)", got.Offset(), want, err)
	}
	for _, field := range want.Field {
		if !sameValue(got.OwnAttr(debuginfo.Attr(field.Attr)), field) {
			t.Fatalf("at %#x: %+v differs", got.Offset(), field)
		}
	}
	for child := range got.Children() {
		compareEntry(t, child, got, standard)
	}
	if want.Children {
		if end, _ := standard.Next(); end.Tag != 0 {
			t.Fatalf("at %#x: missed the child at %#x", got.Offset(), end.Offset)
		}
	}
}

func sameValue(got debuginfo.Value, want dwarf.Field) bool {
	switch want.Class {
	case dwarf.ClassString:
		return got.Text() == want.Val
	case dwarf.ClassConstant:
		n, _ := got.Uint()
		return int64(n) == want.Val
	case dwarf.ClassAddress:
		address, _ := got.Address()
		return uint64(address) == want.Val
	case dwarf.ClassFlag:
		return got.Flag() == want.Val
	case dwarf.ClassReference:
		return dwarf.Offset(got.Entry().Offset()) == want.Val
	case dwarf.ClassExprLoc, dwarf.ClassBlock:
		block, _ := got.Block()
		return slices.Equal(block, want.Val.([]byte))
	}
	return got.Exists()
}
