package cdp

import (
	"io"
	"sync"
)

// Nested is a transport whose messages travel inside another connection's calls and events, as those of
// Node's worker threads do.
type Nested struct {
	send func(message []byte) error

	mu     sync.Mutex
	change sync.Cond
	queue  [][]byte
	closed bool
}

// NewNested returns a transport that sends through a function and receives what is given to Deliver.
func NewNested(send func(message []byte) error) *Nested {
	n := &Nested{send: send}
	n.change.L = &n.mu
	return n
}

// Deliver queues a message for Receive. It never blocks.
func (n *Nested) Deliver(message []byte) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if !n.closed {
		n.queue = append(n.queue, message)
		n.change.Signal()
	}
}

// Send implements [Transport].
func (n *Nested) Send(message []byte) error { return n.send(message) }

// Receive implements [Transport]. Messages delivered before Close are still received.
func (n *Nested) Receive() ([]byte, error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for len(n.queue) == 0 {
		if n.closed {
			return nil, io.EOF
		}
		n.change.Wait()
	}
	message := n.queue[0]
	n.queue[0] = nil
	n.queue = n.queue[1:]
	return message, nil
}

// Close implements [Transport].
func (n *Nested) Close() error {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.closed = true
	n.change.Broadcast()
	return nil
}
