package cdp

import (
	"bufio"
	"errors"
	"io"
)

const pipeBufferSize = 256 << 10

// NewPipe returns the transport of Chrome's --remote-debugging-pipe, on which a NUL ends each message.
func NewPipe(fromBrowser io.ReadCloser, toBrowser io.WriteCloser) Transport {
	return &pipe{reader: bufio.NewReaderSize(fromBrowser, pipeBufferSize), in: fromBrowser, out: toBrowser}
}

type pipe struct {
	reader *bufio.Reader
	in     io.Closer
	out    io.WriteCloser
}

func (p *pipe) Send(message []byte) error {
	_, err := p.out.Write(append(message[:len(message):len(message)], 0))
	return err
}

func (p *pipe) Receive() ([]byte, error) {
	message, err := p.reader.ReadBytes(0)
	if err != nil {
		return nil, err
	}
	return message[:len(message)-1], nil
}

func (p *pipe) Close() error { return errors.Join(p.out.Close(), p.in.Close()) }
