//go:build !js

package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/launch"
	"github.com/wasmscope/wasmscope/prompt"
	"golang.org/x/term"
)

func init() { commands = append(commands, newDebugCommand) }

type debugCommand struct {
	target  targetFlags
	module  moduleFlags
	breaks  []string
	files   []string
	input   string
	timeout time.Duration
	traps   bool
	checks  debugger.Checks
}

func newDebugCommand() *cobra.Command {
	var c debugCommand
	cmd := &cobra.Command{
		Use:   "debug TARGET [-- ARG...]",
		Short: "Debug at a prompt, with gdb's commands",
		Long: `Debug at a prompt that takes gdb's commands: break, run, next, print, bt and so on. Type help there to see them.
The commands can also come from a pipe or a file, whose end ends the session.

` + strings.Replace(targetHelp, "standard input", "the file of --stdin", 1),
		Example: `  wasmscope debug app.wasm
  wasmscope debug app.js --break parse -- input.txt
  printf 'break main.c:12\nrun\nbt full\n' | wasmscope debug app.wasm --stdin data.txt`,
		RunE: c.run,
	}
	flags := cmd.Flags()
	flags.StringArrayVarP(&c.breaks, "break", "b", nil, "start with a breakpoint at `LOCATION` (repeatable)")
	flags.StringArrayVarP(&c.files, "commands", "x", nil, "run the commands in `FILE` first (repeatable)")
	flags.StringVar(&c.input, "stdin", "", "give the program `FILE` as its standard input")
	flags.DurationVar(&c.timeout, "timeout", defaultRunTimeout, "pause a program that has not stopped after this long; 0 for never, as at a terminal")
	registerChecks(cmd, &c.checks, &c.traps)
	c.target.register(cmd)
	c.module.register(cmd)
	return cmd
}

func (c *debugCommand) run(cmd *cobra.Command, args []string) (err error) {
	options := prompt.Options{Stdout: cmd.OutOrStdout(), Stderr: cmd.ErrOrStderr(), Timeout: c.timeout}
	options.Configure = func(ctx context.Context, session *debugger.Session) error {
		return applyChecks(ctx, session, c.checks, c.traps)
	}
	if options.Launch, err = c.target.options(cmd, args); err != nil {
		return err
	}
	if c.timeout < 0 {
		return usagef("--timeout cannot be negative")
	}
	if options.First, err = c.firstCommands(); err != nil {
		return err
	}
	if options.Symbols, err = c.module.liveOptions(cmd); err != nil {
		return err
	}
	if c.input != "" {
		file, err := os.Open(c.input)
		if err != nil {
			return err
		}
		defer file.Close()
		options.Launch.Stdin = launch.Replayed(file)
	}
	if !term.IsTerminal(int(os.Stdin.Fd())) || !term.IsTerminal(int(os.Stdout.Fd())) {
		options.Commands = cmd.InOrStdin()
	} else if !cmd.Flags().Changed("timeout") {
		options.Timeout = 0
	}

	// Here Ctrl-C pauses the program, and no longer ends the command.
	interrupts := make(chan os.Signal, 1)
	signal.Reset(os.Interrupt)
	signal.Notify(interrupts, os.Interrupt)
	options.Interrupts = interrupts
	if err = prompt.Run(cmd.Context(), options); errors.Is(err, prompt.ErrFailed) {
		return errFailed
	}
	return err
}

func (c *debugCommand) firstCommands() (lines []string, err error) {
	for _, location := range c.breaks {
		lines = append(lines, "break "+location)
	}
	for _, name := range c.files {
		more, err := prompt.ReadCommands(name)
		if err != nil {
			return nil, err
		}
		lines = append(lines, more...)
	}
	return lines, nil
}
