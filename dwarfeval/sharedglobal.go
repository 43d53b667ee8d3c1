package dwarfeval

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/internal/qualified"
	"github.com/wasmscope/wasmscope/objfile"
)

// A dynamically linked module reaches a variable that other modules may also define through a
// global that it imports from GOT.mem, under the variable's symbol. The loader decides whose copy
// that is. DWARF knows only the module's own copy, which may be unused.

// sharedSymbols holds the indices of the globals that a module imports from GOT.mem.
type sharedSymbols struct {
	bySymbol map[string]uint32
	// statics lists the symbols of static locals by the local's name, since DWARF does not give their symbols.
	statics map[string][]string
}

func findSharedSymbols(wasm *objfile.Wasm) sharedSymbols {
	shared := sharedSymbols{map[string]uint32{}, map[string][]string{}}
	declared, _ := wasm.Interface() // A damaged module would not be running.
	for _, imported := range declared.Imports {
		if !imported.IsDataAddress() {
			continue
		}
		shared.bySymbol[imported.Name] = imported.Index
		if strings.HasPrefix(imported.Name, "_ZZ") {
			name := qualified.Last(demangle.Filter(imported.Name, demangle.MaxLength(16)))
			shared.statics[name] = append(shared.statics[name], imported.Name)
		}
	}
	return shared
}

// sharedGlobal returns the global that holds a variable's address, if the code finds it that way.
func (f *Frame) sharedGlobal(v Variable) (index uint32, isShared bool) {
	shared := f.program.shared()
	if len(shared.bySymbol) == 0 {
		return 0, false
	}
	if v.Kind == Global {
		index, isShared = shared.bySymbol[cmp.Or(v.entry.Attr(debuginfo.AttrLinkageName).Text(), v.entry.Name())]
		return index, isShared && v.entry.Flag(debuginfo.AttrExternal)
	}
	// A static local's place is one expression, which adds its address to the global that is the module's base.
	const opWasmLocation, globalByU32 = 0xed, 3
	if expression, _ := v.entry.Attr(debuginfo.AttrLocation).Block(); v.scope == nil || !bytes.HasPrefix(expression, []byte{opWasmLocation, globalByU32}) {
		return 0, false
	}
	// The symbol of a static local starts with that of its function, which has only a name if it is extern "C".
	function := v.scope.Call().Entry
	encoding := fmt.Sprint(len(function.Name()), function.Name())
	if symbol := function.Attr(debuginfo.AttrLinkageName).Text(); symbol != "" {
		encoding = strings.TrimPrefix(symbol, "_Z")
	}
	for _, symbol := range shared.statics[v.entry.Name()] {
		if strings.HasPrefix(symbol, "_ZZ"+encoding+"E") {
			return shared.bySymbol[symbol], true
		}
	}
	return 0, false
}

// sharedAddress reads a global that was imported from GOT.mem.
func (f *Frame) sharedAddress(global uint32) (uint64, error) {
	slot, err := f.machine.Global(global)
	if err == nil && slot.Lo == 0 {
		err = errors.New("the dynamic loader has not given it an address yet")
	}
	return slot.Lo, err
}

// missing says why a name has no value: its variable was removed, is another module's, or does not exist.
func (f *Frame) missing(name string) *Value {
	none := &Value{frame: f}
	if global, isShared := f.program.shared().bySymbol[name]; isShared {
		if address, err := f.sharedAddress(global); err == nil {
			return none.Nothing(name, fmt.Errorf("another module defines it, so its type is not known here; read it as *(TYPE *)%#x", address))
		}
	}
	for e := range f.program.module.Info.Find(debuginfo.NameRemovedVariable, name, f.unit) {
		return &Value{frame: f, Name: name, Type: e.Type(), Err: errRemoved}
	}
	return none.Nothing(name, notFound("no variable named "+name+" is in scope here"))
}

var errRemoved = errors.New("nothing uses it, so the linker removed it")
