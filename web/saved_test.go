//go:build !js

package web

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/internal/browsertest"
)

func (s runningServer) savedFile() string { return s.store.file(s.relay.targets.named.Key) }

func (s runningServer) saved(testing.TB) string {
	text, _ := os.ReadFile(s.savedFile())
	return string(text)
}

// save stores text as an earlier visit would have.
func (s runningServer) save(t testing.TB, text string) {
	t.Helper()
	if err := os.WriteFile(s.savedFile(), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func (s runningServer) breakAt(t testing.TB, location string) {
	t.Helper()
	s.save(t, fmt.Sprintf(`{"version":1,"breakpoints":[{"location":%q}]}`, location))
}

func (s runningServer) waitUntilSaved(t testing.TB, texts ...string) {
	t.Helper()
	browsertest.Until(t, func() error {
		for _, text := range texts {
			if saved := s.saved(t); !strings.Contains(saved, text) {
				return fmt.Errorf("no %s in the saved %s", text, saved)
			}
		}
		return nil
	})
}
