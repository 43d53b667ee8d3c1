//go:build !js

package launch

import (
	"bytes"
	"strings"

	"github.com/wasmscope/wasmscope/dwarfeval/literal"
)

// maxLineLength is where a line without an end is cut.
const maxLineLength = 64 << 10

// pipeRead is the size of io.Copy's buffer. A write that is shorter has emptied the child's pipe.
const pipeRead = 32 << 10

// lineWriter hands a child's output to a function line by line, each with its line ending.
type lineWriter struct {
	handle func(line string)
	// eager hands over an unfinished line too, once the child pauses, since that may be a prompt.
	eager   bool
	partial []byte
}

func (w *lineWriter) Write(p []byte) (int, error) {
	for line := range bytes.Lines(p) {
		ends := line[len(line)-1] == '\n'
		if !ends && len(w.partial) >= maxLineLength { // The end of a line may be a mark, which must stay whole.
			w.flushWhole()
		}
		if w.partial = append(w.partial, line...); ends {
			w.flushWhole()
		}
	}
	if w.eager && len(p) < pipeRead {
		w.flushWhole()
	}
	return len(p), nil
}

// flushWhole keeps back a character that the next write will complete.
func (w *lineWriter) flushWhole() {
	if whole := len(literal.TrimPartial(w.partial, 1)); whole > 0 {
		w.handle(string(w.partial[:whole]))
		w.partial = append(w.partial[:0], w.partial[whole:]...)
	}
}

func (w *lineWriter) flush() {
	if len(w.partial) > 0 {
		w.handle(string(w.partial))
		w.partial = w.partial[:0]
	}
}

// announcedURL returns the address in Chrome's and Node's "... listening on ws://..." line.
func announcedURL(line string) (string, bool) {
	_, rest, ok := strings.Cut(line, " listening on ws://")
	return "ws://" + strings.TrimSpace(rest), ok
}
