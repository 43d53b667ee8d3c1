package debugger

import (
	"fmt"
	"strings"

	"github.com/wasmscope/wasmscope/objfile"
)

// OffsetLocation returns the location of a breakpoint at an offset in the module with a name, such as
// "side.wasm+0x1a4". With no name it means that offset in every module.
func OffsetLocation(module string, offset objfile.FileOffset) string {
	return strings.TrimPrefix(fmt.Sprintf("%s+%#x", module, int64(offset)), "+")
}

// cutOffset takes apart what OffsetLocation wrote.
func cutOffset(location string) (module, digits string, ok bool) {
	plus := strings.LastIndexByte(location, '+')
	digits, ok = strings.CutPrefix(strings.ToLower(location[plus+1:]), "0x")
	return location[:max(plus, 0)], digits, ok
}
