//go:build !js

package launch

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// chromeVariable is the environment variable that names the browser to use.
const chromeVariable = "WASMSCOPE_CHROME"

// findChrome returns the browser at path, or at $WASMSCOPE_CHROME, or else the first one installed.
func findChrome(path string) (string, error) {
	if path == "" {
		path = os.Getenv(chromeVariable)
	}
	if path != "" {
		found, err := exec.LookPath(path)
		if err != nil {
			return "", fmt.Errorf("there is no Chrome at %s: give the path of its executable with --chrome or %s", path, chromeVariable)
		}
		return filepath.Abs(found)
	}
	for _, candidate := range chromeCandidates() {
		if found, err := exec.LookPath(candidate); err == nil {
			return found, nil
		}
	}
	return "", errors.New("cannot find Chrome: install Chrome or Chromium, or give its path with --chrome or " + chromeVariable)
}

func chromeCandidates() []string {
	switch runtime.GOOS {
	case "darwin":
		var paths []string
		for _, name := range []string{"Chromium", "Google Chrome", "Google Chrome Canary", "Microsoft Edge"} {
			app := filepath.Join("Applications", name+".app", "Contents", "MacOS", name)
			paths = append(paths, filepath.Join("/", app), filepath.Join(os.Getenv("HOME"), app))
		}
		return paths
	case "windows":
		paths := []string{"chrome"}
		for _, exe := range []string{`Chromium\Application\chrome.exe`, `Google\Chrome\Application\chrome.exe`, `Microsoft\Edge\Application\msedge.exe`} {
			for _, root := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
				paths = append(paths, filepath.Join(os.Getenv(root), exe))
			}
		}
		return paths
	default:
		return []string{"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge"}
	}
}
