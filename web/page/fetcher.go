package page

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
	"github.com/wasmscope/wasmscope/view"
)

const (
	// droppedFolder is where dropped files seem to be, so that they are found like any others.
	droppedFolder = "/dropped/"
	// maxRefusal bounds the text that is taken from an error response.
	maxRefusal = 500
)

var (
	errNoServer  = errors.New("the wasmscope server does not answer; if it was stopped, run `wasmscope serve` again")
	errNewServer = errors.New("`wasmscope serve` was started again, and each run has an address of its own: open the one that it " +
		"printed. Your breakpoints and watches will be there")
)

func droppedURL(name string) string { return symbols.FileURL(droppedFolder + name) }

// fetcher reads dropped files, and others through the server, which has the say over which.
// A module's own URLs are never fetched from anywhere else than where it runs.
type fetcher struct {
	work *workspace
	// direct has URLs of the origins that the browser is asked for directly, when no server relays.
	direct []string
}

// Fetch implements symbols.Fetcher.
func (f fetcher) Fetch(ctx context.Context, location string) (objfile.Data, error) {
	w, server := f.work, &f.work.page.server
	var dropped objfile.Data
	var isDropped bool
	w.page.read(func() { dropped, isDropped = w.dropped[location] })
	switch isFile := strings.HasPrefix(location, "file:"); {
	case isDropped:
		return dropped, nil
	case strings.HasPrefix(location, droppedURL("")):
		return objfile.Data{}, fs.ErrNotExist
	case isFile && server.Served:
		return f.download(ctx, location, server.base+"file?url="+url.QueryEscape(location))
	case isFile:
		return objfile.Data{}, fs.ErrNotExist
	case slices.ContainsFunc(f.direct, func(known string) bool { return symbols.SameOrigin(known, location) }):
		return f.download(ctx, location, location)
	case server.Served:
		return f.download(ctx, location, server.base+"fetch?url="+url.QueryEscape(location))
	}
	return objfile.Data{}, errors.New("this page does not fetch it: download it, and drop it here")
}

func (f fetcher) download(ctx context.Context, location, from string) (objfile.Data, error) {
	w := f.work
	progress, done := w.track(view.FileName(location))
	defer done()
	return symbols.Download(ctx, location, func(ctx context.Context, _, byteRange string) (symbols.Response, error) {
		response, err := w.page.host.Get(ctx, from, byteRange, progress)
		switch {
		case err != nil && from == location:
			err = fmt.Errorf("%w; its server must allow this page by CORS", err)
		case err == nil && from != location && response.Status != statusNotFound:
			err = refusalIn(response)
		}
		return response, err
	})
}

// List implements symbols.Fetcher.
func (f fetcher) List(ctx context.Context, folder string) (files []string) {
	w, server := f.work, &f.work.page.server
	if folder == droppedURL("") {
		w.page.read(func() { files = slices.Sorted(maps.Keys(w.dropped)) })
	} else if server.Served {
		_ = server.getJSON(ctx, "list?url="+url.QueryEscape(folder), &files) // What cannot be listed has no files.
	}
	return files
}

const statusBadRequest, statusForbidden, statusNotFound = 400, 403, 404

// refusalIn returns the reason that our server gave for an error status.
func refusalIn(response symbols.Response) error {
	if response.Status < statusBadRequest {
		return nil
	}
	text, _ := response.Body.UpTo(0, maxRefusal)
	if reason := strings.TrimSpace(string(text)); reason != "" && !strings.HasPrefix(reason, "<") {
		return errors.New(reason)
	}
	return fmt.Errorf("the server answered %d", response.Status)
}

// symbolOptions says where a module's debug files and sources are sought.
func (w *workspace) symbolOptions(moduleURL, pageURL string) symbols.Options {
	options := symbols.Options{Search: w.page.server.Search, Report: w.note}
	options.Folders = slices.Concat([]string{droppedURL("")}, options.Folders)
	w.page.read(func() { options.Debug = slices.Concat(w.packages[moduleURL], options.Debug) })
	options.Advice = symbols.Advice{DebugFile: "drop it here", Sources: "drop them here"}
	if w.page.server.Served && w.target != nil {
		options.Advice.DebugFile += ", or give `wasmscope serve` its place with `--debug`"
		options.Advice.Sources += ", or give `wasmscope serve` their folder with `--root DIR` or `--source-map FROM=TO`"
	}
	f := fetcher{work: w}
	if w.target != nil && w.target.direct {
		f.direct = []string{strings.TrimPrefix(moduleURL, "blob:"), pageURL}
	}
	options.Fetcher = f

	// A launched file's neighbours are read from the disk, where there are more than its server shows.
	var greeting Greeting
	w.page.read(func() { greeting = w.link.greeting })
	if target := greeting.Description; target.Served {
		folder := greeting.File[:strings.LastIndex(greeting.File, "/")+1]
		if path, ok := strings.CutPrefix(moduleURL, symbols.Origin(target.URL)+"/"); ok {
			options.URL, _, _ = strings.Cut(folder+path, "?")
		}
	}
	options.PageURL = greeting.File
	return options
}
