//go:build !js

package web

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/internal/browsertest"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/launch"
	"github.com/wasmscope/wasmscope/symbols"
)

const buildGame = `
	$CC -g -gdwarf-5 -O0 -c game.c
	link() { wasm-ld-22 --no-entry --allow-undefined game.o "$@"; }
	link -o game.wasm
	link -o compact.wasm --compress-relocations --strip-debug
	llvm-strip-22 --strip-debug game.wasm -o stripped.wasm
	sed 's/gain = 7/gain = 7 + round - round/' game.c > other.c
	$CC -g -O0 -nostdlib -Wl,--no-entry,--allow-undefined other.c -o other.wasm
	mkdir compacted
	cp game.html game.js compacted/
	cp compact.wasm compacted/game.wasm`

// gameFile returns the path of one of the test program's files.
func gameFile(t testing.TB, name string) string {
	return filepath.Join(fixture.Build(t, "testdata/game", buildGame), name)
}

func gameLine(t testing.TB, file, marker string) int {
	return fixture.Line(t, string(fixture.Read(t, "testdata/game", file)), marker)
}

func folderURL(t testing.TB, folder string) string { return pathURL(t, folder) + "/" }

func pathURL(t testing.TB, path string) string {
	url, err := symbols.PathURL(path)
	must(t, err)
	return url
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// runningServer lasts until stop is called or its test ends.
type runningServer struct {
	*Server
	stop func()
}

func serve(t testing.TB, config Config) runningServer {
	t.Helper()
	if config.Site == nil {
		config.Site = fstest.MapFS{"index.html": {Data: []byte("the page")}}
	}
	if config.SavedFolder == "" {
		config.SavedFolder = t.TempDir()
	}
	ctx, cancel := context.WithCancel(context.Background())
	server, err := Listen(ctx, config)
	if err != nil {
		cancel()
		t.Fatal(err)
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		if err := server.Serve(ctx); err != nil {
			t.Error(err)
		}
	}()
	stop := func() { cancel(); <-done }
	t.Cleanup(stop)
	return runningServer{server, stop}
}

// servePage serves the real page.
func servePage(t testing.TB, config Config) runningServer {
	t.Helper()
	config.Site = os.DirFS(browsertest.Bundle(t, "web"))
	return serve(t, config)
}

func target(path string, args ...string) Config {
	return Config{Launch: launch.Options{Target: path, Args: args}}
}

// tab is the debugger page in a real browser.
type tab struct {
	*browsertest.Page
	t       testing.TB
	browser *browsertest.Browser
}

func openPage(t testing.TB, url string) tab {
	t.Helper()
	return openIn(t, browsertest.Start(t, launch.ChromeOptions{}), url)
}

func openIn(t testing.TB, browser *browsertest.Browser, url string) tab {
	t.Helper()
	p := tab{browser.NewTab(url), t, browser}
	p.Resize(1440, 860, 1)
	t.Cleanup(func() {
		if t.Failed() {
			p.Screenshot("failed-" + filepath.Base(t.Name()))
		}
	})
	t.Cleanup(func() {
		if t.Failed() {
			p.Screenshot("failed-" + filepath.Base(t.Name()))
		}
	})
	return p
}

// Selectors for the parts of the page.
const (
	status    = ".status"
	banner    = ".banner"
	variables = "[data-section=variables] [role=treeitem]"
	watches   = "[data-section=watches] [role=treeitem]"
	stack     = "[data-section=stack] [role=option]"
	threads   = "[data-section=threads] [role=option]"
	console   = "[data-section=console] .ws-entry"
	current   = ".cm-line.current"
	activeTab = ".source [role=tab][aria-selected=true]"
	matches   = "#matches [role=option]"
)

// goTo picks the palette's first match.
func (p tab) goTo(query string) {
	p.t.Helper()
	p.WaitText(".file-tree", "")
	p.Press("Control+p")
	p.Type(query)
	p.Press("Enter")
	p.WaitGone("#palette", "")
}

// gutter returns the middle of a line's number.
func (p tab) gutter(line int) browsertest.Point {
	p.t.Helper()
	p.Wait(fmt.Sprintf(`document.querySelectorAll('.cm-gutterElement.has-code').length > 0 &&
		[...document.querySelectorAll('.cm-gutterElement')].filter((e) => e.toggleAttribute('data-wanted', e.textContent === '%d')).length`, line))
	return p.Centre(".cm-gutterElement[data-wanted]", strconv.Itoa(line))
}

func (p tab) toggleBreakpoint(line int) {
	p.t.Helper()
	p.Mouse(p.gutter(line), "left", 1)
}

func (p tab) enter(selector, text string) {
	p.t.Helper()
	p.Fill(selector, text)
	p.Press("Enter")
}

func (p tab) addBreakpoint(text, listed string) {
	p.t.Helper()
	p.enter("[data-section=breakpoints] input[name=text]", text)
	p.WaitText("[data-section=breakpoints]", listed)
}

func (p tab) tool(label string) {
	p.t.Helper()
	p.Click(".drawer [role=tab]", label)
}

// pausedAt waits for the status and the highlighted line to agree on a marked line of the game.
func (p tab) pausedAt(file, marker string) {
	p.t.Helper()
	p.WaitText(status, fmt.Sprintf("%s:%d", file, gameLine(p.t, file, marker)))
	p.WaitText(current, marker)
}

func (p tab) wantNoProblems() {
	p.t.Helper()
	if problems := p.Problems(); len(problems) > 0 {
		p.t.Errorf("the page reported: %q", problems)
	}
}

// debuggee is a browser as a user would start one to attach to.
type debuggee struct {
	*launch.Chrome
	t       testing.TB
	conn    *cdp.Conn
	address string // HOST:PORT
}

func startDebuggee(t testing.TB, flags ...string) debuggee {
	chrome, err := launch.StartChrome(t.Context(), launch.ChromeOptions{Port: true, Flags: flags})
	must(t, err)
	t.Cleanup(chrome.Close)
	transport, err := chrome.Dial(t.Context())
	must(t, err)
	return debuggee{chrome, t, cdp.NewConn(transport), strings.Split(chrome.WebSocketURL, "/")[2]}
}

// open returns the ID of a new tab, once that has a title.
func (d debuggee) open(url, title string) string {
	var created struct{ TargetID string }
	must(d.t, d.conn.Call(d.t.Context(), "", "Target.createTarget", cdp.Params{"url": url}, &created))
	browsertest.Until(d.t, func() error {
		_, err := launch.FindTab(d.t.Context(), d.address, title)
		return err
	})
	return created.TargetID
}

// run starts JavaScript in a tab, without waiting for a pause in it to end.
func (d debuggee) run(id, script string) {
	var tab struct{ SessionID cdp.SessionID }
	must(d.t, d.conn.Call(d.t.Context(), "", "Target.attachToTarget", cdp.Params{"targetId": id, "flatten": true}, &tab))
	d.conn.Start(tab.SessionID, "Runtime.evaluate", cdp.Params{"expression": script})
}

// serveFolder serves files as a development server would, and returns their URL.
func serveFolder(t testing.TB, folder string) string {
	files := http.FileServer(http.Dir(folder))
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		files.ServeHTTP(w, r)
	}))
	t.Cleanup(site.Close)
	return site.URL
}
