package main

import (
	"fmt"
	"math"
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
		call[len(call)-1].returnAddress = run[len(push)-2].value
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

// callCheck makes sure that both halves of the convention meet. A callee that was left as linked would take
// its return address for a place, and never push it.
type callCheck struct {
	accepting map[uint32]bool
	called    map[uint32]bool
	indirect  map[uint32]bool // the types of such calls
}

func (c *callCheck) note(function uint32, code []instruction) error {
	c.accepting[function] = true
	for _, in := range code {
		switch {
		case in.returnAddress == 0:
		case in.returnAddress>>placeBits == 0 || in.returnAddress > math.MaxUint32:
			return fmt.Errorf("function %d has the return address %#x, which cannot be passed as a place", function, in.returnAddress)
		case in.op == objfile.OpCall:
			c.called[uint32(in.value)] = true
		default:
			c.indirect[typeOfCall(in)] = true
		}
	}
	return nil
}

func typeOfCall(in instruction) uint32 {
	immediates := objfile.NewCursor(in.bytes[1:])
	return uint32(immediates.ULEB())
}

func (c *callCheck) verify(wasm *objfile.Wasm) error {
	declared, err := wasm.Interface()
	if err != nil {
		return err
	}
	for function := range wasm.TableFunctions() {
		c.called[function] = c.called[function] || c.indirect[declared.FunctionTypes[function]]
	}
	for function, called := range c.called {
		if called && !c.accepting[function] {
			return fmt.Errorf("function %d (%s) is called with the new convention, but was not rewritten for it", function, wasm.Names().Function(function))
		}
	}
	return nil
}
