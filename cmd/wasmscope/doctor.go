//go:build !js

package main

import (
	"fmt"
	"io"
	"slices"

	"github.com/fatih/color"
	"github.com/spf13/cobra"
	"github.com/wasmscope/wasmscope/diagnose"
	"github.com/wasmscope/wasmscope/symbols"
	"github.com/wasmscope/wasmscope/view"
)

func init() { commands = append(commands, newDoctorCommand) }

type doctorCommand struct {
	moduleFlags
	asJSON bool
}

func newDoctorCommand() *cobra.Command {
	var c doctorCommand
	cmd := &cobra.Command{
		Use:   "doctor MODULE",
		Short: "Say what can be debugged, what cannot, and how to mend it",
		Long: `Check a module's debug information, side files and sources.

Each problem comes with the flag or step that mends it. The exit status is 1 if the module
cannot be debugged at source level at all.`,
		Example: `  wasmscope doctor app.wasm
  wasmscope doctor app.wasm --debug app.debug.wasm --json`,
		Args: cobra.ExactArgs(1),
		RunE: c.run,
	}
	c.register(cmd)
	cmd.Flags().BoolVar(&c.asJSON, "json", false, "print one JSON object for each finding")
	return cmd
}

func (c *doctorCommand) run(cmd *cobra.Command, args []string) error {
	data, options, err := c.read(cmd, args[0])
	if err != nil {
		return err
	}
	options.Report = nil // problems become findings
	module, err := symbols.Open(cmd.Context(), data, options)
	if err != nil {
		return fmt.Errorf("%s: %w", args[0], err)
	}
	findings := diagnose.Examine(cmd.Context(), module)
	if err := cmd.Context().Err(); err != nil {
		return err
	}
	for _, finding := range findings {
		if err := c.print(cmd.OutOrStdout(), finding); err != nil {
			return err
		}
	}
	if module.Refused != nil || slices.ContainsFunc(findings, func(f diagnose.Finding) bool { return f.Severity == diagnose.Error }) {
		return errFailed
	}
	return nil
}

func (c *doctorCommand) print(w io.Writer, f diagnose.Finding) error {
	if c.asJSON {
		return jsonLines(w).Encode(f)
	}
	colours := map[diagnose.Severity]color.Attribute{
		diagnose.OK: color.FgGreen, diagnose.Note: color.FgCyan, diagnose.Warning: color.FgYellow, diagnose.Error: color.FgRed,
	}
	text := fmt.Sprintf("%s  %-10s  %s\n", color.New(colours[f.Severity]).Sprintf("%-7s", f.Severity), f.Topic, view.Safe(f.Message))
	if f.Remedy != "" {
		text += fmt.Sprintf("%21sfix: %s\n", "", view.Safe(f.Remedy))
	}
	_, err := io.WriteString(w, text)
	return err
}
