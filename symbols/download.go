package symbols

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strconv"
	"strings"
	"sync"

	"github.com/wasmscope/wasmscope/objfile"
)

// blockSize is the grain of range requests.
const blockSize = 64 << 10

// Response is the answer to an HTTP GET.
type Response struct {
	Status       int
	ContentRange string
	Version      string // whatever changes when the file does: ETag and Last-Modified
	Body         objfile.Data
}

// Getter makes an HTTP GET, with a Range header unless byteRange is "".
type Getter func(ctx context.Context, url, byteRange string) (Response, error)

// Download fetches a file over HTTP, for a Fetcher. A DWARF package is read by ranges, as its
// parts are needed, if the server offers that.
func Download(ctx context.Context, url string, get Getter) (objfile.Data, error) {
	const ok, partial, notFound, gone = 200, 206, 404, 410
	firstBlock := ""
	if isPackage(url) {
		firstBlock = rangeHeader(0, blockSize)
	}
	response, err := get(ctx, url, firstBlock)
	switch {
	case err != nil:
		return objfile.Data{}, err
	case response.Status == ok:
		return response.Body, nil
	case response.Status == notFound || response.Status == gone:
		return objfile.Data{}, fmt.Errorf("the server answered %d: %w", response.Status, fs.ErrNotExist)
	case response.Status != partial:
		return objfile.Data{}, fmt.Errorf("the server answered %d", response.Status)
	}
	_, total, _ := strings.Cut(response.ContentRange, "/")
	size, err := strconv.ParseInt(total, 10, 64)
	if err != nil || response.Body.Size() != min(size, blockSize) {
		return objfile.Data{}, errors.New("the server sent part of the file without saying how long the whole is")
	}
	file := &remoteFile{size: size, blocks: map[int64]objfile.Data{0: response.Body}}
	file.get = func(start, end int64) (objfile.Data, error) {
		part, err := get(context.WithoutCancel(ctx), url, rangeHeader(start, end))
		if err == nil && (part.Status != partial || part.Version != response.Version || part.Body.Size() != end-start) {
			err = fmt.Errorf("%s has changed on the server; load the module again", url)
		}
		return part.Body, err
	}
	return objfile.FromReader(file, min(size, maxRemoteSize)), nil
}

// maxRemoteSize keeps a server's claim from sizing an allocation without bound.
const maxRemoteSize = 4 << 30

func rangeHeader(start, end int64) string { return fmt.Sprintf("bytes=%d-%d", start, end-1) }

// remoteFile keeps the blocks of a file that have been read.
type remoteFile struct {
	size int64
	get  func(start, end int64) (objfile.Data, error)

	mu     sync.Mutex
	blocks map[int64]objfile.Data // by offset
}

func (f *remoteFile) ReadAt(p []byte, offset int64) (int, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	done := 0
	for done < len(p) {
		at := offset + int64(done)
		start := at - at%blockSize
		if f.blocks[start].Size() == 0 {
			if err := f.fill(start, offset+int64(len(p))); err != nil {
				return done, err
			}
		}
		n, err := f.blocks[start].ReadAt(p[done:], at-start)
		if done += n; n == 0 {
			return done, err
		}
	}
	return done, nil
}

// fill fetches the missing blocks from start towards wanted in one request.
func (f *remoteFile) fill(start, wanted int64) error {
	end := start
	for end < wanted && f.blocks[end].Size() == 0 {
		end += blockSize
	}
	end = min(end, f.size)
	data, err := f.get(start, end)
	for at := start; at < end && err == nil; at += blockSize {
		f.blocks[at], err = data.Sub(at-start, min(blockSize, end-at))
	}
	return err
}
