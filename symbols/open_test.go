package symbols_test

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

// diskFetcher reads file URLs, natively and under Node, and records what it was asked for.
type diskFetcher struct {
	mu      sync.Mutex
	fetched []string
}

func (f *diskFetcher) Fetch(_ context.Context, url string) (objfile.Data, error) {
	if !strings.HasPrefix(url, "file:") {
		return objfile.Data{}, fs.ErrNotExist
	}
	data, err := os.ReadFile(symbols.DisplayURL(url))
	if err == nil {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.fetched = append(f.fetched, filepath.Base(url))
		info, err := os.Stat(symbols.DisplayURL(url))
		return objfile.FromBytes(data).Dated(info.ModTime()), err
	}
	return objfile.Data{}, err
}

func (*diskFetcher) List(_ context.Context, folder string) (files []string) {
	_ = filepath.WalkDir(symbols.DisplayURL(folder), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, symbols.FileURL(path))
		}
		return nil
	})
	return files
}

func FolderURL(path ...string) string { return symbols.FileURL(filepath.Join(path...)) + "/" }

// openModule opens a file through an io.ReaderAt, as the browser does.
func openModule(t testing.TB, path string, options symbols.Options) *symbols.Module {
	t.Helper()
	data := objfile.FromBytes(fixture.Read(t, path))
	if options.URL == "" {
		options.URL = symbols.FileURL(path)
	}
	if options.Fetcher == nil {
		options.Fetcher = &diskFetcher{}
	}
	module, err := symbols.Open(t.Context(), objfile.FromReader(data, data.Size()), options)
	if err != nil {
		t.Fatal(err)
	}
	return module
}

// openSound opens a module that must have DWARF, none of it damaged or missing.
func openSound(t testing.TB, path ...string) *symbols.Module {
	t.Helper()
	module := openModule(t, filepath.Join(path...), symbols.Options{Report: func(err error) { t.Error(err) }})
	if module.Info == nil {
		t.Fatal(module.NoInfo)
	}
	return module
}
