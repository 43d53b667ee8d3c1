package debugger_test

import (
	"bytes"
	"context"
	"testing"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

// freeable is a file that says when it has been freed.
type freeable struct {
	*bytes.Reader
	freed chan struct{}
}

func newFreeable(content string) freeable {
	return freeable{bytes.NewReader([]byte(content)), make(chan struct{})}
}

func (f freeable) Free()              { close(f.freed) }
func (f freeable) data() objfile.Data { return objfile.FromReader(f, f.Size()) }

func (f freeable) isFreed() bool {
	select {
	case <-f.freed:
		return true
	default:
		return false
	}
}

func (f freeable) Fetch(context.Context, string) (objfile.Data, error) { return f.data(), nil }
func (freeable) List(context.Context, string) []string                 { return nil }

func TestAModuleFreesItsFilesWhenNothingReadsThem(t *testing.T) {
	const empty = "\x00asm\x01\x00\x00\x00"
	own, duplicate, fetched := newFreeable(empty), newFreeable(empty), newFreeable(empty)
	cache := debugger.NewCache(symbols.Options{Fetcher: fetched, Search: symbols.Search{Debug: []string{"file:///a.debug.wasm"}}})
	var modules []*debugger.Module
	for _, file := range []freeable{own, duplicate} {
		m, err := cache.Open(t.Context(), file.data(), "file:///a.wasm", "")
		if err != nil {
			t.Fatal(err)
		}
		modules = append(modules, m)
	}
	if !duplicate.isFreed() {
		t.Error("a second copy of the bytes is kept")
	}
	shown, hide := context.WithCancel(t.Context())
	modules[0].KeepReadable(shown)
	for _, m := range modules {
		m.Release()
	}
	if own.isFreed() || fetched.isFreed() || len(cache.Modules()) > 0 {
		t.Error("the module must stay readable, and leave the cache")
	}
	hide()
	<-own.freed
	<-fetched.freed
}
