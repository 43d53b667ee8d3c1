//go:build js

package main

// inbox hands messages from JavaScript callbacks, which must never block, to one receiver.
// Go in wasm never preempts a goroutine, so it needs no lock.
type inbox struct {
	messages [][]byte
	err      error
	changed  chan struct{}
}

func newInbox() *inbox { return &inbox{changed: make(chan struct{}, 1)} }

func (in *inbox) put(message []byte) {
	if in.err == nil {
		in.messages = append(in.messages, message)
		in.wake()
	}
}

// end makes Receive fail once it has delivered what came before.
func (in *inbox) end(err error) {
	if in.err == nil {
		in.err = err
		in.wake()
	}
}

func (in *inbox) wake() {
	select {
	case in.changed <- struct{}{}:
	default:
	}
}

// Receive implements the method of cdp.Transport.
func (in *inbox) Receive() ([]byte, error) {
	for len(in.messages) == 0 {
		if in.err != nil {
			return nil, in.err
		}
		<-in.changed
	}
	message := in.messages[0]
	in.messages[0], in.messages = nil, in.messages[1:]
	return message, nil
}
