//go:build !js

package launch

import (
	"bytes"
	"strings"
)

// maxLineLength is where a line without an end is cut.
const maxLineLength = 64 << 10

// lineWriter hands a child's output to a function line by line, each with its line ending.
type lineWriter struct {
	handle  func(line string)
	partial []byte
}

func (w *lineWriter) Write(p []byte) (int, error) {
	for line := range bytes.Lines(p) {
		w.partial = append(w.partial, line...)
		if line[len(line)-1] == '\n' || len(w.partial) >= maxLineLength {
			w.flush()
		}
	}
	return len(p), nil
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
