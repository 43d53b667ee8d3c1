package flow

import (
	"slices"

	"github.com/wasmscope/wasmscope/objfile"
)

// Value is a number as the code shows it: an origin plus a constant. It stays
// the same however the number is copied between locals.
type Value struct {
	origin node // the instruction that made it, or one of the origins below
	offset int64
}

// The origins that are not instructions. Parameters count down from the last.
const (
	mixed          = unknown // a local that has different values on different paths
	zero           = unknown - 1
	firstParameter = unknown - 2
)

// Parameter is the value that a parameter has on entry.
func Parameter(index uint32) Value { return Value{origin: firstParameter - node(index)} }

// Constant is a number that is written in the code.
func Constant(n int64) Value { return Value{zero, n} }

// Plus adds a constant.
func (v Value) Plus(n int64) Value { return Value{v.origin, v.offset + n} }

const (
	// maxTrackedCells bounds the locals times the labels for which values are kept while they are worked out.
	maxTrackedCells = 4 << 20
	// fewLocals is how many locals a function may have for all of them to be followed along every path.
	fewLocals = 128
	// maxPasses is far more than the loops of real code take to settle.
	maxPasses = 32
)

// valueFinder gives each instruction its result, by passes over the code until no loop changes anything.
type valueFinder struct {
	*Function
	results []Value
	// cells says where each tracked local is in a state. Unoptimised code has
	// thousands of locals that are written once, and those need no tracking.
	cells   map[uint32]int
	states  [][]Value // by node, where jumps arrive
	changed bool
}

func (f *Function) findValues() []Value {
	v := valueFinder{Function: f, results: make([]Value, len(f.code)), cells: map[uint32]int{}}
	var entry []Value
	for local, writes := range f.writes {
		if len(writes) > 1 || f.isParameter(local) || f.Locals <= fewLocals {
			v.cells[local], entry = len(entry), append(entry, f.initial(local))
		}
	}
	if len(entry)*f.labels <= maxTrackedCells {
		v.states = make([][]Value, len(f.code))
		for range maxPasses {
			if v.pass(slices.Clone(entry)); !v.changed {
				return v.results
			}
		}
	}
	v.cells, v.states = nil, make([][]Value, len(f.code))
	v.pass([]Value{})
	return v.results
}

func (f *Function) isParameter(local uint32) bool { return int(local) < len(f.Signature.Params) }

func (f *Function) initial(local uint32) Value {
	if f.isParameter(local) {
		return Parameter(local)
	}
	return Constant(0)
}

func (v *valueFinder) pass(state []Value) {
	v.changed = false
	for at, stepped := node(0), true; int(at) < len(v.code); at++ {
		if v.states[at] != nil {
			if stepped {
				v.merge(at, state)
			}
			copy(state, v.states[at])
		} else if !stepped {
			v.results[at] = Value{origin: at}
			continue
		}
		v.results[at], stepped = v.result(at, state), false
		for next := range v.graph.Successors(at) {
			if next == at+1 {
				stepped = true
			} else {
				v.jump(at, next, state)
			}
		}
	}
}

func (v *valueFinder) jump(from, to node, state []Value) {
	if v.graph.IsInstruction(to) {
		v.changed = v.merge(to, state) && to <= from || v.changed
		return
	}
	for handler := range v.graph.Successors(to) {
		v.jump(from, handler, state)
	}
}

func (v *valueFinder) merge(at node, state []Value) (changed bool) {
	if v.states[at] == nil {
		v.states[at] = append([]Value{}, state...)
		return true
	}
	for i, old := range v.states[at] {
		if old != state[i] && old.origin != mixed {
			v.states[at][i], changed = Value{origin: mixed}, true
		}
	}
	return changed
}

func (v *valueFinder) result(at node, state []Value) Value {
	in, own := &v.code[at], Value{origin: at}
	operand := func(i int) Value {
		if in.operands[i] == unknown {
			return own
		}
		return v.results[in.operands[i]]
	}
	switch op := in.op; {
	case op == objfile.OpI32Const, op == objfile.OpI64Const:
		return Constant(int64(in.immediate))
	case op == objfile.OpLocalGet:
		if held := v.held(uint32(in.immediate), at, state); held.origin != mixed {
			return held
		}
	case isWrite(op):
		if cell, tracked := v.cells[uint32(in.immediate)]; tracked {
			state[cell] = operand(0)
		}
		return operand(0)
	case isAdd(op) && operand(1).origin == zero:
		return operand(0).Plus(operand(1).offset)
	case isAdd(op) && operand(0).origin == zero:
		return operand(1).Plus(operand(0).offset)
	case isSub(op) && operand(1).origin == zero:
		return operand(0).Plus(-operand(1).offset)
	case op == objfile.OpSelect:
		if chosen, sure := v.graph.Selects(at); sure {
			return operand(chosen)
		}
	}
	return own
}

func (v *valueFinder) held(local uint32, at node, state []Value) Value {
	if cell, tracked := v.cells[local]; tracked {
		return state[cell]
	}
	switch writes := v.writes[local]; {
	case len(writes) == 0:
		return v.initial(local)
	case len(writes) == 1 && writes[0] < at && !v.isParameter(local):
		return v.results[writes[0]]
	}
	return Value{origin: mixed}
}

// operand returns the value of one of an instruction's first operands.
func (f *Function) operand(at node, position int) Value {
	if maker := f.code[at].operands[position]; maker != unknown {
		return f.values()[maker]
	}
	return Value{origin: mixed}
}

// constant returns the value of an operand, if it is always the same number.
func (f *Function) constant(at node, position int) (int64, bool) {
	v := f.operand(at, position)
	return v.offset, v.origin == zero
}

// Content returns what a local surely holds when the instruction at offset is about to run.
func (f *Function) Content(local uint32, offset objfile.CodeOffset) (content Value, sure bool) {
	now := f.nodeAt(offset)
	if !f.reachable[now] || !f.survivesSuspension(local, now) {
		return Value{}, false
	}
	if writes := f.writes[local]; len(writes) == 1 && writes[0] < now && f.offsetOf(writes[0]) < f.firstBranch() && !f.IsAsyncified() {
		return f.values()[writes[0]], true // Every way here passes the one write, as it does a frame base's.
	}
	var candidates []Value
	if now == 0 {
		candidates = append(candidates, f.initial(local))
	}
	f.walkBack(now, func(at node) bool {
		switch {
		case f.writesTo(at, local):
			candidates = append(candidates, f.values()[at])
			return false
		case at == 0:
			candidates = append(candidates, f.initial(local))
		}
		return true
	})
	if candidates = slices.Compact(candidates); len(candidates) != 1 {
		return Value{}, false
	}
	return candidates[0], true
}

// maxHolders bounds how many locals are tried for one value.
const maxHolders = 16

// Holder finds a local that holds a value when the instruction at offset is about to run.
func (f *Function) Holder(v Value, offset objfile.CodeOffset) (local uint32, found bool) {
	var tried []uint32
	holds := func(local uint32) bool {
		if slices.Contains(tried, local) {
			return false
		}
		tried = append(tried, local)
		content, sure := f.Content(local, offset)
		return sure && content == v
	}
	if local := uint32(firstParameter - v.origin); v.origin <= firstParameter && holds(local) {
		return local, true
	}
	for at, result := range f.values() {
		if local := uint32(f.code[at].immediate); result == v && isWrite(f.code[at].op) && len(tried) < maxHolders && holds(local) {
			return local, true
		}
	}
	return 0, false
}

// survivesSuspension reports whether a local is as the graph says, although Asyncify may have
// left the function and come back. Asyncify restores the locals that are read after some call.
func (f *Function) survivesSuspension(local uint32, now node) bool {
	if !f.graph.IsAsyncified() || f.restoredLocals()[local] {
		return true
	}
	isRead := func(from node) bool {
		found := false
		f.graph.Walk(from, func(at node) bool {
			found = found || f.graph.IsInstruction(at) && f.reads(at, local)
			return !found && f.graph.IsInstruction(at) && !f.writesTo(at, local)
		})
		return found
	}
	if isRead(now) {
		return true
	}
	survives := !f.graph.Suspends(now)
	f.walkBack(now, func(at node) bool {
		if f.graph.Suspends(at) {
			survives = survives && isRead(at)
			return false
		}
		return survives && !f.writesTo(at, local)
	})
	return survives
}

// findRestoredLocals finds the locals that Asyncify's own code stores at some offset and loads from it again.
func (f *Function) findRestoredLocals() map[uint32]bool {
	type slot struct{ local, offset uint64 }
	saved, restored := map[slot]bool{}, map[uint32]bool{}
	for at, in := range slices.Backward(f.code) { // It saves at the function's end, and restores at its start.
		switch first, second := in.operands[0], in.operands[1]; {
		case f.reachable[at]:
		case f.isStore(node(at)) && second != unknown && f.code[second].op == objfile.OpLocalGet:
			saved[slot{f.code[second].immediate, in.immediate}] = true
		case isWrite(in.op) && first != unknown && saved[slot{in.immediate, f.code[first].immediate}]:
			if size, _ := f.code[first].op.Access(); size > 0 {
				restored[uint32(in.immediate)] = true
			}
		}
	}
	return restored
}

func isAdd(op objfile.Opcode) bool { return op == objfile.OpI32Add || op == objfile.OpI64Add }

func isSub(op objfile.Opcode) bool { return op == objfile.OpI32Sub || op == objfile.OpI64Sub }

// SharesOrigin reports whether two values differ only by a constant.
func (v Value) SharesOrigin(other Value) bool { return v.origin == other.origin }
