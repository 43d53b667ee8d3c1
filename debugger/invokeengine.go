package debugger

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/wasmscope/wasmscope/debugger/internal/backend"
	"github.com/wasmscope/wasmscope/diagnose/sandbox"
	"github.com/wasmscope/wasmscope/objfile"
)

// This file has the part of a call that the engine runs.

// shadowStack is a paused instance's stack in linear memory.
type shadowStack struct {
	backend.StackControl
	exists  bool
	global  uint32
	pointer uint64
}

func (s shadowStack) canBeSet() bool { return s.Export != "" || s.Setter >= 0 || !s.exists }

func findShadowStack(f *Frame, declared *objfile.Interface) (shadowStack, error) {
	s := shadowStack{StackControl: backend.StackControl{Setter: -1}}
	if s.global, s.exists = f.code.program.StackPointer(); !s.exists {
		return s, nil
	}
	for _, export := range declared.Exports {
		if export.Kind == objfile.ExternGlobal && export.Index == s.global {
			s.Export = export.Name
		}
		if export.Kind == objfile.ExternFunction && setsGlobal(f.code.wasm, export, s.global) {
			s.Setter = int64(export.Index)
		}
	}
	slot, err := f.Machine().Global(s.global)
	s.pointer, s.Is64 = slot.Lo, slot.Size == 8
	return s, err
}

// setsGlobal recognises the function by which Emscripten's JavaScript sets the stack pointer. An optimised
// build shortens its name.
func setsGlobal(wasm *objfile.Wasm, export objfile.Export, global uint32) bool {
	const longest = 16
	if export.Name == "_emscripten_stack_restore" || export.Name == "stackRestore" {
		return true
	}
	body, defined := wasm.BodyOf(export.Index)
	if !defined || body.End-body.Start > longest {
		return false
	}
	in := wasm.Decode(body)
	return in.Next() && in.Op == objfile.OpLocalGet && in.Next() && in.Op == objfile.OpGlobalSet && in.Index() == global &&
		in.Next() && in.Op == objfile.OpEnd
}

func (c *invocation) begin() error {
	if c.begun {
		return nil
	}
	err := c.engine.BeginCalls(c.frame.life, c.stack.StackControl)
	c.begun = err == nil
	return err
}

// typeNames fails for the types that JavaScript cannot pass.
func typeNames(types []objfile.ValueType) (names []string, err error) {
	for _, t := range types {
		if !slices.Contains([]objfile.ValueType{objfile.I32, objfile.I64, objfile.F32, objfile.F64}, t) {
			return nil, fmt.Errorf("it passes a value of WebAssembly's type %v, which is not supported", t)
		}
		names = append(names, t.String())
	}
	return names, nil
}

// inEngine has the engine run a function. Arguments and results are bit patterns.
func (c *invocation) inEngine(function uint32, top uint64, args []uint64) (results []uint64, err error) {
	signature, _ := c.frame.code.wasm.Signature(function)
	types, err := typeNames(slices.Concat(signature.Params, signature.Results))
	if err != nil {
		return nil, err
	}
	if err := c.begin(); err != nil {
		return nil, err
	}
	slots := make([]backend.Slot, len(args))
	for i, arg := range args {
		slots[i] = backend.Slot(fmt.Sprint(types[i], ":", arg))
	}
	defer c.frame.call.thread.session.writes.Add(1)
	returned, err := c.engine.CallFunction(c.ctx, function, slots, types[len(args):], top, time.Until(c.deadline))
	for _, slot := range returned {
		_, digits, _ := strings.Cut(string(slot), ":")
		bits, err := strconv.ParseUint(digits, 10, 64)
		if err != nil {
			return nil, err
		}
		results = append(results, bits)
	}
	return results, err
}

// grow runs memory.grow for the interpreter. Memory cannot shrink, so that is never undone.
func (c *invocation) grow(pages uint64) (uint64, error) {
	if pages > 0 && c.canSetStack() && !c.begun {
		return 0, sandbox.Unsupported("memory.grow") // The engine may yet run the call afresh, and must not grow twice.
	}
	defer c.frame.call.thread.session.writes.Add(1)
	before, err := c.engine.GrowMemory(c.ctx, pages)
	if !c.stack.Is64 {
		return uint64(before) & math.MaxUint32, err
	}
	return uint64(before), err
}
