//go:build !js

package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"math"
	"os"

	"github.com/spf13/cobra"
	"github.com/wasmscope/wasmscope/symbols"
	"golang.org/x/term"
)

// maxSpoolMemory is how much input is held in memory. More goes to a temporary file.
const maxSpoolMemory = 4 << 20

// A spool holds a text of any length, so that it can be read more than once.
type spool struct {
	ctx  context.Context
	text io.ReaderAt
	file *os.File // nil for a short text
	// err is why the last reading of the lines ended early.
	err error
}

// spoolInput reads all of standard input, but gives way to Ctrl-C.
func spoolInput(cmd *cobra.Command) (*spool, error) {
	if term.IsTerminal(int(os.Stdin.Fd())) {
		say(cmd, "paste a stack trace or offsets, then press Ctrl-D (Windows: Ctrl-Z, Enter)")
	}
	s, done := &spool{ctx: cmd.Context()}, make(chan error, 1)
	go func() { done <- s.fill(symbols.DecodeText(cmd.InOrStdin())) }()
	select {
	case err := <-done:
		if err != nil {
			s.close()
		}
		return s, err
	case <-cmd.Context().Done():
		return nil, cmd.Context().Err()
	}
}

func (s *spool) fill(source io.Reader) error {
	start, err := io.ReadAll(io.LimitReader(source, maxSpoolMemory))
	if s.text = bytes.NewReader(start); err != nil || len(start) < maxSpoolMemory {
		return err
	}
	if s.file, err = os.CreateTemp("", "wasmscope-input-"); err != nil {
		return err
	}
	_ = os.Remove(s.file.Name()) // So nothing is left if we are killed. Windows refuses, and close removes it there.
	s.text = s.file
	_, err = io.Copy(s.file, io.MultiReader(bytes.NewReader(start), source))
	return err
}

// lines gives the text from its start, each line with its line break.
func (s *spool) lines(yield func(string) bool) {
	reader := bufio.NewReaderSize(io.NewSectionReader(s.text, 0, math.MaxInt64), 64<<10)
	for s.err == nil {
		line, err := reader.ReadString('\n')
		if line != "" && !yield(line) || errors.Is(err, io.EOF) {
			return
		}
		if s.err = err; err == nil {
			s.err = s.ctx.Err()
		}
	}
}

func (s *spool) close() {
	if s.file != nil {
		_ = s.file.Close()
		_ = os.Remove(s.file.Name())
	}
}
