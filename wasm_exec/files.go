//go:build js

package main

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"syscall/js"

	"github.com/wasmscope/wasmscope/objfile"
)

// sharedBytes is the handle that Core.share returned for an ArrayBuffer or a Blob. Zero is none.
type sharedBytes int

// data reads the bytes where they are. It stays valid after the page has released the handle.
func (s sharedBytes) data() (objfile.Data, error) {
	file := host.Call("shared", int(s))
	if file.IsNull() {
		return objfile.Data{}, fmt.Errorf("the page shares no bytes as %d", s)
	}
	return source{file}.data(), nil
}

// source is a Source of ts/source.ts.
type source struct{ file js.Value }

func (s source) data() objfile.Data {
	return objfile.FromReader(s, int64(s.file.Get("size").Float()))
}

// ReadAt implements io.ReaderAt for the ranges that objfile.Data has checked.
func (s source) ReadAt(p []byte, offset int64) (n int, err error) {
	defer catch(&err) // A file can change on disk under its Blob.
	for n < len(p) {
		copied := js.CopyBytesToGo(p[n:], s.file.Call("read", offset+int64(n), len(p)-n))
		if copied == 0 {
			return n, io.ErrUnexpectedEOF
		}
		n += copied
	}
	return n, nil
}

// download fetches a whole file into JavaScript's memory. Cookies go along only if asked for, and
// never across a redirect. A file that is not there is fs.ErrNotExist. progress may be nil; its
// total is 0 where the server gives none.
func download(ctx context.Context, url string, cookies bool, progress func(loaded, total int64)) (objfile.Data, error) {
	abort := js.Global().Get("AbortController").New()
	report := js.FuncOf(func(_ js.Value, args []js.Value) any {
		if progress != nil {
			progress(int64(args[0].Float()), int64(args[1].Float()))
		}
		return nil
	})
	defer report.Release()
	defer abort.Call("abort")

	file, err := await(ctx, host.Call("open", url, cookies, abort.Get("signal"), report))
	if err != nil {
		return objfile.Data{}, err
	}
	if file.IsNull() {
		return objfile.Data{}, fs.ErrNotExist
	}
	return source{file}.data(), nil
}
