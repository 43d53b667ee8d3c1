//go:build !js

package web

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/gorilla/websocket"
	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/web/page"
)

const (
	// maxCommandBytes is above the largest write to memory that the page makes.
	maxCommandBytes = 64 << 20
	farewellTimeout = 2 * time.Second
)

var (
	errReplaced      = page.Farewell{Reason: "the debugger was opened in another tab"}
	errProcessEnded  = page.Farewell{Reason: "the program's process has ended"}
	errBrowserGone   = page.Farewell{Reason: "the browser that ran the program was closed, or has crashed"}
	errServerStopped = errors.New("the server has stopped")
)

// relay carries the DevTools protocol between the page and a target. A launched target lasts as long
// as its connection, so a page that reloads or restarts gets a fresh one, and none is left behind.
type relay struct {
	targets *targets
	origins *proxy

	turn sync.Mutex // held for the length of a connection

	mu     sync.Mutex
	end    context.CancelCauseFunc // of the newest connection
	closed bool
}

// ServeHTTP relays to the target that ?target= names, in place of any earlier connection.
func (r *relay) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	// The guard has refused any other origin. A browser always names one.
	upgrader := websocket.Upgrader{CheckOrigin: func(r *http.Request) bool { return r.Header.Get("Origin") != "" }}
	conn, err := upgrader.Upgrade(w, request, nil)
	if err != nil {
		return // Upgrade has answered.
	}
	conn.SetReadLimit(maxCommandBytes)
	ctx, end := context.WithCancelCause(context.WithoutCancel(request.Context()))
	l := &link{conn: conn, end: end}
	context.AfterFunc(ctx, func() { l.hangUp(context.Cause(ctx)) })

	r.takeOver(end)
	r.turn.Lock()
	defer r.turn.Unlock()
	if ctx.Err() != nil {
		return
	}
	err = r.connect(ctx, l, request.URL.Query())
	if err != nil && r.targets.program != nil {
		err = page.Farewell{Reason: err.Error()} // A launch that failed would fail again.
	} else if err != nil {
		l.sendJSON(page.Greeting{Error: err.Error(), Gone: errors.Is(err, errNoListener) || errors.Is(err, errNoTarget)})
	}
	end(err)
}

func (r *relay) takeOver(end context.CancelCauseFunc) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed {
		end(errServerStopped)
	} else if r.end != nil {
		r.end(errReplaced)
	}
	r.end = end
}

// connect relays until ctx ends. Its error is why it could not begin.
func (r *relay) connect(ctx context.Context, l *link, query url.Values) error {
	offered, err := r.targets.find(ctx, query.Get("target"), query.Get("key"))
	if err != nil {
		return err
	}
	target, err := r.targets.start(ctx, offered)
	if err != nil {
		return err
	}
	defer target.Close()
	transport, err := target.Dial(ctx)
	if err != nil {
		return err
	}
	defer transport.Close()
	r.origins.allow(offered.Key)
	l.sendJSON(page.Greeting{Description: target.Description, File: r.targets.file, ID: offered.ID})
	go l.toTarget(transport, target.Description)
	go l.toPage(transport, target.Description, r.origins)
	<-ctx.Done()
	return nil
}

// close ends the connection and waits until its target has gone.
func (r *relay) close() {
	r.mu.Lock()
	if r.closed = true; r.end != nil {
		r.end(errServerStopped)
	}
	r.mu.Unlock()
	r.turn.Lock()
	defer r.turn.Unlock()
	r.targets.close()
}

// link is one connection from the page.
type link struct {
	conn    *websocket.Conn
	end     context.CancelCauseFunc
	writing sync.Mutex
}

func (l *link) send(message []byte) {
	l.writing.Lock()
	defer l.writing.Unlock()
	if err := l.conn.WriteMessage(websocket.TextMessage, message); err != nil {
		l.end(err)
	}
}

func (l *link) sendJSON(value any) {
	message, _ := json.Marshal(value) // These are plain values.
	l.send(message)
}

func (l *link) hangUp(cause error) {
	if farewell, ok := errors.AsType[page.Farewell](cause); ok {
		// A page that has stopped reading would block the last words for good.
		defer time.AfterFunc(farewellTimeout, func() { _ = l.conn.Close() }).Stop()
		l.sendJSON(farewell)
	}
	_ = l.conn.Close()
}

func (l *link) toTarget(transport cdp.Transport, target debugger.Target) {
	for {
		var c command
		if err := l.conn.ReadJSON(&c); err != nil {
			l.end(err)
			return
		}
		if !c.staysWithin(target) {
			l.sendJSON(c.refusal())
			continue
		}
		message, _ := json.Marshal(c) // It was just decoded.
		if transport.Send(message) != nil {
			return // toPage meets the same end, and reports it after the target's last messages.
		}
	}
}

func (l *link) toPage(transport cdp.Transport, target debugger.Target, origins *proxy) {
	for {
		message, err := transport.Receive()
		switch {
		case err == nil:
			origins.allow(moduleURLIn(message))
			l.send(message)
			continue
		case target.Node && target.Launched:
			err = errProcessEnded
		case target.Launched:
			err = errBrowserGone
		}
		l.end(err)
		return
	}
}

// moduleURLIn returns where the target loaded a module from, if the message announces one. Its debug
// file and sources are likely beside it, also on a CDN or after a redirect.
func moduleURLIn(message []byte) string {
	var event struct {
		Params struct{ URL, ScriptLanguage string }
	}
	if bytes.HasPrefix(message, []byte(`{"method":"Debugger.scriptParsed"`)) && bytes.Contains(message, []byte(`"WebAssembly"`)) &&
		json.Unmarshal(message, &event) == nil && event.Params.ScriptLanguage == "WebAssembly" {
		return event.Params.URL
	}
	return ""
}
