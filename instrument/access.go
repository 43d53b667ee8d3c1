package instrument

import (
	"strings"

	"github.com/wasmscope/wasmscope/objfile"
)

// access describes an instruction that has an address operand and a constant offset.
type access struct {
	operands, results types // the address is the first operand
	size              uint64
	writes, atomic    bool
}

var typesByName = map[string]objfile.ValueType{
	"i32": objfile.I32, "i64": objfile.I64, "f32": objfile.F32, "f64": objfile.F64, "v128": objfile.V128,
}

// describeAccess reads an instruction's types from its name, such as i64.atomic.rmw8.add_u.
func describeAccess(op objfile.Opcode, address objfile.ValueType) *access {
	size, writes := op.Access()
	pops, pushes, _ := op.StackEffect()
	prefix, rest, _ := strings.Cut(op.String(), ".")
	value := typesByName[prefix]
	a := &access{operands: types{address, value, value}[:pops], results: types{value}[:pushes], size: uint64(size), writes: writes}
	a.atomic = strings.HasPrefix(rest, "atomic.")
	switch rest {
	case "atomic.notify":
		a.operands[1] = objfile.I32
	case "atomic.wait32":
		a.operands[1], a.operands[2] = objfile.I32, objfile.I64
	case "atomic.wait64":
		a.operands[1], a.operands[2] = objfile.I64, objfile.I64
	}
	return a
}

func (r *rewriter) accessOf(op objfile.Opcode) *access {
	a := r.accesses[op]
	if a == nil {
		a = describeAccess(op, r.address)
		r.accesses[op] = a
	}
	return a
}

// rewriteAccess wraps a load, a store or an atomic operation on the first memory.
func (r *rewriter) rewriteAccess(b *bodyWriter) {
	_, writes := b.in.Op.Access()
	watched := r.watch != nil && writes
	if memory, _ := b.in.Immediate(objfile.ImmMemory); memory != 0 || !watched && r.checker == nil {
		return
	}
	a := r.accessOf(b.in.Op)
	offset, _ := b.in.Immediate(objfile.ImmOffset)
	if offset > b.maxAddress()-a.size {
		return // It reaches past the end of any memory.
	}
	checked := r.checker != nil && r.checker.needsCheck(b, a, offset)
	if !checked && !watched {
		return
	}
	locals := b.operandLocals(a.operands, new([3]uint32))
	b.open().setAll(locals[1:]).tee(locals[0])
	if checked {
		r.checker.checkAccess(b, a, locals[0], offset)
	}
	b.getAll(locals[1:])
	if watched {
		r.watch.store(b, a, locals[0], offset)
	} else {
		b.instruction()
	}
	b.close()
}

// rewriteBulk wraps memory.copy, memory.fill and memory.init, whose operands are a destination, a source and a length.
func (r *rewriter) rewriteBulk(b *bodyWriter) {
	const none = ^uint64(0)
	to, from := b.in.Immediates[0].Value, none
	switch b.in.Op {
	case objfile.OpMemoryCopy:
		from = b.in.Immediates[1].Value
	case opMemoryInit:
		to = b.in.Immediates[1].Value
	}
	if to != 0 && (from != 0 || r.checker == nil) {
		return
	}
	operands := types{r.addressOf(to), r.addressOf(from), objfile.I32}
	if operands[0] == objfile.I64 && (b.in.Op == objfile.OpMemoryFill || operands[1] == objfile.I64) {
		operands[2] = objfile.I64
	}
	locals := b.operandLocals(operands, new([3]uint32))
	pushRange := func(start uint32) { b.get(start).get(locals[2]).toAddress(operands[2]) }
	b.open().setAll(locals)
	if r.checker != nil && from == 0 {
		pushRange(locals[1])
		r.checker.checkRange(b, false)
	}
	if r.checker != nil && to == 0 {
		pushRange(locals[0])
		r.checker.checkRange(b, true)
	}
	if r.watch != nil && to == 0 {
		pushRange(locals[0])
		r.watch.bulkWrite(b, locals)
	} else {
		b.getAll(locals)
		b.instruction()
	}
	b.close()
}

// addressOf returns the type of a memory's addresses, or i32 if there is no such memory.
func (r *rewriter) addressOf(memory uint64) objfile.ValueType {
	if memory < uint64(len(r.iface.Memories)) && r.iface.Memories[memory].Is64 {
		return objfile.I64
	}
	return objfile.I32
}
