//go:build !js

package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/wasmscope/wasmscope/symbols"
)

// readText reads what a person saved or piped.
func readText(r io.Reader) (string, error) {
	text, err := io.ReadAll(symbols.DecodeText(r))
	return string(text), err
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
