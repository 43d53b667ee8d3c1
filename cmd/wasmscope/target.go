//go:build !js

package main

import (
	"github.com/spf13/cobra"
	"github.com/wasmscope/wasmscope/launch"
)

const targetHelp = `TARGET is one of:
  x.wasm             a WASI module, hosted in headless Chrome; it runs _start, or --invoke EXPORT
  page.html          a page, whose folder is served on loopback
  http(s)://...      a page on any server
  app.js, app.mjs    a script, run under Node
or use --attach for a browser or Node that already runs, and that is left running.
Arguments for a module or a script go after --, and standard input is handed to it.`

// targetFlags are the flags of every command that launches or attaches to a program.
type targetFlags struct{ launch launch.Options }

func (f *targetFlags) register(cmd *cobra.Command) {
	flags, o := cmd.Flags(), &f.launch
	flags.StringVar(&o.Invoke, "invoke", "", "call the module's `EXPORT` in place of _start")
	flags.StringArrayVar(&o.InvokeArgs, "arg", nil, "pass the number `N` to the --invoke export (repeatable)")
	flags.StringArrayVar(&o.Env, "env", nil, "set `NAME=VALUE` in the program's environment (repeatable)")
	registerDirs(cmd, &o.Dirs)
	registerSummaries(cmd, &o.Summaries)
	flags.StringVar(&o.Attach, "attach", "", "attach to the debugging port at `HOST:PORT`")
	flags.StringVar(&o.Tab, "tab", "", "with --attach, pick the tab whose ID, URL or title has `TEXT`")
	registerChrome(cmd, &o.Chrome)
}

func registerDirs(cmd *cobra.Command, dirs *[]string) {
	cmd.Flags().StringArrayVar(dirs, "dir", nil, "let a WASI module read and write the folder `HOST[::GUEST]`, under the name GUEST if given (repeatable)")
}

func registerSummaries(cmd *cobra.Command, summaries *[]string) {
	cmd.Flags().StringArrayVar(summaries, "summary", nil, "show a type's values as `TYPE=TEXT`, such as 'Vec2=({x}, {y})' (repeatable)")
}

func registerChrome(cmd *cobra.Command, o *launch.ChromeOptions) {
	cmd.Flags().BoolVar(&o.Headed, "headed", false, "show Chrome's window")
	cmd.Flags().StringVar(&o.Path, "chrome", "", "use the browser at `PATH` (default $WASMSCOPE_CHROME, or the one installed)")
}

// options reads the positional arguments, which are [TARGET] [-- ARG...].
func (f *targetFlags) options(cmd *cobra.Command, args []string) (launch.Options, error) {
	return f.optionsFor(splitAtDash(cmd, args))
}

func splitAtDash(cmd *cobra.Command, args []string) (before, after []string) {
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		return args[:dash], args[dash:]
	}
	return args, nil
}

func (f *targetFlags) optionsFor(args, programArgs []string) (launch.Options, error) {
	options := f.launch
	options.Args = programArgs
	if len(args) > 1 {
		return options, usagef("there is one target, so %q is too much: arguments for the program go after --", args[1])
	} else if len(args) == 1 {
		options.Target = args[0]
	}
	if err := options.Check(); err != nil {
		return options, usageError{err}
	}
	return options, nil
}
