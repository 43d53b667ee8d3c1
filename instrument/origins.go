package instrument

import "github.com/wasmscope/wasmscope/objfile"

// origin is what is known of a value without running the code.
type origin struct {
	kind  originKind
	value uint64 // of a constant
}

type originKind uint8

const (
	fromAnywhere originKind = iota
	fromConstant
	fromStackPointer // plus or minus a constant
	fromPrologue     // the stack pointer, just lowered to make a frame
)

func (o origin) inFrame() bool { return o.kind >= fromStackPointer }

// origins follows values through one function, instruction by instruction. Most accesses of unoptimised code are
// to the frame or to a global, and need no check.
type origins struct {
	stackPointer    uint32
	hasStackPointer bool
	stack           []origin // the top of the operand stack, as far as it is known
	locals          []localOrigin
	run             int // counts the stretches of code without a branch or a call
	scansWords      bool
}

type localOrigin struct {
	origin
	writes uint8 // up to 2; a parameter comes written
	run    int   // where it was last written
}

// zeroByteMask is the constant by which string functions find a zero byte in a word.
const zeroByteMask = 0x80808080

// reset starts on the function that b is about to copy. It reads the function once, to find the locals that are
// written in one place and so mean the same wherever they are read.
func (o *origins) reset(b *bodyWriter, body objfile.Body) {
	o.stack, o.scansWords = o.stack[:0], false
	o.locals = append(o.locals[:0], make([]localOrigin, b.localCount)...)
	for i := range b.signature.Params {
		o.locals[i].writes = 1
	}
	for b.in.Next() {
		if op := b.in.Op; op == objfile.OpLocalSet || op == objfile.OpLocalTee {
			if index := b.in.Index(); index < b.localCount {
				o.locals[index].writes = min(o.locals[index].writes+1, 2)
			}
		} else if constant.is(op) && b.in.Index() == zeroByteMask {
			o.scansWords = true
		}
	}
	b.in.Reset(b.original[body.Start:body.End], body.Start)
}

// operand returns the origin of the value at a depth from the top of the stack.
func (o *origins) operand(depth int) origin {
	if depth >= len(o.stack) {
		return origin{}
	}
	return o.stack[len(o.stack)-1-depth]
}

// follow moves past an instruction.
func (o *origins) follow(in *objfile.Instruction) {
	pops, pushes, fixed := in.Op.StackEffect()
	if !fixed {
		o.stack, o.run = o.stack[:0], o.run+1
		return
	}
	result := o.resultOf(in)
	o.stack = o.stack[:max(0, len(o.stack)-pops)]
	for range pushes {
		o.stack = append(o.stack, result)
	}
}

func (o *origins) resultOf(in *objfile.Instruction) origin {
	switch op := in.Op; {
	case op == objfile.OpLocalGet && int(in.Index()) < len(o.locals):
		if local := o.locals[in.Index()]; local.writes == 1 || local.run == o.run {
			return local.origin
		}
	case op == objfile.OpLocalSet || op == objfile.OpLocalTee:
		if index := int(in.Index()); index < len(o.locals) {
			o.locals[index].origin, o.locals[index].run = o.operand(0), o.run
		}
		return o.operand(0)
	case op == objfile.OpGlobalGet && o.hasStackPointer && in.Index() == o.stackPointer:
		return origin{kind: fromStackPointer}
	case op == objfile.OpI32Const:
		return origin{fromConstant, uint64(in.Index())}
	case op == objfile.OpI64Const:
		return origin{fromConstant, in.Immediates[0].Value}
	case subtract.is(op) && o.operand(1).inFrame(): // by a variable amount too, for alloca
		return origin{kind: fromPrologue}
	case add.is(op) && o.operand(1).inFrame() && o.operand(0).kind == fromConstant:
		if int32(o.operand(0).value) < 0 {
			return origin{kind: fromPrologue}
		}
		return origin{kind: fromStackPointer}
	case and.is(op) && o.operand(1).inFrame() && o.operand(0).kind == fromConstant:
		return o.operand(1)
	}
	return origin{}
}
