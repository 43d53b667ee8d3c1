package crash

import (
	"slices"

	"github.com/wasmscope/wasmscope/diagnose/sandbox"
	"github.com/wasmscope/wasmscope/objfile"
)

// V8 has taken an instruction's operands off the stack by the time that it traps or calls. So they are worked
// out again from the instructions before it, and from the locals and memory that have not changed since.

// operand is a value that an instruction made.
type operand struct {
	op        objfile.Opcode
	immediate uint64
	inputs    []*operand
	locals    []uint32 // those that still hold it
	// epoch is the count of the writes to memory and globals that came before it.
	epoch int
}

// tracer follows the values of a function's straight runs of code.
type tracer struct {
	call   Call
	at     objfile.Instruction // where it has stopped
	stack  []*operand
	locals map[uint32]*operand
	epoch  int
}

// trace follows the call's code up to where it is paused.
func (c Call) trace() *tracer {
	return c.traceUntil(func(t *tracer) bool { return t.at.Offset >= c.Offset })
}

// traceUntil shows done each instruction before it is followed. If done never says so, the result is at a nop.
func (c Call) traceUntil(done func(*tracer) bool) *tracer {
	t := &tracer{call: c, locals: map[uint32]*operand{}}
	if c.Module != nil {
		for d, found := c.instructions(); found && d.Next(); t.follow() {
			if t.at = d.Instruction; done(t) {
				return t
			}
		}
	}
	t.at = objfile.Instruction{Op: objfile.OpNop}
	return t
}

// peek returns the operand that has depth others above it.
func (t *tracer) peek(depth int) *operand {
	if depth >= len(t.stack) {
		return &operand{op: objfile.OpNop}
	}
	return t.stack[len(t.stack)-1-depth]
}

func (t *tracer) take(count int) []*operand {
	taken := make([]*operand, count)
	for i := range taken {
		taken[i] = t.peek(count - 1 - i)
	}
	t.stack = t.stack[:max(0, len(t.stack)-count)]
	return taken
}

func (t *tracer) follow() {
	in := &t.at
	switch in.Op {
	case objfile.OpLocalGet:
		if t.locals[in.Index()] == nil {
			t.locals[in.Index()] = &operand{op: in.Op, locals: []uint32{in.Index()}}
		}
		t.stack = append(t.stack, t.locals[in.Index()])
	case objfile.OpLocalSet, objfile.OpLocalTee:
		if old := t.locals[in.Index()]; old != nil {
			old.locals = slices.DeleteFunc(old.locals, func(local uint32) bool { return local == in.Index() })
		}
		value := t.peek(0)
		value.locals, t.locals[in.Index()] = append(value.locals, in.Index()), value
		if in.Op == objfile.OpLocalSet {
			t.take(1)
		}
	case objfile.OpBlock: // The run goes on, and a branch out of the block ends at its end.
	case objfile.OpBrIf:
		t.take(1)
	default:
		t.followOther()
	}
}

func (t *tracer) followOther() {
	in := &t.at
	pops, pushes, fixed := in.Op.StackEffect()
	if signature, isCall := t.signature(); isCall {
		pops, pushes, fixed = len(signature.Params), len(signature.Results), true
		if in.Op == objfile.OpCallIndirect {
			pops++
		}
	}
	if !fixed || in.Op.OpensBlock() || in.Op == objfile.OpEnd || in.Op == objfile.OpCatchAll {
		t.stack = nil // Other paths join here.
		clear(t.locals)
		return
	}
	made := operand{op: in.Op, inputs: t.take(pops), epoch: t.epoch}
	if offset, touchesMemory := in.Immediate(objfile.ImmOffset); touchesMemory {
		made.immediate = offset
	} else if len(in.Immediates) > 0 {
		made.immediate = in.Immediates[0].Value
	}
	for range pushes {
		t.stack = append(t.stack, new(made))
	}
	if _, writes := in.Op.Access(); writes || in.Op.IsCall() || pushes == 0 && in.Op != objfile.OpDrop {
		t.epoch++
	}
}

// signature returns the type that the current instruction calls with.
func (t *tracer) signature() (objfile.Signature, bool) {
	switch t.at.Op {
	case objfile.OpCall:
		return t.call.Module.Wasm.Signature(t.at.Index())
	case objfile.OpCallIndirect, objfile.OpReturnCallIndirect:
		if types := t.call.declared().Types; int(t.at.Index()) < len(types) {
			return types[t.at.Index()], true
		}
	}
	return objfile.Signature{}, false
}

// operand returns the value that has depth others above it. Memory is read only if the instruction trapped,
// since a call that is under way may have changed it.
func (t *tracer) operand(depth int) (uint64, bool) {
	const maxWork = 1000
	work := 0
	trapped := t.at.Op != objfile.OpCall && (t.at.Op != objfile.OpCallIndirect || depth == 0)
	var evaluate func(*operand) (uint64, bool)
	evaluate = func(o *operand) (uint64, bool) {
		if work++; work > maxWork {
			return 0, false
		}
		if constant, is := o.constant(); is && o.op == objfile.OpI32Const {
			return uint64(uint32(constant)), true
		} else if is {
			return uint64(constant), true
		}
		if len(o.locals) > 0 {
			slot, err := t.call.Machine.Local(o.locals[0])
			return slot.Lo, err == nil
		}
		var inputs [2]uint64
		for i, input := range o.inputs {
			value, known := evaluate(input)
			if !known || i >= len(inputs) {
				return 0, false
			}
			inputs[i] = value
		}
		return t.remake(o, inputs, trapped && o.epoch == t.epoch)
	}
	return evaluate(t.peek(depth))
}

// remake runs the instruction that made an operand again. Unchanged says that memory and globals are as they were.
func (t *tracer) remake(o *operand, inputs [2]uint64, unchanged bool) (uint64, bool) {
	if globals := t.call.declared().Globals; o.op == objfile.OpGlobalGet {
		slot, err := t.call.Machine.Global(uint32(o.immediate))
		return slot.Lo, err == nil && (unchanged || o.immediate < uint64(len(globals)) && !globals[o.immediate].Mutable)
	}
	if size, _ := o.op.Access(); size > 0 {
		value, err := t.call.sandbox().Load(o.op, inputs[0]+o.immediate)
		return value, err == nil && unchanged
	}
	value, err := sandbox.Compute(o.op, inputs[0], inputs[1])
	return value, err == nil
}

func (o *operand) constant() (int64, bool) {
	return int64(o.immediate), o.op == objfile.OpI32Const || o.op == objfile.OpI64Const
}

// argument returns what the call that is under way was given, counting from 0.
func (t *tracer) argument(index int) (uint64, bool) {
	signature, isCall := t.signature()
	if !isCall || index >= len(signature.Params) {
		return 0, false
	}
	if t.at.Op == objfile.OpCall {
		return t.operand(len(signature.Params) - 1 - index)
	}
	return t.operand(len(signature.Params) - index)
}

// signatureOf returns the type of a call's own function.
func (c Call) signatureOf() (signature objfile.Signature, function uint32) {
	if c.Module == nil {
		return signature, 0
	}
	body, _ := c.Module.Wasm.BodyAt(c.Offset)
	function = c.Module.Wasm.FunctionIndex(body)
	signature, _ = c.Module.Wasm.Signature(function)
	return signature, function
}

// arguments returns the first of the values that a call on the stack was given. Each comes from its parameter
// if nothing can have overwritten that, or else from the caller's code.
func (s Stack) arguments(i, count int) ([]uint64, bool) {
	signature, function := s[i].signatureOf()
	if len(signature.Params) < count {
		return nil, false
	}
	values := make([]uint64, count)
	overwritten := s[i].overwrittenLocals()
	var caller *tracer
	for n := range values {
		if !overwritten[uint32(n)] {
			if slot, err := s[i].Machine.Local(uint32(n)); err == nil {
				values[n] = slot.Lo
				continue
			}
		}
		if caller == nil && i+1 < len(s) {
			caller = s[i+1].trace()
		}
		// After a tail call, the next frame is not the caller.
		if caller == nil || caller.at.Op != objfile.OpCall || caller.at.Index() != function {
			return nil, false
		}
		var known bool
		if values[n], known = caller.argument(n); !known {
			return nil, false
		}
	}
	return values, true
}

// overwrittenLocals lists the locals that are written before the pause, or in a loop around it.
func (c Call) overwrittenLocals() map[uint32]bool {
	written := map[uint32]bool{}
	var open []objfile.Opcode
	for d, _ := c.instructions(); d.Next() && (d.Offset < c.Offset || slices.Contains(open, objfile.OpLoop)); {
		switch {
		case d.Op == objfile.OpLocalSet || d.Op == objfile.OpLocalTee:
			written[d.Index()] = true
		case d.Op.OpensBlock():
			open = append(open, d.Op)
		case d.Op == objfile.OpEnd || d.Op == objfile.OpDelegate:
			open = open[:max(0, len(open)-1)]
		}
	}
	return written
}
