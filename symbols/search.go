package symbols

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/objfile"
)

// Fetcher reads files by absolute URL: http, https or file.
type Fetcher interface {
	// Fetch returns a file. An error for one that is not there wraps fs.ErrNotExist.
	Fetch(ctx context.Context, url string) (objfile.Data, error)
	// List returns the URLs of the files anywhere under a folder; none where that cannot be known.
	List(ctx context.Context, folder string) []string
}

type noFetcher struct{}

func (noFetcher) Fetch(context.Context, string) (objfile.Data, error) {
	return objfile.Data{}, fs.ErrNotExist
}

func (noFetcher) List(context.Context, string) []string { return nil }

// Search is where to look for debug files and sources. The URL of a folder ends in a slash.
type Search struct {
	Debug     []string  `json:"debug"`     // URLs of debug files, packages and folders of them
	SourceMap []PathMap `json:"sourceMap"` // renames source paths; the first that fits is used
	Folders   []string  `json:"folders"`   // URLs of folders that may hold sources
	Libraries []Library `json:"libraries"`
	Advice    Advice    `json:"-"`
}

// PathMap replaces the start of a source path. To may be a path or a URL.
type PathMap struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// Library is an installed copy of sources that a toolchain compiled elsewhere.
type Library struct {
	Prefix string `json:"prefix"` // as in DWARF, such as /rustc/HASH
	Folder string `json:"folder"` // URL
}

// ParsePathMap reads FROM=TO.
func ParsePathMap(text string) (PathMap, error) {
	from, to, ok := strings.Cut(text, "=")
	if from, to = strings.TrimSpace(from), strings.TrimSpace(to); !ok || from == "" {
		return PathMap{}, fmt.Errorf("%q is not a path map; write FROM=TO, such as /build=/home/me/app", text)
	}
	return PathMap{from, to}, nil
}

// cutFolder returns the part of a cleaned path below folder.
func cutFolder(path, folder string) (string, bool) {
	if folder = debuginfo.JoinPath("", folder); folder == "." {
		return path, !debuginfo.IsAbsolutePath(path)
	}
	rest, ok := strings.CutPrefix(path, strings.TrimSuffix(folder, "/"))
	return strings.TrimPrefix(rest, "/"), ok && (rest == "" || rest[0] == '/')
}

func (s *Search) mapPath(path string) string {
	for _, rule := range s.SourceMap {
		if rest, ok := cutFolder(path, rule.From); ok {
			return debuginfo.JoinPath(rule.To, rest)
		}
	}
	return path
}

// MissingError reports a file that was in none of the places tried.
type MissingError struct {
	Kind   string // such as "debug file"
	Name   string
	Tried  []string // each place, with why it was passed over if a file was there
	Remedy string
}

func (e *MissingError) Error() string {
	tried := ""
	if len(e.Tried) > 0 {
		tried = " (tried " + strings.Join(e.Tried, "; ") + ")"
	}
	return fmt.Sprintf("cannot find the %s %s%s; %s", e.Kind, e.Name, tried, e.Remedy)
}

// hunt tries places for one file, each once, and remembers what happened.
type hunt struct {
	fetcher Fetcher
	seen    []string
	missing MissingError
}

// try offers each file that exists to accept, until it takes one.
func (h *hunt) try(ctx context.Context, locations []string, accept func(url string, data objfile.Data) error) bool {
	for _, location := range locations {
		if location == "" || slices.Contains(h.seen, location) || ctx.Err() != nil {
			continue
		}
		h.seen = append(h.seen, location)
		data, err := h.fetcher.Fetch(ctx, location)
		if err == nil {
			if err = accept(location, data); err == nil {
				return true
			}
		}
		note := DisplayURL(location)
		if !errors.Is(err, fs.ErrNotExist) {
			note += ": " + err.Error()
		}
		h.missing.Tried = append(h.missing.Tried, note)
	}
	return false
}
