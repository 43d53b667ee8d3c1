//go:build !js

package web

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

const maxSavedBytes = 4 << 20

// store is the folder of each target's breakpoints and watches. The browser's own storage goes by
// port, and so would lose them when the server starts again.
type store string

func (s store) file(r *http.Request) string {
	sum := sha256.Sum256([]byte(r.URL.Query().Get("key")))
	return filepath.Join(string(s), fmt.Sprintf("%x.json", sum[:12]))
}

// load sends what was saved under ?key=, which may be nothing.
func (s store) load(w http.ResponseWriter, r *http.Request) {
	saved, err := os.ReadFile(s.file(r))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	markInert(w)
	_, _ = w.Write(saved) // A reader that has left needs no answer.
}

func (s store) save(w http.ResponseWriter, r *http.Request) {
	err := os.MkdirAll(string(s), 0o700)
	if err == nil {
		err = atomic.WriteFile(s.file(r), http.MaxBytesReader(w, r.Body, maxSavedBytes))
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
	}
}
