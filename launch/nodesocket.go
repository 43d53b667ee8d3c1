//go:build !js

package launch

import (
	"bytes"
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/wasmscope/wasmscope/cdp"
)

const (
	// farewellID numbers the last call on a socket. No session counts that far.
	farewellID = 1<<31 - 1
	// farewellTimeout bounds the wait for its reply.
	farewellTimeout = 2 * time.Second
)

// nodeSocket is a connection to Node that silences it before closing, because Node can crash if it writes to a
// socket that has just closed. Somebody must be receiving from it.
type nodeSocket struct {
	cdp.Transport
	silent     chan struct{}
	markSilent func()

	mu      sync.Mutex
	closing bool
}

func dialNode(ctx context.Context, url string) (cdp.Transport, error) {
	socket, err := cdp.DialWebSocket(ctx, url)
	if err != nil {
		return nil, err
	}
	silent := make(chan struct{})
	return &nodeSocket{Transport: socket, silent: silent, markSilent: sync.OnceFunc(func() { close(silent) })}, nil
}

func (s *nodeSocket) Send(message []byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closing {
		return cdp.ErrClosed
	}
	return s.Transport.Send(message)
}

var farewellReply = fmt.Appendf(nil, `{"id":%d,`, farewellID)

func (s *nodeSocket) Receive() ([]byte, error) {
	message, err := s.Transport.Receive()
	if err != nil || bytes.HasPrefix(message, farewellReply) {
		s.markSilent()
	}
	return message, err
}

func (s *nodeSocket) Close() error {
	go s.sayFarewell() // It blocks if Node has stopped reading.
	select {
	case <-s.silent:
	case <-time.After(farewellTimeout):
	}
	return s.Transport.Close()
}

func (s *nodeSocket) sayFarewell() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closing {
		return
	}
	s.closing = true
	domains := []string{"NodeRuntime", "NodeWorker", "Runtime", "Debugger"}
	for i, domain := range domains {
		_ = s.Transport.Send(fmt.Appendf(nil, `{"id":%d,"method":"%s.disable"}`, farewellID+1-len(domains)+i, domain))
	}
}
