package symbols

import (
	"slices"

	"github.com/wasmscope/wasmscope/objfile"
)

// reach follows, through one pass over a body, whether the current instruction can be reached
// without passing a gate. Structured control flow makes one pass enough: a backward branch
// cannot open a loop that was closed on entry.
type reach struct {
	open   bool
	blocks []reachBlock
}

type reachBlock struct {
	op          objfile.Opcode
	openAtStart bool
	openAtEnd   bool // by a branch, or from an earlier arm
}

// before moves the state to an instruction, and after past it. A gate between the two closes it.
func (r *reach) before(op objfile.Opcode) {
	if len(r.blocks) == 0 {
		return
	}
	top := &r.blocks[len(r.blocks)-1]
	switch op {
	case objfile.OpElse, objfile.OpCatch, objfile.OpCatchAll:
		top.openAtEnd = top.openAtEnd || r.open
		r.open, top.op = top.openAtStart, op
	case objfile.OpEnd, objfile.OpDelegate:
		r.open = r.open || top.openAtEnd || top.op == objfile.OpIf && top.openAtStart
		r.blocks = r.blocks[:len(r.blocks)-1]
	}
}

func (r *reach) after(in *objfile.Instruction) {
	for label := range in.Labels() {
		if i := len(r.blocks) - 1 - int(label); i >= 0 && r.blocks[i].op != objfile.OpLoop {
			r.blocks[i].openAtEnd = r.blocks[i].openAtEnd || r.open
		}
	}
	if in.Op.OpensBlock() {
		r.blocks = append(r.blocks, reachBlock{op: in.Op, openAtStart: r.open})
	} else if !in.Op.FallsThrough() && !isStructure(in.Op) {
		r.open = false
	}
}

// isStructure reports whether an instruction only shapes the code. V8 does not stop on these,
// or not when it gets there by a branch.
func isStructure(op objfile.Opcode) bool {
	switch op {
	case objfile.OpBlock, objfile.OpLoop, objfile.OpElse, objfile.OpEnd, objfile.OpTry, objfile.OpTryTable,
		objfile.OpCatch, objfile.OpCatchAll, objfile.OpDelegate:
		return true
	}
	return false
}

// entrances returns where control first enters sorted spans of a body: the instructions in them
// that can be reached without having passed another. A `for` line has one, its initialiser; a
// line that the optimiser copied into both arms of a branch has two.
func (m *Module) entrances(body objfile.Body, spans []Span) []objfile.CodeOffset {
	// A compiler may give the jump out of an empty `else` the line of the other arm, so a jump
	// counts only on a line that has nothing else, such as `break`.
	if found := m.firstInstructions(body, spans, false); len(found) > 0 {
		return found
	}
	return m.firstInstructions(body, spans, true)
}

func (m *Module) firstInstructions(body objfile.Body, spans []Span, jumpsCount bool) (found []objfile.CodeOffset) {
	r := reach{open: true}
	for code := m.Wasm.Decode(body); len(spans) > 0 && code.Next(); {
		for len(spans) > 0 && spans[0].End <= code.Offset {
			spans = spans[1:]
		}
		r.before(code.Op)
		stoppable := !isStructure(code.Op) && (jumpsCount || code.Op != objfile.OpBr) || code.End() == body.End
		if r.open && stoppable && len(spans) > 0 && spans[0].Contains(code.Offset) {
			found, r.open = append(found, code.Offset), false
		}
		r.after(&code.Instruction)
	}
	return found
}

// isUnavoidable reports whether every call of a function gets to an offset, unless it traps.
func (m *Module) isUnavoidable(body objfile.Body, offset objfile.CodeOffset) bool {
	r := reach{open: true}
	for code := m.Wasm.Decode(body); code.Next() && code.Offset < offset; {
		if r.before(code.Op); code.Op == objfile.OpReturn {
			return false
		}
		r.after(&code.Instruction)
	}
	return !slices.ContainsFunc(r.blocks, func(b reachBlock) bool {
		return b.openAtEnd || b.op == objfile.OpIf || b.op == objfile.OpElse
	})
}
