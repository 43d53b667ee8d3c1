//go:build !js

package main

import (
	"bufio"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/launch"
)

// repeats is how often a case runs whose outcome has depended on a race.
const repeats = 4

func runtimePrograms(t *testing.T) string {
	const load = `const { exports } = (await WebAssembly.instantiate(bytes, { env: { nap } })).instance;`
	const suspending = `const nap = new WebAssembly.Suspending(() => new Promise((wake) => setTimeout(wake)));`
	script := func(nap, calls string) string {
		return `import { readFileSync } from 'node:fs'; const bytes = readFileSync(new URL('share.wasm', import.meta.url));` + nap + load + calls
	}
	page := func(calls string) string {
		return `<script type="module">const bytes = await (await fetch('share.wasm')).arrayBuffer();` + suspending + load + calls + `</script>`
	}
	return fixture.BuildFiles(t, map[string]string{
		"share.c": `__attribute__((import_module("env"), import_name("nap"))) void nap(void);
			int share(int people) { return 12 / people; }
			int peek(int *jar) { int lids = 3; return *jar + lids; }
			int later(int people) { nap(); return share(people); }`,
		"divide.mjs":   script(`const nap = () => {};`, `console.log(exports.share(4)); exports.share(0);`),
		"fine.mjs":     script(`const nap = () => {};`, `console.log(exports.share(4));`),
		"outside.mjs":  script(`const nap = () => {};`, `exports.peek(0x7ffffff0);`),
		"suspend.mjs":  script(suspending, `await WebAssembly.promising(exports.later)(0);`),
		"suspend.html": page(`await WebAssembly.promising(exports.later)(0);`),
		"timer.html":   page(`setTimeout(exports.share);`),
		"ticking.html": page(`setInterval(() => exports.share(6), 20);`),
		"idle.js":      `setInterval(() => {}, 1000);`,
		"early.star":   "session = launch('idle.js')\nsession.start()\nprint(session.js('new Promise((done) => setTimeout(done, 1, 5))'))",
	}, `clang-22 --target=wasm32 -g -nostdlib -Wl,--no-entry,--export=share,--export=peek,--export=later share.c -o share.wasm`)
}

// wantRun runs wasmscope in a folder, and checks its status and that it prints each of some texts.
func wantRun(t *testing.T, dir string, args []string, status int, texts ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "wasmscope", args...)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != status {
		t.Errorf("%v: %v, want status %d\n%s", args, err, status, output)
	}
	for _, text := range texts {
		if !strings.Contains(string(output), text) {
			t.Errorf("%v did not print %q:\n%s", args, text, output)
		}
	}
}

// inspected starts a script that waits for its debugger, and returns the address to attach to.
func inspected(t *testing.T, command []string, script string) string {
	cmd := exec.CommandContext(t.Context(), command[0], append(command[1:], "--inspect-brk=127.0.0.1:0", script)...)
	cmd.Env = append(os.Environ(), "DENO_NO_UPDATE_CHECK=1", "DENO_DIR="+t.TempDir())
	messages, err := cmd.StderrPipe()
	if err != nil || cmd.Start() != nil {
		t.Fatalf("cannot start %v", command)
	}
	t.Cleanup(func() { _ = cmd.Wait() })
	announcement, _ := bufio.NewReader(messages).ReadString('\n')
	go func() { _, _ = io.Copy(io.Discard, messages) }()
	_, address, _ := strings.Cut(announcement, "listening on ")
	return strings.TrimSpace(address)
}

func TestAttachedRuntimesReportTheirEnd(t *testing.T) {
	dir := runtimePrograms(t)
	for name, command := range map[string][]string{
		"Node": {"node"}, "newest Node": {fixture.Tool(t, "node")}, "Deno": {fixture.Tool(t, "deno"), "run", "--allow-read"},
	} {
		t.Run(name, func(t *testing.T) {
			attach := func(script string, flags ...string) []string {
				return append([]string{"run", "--attach", inspected(t, command, filepath.Join(dir, script))}, flags...)
			}
			for range repeats {
				wantRun(t, dir, attach("divide.mjs"), 1, "3\n", "divide by zero", "at share (", "share.c:2)")
			}
			wantRun(t, dir, attach("fine.mjs", "--break", "share"), 0, "people = 4", "3\n")
			wantRun(t, dir, attach("divide.mjs", "--traps"), 1, "in share at share.c:2", "people = 0")
		})
	}
	wantRun(t, dir, []string{"run", "--traps", "--attach", inspected(t, []string{fixture.Tool(t, "node")}, filepath.Join(dir, "outside.mjs"))},
		1, "in peek at share.c:3", "--disable-wasm-trap-handler")
}

func TestLaunchedNodes(t *testing.T) {
	dir := runtimePrograms(t)
	for _, name := range []string{"Node", "newest Node"} {
		t.Run(name, func(t *testing.T) {
			if name != "Node" {
				fixture.UseNewestNode(t)
			}
			for range repeats {
				wantRun(t, dir, []string{"script", "early.star"}, 0, "5\n")
			}
			wantRun(t, dir, []string{"run", "outside.mjs"}, 1, "a read of 4 bytes at 0x7ffffff0", "lids = 3")
		})
	}
}

func TestTrapsWithoutJavaScriptOnTheStack(t *testing.T) {
	fixture.UseNewestNode(t)
	for target, caller := range map[string]string{"suspend.mjs": "share.c:4", "suspend.html": "share.c:4", "timer.html": ""} {
		wantRun(t, runtimePrograms(t), []string{"run", target}, 1, "divide by zero", "share.c:2", caller)
	}
}

// The switch at chrome://inspect needs a person, so a proxy stands in for it: it passes on only the browser's socket.
func TestAttachingThroughChromesOwnSwitch(t *testing.T) {
	dir := runtimePrograms(t)
	site := httptest.NewServer(http.FileServer(http.Dir(dir)))
	defer site.Close()
	chrome, err := launch.StartChrome(t.Context(), launch.ChromeOptions{Port: true})
	if err != nil {
		t.Fatal(err)
	}
	defer chrome.Close()
	socket, err := chrome.Dial(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	conn := cdp.NewConn(socket)
	defer conn.Close()
	if err := conn.Call(t.Context(), "", "Target.createTarget", cdp.Params{"url": site.URL + "/ticking.html"}, nil); err != nil {
		t.Fatal(err)
	}
	browser, err := url.Parse(strings.Replace(chrome.WebSocketURL, "ws:", "http:", 1))
	if err != nil {
		t.Fatal(err)
	}
	routes := http.NewServeMux()
	routes.Handle("/devtools/browser", &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.Out.URL = browser }})
	port := httptest.NewServer(routes)
	defer port.Close()
	wantRun(t, dir, []string{"run", "--attach", port.Listener.Addr().String(), "--tab", "ticking", "--break", "share", "--max-stops", "1"}, 0, "people = 6")
}
