//go:build !js

package main

import (
	"context"

	"github.com/spf13/cobra"
	"github.com/wasmscope/wasmscope/debugger"
)

// registerChecks adds the flags that choose which faults a program stops at.
func registerChecks(cmd *cobra.Command, checks *debugger.Checks, traps *bool) {
	cmd.Flags().BoolVar(&checks.Memory, "check-memory", false, "stop at null accesses, overflows, uses after free and bad frees, and list leaks at exit")
	cmd.Flags().BoolVar(traps, "traps", false, "with --attach, stop at traps too; an out-of-bounds access then crashes the tab\n"+
		"unless Chrome was started with --disable-features=WebAssemblyTrapHandler")
}

func applyChecks(ctx context.Context, session *debugger.Session, checks debugger.Checks, traps bool) error {
	if traps {
		if err := session.SetStopAtTraps(ctx, true); err != nil {
			return err
		}
	}
	if checks.Any() {
		return session.SetChecks(ctx, checks)
	}
	return nil
}
