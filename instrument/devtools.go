package instrument

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/wasmscope/wasmscope/objfile"
)

// DevTools gives a module to a language plugin only if the module has debug information or says where that is.
// So beside DevTools, each module that is added to a page names a mark in place of a debug file.
const (
	// MarkScheme starts every mark.
	MarkScheme = "wasmscope:"
	// HaltMark is that of the module in [WasmHalt].
	HaltMark = MarkScheme + "halt"

	haltModuleName = "wasmscope-halt"
)

// AddMark makes a module name a mark as its debug file.
func AddMark(module *objfile.Output, mark string) {
	module.AddVector("external_debug_info", []byte(mark))
}

// IsMark reports whether what a module names as its debug file is a mark.
func IsMark(debugURL string) bool { return strings.HasPrefix(debugURL, MarkScheme) }

// IsHaltModule reports whether V8's URL for a script is that of the module in [WasmHalt].
func IsHaltModule(url string) bool { return strings.HasPrefix(url, "wasm://wasm/"+haltModuleName+"-") }

// WasmHalt returns JavaScript to run in place of [Halt] beside DevTools, and the offset at which its module needs
// a breakpoint. DevTools opens any JavaScript that pauses, but a plugin can keep a module out of the editor.
func WasmHalt() (source string, breakAt objfile.FileOffset) {
	const one, functionType, bodySize = 1, 0x60, 4
	// V8 holds a module at its first instruction, and may then miss a breakpoint there.
	body := []byte{one, bodySize, 0, byte(objfile.OpNop), byte(objfile.OpNop), byte(objfile.OpEnd)}
	module := objfile.NewOutput()
	module.Add(objfile.SectionType, "", objfile.FromBytes([]byte{one, functionType, 0, 0}))
	module.Add(objfile.SectionFunction, "", objfile.FromBytes([]byte{one, 0}))
	module.Add(objfile.SectionExport, "", objfile.FromBytes(encodeExports([]objfile.Export{{Name: "halt", Kind: objfile.ExternFunction}})))
	module.Add(objfile.SectionCode, "", objfile.FromBytes(body))
	breakAt = objfile.FileOffset(module.Size() - 2)
	addModuleName(&module, haltModuleName)
	AddMark(&module, HaltMark)
	bytes, _ := io.ReadAll(module.Reader()) // All of it is in memory.
	base64, _ := json.Marshal(bytes)
	// It is compiled at its first use, since a frame that runs no WebAssembly may forbid that.
	return fmt.Sprintf(`void (({ Instance, Module }, halt) => Reflect.defineProperty(globalThis, Symbol.for('wasmscope.halt'), {
  value: () => (halt ??= new Instance(new Module(Uint8Array.fromBase64(%s))).exports.halt)(),
}))(WebAssembly)`, base64), breakAt
}
