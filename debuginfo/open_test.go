package debuginfo_test

import (
	"testing"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/objfile"
)

// openSound reads DWARF that must have no damage.
func openSound(t testing.TB, module *objfile.Wasm) *debuginfo.Info {
	t.Helper()
	info, err := debuginfo.Open(module.Custom, debuginfo.Options{Report: func(err error) { t.Error(err) }})
	if err != nil {
		t.Fatal(err)
	}
	return info
}

func buildTypes(t testing.TB, flags string) *objfile.Wasm {
	t.Helper()
	recipe := "$CC " + flags + " -c first.c second.c third.c\n$CXX " + flags + " -nostdlib -fno-rtti -Wl,--no-entry,--export=keep,--export=keep_c,--export=second,--export=third " +
		"types.cpp first.o second.o third.o -o app.wasm"
	return fixture.Wasm(t, fixture.Build(t, "testdata/types", recipe), "app.wasm")
}

func findOne(t *testing.T, info *debuginfo.Info, kind debuginfo.NameKind, name string) debuginfo.Entry {
	t.Helper()
	for e := range info.Find(kind, name, nil) {
		return e
	}
	t.Fatalf("%s was not found", name)
	return debuginfo.Entry{}
}
