//go:build !js

package symbols

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

// LocalSearch builds a Search from what a user typed: debug files, folders or URLs, and path
// maps as FROM=TO. Sources are sought under the working folder.
func LocalSearch(debug, sourceMaps []string) (Search, error) {
	here, err := FolderURL(".")
	if err != nil {
		return Search{}, err
	}
	search := Search{Folders: []string{here}}
	for _, place := range debug {
		location, err := debugURL(place)
		if err != nil {
			return Search{}, fmt.Errorf("cannot read the debug file or folder: %w", err)
		}
		search.Debug = append(search.Debug, location)
	}
	for _, text := range sourceMaps {
		rule, err := ParsePathMap(text)
		if err != nil {
			return Search{}, err
		}
		search.SourceMap = append(search.SourceMap, rule)
	}
	return search, nil
}

func debugURL(place string) (string, error) {
	if isFetchable(place) {
		return place, nil
	}
	info, err := os.Stat(place)
	if err != nil {
		return "", err
	}
	if info.IsDir() {
		return FolderURL(place)
	}
	return PathURL(place)
}

// FolderURL is PathURL for a folder, whose URL ends in a slash.
func FolderURL(path string) (string, error) {
	location, err := PathURL(path)
	return strings.TrimSuffix(location, "/") + "/", err
}

// InstalledLibraries finds the standard libraries of the Rust and Emscripten toolchains on the
// PATH. It starts rustc, so it is for commands that show source.
func InstalledLibraries(ctx context.Context) (libraries []Library) {
	add := func(prefix string, path ...string) {
		folder := filepath.Join(path...)
		if _, err := os.Stat(folder); err != nil {
			return
		}
		if location, err := FolderURL(folder); err == nil {
			libraries = append(libraries, Library{prefix, location})
		}
	}
	// Only the commit that built the module has the right lines.
	if commit := regexp.MustCompile(`commit-hash: (\w+)`).FindStringSubmatch(ask(ctx, "rustc", "-vV")); commit != nil {
		add("/rustc/"+commit[1], ask(ctx, "rustc", "--print", "sysroot"), "lib", "rustlib", "src", "rust")
	}
	for _, root := range emscriptenRoots() {
		if _, err := os.Stat(filepath.Join(root, "emcc.py")); err == nil {
			add("/emsdk/emscripten", root)
			break
		}
	}
	return libraries
}

func ask(ctx context.Context, program string, args ...string) string {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = append(os.Environ(), "RUSTUP_AUTO_INSTALL=0")
	out, _ := cmd.Output() // a toolchain that is not there has no library
	return strings.TrimSpace(string(out))
}

// emscriptenRoots lists where emsdk, Homebrew, conda and Debian keep Emscripten.
func emscriptenRoots() (roots []string) {
	if sdk := os.Getenv("EMSDK"); sdk != "" {
		roots = append(roots, filepath.Join(sdk, "upstream", "emscripten"))
	}
	emcc, err := exec.LookPath("emcc")
	if err == nil {
		emcc, err = filepath.EvalSymlinks(emcc)
	}
	if err != nil {
		return roots
	}
	bin := filepath.Dir(emcc)
	packaged, _ := filepath.Glob(filepath.Join(bin, "..", "lib", "emscripten*"))
	return append(append(roots, bin, filepath.Join(bin, "..", "libexec"), filepath.Join(bin, "..", "share", "emscripten")), packaged...)
}
