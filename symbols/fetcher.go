//go:build !js

package symbols

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"path/filepath"
	"strings"
	"time"

	"github.com/wasmscope/wasmscope/objfile"
)

const (
	// maxListed bounds the walk of a folder, which may be someone's whole home.
	maxListed = 50_000
	// maxDownload is the most that a wasm32 core could hold, too.
	maxDownload  = 4 << 30
	fetchTimeout = 5 * time.Minute
)

// LocalFetcher reads the local disk, and HTTP without cookies.
type LocalFetcher struct {
	// Map maps files into memory, which is quickest, but only safe for a command that ends
	// before they can be rebuilt.
	Map bool
}

// PathURL returns the URL of a local path, which may be relative. A URL is left as it is.
func PathURL(path string) (string, error) {
	if isFetchable(path) {
		return path, nil
	}
	absolute, err := filepath.Abs(path)
	return FileURL(filepath.ToSlash(absolute)), err
}

// LocalPath returns the path of a file URL.
func LocalPath(location string) (string, bool) {
	return filepath.FromSlash(DisplayURL(location)), strings.HasPrefix(location, "file:")
}

// Fetch implements Fetcher.
func (f LocalFetcher) Fetch(ctx context.Context, location string) (objfile.Data, error) {
	if path, ok := LocalPath(location); ok && f.Map {
		return objfile.MapFile(path)
	} else if ok {
		return objfile.OpenFile(path)
	}
	return Download(ctx, location, httpGet)
}

// List implements Fetcher. It leaves out hidden folders and node_modules.
func (LocalFetcher) List(ctx context.Context, folder string) (files []string) {
	root, ok := LocalPath(folder)
	if !ok {
		return nil
	}
	visited := 0
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch visited++; {
		case visited > maxListed || ctx.Err() != nil:
			return fs.SkipAll
		case err != nil: // an unreadable folder costs only itself
		case !entry.IsDir():
			files = append(files, FileURL(filepath.ToSlash(path)))
		case path != root && (entry.Name() == "node_modules" || entry.Name()[0] == '.' && entry.Name() != ".build-id"):
			return fs.SkipDir
		}
		return nil
	})
	return files
}

func httpGet(ctx context.Context, location, byteRange string) (Response, error) {
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, location, nil)
	if err != nil {
		return Response{}, err
	}
	if byteRange != "" {
		request.Header.Set("Range", byteRange)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return Response{}, errors.Unwrap(err) // the caller names the URL
	}
	defer response.Body.Close()
	body, err := io.ReadAll(http.MaxBytesReader(nil, response.Body, maxDownload))
	header := response.Header
	modified, _ := http.ParseTime(header.Get("Last-Modified")) // The zero time stands for none.
	return Response{response.StatusCode, header.Get("Content-Range"), header.Get("ETag") + header.Get("Last-Modified"), objfile.FromBytes(body).Dated(modified)}, err
}
