// Package cdp is a client for the Chrome DevTools Protocol. It matches replies to calls and hands out
// events, over any [Transport]. It knows nothing of WebAssembly or DWARF.
package cdp

// Transport carries whole protocol messages, each one JSON object, in order.
//
// Messages use the protocol's flat form: a "sessionId" member addresses an attached target, and its
// absence the target that the transport itself is connected to.
type Transport interface {
	// Send delivers one message. A [Conn] never calls it from two goroutines at once.
	Send(message []byte) error
	// Receive blocks until the next message, which the caller then owns. Any error is final.
	Receive() ([]byte, error)
	// Close ends the connection and makes a blocked Send or Receive return.
	Close() error
}
