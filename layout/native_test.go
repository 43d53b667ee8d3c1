//go:build linux

package layout

import (
	"testing"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/objfile"
)

// Tuned for GDB, DWARF 4 has the older encoding of bit-fields.
func TestRandomNativeProgramsAgreeOnTheirPadding(t *testing.T) {
	const recipe = "clang++-22 -w -gdwarf-4 -ggdb -fstandalone-debug -fno-rtti -nostdlib++ program.cpp -o program && ./program > printed"
	checkRandomPrograms(t, recipe, func(t testing.TB, path ...string) *debuginfo.Info {
		file, err := objfile.OpenELF(objfile.FromBytes(fixture.Read(t, path...)))
		if err != nil {
			t.Fatal(err)
		}
		return readInfo(t, file.DebugSection)
	})
}
