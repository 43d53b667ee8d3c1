package dwarfeval

import (
	"slices"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval/flow"
	"github.com/wasmscope/wasmscope/objfile"
)

// doubtLocal asks the program to confirm that a local is a variable's present
// value: an earlier line made it, this line or a later one reads it for this
// variable, and no line in between is missing.
func (f *Frame) doubtLocal(code *flow.Function, v Variable, local uint32, reassigned bool) string {
	readers := code.Readers(local, f.offset)
	isToCome := func(at objfile.CodeOffset) bool { return f.lineOf(at) >= f.line }
	writes := code.LastWrites(local, f.offset)
	switch {
	case f.line == 0 || !slices.ContainsFunc(readers, isToCome) || len(writes) == 0 && !code.Uses(local):
		return doubtUnused
	case len(writes) > 1 || reassigned && slices.ContainsFunc(readers, func(at objfile.CodeOffset) bool { return !isToCome(at) }):
		return doubtReassigned
	case f.isShared(v, local, writes):
		return doubtShared
	}
	since := v.entry.Declared().Line
	if len(writes) > 0 && (v.Kind != Argument || v.scope == f.function || v.scope.Contains(f.addressOf(writes[0].Maker))) {
		if since = f.lineOf(writes[0].Maker); since == 0 || since >= f.line {
			return doubtEarly
		}
	}
	// At a function's breakpoint nothing has run, whichever line comes first.
	if f.isPastPrologue() && f.skipsLineAfter(since) {
		return doubtSkipped
	}
	return ""
}

// isShared reports whether another variable of the call has come to live in a local since it was written.
func (f *Frame) isShared(v Variable, local uint32, writes []flow.Write) bool {
	return slices.ContainsFunc(f.program.surveyOf(f.function).bindings[local], func(b binding) bool {
		// A local variable's lone location does not say where it starts.
		isStale := len(writes) > 0 && b.Contains(f.addressOf(writes[0].Offset)) &&
			(b.Range != debuginfo.Everywhere || b.variable.Tag() == debuginfo.TagFormalParameter)
		return b.variable != v.entry && b.call == v.scope.Call() && b.Contains(f.address.low) && !isStale
	})
}

// skipsLineAfter reports whether a line between that one and the paused line has
// neither a declaration nor code before this instruction. It may be a comment,
// but it may as well be an assignment that the optimiser dropped or put off.
func (f *Frame) skipsLineAfter(since int) bool {
	for line := since + 1; line < f.line; line++ {
		if !f.linesSeen()[line] {
			return true
		}
	}
	return false
}

func (f *Frame) listLinesSeen() map[int]bool {
	seen := map[int]bool{}
	for _, v := range f.Variables() {
		seen[v.entry.Declared().Line] = true
	}
	for row := range f.program.module.Info.LinesIn(debuginfo.Range{Low: f.function.Ranges[0].Low, High: f.address.low}) {
		seen[f.lineInCall(row)] = true
	}
	return seen
}

// addressOf returns an instruction's address, or 0 if that is not certain.
func (f *Frame) addressOf(offset objfile.CodeOffset) debuginfo.Address {
	if address, err := f.program.candidatesAt(offset); err == nil && address.low == address.high {
		return address.low
	}
	return 0
}

// lineOf returns the line of the frame's call that an instruction belongs to, or 0.
func (f *Frame) lineOf(offset objfile.CodeOffset) int {
	row, _ := f.program.module.Info.LineAt(f.addressOf(offset))
	return f.lineInCall(row)
}

func (f *Frame) lineInCall(row debuginfo.Line) int {
	line, call := row.Line, f.scope.Call()
	for s := f.program.module.Info.ScopeAt(row.Low); s != nil && line != 0; s = s.Parent {
		if s == call {
			return line
		}
		if s.IsCall() {
			line = s.Entry.CallSite().Line
		}
	}
	return 0
}
