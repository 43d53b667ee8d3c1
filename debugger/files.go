package debugger

import (
	"context"
	"sync"

	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

// moduleFiles holds a module's bytes and all that was fetched for it, and frees them when nothing needs them.
// In a browser they are JavaScript's memory, which no collector would give back in time.
type moduleFiles struct {
	mu      sync.Mutex
	files   []objfile.Data
	keepers int // the cache, while the module has users, and each call of KeepReadable
}

func (f *moduleFiles) add(file objfile.Data) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.files = append(f.files, file)
}

func (f *moduleFiles) addKeepers(count int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.keepers += count; f.keepers == 0 {
		for _, file := range f.files {
			file.Free()
		}
		f.files = nil
	}
}

// KeepReadable lets the module be read until a context ends, even after its last user has released it. The
// cache forgets it all the same, so the next page's module looks for its debug file and sources afresh.
func (m *Module) KeepReadable(ctx context.Context) {
	m.files.addKeepers(1)
	context.AfterFunc(ctx, func() { m.files.addKeepers(-1) })
}

// owningFetcher adds what it fetches to a module's files.
type owningFetcher struct {
	symbols.Fetcher
	owner *moduleFiles
}

func (f owningFetcher) Fetch(ctx context.Context, url string) (objfile.Data, error) {
	file, err := f.Fetcher.Fetch(ctx, url)
	if err == nil {
		f.owner.add(file)
	}
	return file, err
}
