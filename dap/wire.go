//go:build !js

package dap

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	protocol "github.com/google/go-dap"
)

// The protocol fixes the words of these two errors.
var (
	errCancelled  = errors.New("cancelled")
	errNotStopped = errors.New("notStopped")
)

// A request is one message from the editor.
type request struct {
	protocol.Request
	Arguments json.RawMessage `json:"arguments"`

	// ctx ends only if the request is cancelled. It outlasts the answer, because values keep reading with it.
	ctx    context.Context
	cancel context.CancelFunc
}

// A wire writes messages to the editor, and sees to it that each request is answered exactly once.
type wire struct {
	out    io.Writer
	failed func(error) // is told when the editor cannot be written to

	mu         sync.Mutex
	lastSeq    int
	unanswered map[*request]bool
}

// accept decodes a request. It answers a malformed one itself, and then returns nil.
func (w *wire) accept(message []byte) *request {
	r := new(request)
	err := json.Unmarshal(message, r)
	r.ctx, r.cancel = context.WithCancel(context.Background())
	w.mu.Lock()
	w.unanswered[r] = true
	w.mu.Unlock()
	if err == nil && r.Type != "request" {
		err = fmt.Errorf("its type is %q", r.Type)
	}
	if err != nil {
		w.answer(r, nil, fmt.Errorf("this is no request: %w", err))
		return nil
	}
	return r
}

// answer sends a response, unless the request has had one.
func (w *wire) answer(r *request, body any, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.unanswered[r] {
		return
	}
	delete(w.unanswered, r)
	response := struct {
		protocol.Response
		Body any `json:"body,omitempty"`
	}{protocol.Response{ProtocolMessage: w.next("response"), RequestSeq: r.Seq, Command: r.Command, Success: err == nil}, body}
	if err != nil {
		response.Message, response.Body = err.Error(), errorBody(r, err)
	}
	w.write(response)
}

func errorBody(r *request, err error) protocol.ErrorResponseBody {
	text := err.Error()
	if errors.Is(err, errNotStopped) {
		text = "the program is not paused"
	}
	// Editors show most failures in place, but a failure to start would otherwise pass unseen.
	showUser := r.Command == "launch" || r.Command == "attach" || r.Command == "restart"
	return protocol.ErrorResponseBody{Error: &protocol.ErrorMessage{Id: 1, Format: text, ShowUser: showUser && !errors.Is(err, errCancelled)}}
}

// cancelIf answers some of the unanswered requests as cancelled, and ends the work on them.
func (w *wire) cancelIf(isMeant func(*request) bool) {
	var meant []*request
	w.mu.Lock()
	for r := range w.unanswered {
		if isMeant(r) {
			meant = append(meant, r)
		}
	}
	w.mu.Unlock()
	for _, r := range meant {
		w.answer(r, nil, errCancelled)
		r.cancel()
	}
}

func (w *wire) event(name string, body any) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.write(struct {
		protocol.Event
		Body any `json:"body,omitempty"`
	}{protocol.Event{ProtocolMessage: w.next("event"), Event: name}, body})
}

func (w *wire) next(kind string) protocol.ProtocolMessage {
	w.lastSeq++
	return protocol.ProtocolMessage{Seq: w.lastSeq, Type: kind}
}

func (w *wire) write(message any) {
	data, err := json.Marshal(message)
	if err == nil {
		err = protocol.WriteBaseMessage(w.out, data)
	}
	if err != nil {
		w.failed(err)
	}
}
