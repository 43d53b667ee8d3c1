//go:build !js

package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/wasmscope/wasmscope/launch"
	"github.com/wasmscope/wasmscope/script"
	"github.com/wasmscope/wasmscope/symbols"
)

func init() { commands = append(commands, newScriptCommand) }

func newScriptCommand() *cobra.Command {
	var (
		module    moduleFlags
		options   = script.Options{ReadScript: readScript}
		reference bool
	)
	cmd := &cobra.Command{
		Use:   "script FILE.star [ARG...]",
		Short: "Run a Starlark debugging script",
		Long: `Run a debugging script, written in Starlark, a dialect of Python. It can launch or attach to programs, set
breakpoints, step, and read and assert on values. --reference lists all that it can use.

The exit status is 1 if an assertion fails, the program traps or a breakpoint never binds. Flags go before
the script's name: what follows it is the script's own list, args.`,
		Example: `  wasmscope script check.star app.wasm

  # check.star
  session = launch(args[0])
  session.breakpoint("sell", condition = "bottles > 2")
  frame = session.resume().frame
  assert_eq(frame.eval("potion.name"), "Lionheart")`,
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		switch {
		case reference:
			_, err = fmt.Fprint(cmd.OutOrStdout(), script.Reference())
			return err
		case len(args) == 0:
			return usagef("name the script to run")
		case options.Timeout < 0:
			return usagef("--timeout cannot be negative")
		}
		if options.Symbols, err = module.liveOptions(cmd); err != nil {
			return err
		}
		options.Args, options.Stdout, options.Stderr = args[1:], cmd.OutOrStdout(), cmd.ErrOrStderr()
		options.Stdin = launch.Replayed(cmd.InOrStdin())
		options.OpenModule = func(path string) (*symbols.Module, error) { return module.openWithInfo(cmd, path) }
		if err = script.Run(cmd.Context(), args[0], options); errors.Is(err, script.ErrFailed) {
			return errFailed
		}
		return err
	}
	flags := cmd.Flags()
	flags.SetInterspersed(false)
	flags.BoolVar(&reference, "reference", false, "describe the functions and objects that scripts can use")
	flags.DurationVar(&options.Timeout, "timeout", defaultRunTimeout, "bound each wait for the program; 0 for never")
	registerDirs(cmd, &options.Dirs)
	registerSummaries(cmd, &options.Summaries)
	registerChrome(cmd, &options.Chrome)
	module.register(cmd)
	return cmd
}
