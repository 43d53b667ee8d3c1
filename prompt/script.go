//go:build !js

package prompt

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/wasmscope/wasmscope/symbols"
)

// readAhead is how many commands are taken from a pipe before they are due.
const readAhead = 1 << 16

// A script is commands from a pipe or a file. It is read ahead, so that a run can be prepared for what follows.
type script struct {
	lines chan string
	err   error // set before lines is closed

	mu      sync.Mutex
	watches bool // some line that has been read sets a watchpoint
}

func readScript(source io.Reader) *script {
	s := &script{lines: make(chan string, readAhead)}
	go func() {
		defer close(s.lines)
		reader := bufio.NewReader(symbols.DecodeText(source))
		for s.err == nil {
			var line string
			line, s.err = reader.ReadString('\n')
			s.mu.Lock()
			s.watches = s.watches || setsWatchpoint(line)
			s.mu.Unlock()
			s.lines <- line
		}
	}()
	return s
}

func (s *script) next(ctx context.Context, interrupts <-chan os.Signal) (string, error) {
	select {
	case line, ok := <-s.lines:
		if !ok {
			return "", s.err
		}
		return line, nil
	case <-interrupts:
		return "", errInterrupted
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
}

func setsWatchpoint(line string) bool {
	c, _, _ := findCommand(commands, "", strings.TrimSpace(line))
	return c != nil && c.name == "watch"
}

// willWatch reports whether the commands that are known so far set a watchpoint. The program can then be loaded
// for one, and need not be restarted.
func (p *prompt) willWatch() bool {
	if slices.ContainsFunc(p.queued, func(c queuedCommand) bool { return setsWatchpoint(c.line) }) {
		return true
	}
	if p.script == nil {
		return false
	}
	p.script.mu.Lock()
	defer p.script.mu.Unlock()
	return p.script.watches
}

type queuedCommand struct {
	line string
	// files is what [prompt.files] is while it runs.
	files []string
}

// queue makes commands the next to run.
func (p *prompt) queue(lines []string) {
	queued := make([]queuedCommand, len(lines))
	for i, line := range lines {
		queued[i] = queuedCommand{line, p.files}
	}
	p.queued = append(queued, p.queued...)
}

func (p *prompt) sourceFile(_ context.Context, name string) error {
	if name == "" {
		return errUsage
	}
	if slices.Contains(p.files, name) {
		return fmt.Errorf("%s runs itself, so it would never end", name)
	}
	lines, err := ReadCommands(name)
	if err == nil {
		p.files = append(slices.Clone(p.files), name)
		p.queue(lines)
	}
	return err
}

// ReadCommands reads a file of commands, one a line.
func ReadCommands(name string) ([]string, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(symbols.DecodeText(file))
	if slices.Contains(text, 0) {
		return nil, fmt.Errorf("%s is not a text file of commands", name)
	}
	return strings.Split(string(text), "\n"), err
}
