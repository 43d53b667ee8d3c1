package debugger

import (
	"context"
	"sync"

	"github.com/wasmscope/wasmscope/diagnose/crash"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

// A digest covers a module's DWARF and not its code. A rebuild that changes one constant has the same digest, and the
// same lines and variables. But a call in an expression must compute what the program would, and the explanation of
// a crash quotes the operands of an instruction. So before the first of either, the code is taken from the backend.

// runningCode is what is known of the code of a script that only a digest has confirmed.
type runningCode struct {
	mu   sync.Mutex
	wasm *objfile.Wasm // nil until it has been taken
}

// mayRunOtherCode reports whether the instructions of the call's module could differ from those that run.
func (c *call) mayRunOtherCode() bool {
	sc := c.thread.script(c.Script)
	return sc != nil && sc.running.Load() != nil
}

// runningCode returns a module whose instructions are surely those that run. That can take seconds, once.
func (c *call) runningCode(ctx context.Context) (*objfile.Wasm, error) {
	sc := c.thread.script(c.Script)
	if sc == nil {
		return nil, ErrResumed
	}
	running := sc.running.Load()
	if running == nil {
		return c.module.wasm, nil
	}
	running.mu.Lock()
	defer running.mu.Unlock()
	if running.wasm != nil {
		return running.wasm, nil
	}
	data, err := sc.engine.Bytes(ctx)
	if err != nil {
		return nil, err
	}
	if data.Equal(c.module.data) {
		data.Free()
		running.wasm = c.module.wasm
		return running.wasm, nil
	}
	c.module.files.add(data)
	running.wasm, err = objfile.OpenWasm(data)
	return running.wasm, err
}

// judgeRunningCode is [crash.Judge] on the instructions that surely run. Most throws are no crash, and wait for nothing.
func (p *pause) judgeRunningCode(thrown crash.Thrown) crash.Verdict {
	stack := p.crashStack()
	verdict := crash.Judge(thrown, stack)
	if verdict.Description == "" {
		return verdict
	}
	differs := false
	for i, c := range p.calls() {
		if stack[i].Module == nil {
			continue
		}
		wasm, err := c.runningCode(p.ctx)
		if err != nil {
			verdict.Description += symbols.UncertainMark
			return verdict
		}
		if wasm != c.module.wasm {
			stack[i].Running, differs = wasm, true
		}
	}
	if differs {
		return crash.Judge(thrown, stack)
	}
	return verdict
}
