//go:build !js

package view

import (
	"io"
	"os"

	"golang.org/x/term"
)

// WriteProgramOutput passes on what the debugged program wrote. A file or a pipe gets it byte for
// byte. A terminal gets it escaped, as by [SafeLines], so that a module cannot control the terminal.
func WriteProgramOutput(to io.Writer, output string) error {
	if file, ok := to.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		output = SafeLines(output)
	}
	_, err := io.WriteString(to, output)
	return err
}
