package symbols

import (
	"slices"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/objfile"
)

// PrologueEnd returns where the function that holds an offset has set up its frame and stored
// its arguments. It reports false, and gives the first instruction, if the compiler marked no
// such place on the way that every call takes.
func (m *Module) PrologueEnd(offset objfile.CodeOffset) (objfile.CodeOffset, bool) {
	body, ok := m.Wasm.BodyAt(offset)
	if !ok {
		return offset, false
	}
	code := m.Wasm.Decode(body)
	first := code.End()
	lines := m.BodyLines(offset)
	marked := slices.IndexFunc(lines, func(line Line) bool { return line.Flags&debuginfo.RowPrologueEnd != 0 })
	if marked < 0 {
		return first, false
	}
	end := max(lines[marked].Start, first)
	if marked > 0 && marked+1 < len(lines) && lines[marked].Line == lines[0].Line && m.storesArgumentsLate(end) {
		end = lines[marked].End
	}
	// When Binaryen inlines, the callee's mark can land in a branch of its caller.
	if !m.isUnavoidable(body, end) {
		return first, false
	}
	return end, true
}

// storesArgumentsLate is true of Zig, which stores them in a row of their own after the mark.
func (m *Module) storesArgumentsLate(offset objfile.CodeOffset) bool {
	address, _, err := m.Addresses(offset)
	if err != nil {
		return false
	}
	if u := m.Info.UnitAt(address); u == nil || u.Language() != debuginfo.LanguageZig {
		return false
	}
	f := m.Info.FunctionAt(address)
	if f == nil {
		return false
	}
	params, _ := f.Entry.Params()
	return len(params) > 0
}
