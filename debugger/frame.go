package debugger

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/wasmscope/wasmscope/cdp"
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
}

// Frame is one call on the stack of a [Stop].
type Frame struct {
	Position
	// Module is nil for JavaScript.
	Module *Module `json:"-"`
	// Offset is the next instruction in the innermost call, and the call instruction in the others.
	Offset objfile.CodeOffset `json:"-"`
	// InlineIndex counts outwards through the calls that share Offset.
	InlineIndex int `json:"-"`

	call *callFrame
	code *code
}

var errJavaScriptFrame = errors.New("this frame is JavaScript: choose a WebAssembly frame")

// wasmPlace returns the instruction at which the call stands, once its module is loaded.
func (c *callFrame) wasmPlace() (*script, objfile.CodeOffset, bool) {
	sc := c.pause.thread.script(c.Location.ScriptID)
	if sc == nil || sc.await(c.pause.ctx) == nil || sc.module.wasm == nil {
		return nil, 0, false
	}
	offset, ok := sc.module.wasm.CodeOffset(objfile.FileOffset(c.Location.ColumnNumber))
	return sc, offset, ok
}

// frames returns the call with its inlined calls, innermost first. There is at least one.
func (c *callFrame) frames() []*Frame {
	frames := c.pause.thread.framesAt(c.pause.ctx, c.FunctionName, c.Location)
	for _, frame := range frames {
		frame.call = c
	}
	return frames
}

func (t *Thread) framesAt(ctx context.Context, function string, at location) []*Frame {
	t.session.mu.Lock()
	sc, url := t.scripts[at.ScriptID], t.javaScript[at.ScriptID].URL
	t.session.mu.Unlock()
	if sc == nil {
		return []*Frame{{Position: Position{
			Function: cmp.Or(function, "(anonymous)"), File: url, Line: at.LineNumber + 1, Column: at.ColumnNumber + 1, JavaScript: true,
		}}}
	}
	m := sc.await(ctx)
	if m == nil {
		m = unreadableModule(sc.URL, sc.Length, ErrResumed)
	}
	code := m.code.Load()
	var offset objfile.CodeOffset
	var frames []*Frame
	if code.err == nil {
		offset, _ = m.wasm.CodeOffset(objfile.FileOffset(at.ColumnNumber))
		for i, call := range code.calls(offset) {
			frames = append(frames, &Frame{Position: call.Position, Module: m, Offset: offset, InlineIndex: i, code: code})
		}
	}
	if frames == nil {
		frames = []*Frame{{Module: m, Offset: offset, code: code}}
	}
	outermost := frames[len(frames)-1]
	outermost.Function = cmp.Or(outermost.Function, strings.TrimPrefix(function, "$"))
	return frames
}

// Machine returns the frame's locals, globals and memory, or nil for JavaScript. What it reads is cached
// until something is written.
func (f *Frame) Machine() dwarfeval.Machine {
	if f.JavaScript {
		return nil
	}
	f.call.once.Do(func() {
		var stackPointer uint32 // The linker puts it first, unless it is imported.
		if f.Module.wasm != nil {
			stackPointer, _ = f.Module.wasm.GlobalIndex("__stack_pointer")
		}
		f.call.machine = newMachine(f.call, stackPointer)
	})
	return f.call.machine
}

// Scope returns the frame's variables. It and its values read the program on demand, until the stop is over.
func (f *Frame) Scope() (*dwarfeval.Frame, error) {
	switch {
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
	t, id := f.call.pause.thread, f.call.Location.ScriptID
	t.session.mu.Lock()
	script := t.javaScript[id]
	t.session.mu.Unlock()
	var reply struct{ ScriptSource string }
	err := t.call(ctx, "Debugger.getScriptSource", cdp.Params{"scriptId": id}, &reply)
	// The lines of a script element count from the start of its page.
	margin := strings.Repeat("\n", max(0, script.StartLine)) + strings.Repeat(" ", max(0, script.StartColumn))
	return Source{Text: []byte(margin + reply.ScriptSource)}, err
}
