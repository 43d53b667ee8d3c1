package symbols

import (
	"slices"
	"sort"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/objfile"
)

// rewrittenCode is a function that Binaryen wrote, with the rows that it kept.
type rewrittenCode struct {
	code  []expression
	lines []Line
	// optimised says that the compiler optimised the function. It then leaves some
	// instructions without a line, and marks only some changes of line as statements.
	optimised  bool
	hasInlined bool
}

// findInheritedLines lists the code of a function that may have lost its own row, and so shows
// the line of the code before it.
func (m *Module) findInheritedLines(body objfile.Body, function *debuginfo.Function) (unsure []Span) {
	f := rewrittenCode{
		code: m.readExpressions(body), lines: m.BodyLines(body.Start), hasInlined: len(function.Calls()) > 1,
		optimised: m.wasOptimised(function),
	}
	intact := !f.optimised && isUnsimplified(f.code)
	for row, line := range f.lines {
		start := sort.Search(len(f.code), func(i int) bool { return f.code[i].Start >= line.Start })
		switch {
		case start > 0 && f.code[start-1].op == objfile.OpBlock:
			// LLVM starts no row here. Binaryen brings one here from the end of a block that it merged.
			unsure = append(unsure, line.Span)
		case intact, !f.optimised && f.continuesInNext(row) && f.isStraight(start, line.End):
		case line.Start == body.Start: // the function's own row, which is meant only for the prologue
			unsure = append(unsure, line.Span)
		default:
			unsure = f.appendUnsure(unsure, row, start)
		}
	}
	return mergeSpans(unsure)
}

// wasOptimised reports whether the compiler optimised a function. Only clang says so. Without
// optimisation, Rust and Zig give most variables of a unit one place for the whole call.
func (m *Module) wasOptimised(function *debuginfo.Function) bool {
	if function.Entry.Flag(debuginfo.AttrGNUAllCallSites) || function.Entry.Flag(debuginfo.AttrCallAllCalls) {
		return true
	}
	unit := function.Entry.Unit()
	return m.optimisedUnits.get(unit, func() bool {
		const enough = 200
		var count variableCount
		for _, f := range unit.Functions() {
			if count.add(f.Scope()); count.fixed+count.moving >= enough {
				break
			}
		}
		return 3*count.moving >= count.fixed
	})
}

// variableCount counts variables by whether they have one place for their whole scope.
type variableCount struct{ fixed, moving int }

func (c *variableCount) add(scope *debuginfo.Scope) {
	for e := range scope.Entry.Children() {
		if e.Tag() != debuginfo.TagVariable && e.Tag() != debuginfo.TagFormalParameter {
			continue
		}
		if _, fixed := e.OwnAttr(debuginfo.AttrLocation).Block(); fixed {
			c.fixed++
		} else {
			c.moving++
		}
	}
	for _, child := range scope.Children {
		c.add(child)
	}
}

// appendUnsure examines a row, which starts at an instruction. Binaryen moves the computation of
// a value to the local.get that read it, and the row of that local.get is lost. So a later
// instruction is safe only if the row starts among its own operands, and those were not moved
// there: they are plain reads and constants, or the row holds them all.
func (f *rewrittenCode) appendUnsure(unsure []Span, row, start int) []Span {
	onlyBlocks, onlyLeaves := true, true
	inPlace := !f.hasInlined && !f.followsLostRow(row)
	for i := start; i < len(f.code) && f.code[i].Start < f.lines[row].End; i++ {
		in := f.code[i]
		operands := f.code[in.first].Start
		// The row at a call's first argument is the call's own only if the call starts on that line.
		holdsAll := in.first == start && (f.optimised || !in.op.IsCall())
		ownsRow := in.first <= start && f.isOneLine(operands, row) &&
			(onlyLeaves || inPlace && in.complete && (holdsAll || f.followsLineAbove(operands, row)))
		if !ownsRow && !onlyBlocks {
			unsure = append(unsure, in.Span)
		}
		onlyBlocks = onlyBlocks && (in.op == objfile.OpBlock || in.op == objfile.OpLoop)
		onlyLeaves = onlyLeaves && in.first == i && !in.op.IsCall()
		inPlace = inPlace && in.op != objfile.OpLocalTee
	}
	return unsure
}

// continuesInNext reports whether no other line came between a row and the next. Without
// optimisation, LLVM marks a row as a statement whenever its line differs from the one before.
func (f *rewrittenCode) continuesInNext(row int) bool {
	return row+1 < len(f.lines) && sameLine(f.lines[row], f.lines[row+1]) && f.lines[row+1].Flags&debuginfo.RowIsStmt == 0
}

// isStraight reports whether no branch ends between an instruction and an offset. Binaryen reorders branches, and
// may put one that lost its rows between two rows of another.
func (f *rewrittenCode) isStraight(start int, end objfile.CodeOffset) bool {
	for i := start; i < len(f.code) && f.code[i].End < end; i++ {
		if op := f.code[i].op; op == objfile.OpEnd || op == objfile.OpElse {
			return false
		}
	}
	return true
}

// followsLostRow reports whether the next row's statement mark was set for another predecessor.
func (f *rewrittenCode) followsLostRow(row int) bool {
	return row+1 < len(f.lines) && sameLine(f.lines[row], f.lines[row+1]) == (f.lines[row+1].Flags&debuginfo.RowIsStmt != 0)
}

// followsLineAbove reports whether the unoptimised code before an offset comes from the line
// above a row's. That leaves no room for a call whose arguments start on the line below it.
func (f *rewrittenCode) followsLineAbove(offset objfile.CodeOffset, row int) bool {
	line := f.lines[row]
	for row > 0 && (f.lines[row].Start >= offset || sameLine(f.lines[row], line)) {
		row--
	}
	return !f.optimised && f.lines[row].File == line.File && f.lines[row].Line == line.Line-1
}

// isOneLine reports whether the code from an offset up to a row all has that row's line.
func (f *rewrittenCode) isOneLine(from objfile.CodeOffset, row int) bool {
	for _, line := range slices.Backward(f.lines[:row]) {
		if line.End <= from {
			break
		} else if !sameLine(line, f.lines[row]) {
			return false
		}
	}
	return true
}

func sameLine(a, b Line) bool { return a.Line == b.Line && a.File == b.File }

// expression is an instruction, with the run of instructions before it that compute its operands.
type expression struct {
	Span
	op    objfile.Opcode
	local uint32
	first int // the index of the first instruction of that run, or its own
	// complete is false if an operand comes out of a block, and so is not in the run.
	complete bool
}

func (m *Module) readExpressions(body objfile.Body) (code []expression) {
	var operands []int
	for d := m.Wasm.Decode(body); d.Next(); {
		in := expression{Span{d.Offset, d.End()}, d.Op, d.Index(), len(code), true}
		pops, pushes, fixed := m.Wasm.StackEffect(d.Op, d.Index())
		if d.Op == objfile.OpBrIf || d.Op == objfile.OpIf || d.Op == objfile.OpBrTable {
			pops = 1 // the condition, at least
		}
		in.complete = pops <= len(operands)
		if taken := min(pops, len(operands)); taken > 0 {
			in.first, operands = operands[len(operands)-taken], operands[:len(operands)-taken]
		}
		if !fixed || pushes > 1 {
			operands = operands[:0]
		} else if pushes == 1 {
			operands = append(operands, in.first)
		}
		code = append(code, in)
	}
	return code
}

// isUnsimplified reports whether code still reads a local straight after setting it. Binaryen's
// optimiser turns that into local.tee, so it has removed nothing from such code.
func isUnsimplified(code []expression) (found bool) {
	for i, in := range code {
		if in.op == objfile.OpLocalTee {
			return false
		}
		found = found || i > 0 && in.op == objfile.OpLocalGet && code[i-1].op == objfile.OpLocalSet && code[i-1].local == in.local
	}
	return found
}
