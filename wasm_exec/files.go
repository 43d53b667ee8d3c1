//go:build js

package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"runtime"
	"syscall/js"
	"time"

	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

// sharedBytes is the handle that Core.share returned for an ArrayBuffer or a Blob. Zero is none.
type sharedBytes int

// data reads the bytes where they are. It stays valid after the page has released the handle.
func (s sharedBytes) data() (objfile.Data, error) {
	file := host.Call("shared", int(s))
	if file.IsNull() {
		return objfile.Data{}, fmt.Errorf("the page shares no bytes as %d", s)
	}
	return dataOf(file), nil
}

// source is a Source of ts/source.ts.
type source struct {
	id    int32
	freed bool
	_     *struct{} // Go packs small objects without pointers together, and would not clean up one alone.
}

// Free implements what objfile.Data.Free calls.
func (s *source) Free() {
	s.freed = true
	host.Call("close", s.id)
}

// dataOf takes over one reader of a Source. A module frees its files, and any other is closed once it is garbage.
func dataOf(file js.Value) objfile.Data {
	s := &source{id: int32(host.Call("open", file).Int())}
	runtime.AddCleanup(s, func(id int32) { host.Call("close", id) }, s.id)
	data := objfile.FromReader(s, int64(file.Get("size").Float()))
	if modified := file.Get("modified").Float(); modified > 0 {
		return data.Dated(time.UnixMilli(int64(modified)))
	}
	return data
}

// copyFromSource writes straight into Go's memory, and returns how many bytes, or -1. Opening a module makes
// thousands of small reads, and syscall/js would cost each more than its bytes do.
//
//go:wasmimport wasmscope copy
func copyFromSource(id int32, offset float64, length uint32, into *byte) int32

// ReadAt implements io.ReaderAt for the ranges that objfile.Data has checked.
func (s *source) ReadAt(p []byte, offset int64) (n int, err error) {
	if s.freed {
		return 0, fs.ErrClosed
	}
	defer runtime.KeepAlive(s)
	for n < len(p) {
		copied := copyFromSource(s.id, float64(offset+int64(n)), uint32(len(p)-n), &p[n])
		if copied < 0 { // A file can change on disk under its Blob.
			return n, errors.New(host.Get("readFailure").String())
		} else if copied == 0 {
			return n, io.ErrUnexpectedEOF
		}
		n += int(copied)
	}
	return n, nil
}

// getter returns a symbols.Getter on the browser's fetch, which keeps bodies in JavaScript's memory.
// Cookies go along only if asked for, and never across a redirect. progress may be nil, and must
// not block; its total is 0 where the server gives none.
func getter(cookies bool, progress func(loaded, total int64)) symbols.Getter {
	return func(ctx context.Context, url, byteRange string) (symbols.Response, error) {
		report := js.FuncOf(func(_ js.Value, args []js.Value) any {
			if progress != nil {
				progress(int64(args[0].Float()), int64(args[1].Float()))
			}
			return nil
		})
		defer report.Release()
		abort := js.Global().Get("AbortController").New()
		answer, err := await(ctx, host.Call("get", map[string]any{
			"url": url, "range": byteRange, "cookies": cookies, "signal": abort.Get("signal"), "progress": report,
		}))
		if err != nil {
			abort.Call("abort")
			return symbols.Response{}, err
		}
		return symbols.Response{
			Status:       answer.Get("status").Int(),
			ContentRange: answer.Get("contentRange").String(),
			Version:      answer.Get("version").String(),
			Body:         dataOf(answer.Get("body")),
		}, nil
	}
}
