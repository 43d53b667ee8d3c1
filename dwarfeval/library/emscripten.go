package library

import (
	"fmt"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval"
)

const emscriptenVal = "emscripten::val"

// reservedHandles are the enumerators of the handles that need no entry in the glue's table.
// Their numbers differ between releases.
var reservedHandles = [...]struct{ enumerator, text string }{
	{"_EMVAL_UNDEFINED", "undefined"}, {"_EMVAL_NULL", "null"}, {"_EMVAL_TRUE", "true"}, {"_EMVAL_FALSE", "false"},
}

// formatVal shows an emscripten::val. Any value but the reserved ones lives in JavaScript, so this gives its handle.
func formatVal(v *Value) *Content {
	member := v.Field("handle")
	handle, err := member.Uint()
	switch {
	case !member.Exists():
		return nil
	case err != nil:
		return dwarfeval.ErrorContent(err)
	case handle == 0:
		return dwarfeval.EmptyContent("(moved from)")
	}
	unit := v.Type.Underlying().Entry.Unit()
	for _, reserved := range reservedHandles {
		for e := range unit.Info().Find(debuginfo.NameEnumerator, reserved.enumerator, unit) {
			if number, _ := e.Uint(debuginfo.AttrConstValue); number == handle {
				return dwarfeval.TextContent(reserved.text)
			}
			break
		}
	}
	return dwarfeval.TextContent(fmt.Sprintf("Emval.toValue(%d)", handle))
}
