package main

import (
	"slices"

	"github.com/wasmscope/wasmscope/objfile"
)

// A rule replaces a run of instructions with a shorter one.
type rule struct {
	pattern []instruction
	replace func(run []instruction) []instruction
}

func by(code ...instruction) func([]instruction) []instruction {
	return func([]instruction) []instruction { return code }
}

func narrowLoad(op objfile.Opcode) func([]instruction) []instruction {
	return func(run []instruction) []instruction { return []instruction{with(op, run[0].value)} }
}

var rules = append([]rule{
	{[]instruction{bare(objfile.OpNop)}, by()},
	// Go computes in 64 bits, also where it then keeps 32.
	{[]instruction{bare(opExtendU), bare(opWrap)}, by()},
	{[]instruction{bare(opExtendU), bare(opI64Eqz)}, by(bare(opI32Eqz))},
	{[]instruction{i64(anything), bare(opWrap)}, func(run []instruction) []instruction {
		return []instruction{i32(run[0].value)}
	}},
	{[]instruction{bare(opExtendU), i64(anything), bare(objfile.OpI64Add), bare(opWrap)}, func(run []instruction) []instruction {
		return []instruction{i32(run[1].value), bare(objfile.OpI32Add)}
	}},
	{[]instruction{with(opI64Load, anything), bare(opWrap)}, narrowLoad(opI32Load)},
	{[]instruction{with(opI64Load8U, anything), bare(opWrap)}, narrowLoad(opI32Load8U)},
	{[]instruction{bare(opI64Eqz), bare(opI32Eqz), bare(opI32Eqz)}, by(bare(opI64Eqz))},
	// A return pops the frame, and then the return address.
	{slices.Repeat(moveSP(objfile.OpI32Add, anyI32), 2), func(run []instruction) []instruction {
		return moveSP(objfile.OpI32Add, i32(run[1].value+run[6].value))
	}},
}, callRules...)

func shorten(code []instruction) []instruction {
	var out []instruction
	for _, in := range code {
		out = append(out, in)
		for _, r := range rules {
			if at := len(out) - len(r.pattern); at >= 0 && startsWith(out[at:], r.pattern...) {
				out = append(out[:at], r.replace(out[at:])...)
				break
			}
		}
	}
	return foldFrameOffsets(out)
}

// foldFrameOffsets moves what is added to the stack pointer into the load or store that uses the sum.
func foldFrameOffsets(code []instruction) (out []instruction) {
	for i := 0; i < len(code); i++ {
		out = append(out, code[i])
		if !startsWith(code[i:], get(spLocal), anyI32, bare(objfile.OpI32Add)) || code[i+1].value < 0 {
			continue
		}
		if access := accessAtTop(code[i+3:]); access != nil {
			*access = with(access.op, access.value+code[i+1].value)
			i += 2
		}
	}
	return out
}

// accessAtTop returns the load or store whose address is on top of the stack where code starts, or nil.
func accessAtTop(code []instruction) *instruction {
	above := 0
	for i, in := range code {
		pops, pushes, fixed := in.op.StackEffect()
		if size, _ := in.op.Access(); size > 0 && pops == above+1 {
			return &code[i]
		} else if !fixed || pops > above {
			break
		}
		above += pushes - pops
	}
	return nil
}
