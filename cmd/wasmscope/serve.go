//go:build !js

package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"
	"github.com/wasmscope/wasmscope/launch"
	"github.com/wasmscope/wasmscope/symbols"
	"github.com/wasmscope/wasmscope/web"
)

func init() { commands = append(commands, newServeCommand) }

type serveFlags struct {
	target targetFlags
	module moduleFlags
	roots  []string
	port   int
	noOpen bool
}

func newServeCommand() *cobra.Command {
	var flags serveFlags
	cmd := &cobra.Command{
		Use:   "serve [TARGET] [-- ARG...]",
		Short: "Open the standalone debugger page",
		Long: `Open a debugger in a browser tab. It needs no extension, and runs until Ctrl-C.
With no target it offers the bundled example.

The page can read files under the working folder, the target's folder, installed Rust and
Emscripten libraries, and what --root, --debug and --source-map name.

` + targetHelp,
		Example: `  wasmscope serve
  wasmscope serve app.wasm -- input.txt
  wasmscope serve --headed build/index.html --root ../lib
  wasmscope serve --attach localhost:9222`,
		RunE: flags.serve,
	}
	flags.target.register(cmd)
	flags.module.register(cmd)
	cmd.Flags().StringArrayVar(&flags.roots, "root", nil, "also let the page read sources under `DIR` (repeatable)")
	cmd.Flags().IntVar(&flags.port, "port", 0, "listen on loopback port `N` (default: a free one)")
	cmd.Flags().BoolVar(&flags.noOpen, "no-open", false, "print the page's address without opening a browser")
	return cmd
}

func (f *serveFlags) serve(cmd *cobra.Command, args []string) error {
	config, err := f.config(cmd, args)
	if err != nil {
		return err
	}
	server, err := web.Listen(cmd.Context(), config)
	if err != nil {
		return err
	}
	fmt.Fprintln(cmd.OutOrStdout(), server.URL)
	say(cmd, "the debugger is at that address; Ctrl-C stops it")
	if !f.noOpen {
		browser.Stdout, browser.Stderr = nil, nil
		go func() {
			if browser.OpenURL(server.OneTimeURL) != nil {
				say(cmd, "cannot open a browser: open the address yourself")
			}
		}()
	}
	return server.Serve(cmd.Context())
}

func (f *serveFlags) config(cmd *cobra.Command, args []string) (config web.Config, err error) {
	config.Port, config.Launch = f.port, f.target.launch
	if o := config.Launch; len(args) > 0 || o.Attach+o.Tab+o.Invoke != "" || len(o.InvokeArgs)+len(o.Dirs) > 0 {
		if config.Launch, err = f.target.options(cmd, args); err != nil {
			return config, err
		}
	}
	config.Launch.Stdin = launch.Replayed(cmd.InOrStdin())
	if config.Search, err = f.search(cmd); err != nil {
		return config, err
	}
	if config.Site, err = web.Site(); err != nil {
		return config, err
	}
	settings, err := os.UserConfigDir()
	if err != nil {
		return config, fmt.Errorf("there is no folder to keep breakpoints in: %w", err)
	}
	config.SavedFolder = filepath.Join(settings, "wasmscope", "page")
	return config, nil
}

func (f *serveFlags) search(cmd *cobra.Command) (symbols.Search, error) {
	options, err := f.module.liveOptions(cmd)
	if err != nil {
		return symbols.Search{}, err
	}
	for _, root := range f.roots {
		if info, err := os.Stat(root); err != nil || !info.IsDir() {
			return symbols.Search{}, fmt.Errorf("--root %s: no such folder", root)
		}
		url, err := symbols.FolderURL(root)
		if err != nil {
			return symbols.Search{}, err
		}
		options.Folders = append(options.Folders, url)
	}
	return options.Search, nil
}
