//go:build js && !nopage

package main

import (
	"context"
	"errors"
	"fmt"
	"syscall/js"

	"github.com/wasmscope/wasmscope/cdp"
)

// webSocket is a cdp.Transport on the browser's WebSocket.
type webSocket struct {
	*inbox
	socket js.Value
}

// dialWebSocket connects to a ws: or wss: URL. Browsers never tell why that failed.
func dialWebSocket(ctx context.Context, url string) (_ cdp.Transport, err error) {
	defer catch(&err)
	w := webSocket{newInbox(), js.Global().Get("WebSocket").New(url)}
	opened := make(chan bool, 2)
	var listeners []js.Func
	on := func(event string, fn func(event js.Value)) {
		listener := js.FuncOf(func(_ js.Value, args []js.Value) any { fn(args[0]); return nil })
		listeners = append(listeners, listener)
		w.socket.Set("on"+event, listener)
	}
	on("open", func(js.Value) { opened <- true })
	on("message", func(event js.Value) { w.put([]byte(event.Get("data").String())) })
	on("close", func(event js.Value) {
		opened <- false
		w.end(closeError(event))
		for _, listener := range listeners {
			listener.Release()
		}
	})

	select {
	case ok := <-opened:
		if !ok {
			return nil, fmt.Errorf("cannot connect to %s", url)
		}
		return w, nil
	case <-ctx.Done():
		return nil, errors.Join(ctx.Err(), w.Close())
	}
}

func closeError(event js.Value) error {
	if reason := event.Get("reason").String(); reason != "" {
		return errors.New(reason)
	}
	return fmt.Errorf("the WebSocket closed with code %d", event.Get("code").Int())
}

// Send implements cdp.Transport.
func (w webSocket) Send(message []byte) (err error) {
	if w.err != nil {
		return w.err
	}
	defer catch(&err)
	w.socket.Call("send", string(message))
	return nil
}

// Close implements cdp.Transport.
func (w webSocket) Close() error {
	w.end(cdp.ErrClosed)
	w.socket.Call("close")
	return nil
}
