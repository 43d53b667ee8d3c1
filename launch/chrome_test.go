//go:build !js

package launch

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/cdp"
)

func TestChromeAnswersAndLeavesNothing(t *testing.T) {
	for name, port := range map[string]bool{"pipe": false, "port": true} {
		t.Run(name, func(t *testing.T) {
			// Too long for a socket's path, as the temporary folders of build systems often are.
			temp := filepath.Join(t.TempDir(), strings.Repeat("long", 20))
			if err := os.Mkdir(temp, 0o700); err != nil {
				t.Fatal(err)
			}
			t.Setenv("TMPDIR", temp)
			chrome, err := StartChrome(t.Context(), ChromeOptions{Port: port, Profile: map[string]string{"Default/Seed": "x"}})
			if err != nil {
				t.Fatal(err)
			}
			defer chrome.Close()
			transport, err := chrome.Dial(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			conn := cdp.NewConn(transport)
			var version struct{ Product string }
			if err := conn.Call(t.Context(), "", "Browser.getVersion", nil, &version); err != nil || !strings.Contains(version.Product, "Chrome/") {
				t.Fatalf("version %q, %v", version.Product, err)
			}
			if seeds, _ := filepath.Glob(filepath.Join(temp, "*", "Default", "Seed")); len(seeds) != 1 {
				t.Errorf("the profile was not seeded: %v", seeds)
			}
			chrome.Close()
			<-conn.Done()
			if left, _ := os.ReadDir(temp); len(left) > 0 {
				t.Errorf("left behind: %v", left)
			}
		})
	}
}

func TestBrowserThatCannotStartSaysWhy(t *testing.T) {
	broken := filepath.Join(t.TempDir(), "chrome")
	if err := os.WriteFile(broken, []byte("#!/bin/sh\necho 'Missing X server' >&2\nexit 1\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	if _, err := StartChrome(t.Context(), ChromeOptions{Path: broken}); err == nil || !strings.Contains(err.Error(), "Missing X server") {
		t.Errorf("got %v", err)
	}
	if left, _ := os.ReadDir(temp); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
	t.Setenv("PATH", temp)
	t.Setenv(chromeVariable, "")
	if _, err := findChrome(""); runtime.GOOS == "linux" && (err == nil || !strings.Contains(err.Error(), "install Chrome")) {
		t.Errorf("without a browser: %v", err)
	}
}
