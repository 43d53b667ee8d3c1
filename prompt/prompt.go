//go:build !js

// Package prompt is the debugger's command prompt. It takes gdb's commands from a terminal, a pipe or a file,
// turns them into calls on packages inspect and debugger, and prints the results.
package prompt

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/inspect"
	"github.com/wasmscope/wasmscope/launch"
	"github.com/wasmscope/wasmscope/symbols"
	"github.com/wasmscope/wasmscope/view"
)

// Options configures a prompt.
type Options struct {
	Launch  launch.Options
	Symbols symbols.Options
	// Configure, if set, is called for each run of the program before it starts.
	Configure func(context.Context, *debugger.Session) error
	// First holds commands that run before any is read.
	First []string
	// Commands is where the rest come from. If it is nil, a person types them at the process's terminal.
	Commands       io.Reader
	Stdout, Stderr io.Writer
	// Interrupts receives a value for each Ctrl-C.
	Interrupts <-chan os.Signal
	// Timeout, unless it is 0, is how long a command waits for the program before it pauses it and fails.
	Timeout time.Duration
}

// ErrFailed is the result of [Run] when no person typed the commands and something went wrong, which has been
// printed: a command failed, the program failed, or a breakpoint never bound.
var ErrFailed = errors.New("a command or the program failed")

var (
	errQuit        = errors.New("quit")
	errInterrupted = errors.New("interrupted")
)

// prompt is one debugging session. Only the goroutine that runs commands uses it.
type prompt struct {
	Options
	// life ends with the session. A command's own context also ends at Ctrl-C.
	life  context.Context
	model *inspect.Model
	out   *view.Transcript

	terminal *terminal // nil unless a person types the commands
	script   *script   // nil if one does
	// queued holds the commands of files and flags, which run before any more are read.
	queued []queuedCommand
	// files lists the files of commands that led to the one that runs, the outermost first.
	files []string
	// again is what an empty line at the terminal stands for.
	again  string
	failed bool

	program *program // nil unless the program has been launched or attached to
	preview preview
	sources sources
	// shown is the call that was printed last. A step within it prints only its line.
	shown call

	temporary   map[int]bool // the breakpoints that go once they are hit
	bound       map[int]bool // those that have had a place in some run
	displays    []display
	lastDisplay int
	examined    examination
}

// Run reads and runs commands until they end or one quits. It then ends the program, unless that was attached to.
func Run(ctx context.Context, options Options) error {
	p := &prompt{
		Options: options, life: ctx, model: inspect.New(inspect.Options{}), out: view.NewTranscript(options.Stdout, options.Stderr),
		temporary: map[int]bool{}, bound: map[int]bool{},
	}
	p.model.SetStopAll(true)
	if options.Commands != nil {
		p.script = readScript(options.Commands)
	}
	defer p.endProgram()
	if err := p.prepare(); err != nil {
		return err
	}
	if options.Commands == nil {
		p.terminal = openTerminal(p.complete)
		defer p.terminal.close()
		p.say("Type help to see the commands, and Tab to complete a word.")
	}
	p.queue(options.First)
	var err error
	for err == nil {
		var line string
		if line, err = p.readCommand(); err == nil {
			err = p.execute(line)
		}
	}
	if !errors.Is(err, errQuit) && !errors.Is(err, io.EOF) {
		return err
	}
	if p.terminal == nil && (p.reportUnbound() || p.failed) {
		return ErrFailed
	}
	return nil
}

func (p *prompt) readCommand() (string, error) {
	if len(p.queued) > 0 {
		first := p.queued[0]
		p.queued, p.files = p.queued[1:], first.files
		return first.line, nil
	}
	if p.files = nil; p.terminal == nil {
		return p.script.next(p.life, p.Interrupts)
	}
	p.out.StartLine()
	line, err := p.terminal.command(p.life)
	if len(p.Interrupts) > 0 {
		<-p.Interrupts // It came too late for the last command.
	}
	switch {
	case errors.Is(err, errInterrupted):
		return "", nil
	case err == nil && strings.TrimSpace(line) == "":
		return p.again, nil
	}
	return line, err
}

// execute runs a line and prints its failure. It returns only an error that ends the session.
func (p *prompt) execute(line string) error {
	if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
		return nil
	}
	ctx, cancel := context.WithCancelCause(p.life)
	defer cancel(nil)
	go func() {
		select {
		case <-p.Interrupts:
			cancel(errInterrupted)
		case <-ctx.Done():
		}
	}()
	err := p.dispatch(ctx, line)
	switch {
	case p.life.Err() != nil:
		return context.Cause(p.life)
	case errors.Is(err, errQuit):
		return err
	case err != nil:
		p.failed = true
		p.say("%v", err)
	}
	return nil
}

// print writes a line of a command's result. A failure to write raises SIGPIPE, which ends the session.
func (p *prompt) print(format string, args ...any) {
	p.out.StartLine()
	_, _ = fmt.Fprintln(p.Stdout, view.SafeLines(fmt.Sprintf(format, args...)))
}

// say writes a message that is not a result.
func (p *prompt) say(format string, args ...any) {
	p.out.StartLine()
	_, _ = fmt.Fprintln(p.Stderr, view.SafeLines(fmt.Sprintf(format, args...)))
}
