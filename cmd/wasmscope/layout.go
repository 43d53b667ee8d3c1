//go:build !js

package main

import (
	"bufio"
	"fmt"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"
	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/layout"
	"github.com/wasmscope/wasmscope/view"
)

func init() { commands = append(commands, newLayoutCommand) }

type layoutCommand struct {
	module     moduleFlags
	json, html bool
	other      string
}

func newLayoutCommand() *cobra.Command {
	var c layoutCommand
	cmd := &cobra.Command{
		Use:   "layout FILE [TYPE...]",
		Short: "Show the members and padding of types",
		Long: `Show where the members of each TYPE lie, its padding, and an order that would shrink it.
With no TYPE, rank all types by the bytes that they waste.

FILE is a WebAssembly module or object, or an ELF program or object.`,
		Example: `  wasmscope layout app.wasm
  wasmscope layout app.wasm Packet geo::Point
  wasmscope layout app.wasm --html > layouts.html
  wasmscope layout app.wasm --diff native/app`,
		Args: cobra.MinimumNArgs(1),
		RunE: c.run,
	}
	c.module.register(cmd)
	cmd.Flags().BoolVar(&c.json, "json", false, "print one JSON object for each type")
	cmd.Flags().BoolVar(&c.html, "html", false, "print a self-contained HTML report")
	cmd.Flags().StringVar(&c.other, "diff", "", "show the shared types that differ in `OTHER`; exit with status 1 if any do")
	cmd.MarkFlagsMutuallyExclusive("json", "html")
	return cmd
}

func (c *layoutCommand) run(cmd *cobra.Command, args []string) error {
	file, names := args[0], args[1:]
	layouts, err := readLayouts(cmd, &c.module, file, names)
	if err != nil {
		return err
	}
	out := cmd.OutOrStdout()
	switch {
	case cmd.Flags().Changed("diff"):
		return c.diff(cmd, file, names, layouts)
	case c.json:
		return writeLayouts(out, layouts)
	case c.html && len(names) == 0:
		return view.WriteReport(out, filepath.Base(file), view.Wasteful(layouts), len(layouts))
	case c.html:
		return view.WriteReport(out, filepath.Base(file), layouts, len(layouts))
	case len(names) == 0:
		return view.NewTerminal(out).Ranking(layouts)
	}
	return view.NewTerminal(out).Layouts(layouts)
}

func (c *layoutCommand) diff(cmd *cobra.Command, file string, names []string, layouts []*layout.Layout) error {
	// --debug names the debug file of FILE, which cannot be that of the other too.
	others, err := readLayouts(cmd, &moduleFlags{}, c.other, names)
	if err != nil {
		return err
	}
	comparison := view.Comparison{Left: file, Right: c.other}
	if left, right := filepath.Base(file), filepath.Base(c.other); left != right {
		comparison.Left, comparison.Right = left, right
	}
	comparison.Differences, comparison.Shared = layout.Diff(layouts, others)
	if comparison.Shared == 0 {
		say(cmd, "%s and %s have no type in common", file, c.other)
	}
	switch out := cmd.OutOrStdout(); {
	case c.json:
		err = writeEach(out, comparison.Differences)
	case c.html:
		err = view.WriteDiffReport(out, comparison)
	default:
		err = view.NewTerminal(out).Diff(comparison)
	}
	if err == nil && len(comparison.Differences) > 0 {
		return errFailed
	}
	return err
}

// readLayouts returns the named types of a file, or with no names all of them, by waste.
func readLayouts(cmd *cobra.Command, flags *moduleFlags, file string, names []string) ([]*layout.Layout, error) {
	module, err := flags.openWithInfo(cmd, file)
	if err != nil {
		return nil, err
	}
	if len(names) == 0 {
		return rankLayouts(cmd, file, module.Info)
	}
	var layouts []*layout.Layout
	for _, name := range names {
		found, err := layout.Find(module.Info, name)
		if err == nil && len(found) == 0 {
			err = module.UnknownType(name)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		layouts = append(layouts, found...)
	}
	return layouts, nil
}

func rankLayouts(cmd *cobra.Command, file string, info *debuginfo.Info) ([]*layout.Layout, error) {
	bar := newProgress("reading types")
	layouts, broken, err := layout.Rank(cmd.Context(), info, bar.set)
	bar.clear()
	if len(broken) > 0 {
		say(cmd, "%s: left out %s, such as this one: %v", file, view.Count(len(broken), "damaged type"), broken[0])
	}
	if err == nil && len(layouts) == 0 {
		say(cmd, "%s describes no struct, class or union; if it has some, compile with -g and not -gline-tables-only", file)
	}
	return layouts, err
}

func writeLayouts(out io.Writer, layouts []*layout.Layout) error {
	type withOrder struct {
		*layout.Layout
		Reorder *layout.Reordering `json:"reorder,omitempty"`
	}
	objects := make([]withOrder, len(layouts))
	for i, l := range layouts {
		objects[i] = withOrder{l, l.Reorder()}
	}
	return writeEach(out, objects)
}

func writeEach[T any](out io.Writer, objects []T) error {
	buffered := bufio.NewWriter(out)
	encoder := jsonLines(buffered)
	for _, object := range objects {
		if err := encoder.Encode(object); err != nil {
			return err
		}
	}
	return buffered.Flush()
}
