package cdp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"
)

// callTimeout bounds the wait for a reply, since Chrome answers some calls with silence.
const callTimeout = 2 * time.Minute

// ErrClosed is wrapped by every error that comes from the connection having ended.
var ErrClosed = errors.New("the connection to the browser was lost")

// ErrDetached fails the calls that were waiting on a target when it closed or crashed.
var ErrDetached = errors.New("the target has gone")

// Params are the parameters of a call. Any other value that encodes as a JSON object serves too.
type Params = map[string]any

// Conn is a connection to a browser, a tab or Node. It is safe for concurrent use.
type Conn struct {
	transport Transport
	sending   sync.Mutex
	done      chan struct{}

	mu        sync.Mutex
	lastID    int64
	pending   map[int64]*Pending
	listeners []*func(Event)
	err       error
}

// NewConn starts reading from the transport, which it now owns.
func NewConn(transport Transport) *Conn {
	c := &Conn{transport: transport, done: make(chan struct{}), pending: map[int64]*Pending{}}
	go c.read()
	return c
}

// Pending is a call whose reply may not have come yet.
type Pending struct {
	conn    *Conn
	id      int64
	session SessionID
	method  string
	done    chan struct{}
	result  []byte
	err     error
}

// Call invokes a method and decodes its reply into result. Params and result may be nil.
func (c *Conn) Call(ctx context.Context, session SessionID, method string, params, result any) error {
	return c.Start(session, method, params).Wait(ctx, result)
}

// Start sends a call without waiting. A target runs calls in the order sent, so several can share one
// round trip. The reply may be ignored.
func (c *Conn) Start(session SessionID, method string, params any) *Pending {
	call := &Pending{conn: c, session: session, method: method, done: make(chan struct{})}
	c.mu.Lock()
	c.lastID++
	call.id = c.lastID
	c.pending[call.id] = call
	err := c.err
	c.mu.Unlock()
	if err == nil {
		err = c.send(call, params)
	}
	if err != nil {
		c.settle(call.id, nil, err)
	}
	return call
}

func (c *Conn) send(call *Pending, params any) error {
	text, err := json.Marshal(struct {
		ID      int64     `json:"id"`
		Session SessionID `json:"sessionId,omitempty"`
		Method  string    `json:"method"`
		Params  any       `json:"params,omitempty"`
	}{call.id, call.session, call.method, params})
	if err != nil {
		return err
	}
	c.sending.Lock()
	defer c.sending.Unlock()
	if err := c.transport.Send(text); err != nil {
		return fmt.Errorf("%w (%w)", ErrClosed, err)
	}
	return nil
}

// Wait returns the call's outcome, decoding the reply into result unless that is nil. It can be called again.
func (p *Pending) Wait(ctx context.Context, result any) error {
	timer := time.AfterFunc(callTimeout, func() { p.conn.settle(p.id, nil, fmt.Errorf("%s: no reply in %v", p.method, callTimeout)) })
	defer timer.Stop()
	return p.WaitWithoutLimit(ctx, result)
}

// WaitWithoutLimit is [Pending.Wait] without its time limit, for a call such as an evaluation that may stop at a breakpoint.
func (p *Pending) WaitWithoutLimit(ctx context.Context, result any) error {
	select {
	case <-p.done:
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	if p.err != nil || result == nil || p.result == nil {
		return p.err
	}
	if err := json.Unmarshal(p.result, result); err != nil {
		return fmt.Errorf("%s: unexpected reply: %w", p.method, err)
	}
	return nil
}

// Listen calls handle for each event, in order, until stop is called. It runs on the goroutine that reads
// replies, so it sees an event before any later reply is delivered, and it must not wait for one.
func (c *Conn) Listen(handle func(Event)) (stop func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.listeners = append(slices.Clip(c.listeners), &handle)
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.listeners = slices.DeleteFunc(slices.Clone(c.listeners), func(l *func(Event)) bool { return l == &handle })
	}
}

// Calls returns how many calls have been started.
func (c *Conn) Calls() int64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.lastID
}

// Done is closed when the connection has ended, after the last event was handled.
func (c *Conn) Done() <-chan struct{} { return c.done }

// Err says why the connection ended, or is nil while it lasts.
func (c *Conn) Err() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.err
}

// Close ends the connection and fails the calls that are waiting.
func (c *Conn) Close() error {
	c.fail(ErrClosed)
	return c.transport.Close()
}

func (c *Conn) read() {
	defer close(c.done)
	for {
		text, err := c.transport.Receive()
		var m message
		if err == nil {
			m, err = splitMessage(text)
		}
		switch {
		case err != nil:
			c.fail(fmt.Errorf("%w (%w)", ErrClosed, err))
			return
		case m.failure != nil:
			refusal := &Error{Message: string(m.failure)}
			_ = json.Unmarshal(m.failure, refusal) // An odd error object keeps its text as the message.
			c.settle(m.id, nil, refusal)
		case m.Method == "":
			c.settle(m.id, m.result, nil)
		default:
			c.dispatch(m.Event)
		}
	}
}

func (c *Conn) dispatch(event Event) {
	c.mu.Lock()
	listeners := c.listeners
	c.mu.Unlock()
	for _, handle := range listeners {
		(*handle)(event)
	}
	// Chrome never answers the calls that were pending when a target crashed or was detached.
	switch event.Method {
	case "Inspector.targetCrashed":
		c.abandon(ErrDetached, func(p *Pending) bool { return p.session == event.Session })
	case "Target.detachedFromTarget":
		var gone struct{ SessionID SessionID }
		if json.Unmarshal(event.Params, &gone) == nil {
			c.abandon(ErrDetached, func(p *Pending) bool { return p.session == gone.SessionID })
		}
	}
}

// settle gives a call its outcome, unless it has one already.
func (c *Conn) settle(id int64, result []byte, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if call := c.pending[id]; call != nil {
		c.settleLocked(call, result, err)
	}
}

func (c *Conn) settleLocked(call *Pending, result []byte, err error) {
	if refusal, ok := errors.AsType[*Error](err); ok {
		refusal.Method = call.method
	}
	delete(c.pending, call.id)
	call.result, call.err = result, err
	close(call.done)
}

func (c *Conn) abandon(err error, match func(*Pending) bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, call := range c.pending {
		if match(call) {
			c.settleLocked(call, nil, err)
		}
	}
}

func (c *Conn) fail(err error) {
	c.mu.Lock()
	if c.err == nil {
		c.err = err
	}
	c.mu.Unlock()
	c.abandon(err, func(*Pending) bool { return true })
}
