//go:build !js

package main

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"github.com/wasmscope/wasmscope/compact"
	"github.com/wasmscope/wasmscope/symbols"
)

func init() { commands = append(commands, newCompactCommand) }

type compactCommand struct {
	moduleFlags
	compact.Options
	output, debugOutput string
	asJSON              bool
}

func newCompactCommand() *cobra.Command {
	var c compactCommand
	cmd := &cobra.Command{
		Use:   "compact MODULE -o OUT",
		Short: "Shrink a module's LEBs and keep its DWARF right",
		Long: `Remove the padding that the linker leaves in a module's code, and rewrite every code
address in its DWARF to match. OUT may be MODULE itself.`,
		Example: `  wasmscope compact app.wasm -o small.wasm
  wasmscope compact app.wasm -o dist/app.wasm --debug-out dist/app.debug.wasm`,
		Args: cobra.ExactArgs(1),
		RunE: c.run,
	}
	c.register(cmd)
	flags := cmd.Flags()
	flags.StringVarP(&c.output, "output", "o", "", "write the module to `OUT`")
	flags.StringVar(&c.debugOutput, "debug-out", "", "move the DWARF to the side file `FILE`")
	flags.StringVar(&c.DebugURL, "debug-url", "", "the `URL` at which the module seeks the side file (default: its path from OUT)")
	flags.StringArrayVar(&c.Keep, "keep-section", nil, "keep the unknown custom section `NAME`, which holds no code offsets (repeatable)")
	flags.StringArrayVar(&c.Drop, "drop-section", nil, "leave out the custom section `NAME` (repeatable)")
	flags.BoolVar(&c.asJSON, "json", false, "print the sizes as a JSON object")
	return cmd
}

func (c *compactCommand) run(cmd *cobra.Command, args []string) error {
	if err := c.checkPaths(args[0]); err != nil {
		return err
	}
	c.replacing = samePath(args[0], c.output)
	module, err := c.open(cmd, args[0])
	if err != nil {
		return err
	}
	if module.Wasm == nil {
		return fmt.Errorf("%s is an ELF file; only WebAssembly modules have LEBs to compact", args[0])
	}
	if c.debugOutput != "" && module.Info == nil {
		return fmt.Errorf("%s: %w", args[0], module.NoInfo)
	}
	// DWARF from a side file is taken along only on request, and only if it counts this code.
	mapping, _ := module.Mapping()
	if c.debugOutput != "" || len(c.debug) > 0 {
		if c.Debug = module.DebugWasm; mapping != symbols.MappingDirect {
			return fmt.Errorf("%s is compacted already, and its DWARF is for the expanded code; compact the expanded build instead", args[0])
		}
	}
	bar := newProgress("rewriting DWARF")
	c.Progress = bar.set
	result, err := compact.Compact(cmd.Context(), module.Wasm, c.Options)
	bar.clear()
	if err != nil {
		return fmt.Errorf("%s: %w", args[0], err)
	}
	files := []outputFile{{c.output, result.Module.Reader()}}
	if c.debugOutput != "" {
		files = append([]outputFile{{c.debugOutput, result.Debug.Reader()}}, files...)
	}
	if err := writeOutputs(cmd.Context(), files...); err != nil {
		return err
	}
	return c.report(cmd, args[0], module, result)
}

func (c *compactCommand) checkPaths(input string) error {
	switch {
	case c.output == "":
		return usagef("name the file to write with -o OUT")
	case c.debugOutput == "" && c.DebugURL != "":
		return usagef("--debug-url needs --debug-out")
	case c.debugOutput == "":
		return nil
	case samePath(c.debugOutput, c.output), samePath(c.debugOutput, input):
		return usagef("--debug-out must name a file of its own")
	case c.DebugURL == "":
		var err error
		c.DebugURL, err = relativeURL(c.output, c.debugOutput)
		return err
	}
	return nil
}

func (c *compactCommand) report(cmd *cobra.Command, input string, module *symbols.Module, result *compact.Result) error {
	if result.TwinReason != nil {
		say(cmd, "the DWARF cannot be rewritten: %v. %s therefore keeps the expanded code, as a twin that wasmscope maps through; other tools cannot use it",
			result.TwinReason, c.debugOutput)
		if _, err := os.Stat(input + ".dwp"); err == nil && !c.replacing {
			say(cmd, "copy %s.dwp to %s.dwp, where wasmscope will look for it", input, c.debugOutput)
		}
	} else if link := module.Wasm.ExternalDebugInfo(); link != "" && c.Debug == nil && result.CodeAfter < result.CodeBefore {
		say(cmd, "the debug file %s still counts the expanded code, which wasmscope maps but other tools do not; --debug-out rewrites it", link)
	}
	before, after := module.Wasm.Data.Size(), result.Module.Size()
	if c.asJSON {
		return jsonLines(cmd.OutOrStdout()).Encode(map[string]int64{
			"codeBefore": result.CodeBefore, "codeAfter": result.CodeAfter, "sizeBefore": before, "sizeAfter": after, "debugSize": result.Debug.Size(),
		})
	}
	_, err := fmt.Fprintf(cmd.OutOrStdout(), "%s: code %d -> %d bytes (%.1f%% smaller), file %d -> %d bytes\n", c.output, result.CodeBefore, result.CodeAfter,
		100*float64(result.CodeBefore-result.CodeAfter)/float64(max(result.CodeBefore, 1)), before, after)
	return err
}

func samePath(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	a, _ = filepath.Abs(a)
	b, _ = filepath.Abs(b)
	return a == b || errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// relativeURL returns how the file at from refers to the file at to.
func relativeURL(from, to string) (string, error) {
	from, _ = filepath.Abs(from)
	to, _ = filepath.Abs(to)
	relative, err := filepath.Rel(filepath.Dir(from), to)
	if err != nil {
		return symbols.PathURL(to) // on another drive
	}
	return (&url.URL{Path: filepath.ToSlash(relative)}).String(), nil
}
