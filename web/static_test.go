//go:build !js

package web

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/internal/browsertest"
	"github.com/wasmscope/wasmscope/internal/fixture"
)

const (
	chooser = ".dropzone input"
	types   = "[data-section=types]"
	doctor  = "[data-section=modules]"
)

// staticHost serves the page's files from a subfolder, and notes any other request.
type staticHost struct {
	origin, url string
	mu          sync.Mutex
	strays      []string
}

func hostStatically(t testing.TB) *staticHost {
	host, site := &staticHost{}, browsertest.Bundle(t, "web")
	known, files := append(filesUnder(t, site), ""), http.StripPrefix("/tools/", http.FileServer(http.Dir(site)))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet || !slices.Contains(known, strings.TrimPrefix(r.RequestURI, "/tools/")) {
			host.mu.Lock()
			host.strays = append(host.strays, r.Method+" "+r.RequestURI)
			host.mu.Unlock()
		}
		files.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	host.origin, host.url = server.URL, server.URL+"/tools/"
	return host
}

func (h *staticHost) wantNoStrays(t testing.TB) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(h.strays) > 0 {
		t.Errorf("the page sent %q", h.strays)
	}
}

// drop drags files from the desktop onto the page.
func (p tab) drop(paths ...string) {
	// Chrome delivers a drop later, and loses it if the next drag has begun by then.
	p.Eval("globalThis.dropped = false; addEventListener('drop', () => { dropped = true }, { once: true })", nil)
	defer p.Wait("dropped")
	for _, kind := range []string{"dragEnter", "dragOver", "drop"} {
		data := cdp.Params{"items": []string{}, "files": paths, "dragOperationsMask": 1}
		p.Call("Input.dispatchDragEvent", cdp.Params{"type": kind, "x": 700, "y": 20, "data": data}, nil)
	}
}

// crashTrace returns the stack trace that V8 gives for a trap in a build of the game.
func (p tab) crashTrace(module string) (trace string) {
	p.Eval(fmt.Sprintf(`WebAssembly.instantiate(Uint8Array.from(atob(%q), (c) => c.charCodeAt(0)), { env: { report() {} } })
		.then(({ instance }) => instance.exports.crash(0)).catch((error) => error.stack)`,
		base64.StdEncoding.EncodeToString(fixture.Read(p.t, module))), &trace)
	return trace
}

func TestInspectOnAStaticHost(t *testing.T) {
	host := hostStatically(t)
	p := openPage(t, host.url)
	p.WaitText(".dropzone", "Nothing is uploaded")

	// What is no module gets its cause, and the first screen stays.
	notWasm := filepath.Join(t.TempDir(), "app.wasm")
	must(t, os.WriteFile(notWasm, []byte("<!doctype html><title>404</title>"), 0o600))
	p.ChooseFiles(chooser, notWasm)
	p.WaitText(banner, "app.wasm", "HTML")
	p.Screenshot("page-not-wasm")

	// A release build, a debug file from another build, and then the right one.
	p.ChooseFiles(chooser, gameFile(t, "compact.wasm"))
	p.WaitText(doctor, "compact.wasm", "no debug info")
	p.WaitGone(banner, "")
	p.Screenshot("page-stripped")
	p.drop(writeTemp(t, "other.debug.wasm", string(fixture.Read(t, gameFile(t, "other.wasm")))))
	p.WaitText(banner, "other.debug.wasm is not the debug file")
	p.Screenshot("page-refused")
	p.drop(gameFile(t, "game.wasm"))
	p.WaitText(doctor, "compacted")
	p.WaitGone(banner, "")
	p.WaitGone(doctor, "other.debug.wasm")
	p.Screenshot("page-doctor")

	p.tool("Types")
	p.Click(types+" button", "Player")
	p.WaitText(types, "5 B padding", "initial")
	p.Screenshot("page-types")

	p.tool("Stack trace")
	p.Fill(".trace textarea", p.crashTrace(gameFile(t, "compact.wasm")))
	place := fmt.Sprint("game.c:", gameLine(t, "game.c", "CRASH"))
	p.WaitText(".trace pre", "crash", place)
	p.Click(".trace .ws-link", place)
	p.WaitText(".placeholder", "Cannot show game.c")
	p.Screenshot("page-no-source")
	p.drop(gameFile(t, "game.c"))
	p.WaitText(".cm-activeLine", "CRASH")
	p.Screenshot("page-trace")

	host.wantNoStrays(t)
	p.wantNoProblems()
}

func TestADroppedModuleCannotCallHome(t *testing.T) {
	host := hostStatically(t)
	url := host.origin + "/beacon.debug.wasm"
	section := append([]byte("\x13external_debug_info"), append([]byte{byte(len(url))}, url...)...)
	module := filepath.Join(t.TempDir(), "app.wasm")
	must(t, os.WriteFile(module, slices.Concat(fixture.Read(t, gameFile(t, "stripped.wasm")), []byte{0, byte(len(section))}, section), 0o600))

	p := openPage(t, host.url)
	p.ChooseFiles(chooser, module)
	p.WaitText(doctor, "beacon.debug.wasm", "drop it here")
	host.wantNoStrays(t)
}

func TestConnectWithoutAServer(t *testing.T) {
	host, site := hostStatically(t), serveFolder(t, gameFile(t, ""))
	p := openPage(t, host.url)
	p.enter("#address", "localhost:9222")
	p.WaitText("#connect .ws-error", "the whole ws:// address")

	flag := "--remote-allow-origins=" + host.origin
	without := startDebuggee(t)
	p.enter("#address", without.WebSocketURL)
	p.WaitText("#connect .ws-error", "cannot connect")
	p.WaitText("#connect pre", flag)
	p.Screenshot("page-connect")
	without.Close()

	with := startDebuggee(t, flag)
	game := with.open(site+"/game.html", "The game")
	connect := func() {
		p.enter("#address", " DevTools listening on "+with.WebSocketURL+" ")
		p.Click("#connect .card", "The game")
	}
	connect()
	p.goTo("@play")
	p.toggleBreakpoint(gameLine(t, "game.c", "SCORE"))
	p.WaitText(".cm-gutterElement.breakpoint:not(.inactive)", "")
	with.run(game, "game.match(1)")
	p.pausedAt("game.c", "SCORE")

	// The browser keeps the breakpoint for the next visit.
	p.reload()
	connect()
	p.WaitText(status, "Running")
	p.Press("Control+r")
	p.pausedAt("game.c", "SCORE")
	host.wantNoStrays(t)
}

func TestConnectToNodeWithoutAServer(t *testing.T) {
	printed, _ := startNode(t, "127.0.0.1:0")
	p := openPage(t, hostStatically(t).url)
	p.WaitText("#address", "")
	p.Eval(fmt.Sprintf(`localStorage['wasmscope.saved %s'] = '{"version":1,"breakpoints":[{"location":"bonus"}]}'`, strings.Split(printed, "/")[2]), nil)
	p.enter("#address", printed)
	p.WaitText(variables, "round: 1")
	p.WaitText(".placeholder", "Cannot show game.c")
	p.drop(gameFile(t, "game.c"))
	p.pausedAt("game.c", "BONUS")
	p.waitValues("round = 1")
	p.Click("[data-section=breakpoints] input[type=checkbox]", "")
	p.WaitText(".cm-gutterElement.inactive", "")
	p.Press("F8")
	p.WaitText(banner, "The Node process has ended", "new address")
}

func TestTextFromAModuleStaysText(t *testing.T) {
	const markup = `<img src=x onerror=alert(1)>"'&amp;`
	dir := fixture.BuildFiles(t, map[string]string{"main.c": `
#include <stdio.h>
#line 1 "` + strings.ReplaceAll(markup+"/"+markup, `"`, `\"`) + `.c"
int main(void) { const char *text = "<img src=x onerror=alert(1)>"; puts(text);
  __builtin_trap(); }`}, `$CC -g main.c -o main.wasm
		path=$(printf '<img src=x onerror=alert(1)>"\x27&amp;'); mkdir "$path"; tail -n 2 main.c > "$path/$path.c"; cp main.wasm "$path.wasm"`)

	p := openPage(t, servePage(t, target(filepath.Join(dir, markup+".wasm"))).URL)
	for _, part := range []string{status, activeTab, ".target", ".file-tree", stack} {
		p.WaitText(part, markup)
	}
	for _, part := range []string{console, variables, ".cm-line"} {
		p.WaitText(part, "<img src=x")
	}
	p.tool("Instructions")
	p.WaitText(".instructions", markup)
	p.Press("Control+p")
	p.WaitText(matches, markup)
	var images int
	if p.Eval("document.querySelectorAll('img:not(.brand img)').length", &images); images > 0 {
		t.Errorf("the module's text made %d elements", images)
	}
}

func TestAPathInDWARFCannotLeaveTheRoots(t *testing.T) {
	private := filepath.Join(t.TempDir(), "private.c")
	must(t, os.WriteFile(private, []byte("int confidential;\n"), 0o600))
	dir := t.TempDir()
	must(t, os.WriteFile(dir+"/main.c", fmt.Appendf(nil, "#line 1 %q\nint main(void) { return 0; }\n", private), 0o600))
	must(t, fixture.Shell(dir, "$CC -g main.c -o main.wasm", nil))

	p := openPage(t, servePage(t, target(dir+"/main.wasm")).URL)
	p.WaitText(".placeholder", "Cannot show private.c", "outside the served folders")
	p.Screenshot("page-outside")

	config := target(dir + "/main.wasm")
	config.Search.Folders = []string{folderURL(t, filepath.Dir(private))}
	openIn(t, p.browser, servePage(t, config).URL).WaitText(".cm-line", "confidential")
}

// A large module is read as it is needed, and the browser refuses a file that has changed since it was chosen.
func TestADroppedModuleThatChangesOnDiskSaysSo(t *testing.T) {
	module := filepath.Join(t.TempDir(), "app.wasm")
	must(t, os.WriteFile(module, fixture.Read(t, fixture.Corpus(t, "big.wasm")), 0o600))
	p := openPage(t, hostStatically(t).url)
	p.ChooseFiles(chooser, module)
	p.WaitText(".file-tree", "")
	p.tool("Doctor")
	p.WaitText(doctor, "app.wasm", "Check it all")

	must(t, os.WriteFile(module, []byte("rebuilt"), 0o600))
	p.Click(doctor+" button", "Check it all")
	p.WaitText(doctor, "has changed or gone since it was chosen", "again")
	p.WaitGone(doctor, "without -g")
	p.wantNoProblems()
}
