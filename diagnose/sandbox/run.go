package sandbox

import (
	"slices"

	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/objfile"
)

const (
	opTypedSelect objfile.Opcode = 0x1c
	opMemorySize  objfile.Opcode = 0x3f
	opMemoryGrow  objfile.Opcode = 0x40
	opRefNull     objfile.Opcode = 0xd0
	opVectorConst objfile.Opcode = 0xfd<<16 | 12
)

// activation is one call in progress.
type activation struct {
	*Sandbox
	*function
	next    int // the instruction to run
	locals  []value
	paused  dwarfeval.Machine // has the locals that were not written yet, if the call began in the real program
	written []bool            // by local, if paused is set
	stack   []value
	heights []int // of the stack when each open block was entered, by its depth
	broken  bool  // an operand or a label was missing
}

func (s *Sandbox) activate(f *function) *activation {
	return &activation{Sandbox: s, function: f, locals: make([]value, f.locals), heights: make([]int, f.maxDepth+1)}
}

func unsupported(op objfile.Opcode) error { return Unsupported(op.String()) }

func (a *activation) push(v value) { a.stack = append(a.stack, v) }

func (a *activation) pop() value {
	if len(a.stack) == 0 {
		a.broken = true
		return value{}
	}
	v := a.stack[len(a.stack)-1]
	a.stack = a.stack[:len(a.stack)-1]
	return v
}

func (a *activation) popMany(count int) []value {
	values := make([]value, count)
	for i := range slices.Backward(values) {
		values[i] = a.pop()
	}
	return values
}

// run goes on until the function returns, and gives its results.
func (a *activation) run() ([]value, error) {
	for a.next < len(a.code) && !a.broken {
		if a.steps++; a.steps >= a.nextCheck {
			if err := a.checkLimits(); err != nil {
				return nil, err
			}
		}
		a.next++
		if err := a.step(&a.code[a.next-1]); err != nil {
			return nil, err
		}
	}
	results := a.popMany(a.code[len(a.code)-1].block.results)
	if a.broken {
		return nil, errMalformed
	}
	return results, nil
}

func (a *activation) step(in *instruction) error {
	switch in.op {
	case objfile.OpNop, objfile.OpEnd, objfile.OpDelegate:
	case objfile.OpUnreachable:
		return Trap("unreachable")
	case objfile.OpThrow:
		return errThrow
	case objfile.OpRethrow, objfile.OpThrowRef:
		return ErrRethrow
	case objfile.OpBlock, objfile.OpLoop, objfile.OpTry, objfile.OpTryTable:
		a.enter(in.block)
	case objfile.OpIf:
		if a.pop().lo == 0 {
			a.next = in.block.bodyEnd + 1
		}
		a.enter(in.block)
	case objfile.OpElse, objfile.OpCatch, objfile.OpCatchAll:
		a.next = in.block.end + 1
	case objfile.OpBr:
		a.branch(in.block.outer(uint32(in.immediate)))
	case objfile.OpBrIf:
		if a.pop().lo != 0 {
			a.branch(in.block.outer(uint32(in.immediate)))
		}
	case objfile.OpBrTable:
		a.branch(in.block.outer(in.labels[min(a.pop().lo, uint64(len(in.labels)-1))]))
	case objfile.OpReturn:
		a.next = len(a.code)
	case objfile.OpCall, objfile.OpCallIndirect:
		return a.invoke(in)
	case objfile.OpReturnCall, objfile.OpReturnCallIndirect:
		a.next = len(a.code)
		return a.invoke(in)
	default:
		return a.compute(in)
	}
	return nil
}

func (a *activation) enter(b *block) { a.heights[b.depth] = max(0, len(a.stack)-b.params) }

func (a *activation) branch(target *block) {
	if target == nil {
		a.broken = true
		return
	}
	kept := target.results
	if a.next = target.end + 1; target.op == objfile.OpLoop {
		kept, a.next = target.params, target.start+1
	}
	values := a.popMany(kept)
	a.leave(target)
	a.stack = append(a.stack, values...)
}

// leave drops the operands that were pushed inside a block.
func (a *activation) leave(b *block) { a.stack = a.stack[:min(len(a.stack), a.heights[b.depth])] }

func (a *activation) invoke(in *instruction) (err error) {
	var results []value
	switch {
	case in.op == objfile.OpCall || in.op == objfile.OpReturnCall:
		signature, _ := a.wasm.Signature(uint32(in.immediate))
		results, err = a.call(uint32(in.immediate), a.popMany(len(signature.Params)))
	case in.immediate < uint64(len(a.declared.Types)):
		results, err = a.callPointer(a.pop().lo, a.declared.Types[in.immediate])
	default:
		err = errMalformed
	}
	a.stack = append(a.stack, results...)
	return err
}

func (a *activation) callPointer(pointer uint64, signature objfile.Signature) ([]value, error) {
	args := a.popMany(len(signature.Params))
	if hook := a.Slots[pointer]; hook != nil {
		return hook.call(args, signature)
	}
	index, found := a.Function(pointer)
	switch actual, _ := a.wasm.Signature(index); {
	case !found && pointer != 0:
		return nil, Unsupported("a call through a pointer that the module did not put in its table")
	case !found || !SameSignature(actual, signature):
		return nil, Trap("null function or function signature mismatch")
	}
	return a.call(index, args)
}

// SameSignature reports whether a function of one signature can be called with the other.
func SameSignature(a, b objfile.Signature) bool {
	return slices.Equal(a.Params, b.Params) && slices.Equal(a.Results, b.Results)
}

// compute runs an instruction that does not change the flow of control.
func (a *activation) compute(in *instruction) (err error) {
	index := uint32(in.immediate)
	var v value
	switch in.op {
	case objfile.OpDrop:
		a.pop()
		return nil
	case objfile.OpLocalSet:
		a.setLocal(index, a.pop())
		return nil
	case objfile.OpGlobalSet:
		a.globals[index] = a.pop()
		return nil
	case objfile.OpMemoryCopy, objfile.OpMemoryFill:
		return a.bulk(in.op)
	case objfile.OpLocalGet:
		v, err = a.local(index)
	case objfile.OpLocalTee:
		v = a.pop()
		a.setLocal(index, v)
	case objfile.OpGlobalGet:
		v, err = a.global(index)
	case objfile.OpSelect, opTypedSelect:
		condition, second := a.pop(), a.pop()
		if v = a.pop(); condition.lo == 0 {
			v = second
		}
	case objfile.OpI32Const:
		v.lo = uint64(index)
	case objfile.OpI64Const, objfile.OpF32Const, objfile.OpF64Const:
		v.lo = in.immediate
	case opVectorConst:
		v = value{in.immediate, in.high}
	case opRefNull:
	case opMemorySize, opMemoryGrow:
		if a.Grow == nil {
			return unsupported(in.op)
		}
		if in.op == opMemoryGrow {
			v = a.pop()
		}
		v.lo, err = a.Grow(v.lo)
	default:
		if in.form.size > 0 {
			return a.access(in)
		}
		var right uint64
		if in.form.pops == 2 {
			right = a.pop().lo
		}
		v.lo, err = in.form.compute(in.op, a.pop().lo, right)
	}
	a.push(v)
	return err
}

func (a *activation) setLocal(index uint32, v value) {
	if a.locals[index] = v; a.paused != nil {
		a.written[index] = true
	}
}

func (a *activation) local(index uint32) (value, error) {
	if a.paused == nil || a.written[index] {
		return a.locals[index], nil
	}
	slot, err := a.paused.Local(index)
	return value{slot.Lo, slot.Hi}, err
}
