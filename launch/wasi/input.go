//go:build !js

package wasi

import (
	"io"
	"os"
	"time"

	"golang.org/x/term"
)

// maxWait is how long one call may block. Chrome does not answer the debugger meanwhile.
const maxWait = 50 * time.Millisecond

// inputChunk is the most that is taken from standard input at once.
const inputChunk = 256 << 10

// input is a stream that is read only once the program asks, and that can be waited on for a limited time.
type input struct {
	source io.Reader
	// arriving is not nil while a read of the source is under way.
	arriving chan chunk
	chunk
}

type chunk struct {
	data []byte
	err  error
}

// IsTerminal reports whether a person types what a reader gives. A reader that wraps a file says so by having its Fd method.
func IsTerminal(r io.Reader) bool {
	file, ok := r.(interface{ Fd() uintptr })
	return ok && term.IsTerminal(int(file.Fd()))
}

// isRegular reports whether a reader is a file, in which the program can seek.
func isRegular(r io.Reader) bool {
	file, ok := r.(*os.File)
	if !ok {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode().IsRegular()
}

func (in *input) descriptor() *descriptor {
	d := &descriptor{input: in, rights: allRights &^ (rightWrite | rightSeek | rightTell)}
	switch {
	case isRegular(in.source):
		d = &descriptor{kind: regularFile, file: in.source.(*os.File), borrowed: true, rights: allRights &^ rightWrite}
	case IsTerminal(in.source):
		d.kind = characterDevice
	}
	return d
}

// await reports whether there is data or the end, waiting for that up to a limit.
func (in *input) await(limit time.Duration) bool {
	if len(in.data) > 0 || in.err != nil {
		return true
	}
	if in.arriving == nil {
		in.arriving = make(chan chunk, 1)
		go func(arriving chan<- chunk) {
			buffer := make([]byte, inputChunk)
			n, err := io.ReadAtLeast(in.source, buffer, 1)
			arriving <- chunk{buffer[:n], err}
		}(in.arriving)
		// What is there already must count as ready, so this first read gets time to finish.
		limit = max(limit, maxWait/5)
	}
	if len(in.arriving) == 0 && limit == 0 {
		return false
	}
	select {
	case in.chunk = <-in.arriving:
		in.arriving = nil
		return true
	case <-time.After(max(limit, time.Millisecond)):
		return false
	}
}

func (in *input) read(size int, blocking bool) ([]byte, error) {
	switch {
	case blocking && !in.await(maxWait):
		return nil, errNotYet
	case !in.await(0):
		return nil, errAgain
	case len(in.data) == 0:
		err := in.err
		in.err = nil // After Ctrl-D a terminal can give more; any other stream just ends again.
		return nil, unlessEnd(err)
	}
	data := in.data[:min(size, len(in.data))]
	in.data = in.data[len(data):]
	return data, nil
}

// waitOf reads a time in nanoseconds, and cuts it to what one call may take.
func waitOf(nanoseconds uint64) time.Duration {
	return time.Duration(min(nanoseconds, uint64(maxWait)))
}

func sleep(c call) errno {
	time.Sleep(waitOf(c.numbers[0]))
	return 0
}

// ready serves poll_oneoff. It takes whether the program wants to write, and how long to wait. It gives
// WASI's event_fd_readwrite.
func ready(_ *system, d *descriptor, c call) ([]byte, error) {
	const hangup = 1
	var event struct {
		Bytes int64
		Flags uint16
	}
	switch {
	case d.input != nil && c.numbers[1] == 0:
		if !d.input.await(waitOf(c.numbers[2])) {
			return nil, errNotYet
		}
		if event.Bytes = int64(len(d.input.data)); event.Bytes == 0 {
			event.Flags = hangup
		}
	case d.file == nil && (d.input != nil || c.numbers[1] == 0):
		return nil, errBadF // A stream goes only one way.
	case d.kind == regularFile && c.numbers[1] == 0:
		info, err := d.file.Stat()
		if err != nil {
			return nil, err
		}
		event.Bytes = max(info.Size()-d.position(), 0)
	}
	return encode(event)
}
