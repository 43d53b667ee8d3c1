//go:build !js

// Command wasmscope debugs WebAssembly at source level.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/wasmscope/wasmscope"
	"github.com/wasmscope/wasmscope/internal/warmup"
	"github.com/wasmscope/wasmscope/view"
)

// commands holds a constructor for each subcommand; each file registers its own.
var commands []func() *cobra.Command

// errFailed ends a command with status 1 when it has already said why.
var errFailed = errors.New("failed")

// usageError is a wrong command line, which ends with status 2.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

func main() {
	warmup.PutOffCollecting()
	os.Exit(execute())
}

func execute() int {
	// A closed pipe or terminal must also let commands clean up their browser.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
	defer stop()

	started := false
	root := &cobra.Command{
		Use:     "wasmscope",
		Short:   "A source-level debugger for WebAssembly",
		Version: wasmscope.Version(),
		Example: `  wasmscope run app.wasm --break main.c:12    stop at a line and show the variables
  wasmscope serve app.wasm                    debug in a browser tab
  wasmscope doctor app.wasm                   see what can be debugged`,
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	for _, build := range commands {
		root.AddCommand(build())
	}
	noteStart(root, &started)
	cmd, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errFailed), errors.Is(err, syscall.EPIPE):
		return 1
	case ctx.Err() != nil:
		say(cmd, "interrupted")
		return 1
	case !started || errors.As(err, &usageError{}):
		say(cmd, "%v\nSee '%s --help'.", err, cmd.CommandPath())
		return 2
	}
	say(cmd, "%v", err)
	return 1
}

// noteStart sets started when any command's body begins: whatever cobra rejects before that
// is wrong usage.
func noteStart(cmd *cobra.Command, started *bool) {
	if run := cmd.RunE; run != nil {
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			*started = true
			return run(cmd, args)
		}
	}
	for _, sub := range cmd.Commands() {
		noteStart(sub, started)
	}
}

// say writes a message to standard error.
func say(cmd *cobra.Command, format string, args ...any) {
	cmd.PrintErrln("wasmscope: " + view.SafeLines(fmt.Sprintf(format, args...)))
}

// jsonLines writes one object a line, leaving C++'s angle brackets readable.
func jsonLines(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder
}
