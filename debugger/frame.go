package debugger

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/wasmscope/wasmscope/debugger/internal/backend"
	"github.com/wasmscope/wasmscope/debugger/internal/step"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/dwarfeval/expr"
	"github.com/wasmscope/wasmscope/objfile"
)

// Position is a place in the source. Lines and columns count from 1, and are 0 where unknown.
type Position struct {
	Function string `json:"function"`
	// File is a source path as the debug information has it, or a script's URL.
	File       string `json:"file"`
	Line       int    `json:"line"`
	Column     int    `json:"column"`
	Inlined    bool   `json:"inlined"`
	JavaScript bool   `json:"javascript,omitempty"`
	// Uncertain says that the line, or the calls that are inlined here, may be wrong. Doubt says why.
	Uncertain bool   `json:"uncertain,omitempty"`
	Doubt     string `json:"doubt,omitempty"`
}

func (p Position) inHost() bool { return step.Position(p).InHost() }

// Frame is one call on the stack of a [Stop].
type Frame struct {
	Position
	// Module is nil for JavaScript.
	Module *Module `json:"-"`
	// Offset is the next instruction in the innermost call, and the call instruction in the others.
	Offset objfile.CodeOffset `json:"-"`
	// InlineIndex counts outwards through the calls that share Offset.
	InlineIndex int `json:"-"`

	call *call
	code *code
	life context.Context // ends with the stop
	ctx  context.Context // bounds what is read
	// scope, if set, stands in for the frame's own.
	scope *dwarfeval.Frame
}

var errJavaScriptFrame = errors.New("this frame is JavaScript: choose a WebAssembly frame")

// call is a frame of the engine's stack, which holds any number of inlined calls.
type call struct {
	backend.Call
	thread *Thread
	pause  *pause  // nil in a stack that was only recorded
	module *Module // nil for JavaScript
	// reads returns what has been read of the call. Calls do not share that, because two instances of a module
	// can be on one stack with different memories.
	reads func() *readCache
}

// resolve joins the engine's calls to their modules, once those are loaded.
func (t *Thread) resolve(ctx context.Context, stack []backend.Call) []*call {
	return t.resolveWith(stack, func(sc *script, frame backend.Frame) *Module { return sc.confirmed(ctx, frame) })
}

// resolveHeld is resolve for a hold, in which a presumed module cannot be confirmed.
func (t *Thread) resolveHeld(ctx context.Context, stack []backend.Call) []*call {
	return t.resolveWith(stack, func(sc *script, _ backend.Frame) *Module { return sc.await(ctx) })
}

func (t *Thread) resolveWith(stack []backend.Call, moduleOf func(*script, backend.Frame) *Module) []*call {
	calls := make([]*call, len(stack))
	for i, found := range stack {
		c := &call{Call: found, thread: t}
		c.reads = sync.OnceValue(func() *readCache { return newReadCache(c) })
		if sc := t.script(found.Script); sc != nil {
			c.module = moduleOf(sc, found.Frame)
		}
		if found.Script != nil && c.module == nil {
			c.module = unreadableModule(found.Script.Info().URL, found.Script.Info().Size, ErrResumed)
		}
		calls[i] = c
	}
	return calls
}

func (c *call) forStep() step.Frame {
	if c.module == nil {
		return step.Frame{Call: c.Call}
	}
	return step.Frame{Call: c.Call, Code: c.module.code.Load().flow}
}

// frames returns the call with its inlined calls, innermost first. There is at least one. They read the
// program until life ends.
func (c *call) frames(life context.Context) (frames []*Frame) {
	engineFrame := step.Frame{Call: c.Call}
	var current *code
	if c.module != nil {
		current = c.module.code.Load()
		engineFrame.Code = current.flow
	}
	for i, source := range engineFrame.Calls() {
		frames = append(frames, &Frame{
			Position: Position(source.Position), Module: c.module, Offset: c.Offset, InlineIndex: i,
			call: c, code: current, life: life, ctx: life,
		})
	}
	return frames
}

// WithContext returns a copy of the frame that stops reading the program when ctx ends. So do the scopes and
// values that come from the copy. Without it, reading is bounded only by the stop.
func (f *Frame) WithContext(ctx context.Context) *Frame {
	bounded := *f
	bounded.ctx = ctx
	return &bounded
}

// Machine returns the frame's locals, globals and memory, or nil for JavaScript. What it reads is cached until
// something is written. Memory that other threads share is read afresh for each machine, scope or expression.
func (f *Frame) Machine() dwarfeval.Machine {
	if f.JavaScript {
		return nil
	}
	reads := f.call.reads()
	reads.expireShared()
	return machine{reads, f.life, f.ctx}
}

// Scope returns the frame's variables. It and its values read the program on demand, until the stop is over.
func (f *Frame) Scope() (*dwarfeval.Frame, error) {
	switch {
	case f.scope != nil:
		return f.scope, nil
	case f.JavaScript:
		return nil, errJavaScriptFrame
	case f.code.problem() != nil:
		return nil, f.code.problem()
	}
	return f.code.program.Frame(f.Offset, f.InlineIndex, f.Machine())
}

// Variables returns the frame's arguments and locals.
func (f *Frame) Variables() ([]*dwarfeval.Value, error) {
	scope, err := f.Scope()
	if err != nil {
		return nil, err
	}
	var values []*dwarfeval.Value
	for _, variable := range scope.Variables() {
		values = append(values, scope.Read(variable))
	}
	return values, nil
}

// Evaluate evaluates an expression in the frame's source language.
func (f *Frame) Evaluate(expression string) (*dwarfeval.Value, error) {
	scope, err := f.Scope()
	if err != nil {
		return nil, err
	}
	return expr.Eval(scope, expression)
}

func (f *Frame) interpolate(message string) string {
	scope, err := f.Scope()
	if err != nil {
		return fmt.Sprintf("%s <%v>", message, err)
	}
	return expr.Interpolate(scope, message)
}

// ReadMemory fills buffer from the linear memory of the frame's module.
func (f *Frame) ReadMemory(address uint64, buffer []byte) error {
	if f.JavaScript {
		return errJavaScriptFrame
	}
	return f.Machine().ReadMemory(address, buffer)
}

// WriteMemory writes to the linear memory of the frame's module: all of data, or none.
func (f *Frame) WriteMemory(address uint64, data []byte) error {
	if f.JavaScript {
		return errJavaScriptFrame
	}
	return f.Machine().WriteMemory(address, data)
}

// Source is the text of a frame's file.
type Source struct {
	Text []byte
	// Note warns that the file has changed since the build.
	Note string
}

// Source finds the frame's file, JavaScript too. The error says where it was sought.
func (f *Frame) Source(ctx context.Context) (Source, error) {
	if !f.JavaScript {
		return f.code.source(ctx, f.File)
	}
	text, err := f.call.thread.engine.Source(ctx, f.call.JavaScript.ScriptID)
	return Source{Text: []byte(text)}, err
}

// EvaluateJavaScript is [Thread.EvaluateJavaScript] in the frame's scope. A WebAssembly frame offers
// locals, globals, stack, memories and instance.
func (f *Frame) EvaluateJavaScript(ctx context.Context, expression string) (any, error) {
	if err := context.Cause(f.life); err != nil {
		return nil, err
	}
	defer f.call.thread.session.writes.Add(1)
	return f.call.Frame.Evaluate(ctx, expression)
}
