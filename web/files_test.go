//go:build !js

package web

import (
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/symbols"
	"pgregory.net/rapid"
)

func filesUnder(t testing.TB, folder string) (files []string) {
	must(t, fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, path)
		}
		return err
	}))
	return files
}

// serveRoots serves src, mapped and one debug file. Every file outside them holds "private".
func serveRoots(t *testing.T) (server runningServer, dir string) {
	dir = t.TempDir()
	must(t, fixture.Shell(dir, `
		mkdir -p src/sub 'src/a b' src-private outside mapped debug
		for f in src/a.c src/sub/b.c 'src/a b/c#.c' mapped/m.c debug/app.wasm debug/app.wasm.dwp; do echo "public $f" > "$f"; done
		for f in top.c src-private/p.c outside/p.c debug/other.wasm; do echo private > "$f"; done
		ln -s ../outside/p.c src/file-link.c
		ln -s "$PWD/outside" src/folder-link
		ln -s .. src/up
		ln -s "$PWD/src/sub/b.c" src/inner-link.c
		ln -s loop src/loop
		mkfifo src/pipe.c`, nil))
	return serve(t, Config{Search: symbols.Search{
		Folders:   []string{folderURL(t, dir+"/src")},
		Debug:     []string{pathURL(t, dir+"/debug/app.wasm")},
		SourceMap: []symbols.PathMap{{From: "/build", To: filepath.ToSlash(dir) + "/mapped"}},
	}}), dir
}

func (s runningServer) read(t testing.TB, route, location string, headers ...string) answer {
	t.Helper()
	return get(t, s.URL+route+"?url="+url.QueryEscape(location), headers...)
}

func TestOnlyFilesUnderTheRootsAreServed(t *testing.T) {
	server, dir := serveRoots(t)
	base := folderURL(t, dir)
	for path, want := range map[string]string{
		"src/a.c": "src/a.c", "src/sub/../a.c": "src/a.c", "src/a%20b/c%23.c": "src/a b/c#.c", "src/inner-link.c": "src/sub/b.c",
		"mapped/m.c": "mapped/m.c", "debug/app.wasm": "debug/app.wasm", "debug/app.wasm.dwp": "debug/app.wasm.dwp",
	} {
		got := server.read(t, "file", base+path)
		if got.body != "public "+want+"\n" || got.header.Get("Content-Type") != "application/octet-stream" {
			t.Errorf("%s: %+v", path, got)
		}
	}
	for _, path := range []string{
		"top.c", "src/../top.c", "src/%2e%2e/top.c", "src/sub/..%2f..%2ftop.c", "src-private/p.c", "debug/other.wasm",
		"src/file-link.c", "src/folder-link/p.c", "src/up/top.c", "src/folder-link/../top.c",
		// Nor may the answer tell what exists outside.
		"absent.c", "src/folder-link/absent.c", "src/up/absent/absent.c", "src/loop",
	} {
		if got := server.read(t, "file", base+path); got.status != http.StatusForbidden || !strings.Contains(got.body, "--root") {
			t.Errorf("%s: %+v", path, got)
		}
	}
	for _, path := range []string{"src/absent.c", "src/sub", "src/pipe.c", "src/a.c%00", "src/a.c/x"} {
		if got := server.read(t, "file", base+path); got.status != http.StatusNotFound {
			t.Errorf("%s: %+v", path, got)
		}
	}
	if got := server.read(t, "file", base+"src/a.c", "Range", "bytes=7-9"); got.status != http.StatusPartialContent || got.body != "src" {
		t.Errorf("a range: %+v", got)
	}
}

func TestListingStaysUnderTheRoots(t *testing.T) {
	server, dir := serveRoots(t)
	if got := server.read(t, "list", folderURL(t, dir+"/src")); !strings.Contains(got.body, "sub/b.c") || strings.Contains(got.body, "/p.c") {
		t.Errorf("the root: %+v", got)
	}
	for _, folder := range []string{"", "outside/", "src/folder-link/", "src/../", "src/up/", "debug/"} {
		if got := server.read(t, "list", folderURL(t, dir)+folder); got.status != http.StatusForbidden {
			t.Errorf("%q: %+v", folder, got)
		}
	}
}

func TestNoPathLeavesTheRoots(t *testing.T) {
	server, dir := serveRoots(t)
	parts := rapid.SampledFrom([]string{"..", ".", "", "%2e%2e", "src", "sub", "up", "folder-link", "outside", `..\`})
	names := rapid.SampledFrom([]string{"top.c", "p.c", "a.c", "file-link.c"})
	rapid.Check(t, func(rt *rapid.T) {
		path := strings.Join(append(rapid.SliceOfN(parts, 0, 4).Draw(rt, "folders"), names.Draw(rt, "name")), "/")
		if got := server.read(t, "file", folderURL(t, dir+"/src")+path); got.body == "private\n" {
			rt.Fatalf("src/%s was served", path)
		}
	})
}

func TestOnlyNamedOriginsAreFetched(t *testing.T) {
	var strayed atomic.Bool
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { strayed.Store(true) }))
	defer other.Close()
	named := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if to := r.URL.Query().Get("to"); to != "" {
			http.Redirect(w, r, to, http.StatusFound)
			return
		}
		w.Header().Set("Content-Type", "text/html")
		w.Header().Set("Set-Cookie", "planted=1")
		_, _ = w.Write([]byte(r.URL.Path + r.Header.Get("Cookie") + r.Header.Get("Referer") + r.Header.Get("Range")))
	}))
	defer named.Close()
	dir := t.TempDir()
	must(t, os.WriteFile(dir+"/private.c", []byte("private"), 0o600))
	server := serve(t, Config{Search: symbols.Search{Debug: []string{named.URL + "/debug/"}}})

	got := server.read(t, "fetch", named.URL+"/a.c", "Cookie", "session=1", "Referer", server.URL, "Range", "bytes=0-1")
	if got.body != "/a.cbytes=0-1" || got.header.Get("Set-Cookie") != "" || got.header.Get("Content-Type") != "application/octet-stream" {
		t.Errorf("the named origin: %+v", got)
	}
	if got := server.read(t, "fetch", named.URL+"/?to=/moved.c"); !strings.HasPrefix(got.body, "/moved.c") {
		t.Errorf("a redirect within it: %+v", got)
	}
	for _, location := range []string{
		other.URL + "/a.c", named.URL + "/?to=" + other.URL, named.URL + "@" + strings.TrimPrefix(other.URL, "http://"),
		pathURL(t, dir+"/private.c"), server.URL, "",
	} {
		if got := server.read(t, "fetch", location); got.status != http.StatusForbidden || strayed.Load() {
			t.Errorf("%s: %+v", location, got)
		}
	}
}
