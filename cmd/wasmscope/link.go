//go:build !js

package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/wasmscope/wasmscope/compact"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

func init() { commands = append(commands, newLinkCommand) }

type linkCommand struct{ debugURL, output string }

func newLinkCommand() *cobra.Command {
	var c linkCommand
	cmd := &cobra.Command{
		Use:   "link MODULE --debug URL -o OUT",
		Short: "Record where a module's debug file is",
		Long: `Record where a module's debug file is, in its external_debug_info section. No code moves.

URL is recorded as given; a relative one counts from OUT. If it names a local file, that file
must describe the module.`,
		Example: `  wasmscope link app.wasm --debug app.debug.wasm -o app.wasm
  wasmscope link app.wasm --debug https://symbols.example.com/1.4/app.wasm -o dist/app.wasm`,
		Args: cobra.ExactArgs(1),
		RunE: c.run,
	}
	cmd.Flags().StringVar(&c.debugURL, "debug", "", "the `URL` of the debug file")
	cmd.Flags().StringVarP(&c.output, "output", "o", "", "write the module to `OUT`")
	cmd.Flags().StringArray("source-map", nil, "has no effect here; every command takes it, so that scripts can share flags")
	return cmd
}

func (c *linkCommand) run(cmd *cobra.Command, args []string) error {
	if c.debugURL == "" || c.output == "" {
		return usagef("name the debug file with --debug URL, and the file to write with -o OUT")
	}
	input := moduleFlags{replacing: samePath(args[0], c.output)}
	data, _, err := input.read(cmd, args[0])
	if err != nil {
		return err
	}
	wasm, err := objfile.OpenWasm(data)
	if err != nil {
		return fmt.Errorf("%s: %w", args[0], err)
	}
	if err := c.checkLocalFile(cmd.Context(), data); errors.Is(err, fs.ErrNotExist) {
		say(cmd, "%s is not there as seen from %s, so it was not checked; deploy it there", c.debugURL, c.output)
	} else if err != nil {
		return err
	}
	return writeOutputs(cmd.Context(), outputFile{c.output, compact.Link(wasm, c.debugURL).Reader()})
}

// checkLocalFile fetches nothing: a URL often names a file that is yet to be uploaded.
func (c *linkCommand) checkLocalFile(ctx context.Context, module objfile.Data) error {
	path := symbols.DisplayURL(c.debugURL)
	if strings.Contains(path, "://") {
		return nil
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(c.output), path)
	}
	if samePath(path, c.output) {
		return usagef("-o would overwrite the debug file")
	}
	debug, err := objfile.OpenFile(path)
	if err != nil {
		return err
	}
	joined, err := symbols.Open(ctx, module, symbols.Options{DebugData: debug, DWARFOnly: true})
	if err != nil {
		return err
	}
	return joined.Refused
}
