//go:build !js

package main

import (
	"github.com/spf13/cobra"
	"github.com/wasmscope/wasmscope/dap"
)

func init() { commands = append(commands, newDAPCommand) }

func newDAPCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "dap",
		Short: "Serve an editor over the Debug Adapter Protocol",
		Long: `Speak the Debug Adapter Protocol on standard input and output. An editor starts this command itself.

A launch request takes "target" and "args", and an attach request takes "address". The other flags of
"wasmscope run" are there in camel case, such as "sourceMap" and "checkMemory".`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return dap.Serve(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout())
		},
	}
}
