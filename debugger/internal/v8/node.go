package v8

import (
	"context"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/debugger/internal/backend"
)

// exitCodeTimeout bounds the question to a process that has finished.
const exitCodeTimeout = 10 * time.Second

// nodeProcess follows the start and the end of Node or Deno.
type nodeProcess struct {
	waited      atomic.Bool   // it has said that it waits for its debugger
	ready       chan struct{} // closed once it has set itself up, and is about to run the program
	markReady   func()
	passedStart atomic.Bool
	threw       atomic.Bool // an exception has reached the top of the main thread, which ends the process
}

func newNodeProcess() *nodeProcess {
	ready := make(chan struct{})
	return &nodeProcess{ready: ready, markReady: sync.OnceFunc(func() { close(ready) })}
}

// startNode releases the process. Node waits for its debugger before it has set up its own JavaScript, and
// evaluating anything until it has done so can kill it.
func (p *Program) startNode(ctx context.Context) error {
	if err := p.root.release().Wait(ctx, nil); err != nil || !p.options.Launched && !p.node.waited.Load() {
		return err
	}
	select {
	case <-p.node.ready:
	case <-p.conn.Done(): // The events say how it ended.
	case <-p.ctx.Done():
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	return nil
}

// passNodeStart ends the pause that --inspect-brk makes, and reports whether this is that pause.
func (p *pause) passNodeStart(e *pausedEvent) bool {
	t, node := p.thread, p.thread.program.node
	const denosReason = "debugCommand"
	isStart := e.find("Break on start") != nil || t.Kind == backend.Main && e.find(denosReason) != nil && node.waited.Load() && !node.passedStart.Swap(true)
	if !isStart || p.cause.Holding || t.program.options.Guest {
		if isStart || len(p.entries) > 0 && !strings.HasPrefix(p.entries[0].url, "node:") {
			node.markReady() // With --inspect-wait there is only the hold of the program's first script.
		}
		return false
	}
	go func() {
		defer node.markReady()
		if t.program.options.Launched {
			// A process that Node forks inherits its flags, and would wait for a debugger of its own. A worker
			// refuses V8's flags.
			t.start("Runtime.evaluate", cdp.Params{"expression": `process.execArgv = process.execArgv.filter(a => !/^--(inspect|wasm-enforce)/.test(a))`})
			t.prepareMarks()
		}
		t.mu.Lock()
		checks := t.settings.Checks
		t.mu.Unlock()
		if checks {
			t.evaluateAgent()
		}
		if moved, err := p.Move(backend.Motion{}); err == nil { // Another client may have resumed.
			_ = moved(t.ctx)
		}
	}()
	return true
}

// nodeFinished reports the end of a Node that was attached to, and that now waits for us to leave.
func (t *thread) nodeFinished() {
	ctx, cancel := context.WithTimeout(t.ctx, exitCodeTimeout)
	defer cancel()
	var reply evaluation
	var code int
	if t.call(ctx, "Runtime.evaluate", cdp.Params{"expression": "Number(process.exitCode ?? 0)"}, &reply) == nil {
		_ = reply.decode(&code) // A program may have replaced process.
	}
	t.finished(code)
}

// contextDestroyed is all that Deno says when its program has finished. It does not tell the status.
func (t *thread) contextDestroyed(e struct{ ExecutionContextID int }) {
	const mainContext = 1
	if options := t.program.options; options.Node && options.Binding == "" && t.Kind == backend.Main && e.ExecutionContextID == mainContext {
		t.finished(0)
	}
}

func (t *thread) finished(code int) {
	if code == 0 && t.program.node.threw.Load() {
		code = 1
	}
	t.emit(backend.Ended{Why: backend.ErrFinished, Code: code})
}
