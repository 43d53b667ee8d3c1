//go:build !js

package web

import (
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"

	"github.com/wasmscope/wasmscope/symbols"
)

var errOutsideRoots = errors.New("it is outside the served folders; add one with --root")

// roots are the files and folders that the page may read. Paths come from DWARF, which anyone can write.
type roots []root

// root is an absolute path as it was given, and the same with its links followed.
type root struct{ given, real string }

// newRoots takes those of the URLs that are local and exist.
func newRoots(urls []string) (all roots) {
	for _, url := range urls {
		if given, isLocal := symbols.LocalPath(url); isLocal {
			if real, err := filepath.EvalSymlinks(given); err == nil {
				all = append(all, root{given, real})
			}
		}
	}
	return all
}

// within returns path relative to folder, if it is the folder or lies in it.
func within(folder, path string) (string, bool) {
	relative, err := filepath.Rel(folder, path)
	return relative, err == nil && filepath.IsLocal(relative)
}

// locate follows the links in a file URL, and splits the result into a served folder and a name in it.
func (all roots) locate(url string) (folder, name string, err error) {
	// The disk is not asked about other paths, so that no answer tells whether they exist.
	path, isLocal := symbols.LocalPath(url)
	if !isLocal || !all.mention(path) {
		return "", "", errOutsideRoots
	}
	real, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", "", all.explainAbsence(path)
	}
	for _, r := range all {
		switch relative, ok := within(r.real, real); {
		case ok && relative == ".":
			return filepath.Dir(real), filepath.Base(real), nil
		case ok:
			return r.real, relative, nil
		}
	}
	return "", "", errOutsideRoots
}

// explainAbsence says that a file is missing only if its path stays under the roots. Otherwise the answer would
// tell what exists behind a link that leads out of them.
func (all roots) explainAbsence(path string) error {
	for {
		if _, err := os.Lstat(path); err == nil || path == filepath.Dir(path) {
			break
		}
		path = filepath.Dir(path)
	}
	if real, err := filepath.EvalSymlinks(path); err != nil || !all.mention(real) {
		return errOutsideRoots
	}
	return fs.ErrNotExist
}

func (all roots) mention(path string) bool {
	for _, r := range all {
		_, inGiven := within(r.given, path)
		_, inReal := within(r.real, path)
		if inGiven || inReal {
			return true
		}
	}
	return false
}

// open opens a regular file under the roots.
func (all roots) open(url string) (*os.File, fs.FileInfo, error) {
	folder, name, err := all.locate(url)
	if err != nil {
		return nil, nil, err
	}
	// An os.Root holds even if a link is swapped in after the check.
	confined, err := os.OpenRoot(folder)
	if err != nil {
		return nil, nil, err
	}
	defer confined.Close()
	info, err := confined.Stat(name)
	if err != nil {
		return nil, nil, err
	}
	if !info.Mode().IsRegular() { // Opening a pipe would block.
		return nil, nil, fs.ErrNotExist
	}
	file, err := confined.Open(name)
	return file, info, err
}

// serveFile sends the file that ?url= names.
func (all roots) serveFile(w http.ResponseWriter, r *http.Request) {
	file, info, err := all.open(r.URL.Query().Get("url"))
	if err != nil {
		refuseFile(w, err)
		return
	}
	defer file.Close()
	markInert(w)
	// The page reads a package by ranges, and must notice a rebuild between two of them.
	w.Header().Set("ETag", fmt.Sprintf(`"%x-%x"`, info.ModTime().UnixNano(), info.Size()))
	http.ServeContent(w, r, "", info.ModTime(), file)
}

// serveList sends the URLs of the files under the folder that ?url= names.
func (all roots) serveList(w http.ResponseWriter, r *http.Request) {
	parent, name, err := all.locate(r.URL.Query().Get("url"))
	if err != nil {
		refuseFile(w, err)
		return
	}
	folder := symbols.FileURL(filepath.ToSlash(filepath.Join(parent, name)))
	sendJSON(w, symbols.LocalFetcher{}.List(r.Context(), folder))
}

func refuseFile(w http.ResponseWriter, err error) {
	status := http.StatusForbidden
	if errors.Is(err, fs.ErrNotExist) {
		status = http.StatusNotFound
	}
	http.Error(w, err.Error(), status)
}

// markInert keeps a browser from running a response as part of the page's origin.
func markInert(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Content-Security-Policy", "sandbox; default-src 'none'")
}
