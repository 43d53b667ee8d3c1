//go:build js

package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"syscall/js"
)

// host is the object that ts/host.ts provides.
var host = js.Global().Get("wasmscopeHost")

type method func(ctx context.Context, params []byte) (any, error)

var methods = map[string]method{}

// none is the params or the result of a method that has none.
type none = *struct{}

// handle registers a method that the page can call. Each call has its own goroutine, so it may block.
func handle[Params, Result any](name string, fn func(context.Context, Params) (Result, error)) {
	methods[name] = func(ctx context.Context, text []byte) (any, error) {
		var params Params
		if err := json.Unmarshal(text, &params); err != nil {
			return nil, fmt.Errorf("bad parameters for %s: %w", name, err)
		}
		return fn(ctx, params)
	}
}

func listen() {
	host.Call("listen", js.FuncOf(func(_ js.Value, args []js.Value) any {
		go serve(args[0].Int(), args[1].String(), args[2].String())
		return nil
	}))
}

// serve answers one call. A call with id 0 wants no reply.
func serve(id int, name, params string) {
	result, err := invoke(name, params)
	switch {
	case id != 0 && err != nil:
		host.Call("reply", id, "", err.Error())
	case id != 0:
		host.Call("reply", id, string(result), "")
	case err != nil:
		js.Global().Get("console").Call("error", "wasmscope: "+err.Error())
	}
}

// invoke turns a panic into the call's error, so that one bad module costs only its own answers.
func invoke(name, params string) (text []byte, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error in %s: %v", name, cause)
		}
	}()
	fn, ok := methods[name]
	if !ok {
		return nil, fmt.Errorf("the core has no method %q", name)
	}
	result, err := fn(context.Background(), []byte(params))
	if err != nil {
		return nil, err
	}
	return json.Marshal(result)
}

// emit sends data to the page's handler of an event.
func emit(event string, data any) {
	text, err := json.Marshal(data)
	if err != nil {
		panic(err) // Events are the core's own plain types.
	}
	emitJSON(event, text)
}

func emitJSON(event string, text []byte) { host.Call("emit", event, string(text)) }

// ask calls the page's handler of a method and decodes its answer into result.
func ask(ctx context.Context, name string, params, result any) error {
	text, err := json.Marshal(params)
	if err != nil {
		return err
	}
	answer, err := await(ctx, host.Call("ask", name, string(text)))
	if err != nil {
		return err
	}
	return json.Unmarshal([]byte(answer.String()), result)
}

// await blocks the calling goroutine until a promise settles.
func await(ctx context.Context, promise js.Value) (js.Value, error) {
	type outcome struct {
		value js.Value
		err   error
	}
	settled := make(chan outcome, 1)
	var fulfil, reject js.Func
	finish := func(o outcome) {
		fulfil.Release()
		reject.Release()
		settled <- o
	}
	fulfil = js.FuncOf(func(_ js.Value, args []js.Value) any { finish(outcome{value: args[0]}); return nil })
	reject = js.FuncOf(func(_ js.Value, args []js.Value) any { finish(outcome{err: errorOf(args[0])}); return nil })
	promise.Call("then", fulfil, reject)

	select {
	case o := <-settled:
		return o.value, o.err
	case <-ctx.Done():
		return js.Undefined(), ctx.Err()
	}
}

func errorOf(thrown js.Value) error {
	if thrown.InstanceOf(js.Global().Get("Error")) {
		thrown = thrown.Get("message")
	}
	return errors.New(js.Global().Call("String", thrown).String())
}

// catch turns an exception that a JavaScript call threw into *err. Defer it.
func catch(err *error) {
	switch cause := recover().(type) {
	case nil:
	case js.Error:
		*err = errorOf(cause.Value)
	default:
		panic(cause)
	}
}
