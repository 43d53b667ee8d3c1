//go:build !js

package launch

import (
	"context"
	"net"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"
)

const requestHeaderTimeout = 30 * time.Second

// contentTypes holds those that must be exact, and that the system's own table may lack or get wrong.
var contentTypes = map[string]string{".wasm": "application/wasm", ".js": "text/javascript", ".mjs": "text/javascript"}

// folderServer serves one folder on loopback, and nothing outside it.
type folderServer struct {
	origin string
	folder string
	target string
	root   *os.Root
	hosted *hostedModule // nil unless the target is a bare module
	server *http.Server
}

// serveFolder serves the folder that holds a target, whose path is absolute.
func serveFolder(ctx context.Context, target string, hosted *hostedModule) (*folderServer, error) {
	folder := filepath.Dir(target)
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		_ = root.Close()
		return nil, err
	}
	s := &folderServer{origin: "http://" + listener.Addr().String(), folder: folder, target: filepath.Base(target), root: root, hosted: hosted}
	s.server = &http.Server{Handler: s, ReadHeaderTimeout: requestHeaderTimeout}
	go func() { _ = s.server.Serve(listener) }()
	return s, nil
}

func (s *folderServer) url(name string) string { return s.origin + "/" + url.PathEscape(name) }

func (s *folderServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// Any other name is a web site that has pointed its own at loopback.
	if host, _, _ := net.SplitHostPort(r.Host); host != "127.0.0.1" && host != "localhost" {
		http.Error(w, "this server answers only to 127.0.0.1 and localhost", http.StatusForbidden)
		return
	}
	header := w.Header()
	header.Set("Cache-Control", "no-store")
	// Shared memory, and so threads, need isolation. This kind still lets a page use a CDN.
	header.Set("Cross-Origin-Opener-Policy", "same-origin")
	header.Set("Cross-Origin-Embedder-Policy", "credentialless")
	if contentType, ok := contentTypes[path.Ext(r.URL.Path)]; ok {
		header.Set("Content-Type", contentType)
	}
	name := fileName(r.URL.Path)
	if s.hosted != nil && s.hosted.serve(w, r, name) {
		return
	}
	file, err := s.open(name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	defer func() { _ = file.Close() }()
	http.ServeContent(w, r, name, time.Time{}, file)
}

func fileName(urlPath string) string {
	if strings.HasSuffix(urlPath, "/") {
		urlPath += "index.html"
	}
	return path.Clean("/" + urlPath)[1:]
}

// open refuses hidden files, such as .git and .env, and links that lead out of the folder, but for the
// target itself, which the user named.
func (s *folderServer) open(name string) (*os.File, error) {
	if name == s.target {
		return os.Open(filepath.Join(s.folder, name))
	}
	if info, err := s.root.Stat(name); err != nil || !info.Mode().IsRegular() || strings.Contains("/"+name, "/.") {
		return nil, os.ErrNotExist
	}
	return s.root.Open(name)
}

// localPath returns the file that the server gives for a URL.
func (s *folderServer) localPath(address string) (string, bool) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme+"://"+parsed.Host != s.origin {
		return "", false
	}
	name := fileName(parsed.Path)
	file, err := s.open(name)
	if err != nil {
		return "", false
	}
	_ = file.Close()
	return filepath.Join(s.folder, filepath.FromSlash(name)), true
}

func (s *folderServer) close() {
	_ = s.server.Close()
	_ = s.root.Close()
	if s.hosted != nil {
		s.hosted.system.Close()
	}
}
