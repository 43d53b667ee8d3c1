//go:build !js

package launch

import (
	"os"
	"path/filepath"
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
