package trust

import (
	"slices"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval/trust/flow"
	"github.com/wasmscope/wasmscope/objfile"
)

// doubtLocal asks the program to confirm that a variable still has its first
// value: this line or a later one reads it, and no line since its declaration is missing.
func (f *Frame) doubtLocal(code *flow.Function, v Variable, local uint32, reassigned bool) string {
	readers := code.Readers(local, f.offset)
	isToCome := func(at objfile.CodeOffset) bool { return f.lineOf(at) >= f.line }
	switch {
	case f.line == 0 || !slices.ContainsFunc(readers, isToCome) || code.Untouched(local, f.offset) && !code.Uses(local):
		return doubtUnused
	case reassigned && (f.isInCallee || slices.ContainsFunc(readers, func(at objfile.CodeOffset) bool { return !isToCome(at) })):
		// An inlined callee can assign to it through a pointer, and all its code counts as one line.
		return doubtReassigned
	case (f.isPastPrologue() || code.IsAsyncified()) && f.skipsLineAfter(v.Entry.Declared().Line):
		// At a function's breakpoint nothing has run, whichever line comes first. Asyncify can leave that breakpoint on a call.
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
		return b.variable != v.Entry && b.call == v.Scope.Call() && b.Contains(f.address.low) && !isStale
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
	for _, scope := range f.Scopes() {
		for _, e := range DeclaredIn(scope.Entry) {
			seen[e.Declared().Line] = true
		}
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
