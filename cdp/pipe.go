package cdp

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"sync/atomic"
	"time"
)

const pipeBufferSize = 256 << 10

// After floodMessages events in a row, the reader sleeps for floodPause whenever it has none left, and so reads them in
// batches. Waking for each event would slow the page by a tenth.
const (
	floodMessages = 32
	floodPause    = time.Millisecond
)

// NewPipe returns the transport of Chrome's --remote-debugging-pipe, on which a NUL ends each message.
func NewPipe(fromBrowser io.ReadCloser, toBrowser io.WriteCloser) Transport {
	return &pipe{reader: bufio.NewReaderSize(fromBrowser, pipeBufferSize), in: fromBrowser, out: toBrowser}
}

type pipe struct {
	reader *bufio.Reader
	in     io.Closer
	out    io.WriteCloser

	unprompted atomic.Int64 // messages received since one was last sent
}

func (p *pipe) Send(message []byte) error {
	p.unprompted.Store(0)
	_, err := p.out.Write(append(message[:len(message):len(message)], 0))
	return err
}

func (p *pipe) Receive() ([]byte, error) {
	if buffered, _ := p.reader.Peek(p.reader.Buffered()); p.unprompted.Add(1) > floodMessages && bytes.IndexByte(buffered, 0) < 0 {
		time.Sleep(floodPause)
	}
	message, err := p.reader.ReadBytes(0)
	if err != nil {
		return nil, err
	}
	return message[:len(message)-1], nil
}

func (p *pipe) Close() error { return errors.Join(p.out.Close(), p.in.Close()) }
