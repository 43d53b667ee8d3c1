//go:build !js

package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/wasmscope/wasmscope/symbols"
	"golang.org/x/term"
)

// readText reads what a person saved or piped.
func readText(r io.Reader) (string, error) {
	text, err := io.ReadAll(symbols.DecodeText(r))
	return string(text), err
}

// readInput reads standard input, but gives way to Ctrl-C.
func readInput(cmd *cobra.Command) (string, error) {
	if term.IsTerminal(int(os.Stdin.Fd())) {
		say(cmd, "paste a stack trace or offsets, then press Ctrl-D (Windows: Ctrl-Z, Enter)")
	}
	var text string
	done := make(chan error, 1)
	go func() {
		var err error
		text, err = readText(cmd.InOrStdin())
		done <- err
	}()
	select {
	case err := <-done:
		return text, err
	case <-cmd.Context().Done():
		return "", cmd.Context().Err()
	}
}

func readScript(path string) (string, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("%s: no such file; check the script's path", path)
	} else if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := readText(file)
	switch before, _, hasNUL := strings.Cut(text, "\x00"); {
	case err != nil:
		return "", err
	case strings.HasPrefix(text, "\x00asm"):
		return "", fmt.Errorf("%s is a module, not a script; name the script first, or use `wasmscope run`", path)
	case hasNUL: // Starlark takes it for the end of the file, and the assertions after it would pass unseen.
		return "", fmt.Errorf("%s:%d: the script holds a NUL character; save it as UTF-8 text", path, 1+strings.Count(before, "\n"))
	case strings.TrimSpace(text) == "":
		return "", fmt.Errorf("%s is empty; `wasmscope script --help` shows a script", path)
	}
	return text, nil
}
