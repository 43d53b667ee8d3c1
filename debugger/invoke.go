package debugger

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/wasmscope/wasmscope/debugger/internal/backend"
	"github.com/wasmscope/wasmscope/diagnose/sandbox"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/dwarfeval/expr"
	"github.com/wasmscope/wasmscope/objfile"
)

// This file runs the program's functions for an expression.
//
// V8 can call any function at a pause, but cannot set the stack pointer. Left as it is, the callee would
// overwrite a leaf function's variables, and a trap would leave it too low. So a call is interpreted, and its
// writes reach the program when it returns. V8 runs only its imports, and the whole call if the module offers
// a way to set the pointer and the interpreter is not enough.

const (
	// CallTimeout is how long a function that an expression calls may run.
	CallTimeout = 5 * time.Second
	// interpretedSteps is how far a call is interpreted when V8, which is much faster, could run it instead.
	interpretedSteps = 500_000
	// callbackRoom is the stack that is left for an import that calls back into the module.
	callbackRoom = 2 << 10
	// exportFlag lets V8 set the stack pointer.
	exportFlag = "-Wl,--export=__stack_pointer"
)

// refusedImports are those whose effect on the program's JavaScript could not be undone. A name that ends in
// an underscore is a prefix.
var refusedImports = map[string][]string{
	"it would end the program": {"proc_exit", "exit", "emscripten_force_exit"},
	"it aborts":                {"abort", "_abort_js", "__assert_fail"},
	"it would suspend the program": {
		"__asyncjs__", "emscripten_sleep", "emscripten_wget", "emscripten_wget_data", "emscripten_idb_", "emscripten_fiber_swap",
		"emscripten_scan_registers", "_emval_await",
	},
}

var errTooSlowToInterpret = errors.New("the interpreter has given up")

// EvaluateOnce is [Frame.Evaluate] for what a person asks once, and not again at each stop. It may call the
// program's functions, whose effects stay. One that fails or runs for over [CallTimeout] is ended, and its
// writes are undone unless threads share the memory.
func (f *Frame) EvaluateOnce(ctx context.Context, expression string) (*dwarfeval.Value, error) {
	scope, err := f.Scope()
	if err != nil {
		return nil, err
	}
	engine, canCall := f.call.Frame.(backend.Caller)
	if !canCall {
		return expr.Eval(scope, expression)
	}
	return expr.Run(scope, &runner{frame: f, ctx: ctx, engine: engine}, expression)
}

// runner implements [dwarfeval.Runner] for one expression.
type runner struct {
	frame  *Frame
	ctx    context.Context
	engine backend.Caller

	// StackTop fills in the rest.
	declared      *objfile.Interface
	stack         shadowStack
	checksMemory  bool
	firstFreeByte uint64
}

func (r *runner) canSetStack() bool { return r.checksMemory || r.stack.canBeSet() }

func (r *runner) isShared() bool {
	return len(r.declared.Memories) > 0 && r.declared.Memories[0].Shared
}

func (r *runner) StackTop() (top uint64, err error) {
	if r.declared, err = r.frame.code.wasm.Interface(); err != nil {
		return 0, err
	}
	if r.checksMemory, err = r.engine.ChecksMemory(r.ctx); err != nil {
		return 0, err
	}
	if r.stack, err = findShadowStack(r.frame, r.declared); err != nil || !r.stack.exists {
		return 0, err
	}
	kept := uint64(sandbox.RedZone)
	if !r.canSetStack() && slices.ContainsFunc(r.declared.Imports, mayCallBack) {
		kept += callbackRoom
	}
	if r.stack.pointer <= kept || r.frame.ReadMemory(r.stack.pointer-1, make([]byte, 1)) != nil {
		return 0, errors.New("the program's stack has no room for a call")
	}
	r.firstFreeByte = r.stack.pointer - kept
	return r.firstFreeByte, nil
}

func mayCallBack(imported objfile.Import) bool {
	return imported.Kind == objfile.ExternFunction && !strings.HasPrefix(imported.Module, "wasi")
}

// Run takes the thread's loop for the whole call, so that nothing resumes the thread before it is as it should be.
func (r *runner) Run(function uint32, top uint64, args []dwarfeval.Slot) (results []dwarfeval.Slot, err error) {
	err = r.frame.call.thread.do(func(*loop) error {
		if err := context.Cause(r.frame.life); err != nil {
			return err
		}
		c := &invocation{runner: r, deadline: time.Now().Add(CallTimeout)}
		bits, err := guarded(func() ([]uint64, error) { return c.run(function, top, args) })
		for _, b := range bits {
			results = append(results, dwarfeval.Slot{Lo: b})
		}
		return c.finish(err)
	})
	return results, err
}

// invocation is one call.
type invocation struct {
	*runner
	deadline time.Time
	// begun says that V8 has taken part, so that there is something to undo.
	begun bool
}

func (c *invocation) run(function uint32, top uint64, slots []dwarfeval.Slot) ([]uint64, error) {
	signature, _ := c.frame.code.wasm.Signature(function)
	if _, err := typeNames(slices.Concat(signature.Params, signature.Results)); err != nil {
		return nil, err
	}
	args := make([]uint64, len(slots))
	for i, slot := range slots {
		args[i] = slot.Lo
	}
	// Only V8 has the allocator that the checks use, and only its atomics hold against other threads.
	// Its code is also surely the program's, with no wait to compare it.
	if c.checksMemory || c.canSetStack() && (c.isShared() || c.frame.call.mayRunOtherCode()) {
		return c.inEngine(function, top, args)
	}
	results, err := c.interpret(function, top, args)
	unsupported, isUnsupported := errors.AsType[sandbox.Unsupported](err)
	switch {
	case (isUnsupported || errors.Is(err, errTooSlowToInterpret)) && c.canSetStack() && !c.begun:
		return c.inEngine(function, top, args)
	case isUnsupported && !c.canSetStack():
		return nil, fmt.Errorf("it needs %s, which can be run only if the module is linked with %s", string(unsupported), exportFlag)
	case isUnsupported:
		return nil, fmt.Errorf("it needs %s after it has called JavaScript, which is not supported", string(unsupported))
	}
	return results, err
}

func (c *invocation) interpret(function uint32, top uint64, args []uint64) ([]uint64, error) {
	wasm, err := c.frame.call.runningCode(c.ctx)
	if err != nil {
		return nil, fmt.Errorf("its code could not be read (linked with %s, it would not have to be): %w", exportFlag, err)
	}
	c.deadline = time.Now().Add(CallTimeout) // The wait for the code does not count.
	box := sandbox.New(wasm, c.frame.Machine())
	if c.stack.exists {
		box.SetGlobal(c.stack.global, top)
	}
	box.Proceed = func(steps int) error {
		switch {
		case time.Now().After(c.deadline):
			return backend.ErrTooLong
		case steps > interpretedSteps && c.canSetStack() && !c.begun:
			return errTooSlowToInterpret
		}
		return context.Cause(c.ctx)
	}
	box.Grow = c.grow
	box.Intercept = func(index uint32) sandbox.Hook {
		if int(index) >= c.declared.ImportedFunctions {
			return nil
		}
		return func(args []uint64) ([]uint64, error) { return c.callImport(box, index, args) }
	}
	results, err := box.Call(function, args...)
	if err != nil {
		return nil, err
	}
	return results, c.commit(box)
}

// commit makes the sandbox's writes the program's.
func (c *invocation) commit(box *sandbox.Sandbox) error {
	if slices.ContainsFunc(box.ChangedGlobals(), func(index uint32) bool { return !c.stack.exists || index != c.stack.global }) {
		return sandbox.Unsupported("a change to a global")
	}
	return box.Commit(c.isShared(), c.frame.WithContext(c.frame.life).WriteMemory)
}

func (c *invocation) callImport(box *sandbox.Sandbox, index uint32, args []uint64) ([]uint64, error) {
	name := c.frame.code.symbols.FunctionName(index)
	imported := slices.DeleteFunc(slices.Clone(c.declared.Imports), func(i objfile.Import) bool { return i.Kind != objfile.ExternFunction })[index]
	for refusal, names := range refusedImports {
		if slices.ContainsFunc(names, func(refused string) bool {
			isPrefix := strings.HasSuffix(refused, "_") && (strings.HasPrefix(imported.Name, refused) || strings.HasPrefix(name, refused))
			return isPrefix || refused == imported.Name || refused == name
		}) {
			return nil, errors.New(refusal)
		}
	}
	if imported.Name == "__throw_exception_with_stack_trace" {
		return nil, sandbox.Unsupported("a throw") // An interpreted function might have to catch it.
	}
	var top uint64
	if c.stack.exists {
		top, _ = box.Global(c.stack.global) // It was set in the sandbox, so it needs no reading.
	}
	if err := cmp.Or(c.begin(), c.commit(box)); err != nil {
		return nil, err
	}
	if c.canSetStack() || !c.stack.exists || !mayCallBack(imported) {
		return c.inEngine(index, top, args)
	}
	return c.keepingStack(func() ([]uint64, error) { return c.inEngine(index, top, args) })
}

// keepingStack runs an import whose calls back into the module would use the stack of the paused function.
func (c *invocation) keepingStack(run func() ([]uint64, error)) ([]uint64, error) {
	const guard = 64
	before, after := make([]byte, c.stack.pointer-c.firstFreeByte), make([]byte, guard)
	if err := c.frame.ReadMemory(c.firstFreeByte, before); err != nil {
		return nil, err
	}
	results, err := run()
	if err = cmp.Or(err, c.frame.ReadMemory(c.firstFreeByte, after)); err != nil {
		return nil, err
	}
	if !slices.Equal(before[:guard], after) {
		return nil, sandbox.Unsupported("JavaScript that calls deep into the module")
	}
	return results, c.frame.WriteMemory(c.firstFreeByte, before)
}

// finish puts the instance in order, and says what became of a call that failed.
func (c *invocation) finish(failure error) error {
	if c.begun {
		defer c.frame.call.thread.session.writes.Add(1)
		if err := c.engine.EndCalls(c.frame.life, c.stack.pointer, failure != nil); err != nil {
			return err
		}
	}
	trap, isTrap := errors.AsType[sandbox.Trap](failure)
	threw, didThrow := errors.AsType[backend.Threw](failure)
	switch {
	case failure == nil || errors.Is(failure, ErrResumed):
		return failure
	case isTrap:
		failure = fmt.Errorf("it trapped (%w)", trap)
	case errors.Is(failure, errOutsideMemory):
		failure = errors.New("it trapped (memory access out of bounds)")
	case didThrow && strings.HasPrefix(string(threw), "RuntimeError: "):
		failure = fmt.Errorf("it trapped (%s)", strings.TrimPrefix(string(threw), "RuntimeError: "))
	case didThrow:
		failure = fmt.Errorf("it threw %w", threw)
	case errors.Is(failure, backend.ErrTooLong) && !c.canSetStack():
		failure = fmt.Errorf("it did not return within %v (linked with %s, it would run much faster)", CallTimeout, exportFlag)
	case errors.Is(failure, backend.ErrTooLong):
		failure = fmt.Errorf("it did not return within %v", CallTimeout)
	}
	if c.begun && c.isShared() {
		return fmt.Errorf("%w; its writes stay, because other threads share the memory", failure)
	}
	return fmt.Errorf("%w; its writes were undone", failure)
}
