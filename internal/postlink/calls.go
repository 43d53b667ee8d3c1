package main

import (
	"slices"

	"github.com/wasmscope/wasmscope/objfile"
)

// Each Go call pushes its return address, and passes 0 as the place to start. Passing the address instead,
// for the function to push, halves the size of a call. A place fits in placeBits and no address does.
const placeBits = 16

func pushReturnAddress(address ...instruction) []instruction {
	return slices.Concat(moveSP(objfile.OpI32Sub, i32(8)), []instruction{get(spLocal)}, address, []instruction{bare(opI64Store)})
}

var callRules = []rule{
	callRule(i32(0), with(objfile.OpCall, anything)),
	callRule(i64(placeBits), bare(opI64ShrU), bare(opWrap), set(placeLocal), i32(0), get(placeLocal), with(objfile.OpCallIndirect, anything)),
	// Only morestack and sigpanic are called like this, and both unwind.
	{
		[]instruction{
			bare(objfile.OpIf), anyI32, with(objfile.OpCall, anything),
			with(objfile.OpGlobalGet, spGlobal), set(spLocal), bare(objfile.OpBrIf), bare(objfile.OpEnd),
		},
		func(run []instruction) []instruction {
			return []instruction{run[0], run[1], run[2], run[5], bare(objfile.OpUnreachable), run[6]}
		},
	},
}

// callRule covers one form of call, in which the only 32-bit constant is the place.
func callRule(call ...instruction) rule {
	push := pushReturnAddress(i64(anything))
	place := slices.IndexFunc(call, func(in instruction) bool { return in.op == objfile.OpI32Const })
	return rule{slices.Concat(push, call), func(run []instruction) []instruction {
		call := slices.Clone(run[len(push):])
		call[place] = i32(run[len(push)-2].value)
		return call
	}}
}

// acceptReturnAddress is the function's half, and goes after it has copied the stack pointer.
func acceptReturnAddress(code []instruction) []instruction {
	return slices.Concat(
		code[:2],
		[]instruction{get(placeLocal), i32(placeBits), bare(opI32ShrU), labelled(objfile.OpIf, ifCalled)},
		pushReturnAddress(get(placeLocal), bare(opExtendU)),
		[]instruction{i32(0), set(placeLocal), bare(objfile.OpEnd)},
		code[2:],
	)
}
