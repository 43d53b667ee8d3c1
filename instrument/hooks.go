package instrument

import (
	"io"
	"strings"

	"github.com/wasmscope/wasmscope/objfile"
)

// hook is a function of the agent's that added code calls. It is also that function's slot in an added table:
// an import would change the index of every function.
type hook int

const (
	hookBeforeWrite hook = iota
	hookAfterWrite
	hookCrossed
	hookAccess
	hookRange
	hookStack
	hookExit
	hookAllocate
	hookAllocateZeroed
	hookAllocateInto
	hookReallocate
	hookFree
	hookUsableSize
	hookCount
)

// hookNames are the names in agent/protocol.ts, by slot.
var hookNames = [hookCount]string{
	"beforeWrite", "afterWrite", "crossed", "access", "range", "stack", "exit",
	"allocate", "allocateZeroed", "allocateInto", "reallocate", "free", "usableSize",
}

// hookParams is how many numbers each hook takes. They are all f64, which holds an address of either width and
// reaches JavaScript without a BigInt.
const hookParams = 4

// hooks calls into the agent.
type hooks struct{ table, signature uint32 }

func newHooks(r *rewriter) hooks {
	const funcref, noMaximum = 0x70, 0
	f := objfile.F64
	h := hooks{
		table:     r.tables.add([]byte{funcref, noMaximum, byte(hookCount)}),
		signature: r.addType(types{f, f, f, f}, types{f}),
	}
	r.export("hooks", objfile.ExternTable, h.table)
	return h
}

// call calls a hook whose first few arguments are on the stack, and leaves its result there.
func (h hooks) call(code *assembler, which hook, given int) *assembler {
	for range hookParams - given {
		code.f64(0)
	}
	return code.i32(uint64(which)).op(objfile.OpCallIndirect).number(uint64(h.signature)).number(uint64(h.table))
}

// addRelay adds a function that passes so many addresses to a hook. Calling it takes fewer bytes than calling the hook.
func (r *rewriter) addRelay(which hook, count int) uint32 {
	code := r.newCode()
	var params types
	for i := range uint32(count) {
		code.get(i).math(toNumber)
		params = append(params, r.address)
	}
	return r.addFunction(params, nil, nil, r.hooks.call(code, which, count).op(objfile.OpDrop))
}

func (r *rewriter) newCode() *assembler { return &assembler{address: r.address} }

// hookModule returns a module that imports each hook and exports it again. A table takes only such functions.
func hookModule() []byte {
	var a additions
	a.typeIndices = map[string]uint32{}
	f := objfile.F64
	signature := a.addType(types{f, f, f, f}, types{f})
	var imports vector
	for _, name := range hookNames {
		entry := objfile.AppendVector(objfile.AppendVector(nil, []byte("hooks")), []byte(name))
		index := imports.add(append(entry, byte(objfile.ExternFunction), byte(signature)))
		a.exports = append(a.exports, objfile.Export{Name: name, Kind: objfile.ExternFunction, Index: index})
	}
	module := objfile.NewOutput()
	module.Add(objfile.SectionType, "", objfile.FromBytes(append([]byte{byte(a.types.count)}, a.types.bytes...)))
	module.Add(objfile.SectionImport, "", objfile.FromBytes(append([]byte{byte(imports.count)}, imports.bytes...)))
	module.Add(objfile.SectionExport, "", objfile.FromBytes(encodeExports(a.exports)))
	addModuleName(&module, hookModuleName)
	bytes, _ := io.ReadAll(module.Reader()) // All of it is in memory.
	return bytes
}

// addModuleName gives a module the name from which V8 makes its URL.
func addModuleName(module *objfile.Output, name string) {
	const subsection = 0
	module.Add(objfile.SectionCustom, "name", objfile.FromBytes(objfile.AppendVector([]byte{subsection}, objfile.AppendVector(nil, []byte(name)))))
}

const hookModuleName = "wasmscope-hooks"

// IsHookModule reports whether V8's URL for a script is that of the agent's own module.
func IsHookModule(url string) bool { return strings.HasPrefix(url, "wasm://wasm/"+hookModuleName+"-") }
