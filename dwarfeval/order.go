package dwarfeval

import (
	"slices"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval/location"
)

// LLVM moves the code of an assignment past calls, either way, and moves the
// change of location with it. The variable then shows a value from before or
// after the paused line. The line table gives many such moves away.

// tenure is a stretch of code over which a piece of a variable keeps one value.
type tenure struct {
	debuginfo.Range
	onStack bool
}

// isOutOfOrder reports whether an assignment to the piece seems to have moved past the paused line.
func (f *Frame) isOutOfOrder(v Variable, list []debuginfo.Location, p sitePiece) bool {
	o := ordering{Frame: f, paused: f.line, declared: v.entry.Declared().Line}
	if o.paused == 0 {
		row, _ := f.program.module.Info.LineAt(f.address.low)
		next, _ := f.program.module.Info.LineAt(row.High)
		o.paused = f.lineInCall(next)
	}
	if o.paused == 0 || isConstant(v.Type()) {
		return false
	}
	for i, t := range tenures(list, p) {
		if i > 0 && t.Contains(f.address.low) && o.ranEarly(t, p.IsLiteral()) || t.Low > f.address.high && o.runsLate(t) {
			return true
		}
	}
	return false
}

// ordering compares the lines of a variable's assignments with the paused line.
type ordering struct {
	*Frame
	paused, declared int
}

// runsLate reports whether an assignment that has yet to run is on a line that has been passed.
func (o ordering) runsLate(t tenure) bool {
	line, _ := o.lineBefore(t.Low)
	// The step of a for loop is rightly late. Its line has had code already.
	return line >= o.declared && line < o.paused && line != 0 && !o.hasCode(line, o.function.Ranges[0].Low, o.address.low)
}

// ranEarly reports whether the assignment that began a tenure belongs after the paused line.
func (o ordering) ranEarly(t tenure, isLiteral bool) bool {
	line, at := o.lineBefore(t.Low)
	switch {
	case line > o.paused:
		// The head of a loop rightly comes round after its body. Its line has had code already.
		return !o.hasCode(o.paused, o.function.Ranges[0].Low, at)
	case line == 0:
		return false
	case isLiteral:
		// The counter of an unrolled loop, which stepped though the loop's test is still to come.
		return line > o.declared && o.hasCode(o.declared, o.address.low, t.High)
	}
	// The step of a for loop, in the midst of its body.
	previous, _ := o.lineBefore(at)
	return line < o.paused && previous > line && o.hasCode(line, o.address.low, t.High)
}

// tenures lists the ranges in which DWARF has a location for a piece's bits,
// joining those that merely continue: from the operand stack to a local, or
// because another piece moved.
func tenures(list []debuginfo.Location, p sitePiece) (all []tenure) {
	var previous sitePiece
	for _, l := range list {
		pieces, _ := piecesOf(l) // a damaged entry says nothing
		i := slices.IndexFunc(pieces, func(other sitePiece) bool { return other.offset == p.offset && !other.Empty() })
		if i < 0 {
			continue
		}
		onStack := slices.ContainsFunc(pieces[i].Slots(), func(s location.SlotID) bool { return s.Space == location.Operand })
		if n := len(all); n > 0 && all[n-1].High == l.Low && (all[n-1].onStack && !onStack || previous.Equal(pieces[i].Piece)) {
			all[n-1].High, all[n-1].onStack = l.High, onStack
		} else {
			all = append(all, tenure{l.Range, onStack})
		}
		previous = pieces[i]
	}
	return all
}

// lineBefore returns the last line of this call that has code just before an address, and where that code starts.
func (f *Frame) lineBefore(address debuginfo.Address) (int, debuginfo.Address) {
	const rowsWithoutLine = 2
	for range rowsWithoutLine + 1 {
		row, ok := f.program.module.Info.LineAt(address - 1)
		if !ok || !f.function.Contains(row.Low) {
			break
		}
		if address = row.Low; row.Line != 0 {
			return f.lineInCall(row), address
		}
	}
	return 0, address
}

// lineInCall returns the line of the frame's call that a row belongs to, or 0.
func (f *Frame) lineInCall(row debuginfo.Line) int {
	line, call := row.Line, f.scope.Call()
	for s := f.program.module.Info.ScopeAt(row.Low); s != nil; s = s.Parent {
		if s == call {
			return line
		}
		if s.IsCall() {
			line = s.Entry.CallSite().Line
		}
	}
	return 0
}

func (f *Frame) hasCode(line int, from, to debuginfo.Address) bool {
	for row := range f.program.module.Info.LinesIn(debuginfo.Range{Low: from, High: to}) {
		if row.Line == line && f.lineInCall(row) == line {
			return true
		}
	}
	return false
}
