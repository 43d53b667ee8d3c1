//go:build !js

package launch

import (
	"io"
	"math"
	"os"
	"os/exec"
	"strings"
	"sync"

	"github.com/wasmscope/wasmscope/launch/wasi"
)

// Replayed makes a stream fit to be the [Options.Stdin] of several runs, each of which reads it from its
// start. What comes from a pipe is kept in memory for that. From a terminal, a run gets only what is typed anew.
func Replayed(source io.Reader) io.Reader {
	if file, ok := source.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			start, _ := file.Seek(0, io.SeekCurrent)
			return &replay{stream: file, start: start, offset: start}
		}
	}
	r := &replay{stream: &recording{source: source}}
	if wasi.IsTerminal(source) {
		r.terminal, _ = source.(*os.File)
	}
	return r
}

// replay is one run's place in a stream.
type replay struct {
	stream        io.ReaderAt
	start, offset int64
	terminal      *os.File
}

func (r *replay) Read(buffer []byte) (int, error) {
	n, err := r.stream.ReadAt(buffer, r.offset)
	r.offset += int64(n)
	return n, err
}

// Fd lets [wasi.IsTerminal] see the terminal.
func (r *replay) Fd() uintptr {
	if r.terminal == nil {
		return math.MaxUint32
	}
	return r.terminal.Fd()
}

// recording keeps all that was read from a stream. Unlike other ReaderAts, it returns what has
// arrived without waiting to fill the buffer.
type recording struct {
	source  io.Reader
	reading sync.Mutex // held while waiting for the source

	mu   sync.Mutex
	data []byte
}

func (r *recording) from(offset int64) []byte {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.data[offset:]
}

func (r *recording) ReadAt(buffer []byte, offset int64) (int, error) {
	if known := r.from(offset); len(known) > 0 {
		return copy(buffer, known), nil
	}
	r.reading.Lock()
	defer r.reading.Unlock()
	if known := r.from(offset); len(known) > 0 { // An earlier run was waiting too, and got it.
		return copy(buffer, known), nil
	}
	n, err := r.source.Read(buffer)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.data = append(r.data, buffer[:n]...)
	return n, err
}

// input returns the standard input for one run.
func (o Options) input() io.Reader {
	switch stdin := o.Stdin.(type) {
	case nil:
		return strings.NewReader("")
	case *replay:
		again := &replay{stream: stdin.stream, offset: stdin.start, terminal: stdin.terminal}
		if stdin.terminal != nil {
			again.offset = int64(len(stdin.stream.(*recording).from(0)))
		}
		return again
	default:
		return stdin
	}
}

// connectInput gives a child its standard input. A file is handed over as it is, so that no more is
// taken from it than the child reads. Call release once the child has started.
func connectInput(cmd *exec.Cmd, input io.Reader) (release func(), err error) {
	if replayed, ok := input.(*replay); ok && replayed.terminal != nil {
		input = replayed.terminal
	}
	if file, ok := input.(*os.File); ok {
		cmd.Stdin = file
		return func() {}, nil
	}
	// Package exec would copy too, but its Wait would then wait for a stream that may never end.
	readEnd, writeEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	go func() {
		_, _ = io.Copy(writeEnd, input) // It fails if the child ends without reading all, which is its right.
		_ = writeEnd.Close()
	}()
	cmd.Stdin = readEnd
	return func() { _ = readEnd.Close() }, nil
}
