package v8

import (
	"context"
	_ "embed" // for the frame's script
	"errors"
	"slices"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/debugger/internal/backend"
)

// maxWriteChunk keeps a command well under the size that Chrome's socket accepts.
const maxWriteChunk = 256 << 10

// frameScript is the JavaScript that reads and writes a paused frame.
//
//go:embed frame.js
var frameScript string

// frame is the protocol's call frame. It implements [backend.Frame].
type frame struct {
	CallFrameID, FunctionName string
	Location                  location
	ScopeChain                []scope

	pause *pause
}

type scope struct {
	Type                       string
	Object                     struct{ ObjectID string }
	StartLocation, EndLocation *location
}

func (f *frame) scope(kind string) *scope {
	if i := slices.IndexFunc(f.ScopeChain, func(s scope) bool { return s.Type == kind }); i >= 0 {
		return &f.ScopeChain[i]
	}
	return nil
}

// extent returns the bounds of a JavaScript function's text, if there is a frame and V8 has told them.
func (f *frame) extent() (start, end backend.Point) {
	if f == nil {
		return start, end
	}
	if local := f.scope("local"); local != nil && local.StartLocation != nil && local.EndLocation != nil {
		start, end = backend.Point(local.StartLocation.point), backend.Point(local.EndLocation.point)
		end.Column++
	}
	return start, end
}

func (f *frame) HasLocals() bool { return f.scope("local") != nil }

// run calls one of frameScript's operations on the scope objects that came with the pause. Evaluating in the
// frame would make V8 collect its locals again each time, which in a large function takes tens of milliseconds.
func (f *frame) run(ctx context.Context, into any, operation string, values ...any) error {
	arguments := []cdp.Params{{}, {}, {"value": operation}, {"value": values}}
	for i, kind := range []string{"local", "wasm-expression-stack"} {
		if found := f.scope(kind); found != nil {
			arguments[i]["objectId"] = found.Object.ObjectID
		}
	}
	module := f.scope("module")
	if module == nil {
		return errors.New("V8 shows nothing of this frame")
	}
	return f.pause.evaluate(ctx, "Runtime.callFunctionOn", cdp.Params{
		"objectId": module.Object.ObjectID, "functionDeclaration": f.pause.thread.program.own(frameScript), "arguments": arguments,
	}, into)
}

func (f *frame) Glance(ctx context.Context, r backend.GlanceRequest) (glance backend.Glance, err error) {
	err = f.run(ctx, &glance, "glance", r.Slots, r.StackPointer, r.Below, r.Above, r.PageSize)
	return glance, err
}

func (f *frame) Slots(ctx context.Context, kind backend.SlotKind, first uint32, count int) (slots []backend.Slot, err error) {
	err = f.run(ctx, &slots, "slots", kind, first, count)
	return slots, err
}

func (f *frame) Read(ctx context.Context, address uint64, size int) (data []byte, err error) {
	err = f.run(ctx, &data, "read", address, size)
	return data, err
}

func (f *frame) Write(ctx context.Context, address uint64, data []byte) (fits bool, err error) {
	end := address + uint64(len(data))
	f.pause.thread.program.checks.writes.noteEdit()
	for chunk := range slices.Chunk(data, maxWriteChunk) {
		if err := f.run(ctx, &fits, "write", address, chunk, end); err != nil || !fits {
			return false, err
		}
		// A write that has begun is finished, even if its caller gives up.
		ctx, address = context.WithoutCancel(ctx), address+uint64(len(chunk))
	}
	return true, nil
}

func (f *frame) Evaluate(ctx context.Context, expression string) (value any, err error) {
	err = f.pause.evaluate(ctx, "Debugger.evaluateOnCallFrame", cdp.Params{"callFrameId": f.CallFrameID, "expression": expression}, &value)
	return value, err
}
