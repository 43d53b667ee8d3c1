package debugger

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/wasmscope/wasmscope/cdp"
)

// remoteObject is the protocol's form of a JavaScript value.
type remoteObject struct {
	Type, ClassName, Description string
	Value                        json.RawMessage
	UnserializableValue          string
}

func (o remoteObject) text() string {
	var text string
	switch {
	case o.Type == "string" && json.Unmarshal(o.Value, &text) == nil:
		return text
	case o.Description != "":
		return o.Description
	case o.Value != nil:
		return string(o.Value)
	}
	return o.Type
}

// summary is an error's text without its stack.
func (o remoteObject) summary() string {
	message, _, _ := strings.Cut(o.text(), "\n    at ")
	return message
}

// isTrap reports whether a thrown value is a trap, or Emscripten's abort, which poses as one.
func (o remoteObject) isTrap() bool { return o.ClassName == "RuntimeError" }

// isError is false for what Emscripten throws to leave main or end a thread: a string or an ExitStatus.
func (o remoteObject) isError() bool { return o.Type == "object" && o.ClassName != "ExitStatus" }

type exceptionDetails struct {
	Text       string
	Exception  remoteObject
	StackTrace struct {
		CallFrames []struct {
			FunctionName string
			location
		}
	}
}

func (d exceptionDetails) summary() string {
	if d.Exception.Type == "" {
		return d.Text
	}
	return d.Exception.summary()
}

type evaluation struct {
	Result           remoteObject
	ExceptionDetails *exceptionDetails
}

func (e evaluation) decode(into any) error {
	switch {
	case e.ExceptionDetails != nil:
		return errors.New(e.ExceptionDetails.summary())
	case e.Result.UnserializableValue != "":
		quoted, _ := json.Marshal(e.Result.UnserializableValue)
		return json.Unmarshal(quoted, into)
	case e.Result.Value != nil:
		return json.Unmarshal(e.Result.Value, into)
	}
	return nil
}

// EvaluateJavaScript runs an expression in the thread's global scope and returns its value as
// encoding/json would decode it; NaN, infinities and BigInts come as text. While the thread runs, a promise
// is awaited and breakpoints hit, in which case the call lasts until the thread is resumed.
func (t *Thread) EvaluateJavaScript(ctx context.Context, expression string) (any, error) {
	defer t.session.writes.Add(1)
	var reply evaluation
	params := cdp.Params{"expression": expression, "returnByValue": true, "awaitPromise": t.Stop() == nil, "userGesture": true}
	if err := t.call(ctx, "Runtime.evaluate", params, &reply); err != nil {
		return nil, err
	}
	var value any
	err := reply.decode(&value)
	return value, err
}

// EvaluateJavaScript is [Thread.EvaluateJavaScript] in the frame's scope. A WebAssembly frame offers
// locals, globals, stack, memories and instance.
func (f *Frame) EvaluateJavaScript(ctx context.Context, expression string) (any, error) {
	defer f.call.pause.thread.session.writes.Add(1)
	var value any
	params := cdp.Params{"callFrameId": f.call.CallFrameID, "expression": expression}
	err := f.call.pause.evaluate(ctx, "Debugger.evaluateOnCallFrame", params, &value)
	return value, err
}

// evaluate runs JavaScript whose answer is good only if the pause lasts.
func (p *pause) evaluate(ctx context.Context, method string, params cdp.Params, into any) error {
	if p.ctx.Err() != nil {
		return context.Cause(p.ctx)
	}
	var reply evaluation
	params["returnByValue"], params["silent"] = true, true
	err := p.thread.call(ctx, method, params, &reply)
	if p.ctx.Err() != nil {
		return context.Cause(p.ctx)
	}
	if err != nil {
		return err
	}
	return reply.decode(into)
}
