package v8

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/debugger/internal/backend"
)

// remoteObject is the protocol's form of a JavaScript value.
type remoteObject struct {
	Type, ClassName, Description  string
	Value                         json.RawMessage
	UnserializableValue, ObjectID string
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

func (o remoteObject) thrown() backend.Thrown {
	return backend.Thrown{Class: o.ClassName, Summary: o.summary(), Description: o.Description}
}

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

func (t *thread) exceptionThrown(e struct{ ExceptionDetails exceptionDetails }) {
	details := e.ExceptionDetails
	if t.Kind == backend.Main {
		t.program.node.threw.Store(true)
	}
	uncaught := backend.Uncaught{Thrown: details.Exception.thrown()}
	uncaught.Summary, uncaught.Uncaught = details.summary(), true
	var entries []stackEntry
	t.mu.Lock()
	for _, call := range details.StackTrace.CallFrames {
		entry := t.entryAt(call.FunctionName, call.location)
		entries, uncaught.InWasm = append(entries, entry), uncaught.InWasm || entry.script != nil
	}
	t.mu.Unlock()
	uncaught.Stack = func(ctx context.Context) []backend.Call { return callsOf(ctx, entries) }
	t.emit(uncaught)
}

func (t *thread) Evaluate(ctx context.Context, expression string) (value any, err error) {
	if t.ctx.Err() != nil {
		return nil, context.Cause(t.ctx)
	}
	var reply evaluation
	// A promise cannot settle while the thread is paused.
	params := cdp.Params{"expression": expression, "returnByValue": true, "awaitPromise": !t.isPaused(), "userGesture": true}
	if err := t.start("Runtime.evaluate", params).WaitWithoutLimit(ctx, &reply); err != nil {
		return nil, t.explain(err)
	}
	err = reply.decode(&value)
	return value, err
}

// evaluate runs JavaScript during the pause. It fails if the pause has ended by the time the answer comes.
func (p *pause) evaluate(ctx context.Context, method string, params cdp.Params, into any) error {
	if p.ctx.Err() != nil {
		return context.Cause(p.ctx)
	}
	var reply evaluation
	params["returnByValue"], params["silent"] = true, true
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(p.ctx, cancel)()
	err := p.thread.call(ctx, method, params, &reply)
	if p.ctx.Err() != nil {
		return context.Cause(p.ctx)
	}
	if err != nil {
		return err
	}
	return reply.decode(into)
}
