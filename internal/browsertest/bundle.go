//go:build !js

package browsertest

import (
	"fmt"
	"io/fs"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

var bundles sync.Map // from a target's name to a func() (string, error)

// Bundle builds a target of bundle.mjs ("extension", "plugin" or "web"), once for all of a
// package's tests, and returns its folder.
func Bundle(t testing.TB, target string) string {
	t.Helper()
	build, _ := bundles.LoadOrStore(target, sync.OnceValues(func() (string, error) { return bundle(target) }))
	dir, err := build.(func() (string, error))()
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func bundle(target string) (string, error) {
	goMod, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		return "", err
	}
	root := filepath.Dir(strings.TrimSpace(string(goMod)))
	out := filepath.Join(root, "dist", "test", target)
	if log, err := exec.Command("node", filepath.Join(root, "bundle.mjs"), "--out", out, target).CombinedOutput(); err != nil {
		return "", fmt.Errorf("bundling %s (has npm ci run?): %w\n%s", target, err, log)
	}
	// go test reuses a result unless a file that this process looked at has changed.
	return filepath.Join(out, target), filepath.WalkDir(root, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && slices.Contains([]string{".git", "dist", "node_modules"}, entry.Name()) {
			return fs.SkipDir
		}
		return err
	})
}
