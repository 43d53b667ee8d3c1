package symbols

import (
	"strings"

	"github.com/ianlancetaylor/demangle"
	"github.com/wasmscope/wasmscope/internal/qualified"
	"github.com/wasmscope/wasmscope/objfile"
)

// BodyName returns a function's name from the name section or the exports, demangled and
// without parameters; "" if it has none.
func (m *Module) BodyName(body objfile.Body) string {
	return m.FunctionName(m.Wasm.FunctionIndex(body))
}

// FunctionName is BodyName for a function index, which may be an import's.
func (m *Module) FunctionName(index uint32) string {
	if name := m.SymbolName(index); name != "" {
		return plainName(name)
	}
	iface, _ := m.Wasm.Interface()
	for _, export := range iface.Exports {
		if export.Kind == objfile.ExternFunction && export.Index == index {
			return plainName(export.Name)
		}
	}
	return ""
}

// SymbolName returns a function's entry in the name section, which may be left only in the debug file.
func (m *Module) SymbolName(index uint32) string {
	if name := m.Wasm.Names().Function(index); name != "" || m.DebugWasm == nil {
		return name
	}
	return m.DebugWasm.Names().Function(index)
}

// withoutTurbofish spells Rust's twice::<i32> as DWARF does, twice<i32>. The scope of an impl block stays.
var withoutTurbofish = strings.NewReplacer("::<impl ", "::<impl ", "::<", "<")

// plainName turns a symbol, which the linker may have demangled already, into a qualified name.
func plainName(symbol string) string {
	const maxLengthLog2 = 16
	name := demangle.Filter(symbol, demangle.NoParams, demangle.MaxLength(maxLengthLog2))
	if name == symbol {
		name = qualified.WithoutSignature(name)
	}
	name = withoutTurbofish.Replace(name)
	const rustHash = len("::h0123456789abcdef")
	if cut := len(name) - rustHash; cut > 0 && strings.HasPrefix(name[cut:], "::h") && strings.Trim(name[cut+3:], "0123456789abcdef") == "" {
		return name[:cut]
	}
	return name
}
