package symbols

import (
	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/objfile"
)

// Why a frame is uncertain.
const (
	doubtLine    = "wasm-opt kept no line for this instruction, so this is the line of the code before it"
	doubtCalls   = "wasm-opt damaged the record of which inlined calls this code belongs to"
	doubtNoLine  = "wasm-opt kept no line for this instruction, and may have lost inlined calls with it"
	doubtFolded  = "wasm-opt may have merged the same code from several lines here, and kept only one of them"
	doubtShifted = "wasm-opt misread the lines of this function"
	doubtGarbled = "wasm-opt misread the line table, which has discriminators, so most lines are lost"
)

// markRewritten marks the frames at an instruction whose DWARF Binaryen may have left wrong.
func (m *Module) markRewritten(frames []Frame, body objfile.Body, offset objfile.CodeOffset, address debuginfo.Address) {
	if len(frames) == 0 || frames[0].Scope == nil {
		return
	}
	table := frames[0].Scope.Entry.Unit().Lines()
	function := m.Info.FunctionAt(address)
	if !table.IsRewritten() || function == nil {
		return
	}
	row, hasRow := m.Info.LineAt(address)
	// A row is not believed past the edge of an inlined call.
	if hasRow && function.CallAt(row.Low) != function.CallAt(address) {
		hasRow, frames[0].Line, frames[0].Column = false, 0, 0
		frames[0].File = m.Path(frames[0].Scope.Call().Entry.Declared().File)
	}
	var doubt string
	switch {
	case !hasRow && table.IsGarbled():
		doubt = doubtGarbled
	case hasRow && m.hasShiftedLines(body, function):
		doubt, frames[0].Line, frames[0].Column = doubtShifted, 0, 0
	case !hasRow && len(function.Calls()) > 1:
		doubt = doubtNoLine
	case hasRow && !m.keepsItsLine(body, function, offset):
		doubt = doubtLine
	case function.IsGuessed(address):
		doubt = doubtCalls
	case hasRow && Covers(m.foldedCode.get(body.Ordinal, func() []Span { return m.findFoldedCode(body, function) }), offset):
		doubt = doubtFolded
	}
	for i := range frames {
		frames[i].Uncertain, frames[i].Doubt = doubt != "", doubt
	}
}

// hasShiftedLines reports whether Binaryen has added another function's last line to each line of this one. The
// line table finds that out by itself, except in a function that has no prologue.
func (m *Module) hasShiftedLines(body objfile.Body, function *debuginfo.Function) bool {
	const longestOpening = 60 // lines from a function's name to its first statement
	lines, declared := m.BodyLines(body.Start), function.Entry.Declared()
	return len(lines) > 0 && lines[0].Start != body.Start && len(function.Calls()) == 1 &&
		lines[0].File == m.Path(declared.File) && lines[0].Line > declared.Line+longestOpening
}

// keepsItsLine reports whether the row that covers an instruction was surely written for it.
func (m *Module) keepsItsLine(body objfile.Body, function *debuginfo.Function, offset objfile.CodeOffset) bool {
	unsure := m.inheritedLines.get(body.Ordinal, func() []Span { return m.findInheritedLines(body, function) })
	return !Covers(unsure, offset)
}
