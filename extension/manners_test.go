//go:build !js

package extension_test

import (
	"encoding/binary"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/internal/browsertest"
	"github.com/wasmscope/wasmscope/internal/fixture"
)

func TestAttachesOnlyForWasmAndLetsGo(t *testing.T) {
	site := serve(t, buildPost(t))
	r := inspect(t, site.URL+"/")
	options := r.openOptions()
	options.Screenshot("options")
	isWorker := func(target browsertest.Target) bool { return target.Type == "worker" }
	if r.isAttached(options) || slices.ContainsFunc(r.browser.Targets(), isWorker) {
		t.Fatal("the extension is at work on a page without WebAssembly")
	}

	r.page.Call("Page.navigate", cdp.Params{"url": site.URL + "/?module=post.wasm"}, nil)
	r.waitAttached(options, true)
	r.openSidebar()
	r.addBreakpoint(fmt.Sprintf("post.c:%d", postLine(t, "counts")))
	r.run(2)
	r.waitPaused("ship", "post.c", postLine(t, "counts"))

	// The page would stop at that breakpoint again if the attachment outlived DevTools.
	r.closeDevTools()
	r.waitResults(postTwice)
	r.waitAttached(options, false)
}

func TestCarriesOnDetached(t *testing.T) {
	r := inspect(t, serve(t, buildPost(t)).URL+"/?module=post.wasm")
	r.toggleBreakpoint("/post.c", postLine(t, "first of ship"))
	r.openSidebar()
	// A headless browser has no bar to press Cancel on, so this does what Chrome would.
	r.sidebar.WaitText(section("attachment"), "Attached")
	r.hidden.Eval(`const { tabId } = chrome.devtools.inspectedWindow;
		chrome.debugger.detach({ tabId }).then(() => chrome.debugger.onDetach.dispatch({ tabId }, 'canceled_by_user'))`, nil)
	r.sidebar.WaitText(section("banner"), "Detached")
	r.waitAttached(r.hidden, false)

	r.reload()
	r.devtools.WaitText(gutter + ".cm-breakpoint:not(.cm-breakpoint-unbound)")
	r.run(1)
	r.waitPaused("ship", "post.c", postLine(t, "first of ship"))
	r.press("Step over")
	r.waitPaused("ship", "post.c", postLine(t, "calls surcharge"))
	r.waitScope("price: 27")
	r.sidebar.WaitText(treeRows, "price: 27", "12 B + 4 bits padding")
	r.devtools.Screenshot("detached")
	if r.isAttached(r.hidden) {
		t.Error("the extension attached again unasked")
	}
	r.resume()
	r.sidebar.WaitText(section("frame"), "Not paused")

	r.activate("[data-action=attach]", "Attach")
	r.waitAttached(r.hidden, true)
	r.sidebar.WaitGone(section("banner"), "Detached")
	r.activate("[data-action=detach]", "Detach")
	r.waitAttached(r.hidden, false)
	r.checkNoErrors()
}

func TestCoreRestartsAfterACrash(t *testing.T) {
	r := inspect(t, serve(t, buildPost(t)).URL+"/?module=post.wasm&bytes")
	r.toggleBreakpoint("/post.c", postLine(t, "counts"))
	r.openSidebar()
	// The next message to the core's worker is one that it cannot handle.
	r.hidden.Eval(`const post = Worker.prototype.postMessage;
		Worker.prototype.postMessage = function () { Worker.prototype.postMessage = post; this.postMessage(null) }`, nil)
	r.activate("[data-action=detach]", "Detach")
	r.sidebar.WaitText("#notice", "crashed and was restarted")
	r.sidebar.WaitText(section("attachment"), "Attached")

	r.run(1)
	r.waitScope("price: 34")
	r.sidebar.WaitText(treeRows, "price: 34")
	r.devtools.Screenshot("crashed")
}

func TestSettingsOfANewerVersionAreKept(t *testing.T) {
	r := inspect(t, serve(t, buildPost(t)).URL+"/")
	r.hidden.Eval(`chrome.storage.local.set({ settings: { version: 1, skip: ['old_*'], unknown: 7 } })`, nil)
	options := r.openOptions()
	options.Wait("document.getElementById('skip').value === 'old_*'")
	options.Fill("#debug-locations", "/srv/symbols")
	options.Wait(`chrome.storage.local.get('settings').then(({ settings: s }) =>
		s.debugLocations[0] === '/srv/symbols' && s.unknown === 7 && s.skip[0] === 'old_*' && s.skipLibraries)`)

	options.Eval(`chrome.storage.local.set({ settings: { version: 99 } })`, nil)
	options.SetColorScheme("dark")
	options.Call("Page.reload", nil, nil)
	options.WaitText("#newer", "newer version")
	options.WaitText("#fields:disabled")
	options.Screenshot("options-newer")
}

// pointedAt builds a module that says that its debug file is at a URL.
func pointedAt(t *testing.T, url string) http.HandlerFunc {
	section := append([]byte{19}, "external_debug_info"...)
	section = binary.AppendUvarint(section, uint64(len(url)))
	section = append(section, url...)
	module := append(fixture.Read(t, buildPost(t), "stripped.wasm"), 0)
	module = append(binary.AppendUvarint(module, uint64(len(section))), section...)
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/wasm")
		_, _ = w.Write(module)
	}
}

func TestAModuleGetsNoCookiesSentElsewhereAndNoLocalFiles(t *testing.T) {
	dir := buildPost(t)
	site, other := serve(t, dir), serve(t, dir)
	pageURL := strings.Replace(site.URL, "127.0.0.1", remoteHost, 1)
	site.handle("/own.wasm", pointedAt(t, "post.debug.wasm"))
	site.handle("/direct.wasm", pointedAt(t, other.URL+"/post.debug.wasm"))
	site.handle("/redirected.wasm", pointedAt(t, "redirect"))
	site.handle("/redirect", http.RedirectHandler(other.URL+"/post.wasm", http.StatusFound).ServeHTTP)
	site.handle("/local.wasm", pointedAt(t, "file://"+dir+"/post.debug.wasm"))

	r := inspect(t, pageURL+"/")
	for _, url := range []string{pageURL, other.URL} {
		r.page.Call("Network.setCookie", cdp.Params{"url": url, "name": "session", "value": "secret"}, nil)
	}
	r.openSidebar()
	r.expand("Modules")
	load := func(module string) {
		r.page.Call("Page.navigate", cdp.Params{"url": pageURL + "/?module=" + module}, nil)
		r.sidebar.WaitText(".ws-module:has(.ws-badge)", module)
	}
	for _, module := range []string{"own.wasm", "direct.wasm", "redirected.wasm"} {
		load(module)
		r.sidebar.WaitGone(".ws-module", "no debug info")
	}
	if got := site.cookies("/post.debug.wasm"); !slices.Equal(got, []string{"session=secret"}) {
		t.Errorf("the page's own server got the cookies %q", got)
	}
	for _, path := range []string{"/post.debug.wasm", "/post.wasm"} {
		if got := other.cookies(path); !slices.Equal(got, []string{""}) {
			t.Errorf("another server got the cookies %q for %s", got, path)
		}
	}

	site.rebuild(t.TempDir())
	load("local.wasm")
	r.sidebar.WaitText(".ws-module", "no debug info", "not read for a page from another computer")
	options := r.openOptions()
	options.Fill("#debug-locations", dir)
	r.sourceURL("/post.c")
	r.checkNoErrors()
}

// A busy page learns only later that its debugger has left, and nobody would end a wait that it began meanwhile.
func TestLeavingJustBeforeTheWaitAtStartUpLetsThePageGoOn(t *testing.T) {
	ways := map[string]func(*rig){
		"Detach":         func(r *rig) { r.activate("[data-action=detach]", "Detach") },
		"close DevTools": (*rig).closeDevTools,
	}
	for name, leave := range ways {
		t.Run(name, func(t *testing.T) {
			site := serve(t, buildPost(t))
			r := inspect(t, site.URL+"/?module=post.wasm")
			r.openSidebar()
			r.addBreakpoint("never_called")

			isBusy, hasLeft := make(chan bool), make(chan bool)
			site.handle("/busy", func(http.ResponseWriter, *http.Request) {
				close(isBusy)
				select {
				case <-hasLeft:
				case <-t.Context().Done():
				}
			})
			r.page.Eval(`fetch('post.wasm').then((response) => response.arrayBuffer()).then((bytes) => void setTimeout(() => {
				const request = new XMLHttpRequest();
				request.open('GET', 'busy', false);
				request.send();
				results.push(new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports.run(1));
			}, 100))`, nil)
			<-isBusy
			leave(r)
			time.Sleep(time.Second) // Nothing shows that Chrome has detached.
			close(hasLeft)
			r.waitResults(postOnce)
		})
	}
}
