//go:build !js

package main

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// interrupting is endless contents, of which reading any interrupts the command.
type interrupting context.CancelFunc

func (cancel interrupting) Read(p []byte) (int, error) {
	cancel()
	return len(p), nil
}

func TestInterruptedWriteChangesNothing(t *testing.T) {
	dir := t.TempDir()
	side, module := filepath.Join(dir, "app.debug.wasm"), filepath.Join(dir, "app.wasm")
	if err := os.WriteFile(side, []byte("old"), 0o644); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	err := writeOutputs(ctx, outputFile{side, strings.NewReader("new")}, outputFile{module, io.LimitReader(interrupting(cancel), 1<<26)})
	entries, _ := os.ReadDir(dir)
	if contents, _ := os.ReadFile(side); err == nil || len(entries) != 1 || string(contents) != "old" {
		t.Errorf("error %v, files %v, side file %q", err, entries, contents)
	}
}
