//go:build !js

package wasmscope

import (
	"bufio"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
)

// shell runs a script in dir, and returns all that it printed.
func shell(t *testing.T, dir, script string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "bash", "-euo", "pipefail", "-c", script)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s\n%v\n%s", script, err, out)
	}
	return string(out)
}

func wantText(t *testing.T, got string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
}

// TestInstalling takes the committed tree through each way that a user gets wasmscope.
func TestInstalling(t *testing.T) {
	clone := t.TempDir()
	shell(t, ".", `git clone --quiet "file://$PWD" `+clone)
	stop := []string{"potions.c:31", "Potion passed by value", "7 B padding"}

	t.Run("from a clone", func(t *testing.T) {
		wantText(t, shell(t, clone, "./build.sh demo"), stop...)
		wantPage(t, filepath.Join(clone, "dist", "wasmscope"))
	})
	t.Run("from an archive", func(t *testing.T) {
		// With an unverified Go, the refusal is all that there is to test. With a verified one, it is provoked.
		verified, refuse := exec.Command("go", "run", "./internal/postlink", "-check").Run() == nil, "./build.sh release"
		if verified {
			refuse = "GOFLAGS=-ldflags=-X=main.verifiedGo=none " + refuse
		}
		wantText(t, shell(t, clone, "if "+refuse+"; then exit 1; fi; test ! -e dist/release"), "verified only with", "A release needs the faster core")
		if !verified {
			return
		}
		unpacked, platform := t.TempDir(), runtime.GOOS+"/"+runtime.GOARCH
		shell(t, clone, "WASMSCOPE_PLATFORMS="+platform+" ./build.sh release; cd dist/release; shasum -a 256 -c SHA256SUMS; "+
			"tar -xzf *.tar.gz --strip-components 1 -C "+unpacked)
		wantText(t, shell(t, clone, "unzip -p dist/release/wasmscope-extension-"+Version()+".zip manifest.json THIRD_PARTY_LICENSES.txt"),
			`"version": "`+Version()+`"`, "gorilla/websocket", "@codemirror/view", "tetratelabs/wazero", "The Go Authors")
		wantText(t, shell(t, unpacked, "unzip -p wasmscope-"+Version()+".vsix extension/package.json"), `"version": "`+Version()+`"`)
		shell(t, clone, "rm -r dist web/site")
		wantText(t, shell(t, unpacked, "./wasmscope --version"), Version())
		wantText(t, shell(t, unpacked, "./wasmscope run examples/potions.wasm --break sell --max-stops 1"), stop...)
		wantPage(t, filepath.Join(unpacked, "wasmscope"))
	})
	t.Run("with go install", func(t *testing.T) {
		shell(t, clone, "GOBIN=$PWD/bin go install -trimpath ./cmd/wasmscope")
		wantText(t, shell(t, clone, "bin/wasmscope run examples/potions.wasm --break sell --max-stops 1"), stop...)
		wantText(t, shell(t, clone, "! bin/wasmscope serve"), "./build.sh")
		wantText(t, shell(t, clone, "bin/wasmscope completion bash"), "__start_wasmscope")
	})
}

// wantPage checks that a binary serves the page and its core from any folder.
func wantPage(t *testing.T, binary string) {
	t.Helper()
	cmd := exec.Command(binary, "serve", "--no-open")
	cmd.Dir = t.TempDir()
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	defer func() {
		_ = cmd.Process.Signal(os.Interrupt)
		_ = cmd.Wait()
	}()
	line, _ := bufio.NewReader(out).ReadString('\n')
	page := regexp.MustCompile(`http://\S+`).FindString(line)
	wantText(t, get(t, page), "<title>wasmscope")
	wantText(t, get(t, page+"core.wasm")[:4], "\x00asm")
}

func get(t *testing.T, url string) string {
	t.Helper()
	response, err := http.Get(url)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		t.Fatalf("%s: status %d, %v", url, response.StatusCode, err)
	}
	return string(body)
}
