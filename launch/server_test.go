//go:build !js

package launch

import (
	"bytes"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestServerGivesOnlyItsFolderAndOnlyToLoopbackNames(t *testing.T) {
	outer := t.TempDir()
	site := filepath.Join(outer, "site")
	write := func(name string) error { return os.WriteFile(filepath.Join(outer, name), []byte(name), 0o600) }
	if err := errors.Join(
		os.MkdirAll(filepath.Join(site, "sub"), 0o700),
		write("private.txt"), write("built.wasm"), write("site/.env"), write("site/sub/index.html"), write("site/a b.mjs"),
		os.Symlink("../private.txt", filepath.Join(site, "link.txt")), os.Symlink("../built.wasm", filepath.Join(site, "app.wasm")),
	); err != nil {
		t.Fatal(err)
	}
	server, err := serveFolder(t.Context(), filepath.Join(site, "app.wasm"), nil)
	if err != nil {
		t.Fatal(err)
	}
	defer server.close()
	for _, test := range []struct {
		host, path        string
		status            int
		body, contentType string
	}{
		{"127.0.0.1:1", "/app.wasm", http.StatusOK, "built.wasm", "application/wasm"},
		{"localhost:1", "/a%20b.mjs", http.StatusOK, "site/a b.mjs", "text/javascript"},
		{"127.0.0.1:1", "/sub/", http.StatusOK, "site/sub/index.html", "text/html; charset=utf-8"},
		{"127.0.0.1:1", "/sub", http.StatusNotFound, "", ""},
		{"127.0.0.1:1", "/../private.txt", http.StatusNotFound, "", ""},
		{"127.0.0.1:1", "/link.txt", http.StatusNotFound, "", ""},
		{"127.0.0.1:1", "/.env", http.StatusNotFound, "", ""},
		{"site.test:1", "/app.wasm", http.StatusForbidden, "", ""},
	} {
		request, response := httptest.NewRequestWithContext(t.Context(), http.MethodGet, test.path, nil), httptest.NewRecorder()
		request.Host = test.host
		server.ServeHTTP(response, request)
		served := test.status == http.StatusOK
		if response.Code != test.status || served && (response.Body.String() != test.body || response.Header().Get("Content-Type") != test.contentType) {
			t.Errorf("%s%s gave %d %q %v", test.host, test.path, response.Code, response.Body, response.Header())
		}
		if _, local := server.localPath(server.origin + test.path); local != (test.status != http.StatusNotFound) {
			t.Errorf("%s has a local path: %v", test.path, local)
		}
	}
}

func TestHostScriptIsBuiltFromItsSource(t *testing.T) {
	rebuilt := filepath.Join(t.TempDir(), "host.min.js")
	if output, err := exec.CommandContext(t.Context(), "node", "host/build.mjs", rebuilt).CombinedOutput(); err != nil {
		t.Fatalf("%v (has `npm ci` been run?)\n%s", err, output)
	}
	if want, err := os.ReadFile(rebuilt); err != nil || !bytes.Equal(hostScript, want) {
		t.Errorf("host/host.min.js is stale (%v): run `go generate ./launch`", err)
	}
}
