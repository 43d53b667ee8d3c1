//go:build !js

package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// outputFile is a file to write.
type outputFile struct {
	path     string
	contents io.Reader
}

// writeOutputs writes every file beside its place before it replaces any, so that a full disk or
// an interrupt leaves neither a half-written file nor half of a pair.
func writeOutputs(ctx context.Context, files ...outputFile) error {
	staged := make([]string, len(files))
	for i := range files {
		f := &files[i]
		if target, err := filepath.EvalSymlinks(f.path); err == nil {
			f.path = target
		}
		staged[i] = filepath.Join(filepath.Dir(f.path), ".wasmscope-"+rand.Text())
		defer os.Remove(staged[i])
		if err := f.stage(ctx, staged[i]); err != nil {
			if pathErr := new(fs.PathError); errors.As(err, &pathErr) {
				err = pathErr.Err // it names the temporary file
			}
			return fmt.Errorf("cannot write %s: %w; no file was changed", f.path, err)
		}
	}
	for i, f := range files {
		if err := atomic.ReplaceFile(staged[i], f.path); err != nil {
			return err
		}
	}
	return nil
}

func (f *outputFile) stage(ctx context.Context, temporary string) error {
	mode := fs.FileMode(0o666) // a web server must be able to read it, as far as the umask allows
	if old, err := os.Stat(f.path); err == nil {
		if mode = old.Mode(); !mode.IsRegular() {
			return errors.New("it is not a regular file")
		}
	}
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer file.Close()
	defer context.AfterFunc(ctx, func() { file.Close() })()
	if _, err := io.Copy(file, f.contents); err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close(), ctx.Err())
}
