//go:build !js

package main

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/internal/fixture"
)

// readersProject builds the files that the manual's commands assume a reader to have.
const readersProject = `
$CC -g main.c -o app.wasm
cp app.wasm app32.wasm
clang-22 --target=wasm64 -ffreestanding -g -c main.c -o app64.wasm
mkdir native
clang-22 -g main.c -o native/app
node --no-warnings -e '
  const wasi = new (require("wasi").WASI)({ version: "preview1", args: ["app", "crash"] });
  WebAssembly.instantiate(fs.readFileSync("app.wasm"), wasi.getImportObject())
    .then(({ instance }) => wasi.start(instance)).catch((error) => console.log(error.stack));' >crash.txt
# Debian has wasi-libc only under the older name of the target, as the manual says.
clang() { $CC "${@/wasip1/wasi}"; }
# What waits for a person is only checked for its flags here; the tests of the page run it.
wasmscope() {
  if [[ $1 == serve || " $* " == *" --attach "* ]]; then command wasmscope "$1" --help "${@:2}"; else command wasmscope "$@"; fi
}
`

// TestManual runs the shell commands that the manual shows, in order, page by page. It leaves out
// those that build or test the project itself, and starting the reader's own browser.
func TestManual(t *testing.T) {
	repo, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	pages, _ := filepath.Glob(filepath.Join(repo, "docs", "*.md"))
	blocks := regexp.MustCompile("(?s)```sh\n(.*?)```")
	leftOut := regexp.MustCompile(`(?m)^\s*(\w+=\S+ )*(\./build\.sh|go test|node bench/|bench/|chrome ).*\n`)
	ran := 0
	for _, page := range pages {
		var commands strings.Builder
		for _, block := range blocks.FindAllStringSubmatch(string(fixture.Read(t, page)), -1) {
			commands.WriteString(leftOut.ReplaceAllString(block[1], ""))
		}
		if !strings.Contains(commands.String(), "wasmscope") {
			continue
		}
		ran++
		t.Run(filepath.Base(page), func(t *testing.T) {
			dir := t.TempDir()
			if err := os.CopyFS(dir, os.DirFS("testdata/manual")); err != nil {
				t.Fatal(err)
			}
			script := "cp -R " + repo + "/examples .\n" + readersProject + "trap 'echo \"failed: $BASH_COMMAND\" >&2' ERR\n" + commands.String()
			if err := fixture.Shell(dir, script, io.Discard); err != nil {
				t.Error(err)
			}
		})
	}
	if ran < 5 {
		t.Errorf("found commands in only %d pages", ran)
	}
}

func TestManualLinksLeadSomewhere(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md")
	link := regexp.MustCompile(`\]\(([\w./-]*)(#[\w-]+)?\)`)
	for _, page := range append(pages, "../../README.md") {
		for _, match := range link.FindAllStringSubmatch(string(fixture.Read(t, page)), -1) {
			target := filepath.Join(filepath.Dir(page), cmp.Or(match[1], filepath.Base(page)))
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if match[2] != "" && !slices.Contains(anchors(t, target), match[2]) {
				t.Errorf("%s: %s has no heading %s", page, target, match[2])
			}
		}
	}
}

// anchors lists a page's headings as links name them.
func anchors(t *testing.T, page string) (found []string) {
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(string(fixture.Read(t, page)), -1) {
		words := regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(heading[1]), "")
		found = append(found, "#"+strings.ReplaceAll(words, " ", "-"))
	}
	return found
}
