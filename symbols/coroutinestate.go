package symbols

import "github.com/wasmscope/wasmscope/objfile"

// stateFolder runs the start of a resumer for a task that has not run yet, whose state is 0. That gives the index into
// the resumer's switch, which need not be 0 itself: LLVM takes a state of two or three bits as signed, and adds to it.
type stateFolder struct {
	stack  []folded
	locals map[uint32]folded
}

type folded struct {
	value uint32
	known bool
}

var foldedOperations = map[string]func(x, y uint32) uint32{
	"i32.add":   func(x, y uint32) uint32 { return x + y },
	"i32.sub":   func(x, y uint32) uint32 { return x - y },
	"i32.and":   func(x, y uint32) uint32 { return x & y },
	"i32.xor":   func(x, y uint32) uint32 { return x ^ y },
	"i32.shl":   func(x, y uint32) uint32 { return x << (y % 32) },
	"i32.shr_u": func(x, y uint32) uint32 { return x >> (y % 32) },
	"i32.shr_s": func(x, y uint32) uint32 { return uint32(int32(x) >> (y % 32)) },
}

func (f *stateFolder) push(value folded) { f.stack = append(f.stack, value) }

func (f *stateFolder) pop() (top folded) {
	if n := len(f.stack); n > 0 {
		top, f.stack = f.stack[n-1], f.stack[:n-1]
	}
	return top
}

func (f *stateFolder) run(in *objfile.Instruction) {
	switch operation := foldedOperations[in.Op.String()]; {
	case operation != nil:
		y, x := f.pop(), f.pop()
		f.push(folded{operation(x.value, y.value), x.known && y.known})
	case in.Op == opI32Load8U:
		f.pop()
		f.push(folded{known: true})
	case in.Op == objfile.OpI32Const:
		f.push(folded{uint32(in.Immediates[0].Value), true})
	case in.Op == objfile.OpLocalGet:
		f.push(f.locals[in.Index()])
	case in.Op == objfile.OpLocalSet, in.Op == objfile.OpLocalTee:
		if f.locals[in.Index()] = f.pop(); in.Op == objfile.OpLocalTee {
			f.push(f.locals[in.Index()])
		}
	default:
		pops, pushes, _ := in.Op.StackEffect()
		for range pops {
			f.pop()
		}
		for range pushes {
			f.push(folded{})
		}
	}
}
