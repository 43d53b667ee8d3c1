//go:build !js

package view

import (
	"fmt"
	"io"
	"strings"

	"github.com/wasmscope/wasmscope/debugger"
)

const (
	// maxUncaughtFrames is how much of an uncaught exception's stack is printed.
	maxUncaughtFrames = 20
	// maxUnfinished is how much is remembered of a line that the program has not ended.
	maxUnfinished = 1 << 10
)

// A Transcript prints results between a running program's own output. Each result starts on a new line.
type Transcript struct {
	*Terminal
	stdout, stderr io.Writer
	unfinished     string // what the program has written since its last newline
}

// NewTranscript prints results and the program's standard output to stdout, and its errors to stderr.
func NewTranscript(stdout, stderr io.Writer) *Transcript {
	t := &Transcript{Terminal: NewTerminal(stdout), stdout: stdout, stderr: stderr}
	t.before = t.StartLine
	return t
}

// StartLine ends a line that the program has left unfinished.
func (t *Transcript) StartLine() {
	if t.TakeUnfinishedLine() != "" {
		_, _ = fmt.Fprintln(t.stdout) // The write that follows reports any error.
	}
}

// TakeUnfinishedLine returns what the program has written since its last newline. The caller must end that line.
func (t *Transcript) TakeUnfinishedLine() (line string) {
	line, t.unfinished = t.unfinished, ""
	return line
}

// Event prints output, a logpoint's message, an uncaught exception, a leak or an export's result. It ignores
// other events.
func (t *Transcript) Event(event debugger.Event) error {
	switch e := event.(type) {
	case debugger.Output:
		return t.output(e)
	case debugger.Logged:
		return t.print(func(p *page) { p.put(plain, LogLine(e)).WriteByte('\n') })
	case debugger.Uncaught:
		return t.uncaught(e)
	case debugger.Leaked:
		return t.Allocations("Leaked", e.Allocations)
	case debugger.Exited:
		if e.Result != "" {
			return t.print(func(p *page) { p.put(plain, "returned "+e.Result).end() })
		}
	}
	return nil
}

func (t *Transcript) output(e debugger.Output) error {
	if e.Stream != "stdout" {
		return WriteProgramOutput(t.stderr, e.Text)
	}
	if end := strings.LastIndexByte(e.Text, '\n'); end >= 0 {
		t.unfinished = e.Text[end+1:]
	} else if len(t.unfinished) < maxUnfinished {
		t.unfinished += e.Text
	}
	return WriteProgramOutput(t.stdout, e.Text)
}

func (t *Transcript) uncaught(e debugger.Uncaught) error {
	lines := []string{"Uncaught " + e.Text}
	for _, position := range e.Stack[:min(len(e.Stack), maxUncaughtFrames)] {
		lines = append(lines, "    at "+Frame(position).Brief().String())
	}
	if len(e.Stack) > maxUncaughtFrames {
		lines = append(lines, "    ...")
	}
	_, err := fmt.Fprintln(t.stderr, SafeLines(strings.Join(lines, "\n")))
	return err
}
