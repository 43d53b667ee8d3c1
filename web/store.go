//go:build !js

package web

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/natefinch/atomic"
	"github.com/rogpeppe/go-internal/lockedfile"

	"github.com/wasmscope/wasmscope/inspect"
	"github.com/wasmscope/wasmscope/web/page"
)

// maxSwapBytes bounds a request, which holds what is saved twice.
const maxSwapBytes = 16 << 20

// store is the folder of each target's breakpoints and watches. The browser's own storage goes by
// port, and so would lose them when the server starts again.
type store string

func (s store) file(key string) string {
	sum := sha256.Sum256([]byte(key))
	return filepath.Join(string(s), fmt.Sprintf("%x.json", sum[:12]))
}

func (s store) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request page.SwapRequest
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxSwapBytes)).Decode(&request); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	result, err := s.swap(request)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	sendJSON(w, result)
}

// swap writes a file only if it is as the page last saw it. Other servers share the folder, so a lock
// keeps them from coming between the comparison and the write.
func (s store) swap(request page.SwapRequest) (inspect.Swapped, error) {
	result, writes := inspect.Swapped{Name: s.file(request.Key)}, request.Next != request.Expected
	if writes {
		if err := os.MkdirAll(string(s), 0o700); err != nil {
			return result, err
		}
		unlock, err := lockedfile.MutexAt(filepath.Join(string(s), "lock")).Lock()
		if err != nil {
			return result, err
		}
		defer unlock()
	}
	held, err := os.ReadFile(result.Name)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return result, err
	case !utf8.Valid(held):
		return result, fmt.Errorf("%s: it is damaged (it is not UTF-8 text), so mend or delete it", result.Name)
	case string(held) != request.Expected:
		result.Held = string(held)
		return result, nil
	}
	if result.Done = true; !writes {
		return result, nil
	}
	return result, atomic.WriteFile(result.Name, strings.NewReader(request.Next))
}
