//go:build !js

package cdp

import (
	"context"
	"fmt"
	"net"
	"time"

	"github.com/gorilla/websocket"
)

const (
	handshakeTimeout = 10 * time.Second
	// Chrome cannot reassemble a fragmented message, so a whole command must fit the write buffer.
	socketWriteBuffer = 4 << 20
	socketReadBuffer  = 256 << 10
)

// DialWebSocket connects to a ws:// debugging URL of Chrome or Node. It waits until the context's deadline, or
// else for a few seconds.
func DialWebSocket(ctx context.Context, url string) (Transport, error) {
	if _, bounded := ctx.Deadline(); !bounded {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, handshakeTimeout)
		defer cancel()
	}
	dialer := websocket.Dialer{
		ReadBufferSize:  socketReadBuffer,
		WriteBufferSize: socketWriteBuffer,
		NetDialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			conn, err := new(net.Dialer).DialContext(ctx, network, address)
			if err != nil {
				return nil, err
			}
			return acknowledgeAtOnce(conn), nil
		},
	}
	conn, _, err := dialer.DialContext(ctx, url, nil)
	if err != nil {
		return nil, fmt.Errorf("connecting to %s: %w", url, err)
	}
	return socket{conn}, nil
}

type socket struct{ conn *websocket.Conn }

func (s socket) Send(message []byte) error {
	return s.conn.WriteMessage(websocket.TextMessage, message)
}

func (s socket) Receive() ([]byte, error) {
	_, message, err := s.conn.ReadMessage()
	return message, err
}

func (s socket) Close() error { return s.conn.Close() }
