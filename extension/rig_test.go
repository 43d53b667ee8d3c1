//go:build !js

package extension_test

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/internal/browsertest"
	"github.com/wasmscope/wasmscope/launch"
)

// server serves the test host's page and a build folder, and records its requests.
type server struct {
	URL string

	mu       sync.Mutex
	dir      string
	handlers map[string]http.HandlerFunc
	requests []*http.Request
}

func serve(t testing.TB, dir string) *server {
	s := &server{dir: dir, handlers: map[string]http.HandlerFunc{}}
	running := httptest.NewServer(s)
	t.Cleanup(running.Close)
	s.URL = running.URL
	return s
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	dir, handler := s.dir, s.handlers[r.URL.Path]
	s.requests = append(s.requests, r)
	s.mu.Unlock()
	if slices.Contains([]string{"/", "/host.js", "/worker.js"}, r.URL.Path) {
		dir = "testdata/host"
	}
	if handler == nil {
		handler = http.FileServer(http.Dir(dir)).ServeHTTP
	}
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Cross-Origin-Opener-Policy", "same-origin") // for threads
	w.Header().Set("Cross-Origin-Embedder-Policy", "require-corp")
	handler(w, r)
}

// rebuild serves another folder under the same URLs.
func (s *server) rebuild(dir string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.dir = dir
}

func (s *server) handle(path string, handler http.HandlerFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.handlers[path] = handler
}

// cookies returns the Cookie header of each request for a path.
func (s *server) cookies(path string) (headers []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, r := range s.requests {
		if r.URL.Path == path {
			headers = append(headers, r.Header.Get("Cookie"))
		}
	}
	return headers
}

// rig is Chromium with the extension, a tab, and that tab's DevTools.
type rig struct {
	t        testing.TB
	browser  *browsertest.Browser
	page     *browsertest.Page
	devtools *browsertest.Page
	hidden   *browsertest.Page // the extension's devtools page
	sidebar  *browsertest.Page
}

// remoteHost is a name for the tests' own servers that does not look like this computer's.
const remoteHost = "remote.test"

// setup is how a browser differs from the usual one.
type setup struct {
	devtools map[string]string // DevTools' settings, as JSON
	size     [2]int            // of its window
	rival    string            // the folder of another extension
	instead  string            // the folder of an extension to load in place of wasmscope
	flags    []string
}

func startBrowser(t testing.TB, s setup) *rig {
	dir := s.instead
	if dir == "" {
		dir = strings.TrimSuffix(browsertest.Bundle(t, "extension")+","+s.rival, ",")
	}
	size := cmp.Or(s.size, [2]int{1300, 1500})
	settings := map[string]string{
		"currentDockState":               `"undocked"`,
		"disable-self-xss-warning":       "true",
		"sources-panel-split-view-state": `{"vertical":{"size":470}}`,
	}
	maps.Copy(settings, s.devtools)
	window := cdp.Params{"left": 0, "top": 0, "right": size[0], "bottom": size[1], "maximized": false, "always_on_top": false}
	preferences := browsertest.Quote(cdp.Params{
		"devtools": cdp.Params{"preferences": settings},
		"browser":  cdp.Params{"app_window_placement": cdp.Params{"DevToolsApp": window}},
	})
	return &rig{t: t, browser: browsertest.Start(t, launch.ChromeOptions{
		Profile: map[string]string{"Default/Preferences": preferences},
		Flags: append([]string{
			"--load-extension=" + dir, "--disable-extensions-except=" + dir, "--screen-info={1600x1600}",
			"--host-resolver-rules=MAP " + remoteHost + " 127.0.0.1", "--no-proxy-server",
		}, s.flags...),
	})}
}

// inspect opens a page, and then DevTools on it.
func inspect(t testing.TB, url string) *rig {
	r := startBrowser(t, setup{})
	r.openPage(url)
	r.openDevTools()
	return r
}

func (r *rig) openPage(url string) {
	r.page = r.browser.NewTab(url)
	r.page.Wait("location.href !== 'about:blank' && document.readyState === 'complete'")
}

func (r *rig) extensionPage(name string) *browsertest.Page {
	r.t.Helper()
	page := r.browser.Attach(func(target browsertest.Target) bool {
		return strings.HasPrefix(target.URL, "chrome-extension://") && strings.HasSuffix(target.URL, "/"+name)
	})
	page.Wait("location.protocol === 'chrome-extension:' && document.readyState === 'complete'")
	return page
}

func (r *rig) serviceWorker() *browsertest.Page {
	r.t.Helper()
	return r.browser.Attach(func(target browsertest.Target) bool { return strings.HasSuffix(target.URL, "/background.js") })
}

func (r *rig) openDevTools() {
	r.t.Helper()
	r.openWindow()
	r.hidden, r.sidebar = r.extensionPage("devtools.html"), nil
	r.devtools.WaitText(paneTitles, "wasmscope")
}

// openWindow opens DevTools, and does not wait for any extension.
func (r *rig) openWindow() {
	r.t.Helper()
	var opened browsertest.Target
	r.browser.Call("Target.openDevTools", cdp.Params{"targetId": r.page.ID, "panelId": "sources"}, &opened)
	devtools := r.browser.Attach(func(target browsertest.Target) bool { return target.ID == opened.ID })
	r.devtools = devtools
	r.t.Cleanup(func() {
		if r.t.Failed() && r.devtools == devtools {
			devtools.Screenshot("failed-" + filepath.Base(r.t.Name()))
		}
	})
}

func (r *rig) closeDevTools() {
	r.t.Helper()
	r.checkNoErrors()
	r.browser.Call("Target.closeTarget", cdp.Params{"targetId": r.devtools.ID}, nil)
	r.devtools = nil
	browsertest.Until(r.t, func() error {
		if slices.ContainsFunc(r.browser.Targets(), func(t browsertest.Target) bool { return t.ID == r.hidden.ID }) {
			return fmt.Errorf("DevTools is still open")
		}
		return nil
	})
}

func (r *rig) checkNoErrors() {
	r.t.Helper()
	for _, page := range []*browsertest.Page{r.hidden, r.sidebar} {
		if page != nil && len(page.Problems()) > 0 {
			r.t.Errorf("errors in %s: %q", page.URL, page.Problems())
		}
	}
}

// Selectors in DevTools.
const (
	paneTitles = ".expandable-view-title"
	gutter     = ".cm-lineNumbers .cm-gutterElement"
	callFrames = ".call-frame-item"
	scopeRows  = ".name-and-value"
	editorText = ".cm-content"
)

// treeRows selects the sidebar's variables and watches.
const treeRows = "[role=treeitem]"

func (r *rig) openSidebar() {
	r.t.Helper()
	r.devtools.Eval(browsertest.Find(paneTitles, "wasmscope")+"[0].click()", nil)
	r.sidebar = r.extensionPage("sidebar.html")
	r.sidebar.WaitText(section("attachment"), "ttach")
	r.sidebar.WaitText(section("frame") + " > *") // The footer can be drawn before the rest.
}

func section(name string) string { return "[data-section=" + name + "]" }

// expand opens a pane of the sidebar. The mouse could miss, since DevTools resizes the sidebar a moment later.
func (r *rig) expand(pane string) {
	r.t.Helper()
	r.sidebar.Eval(browsertest.Find("details:not([open]) > summary", pane)+"[0]?.click()", nil)
	r.sidebar.Wait("innerHeight >= Math.floor(document.body.getBoundingClientRect().height)")
}

// sourceURL waits until DevTools lists a source whose URL has a suffix.
func (r *rig) sourceURL(suffix string) (url string) {
	r.t.Helper()
	find := `new Promise((resolve) => chrome.devtools.inspectedWindow.getResources(resolve))
		.then((all) => all.find(({ url }) => /^(file|wasmscope):/.test(url) && url.endsWith(` + browsertest.Quote(suffix) + `))?.url)`
	r.hidden.Wait(find)
	r.hidden.Eval(find, &url)
	return url
}

func (r *rig) openSource(suffix string, line int) {
	r.t.Helper()
	r.hidden.Eval(fmt.Sprintf("chrome.devtools.panels.openResource(%s, %d)", browsertest.Quote(r.sourceURL(suffix)), line-1), nil)
}

// toggleBreakpoint clicks in the gutter, and waits until V8 has the result.
func (r *rig) toggleBreakpoint(suffix string, line int) {
	r.t.Helper()
	r.openSource(suffix, line)
	r.devtools.WaitText(".cm-nonBreakableLine")
	r.devtools.WaitGone(editorText, "wasmscope is looking")
	r.openSource(suffix, line) // again, now that the text is there to scroll through
	number := strconv.Itoa(line)
	had := slices.Contains(r.devtools.Texts(gutter+".cm-breakpoint"), number)
	r.devtools.Click(gutter, number)
	if had {
		r.devtools.WaitGone(gutter+".cm-breakpoint", number)
	} else {
		r.devtools.WaitText(gutter+".cm-breakpoint:not(.cm-breakpoint-unbound)", number)
	}
}

func (r *rig) run(rounds int) {
	r.t.Helper()
	r.page.Wait("window.run")
	r.page.Eval(fmt.Sprintf("run(%d)", rounds), nil)
}

func (r *rig) reload() { r.page.Call("Page.reload", nil, nil) }

// keepBusy makes DevTools or a part of the extension lag behind for a moment, as a large module or a slow computer does.
func keepBusy(part *browsertest.Page) {
	part.Eval("setTimeout(() => { for (const until = Date.now() + 1500; Date.now() < until; ); })", nil)
}

// waitPaused waits until DevTools has selected a frame in a function at "file:line".
func (r *rig) waitPaused(function, file string, line int) {
	r.t.Helper()
	r.devtools.WaitText(callFrames+".selected", fmt.Sprintf("%s %s:%d", function, file, line))
}

// press uses a button of the debugger's toolbar, such as "Step over".
func (r *rig) press(label string) {
	r.t.Helper()
	r.devtools.Click(`.scripts-debug-toolbar [aria-label^="`+label+`"]:not([disabled])`, "")
}

func (r *rig) resume() {
	r.t.Helper()
	r.press("Resume")
	r.devtools.WaitGone(callFrames, "")
}

func (r *rig) openOptions() *browsertest.Page {
	r.t.Helper()
	options := r.browser.NewTab(strings.Replace(r.hidden.URL, "devtools.html", "options.html", 1))
	options.WaitText("#fields:enabled")
	return options
}

func (r *rig) waitResults(want ...int) {
	r.t.Helper()
	r.page.Wait("JSON.stringify(results) === " + browsertest.Quote(browsertest.Quote(want)))
}

// console evaluates an expression as DevTools' Console does, and waits for a text in the answer.
func (r *rig) console(expression, want string) {
	r.t.Helper()
	r.devtools.Eval(`import('./core/common/common.js').then((Common) => Common.Console.Console.instance().show())`, nil)
	r.devtools.Click("#console-prompt", "")
	r.devtools.Type(expression)
	r.devtools.Press("Enter")
	r.devtools.WaitText(".console-user-command-result", want)
}

// isAttached asks Chrome whether the extension's debugger is on the tab.
func (r *rig) isAttached(from *browsertest.Page) (attached bool) {
	r.t.Helper()
	from.Eval(`chrome.debugger.getTargets().then((all) => all.find(({ id }) => id === `+browsertest.Quote(r.page.ID)+`))
		.then(({ tabId }) => chrome.debugger.sendCommand({ tabId }, 'Debugger.setBreakpointsActive', { active: true }))
		.then(() => true, () => false)`, &attached)
	return attached
}

func (r *rig) waitAttached(from *browsertest.Page, want bool) {
	r.t.Helper()
	browsertest.Until(r.t, func() error {
		if r.isAttached(from) != want {
			return fmt.Errorf("attached is not %v", want)
		}
		return nil
	})
}

func readText(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// waitScope waits for rows of DevTools' Scope pane, each given as "name: value".
func (r *rig) waitScope(rows ...string) {
	r.t.Helper()
	for _, row := range rows {
		r.devtools.WaitText(scopeRows, strings.Replace(row, ": ", " : ", 1))
	}
}

// activate presses a button at the foot of the pane without the mouse, which can miss it: DevTools
// resizes the pane some time after its content has changed.
func (r *rig) activate(selector, text string) {
	r.t.Helper()
	r.sidebar.Wait(browsertest.Find(selector, text) + ".slice(0, 1).some((button) => (button.click(), true))")
}
