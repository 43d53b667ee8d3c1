//go:build !js

package extension_test

import (
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/internal/browsertest"
	"github.com/wasmscope/wasmscope/internal/fixture"
)

const (
	editorTabs = ".tabbed-pane-header-tab-title"
	isInjected = "Symbol.for('wasmscope') in globalThis"
)

// wantOnlyTabs fails if the editor has opened anything but what it had.
func (r *rig) wantOnlyTabs(had []string) {
	r.t.Helper()
	for _, tab := range r.devtools.Texts(editorTabs) {
		if !slices.Contains(had, tab) {
			r.t.Errorf("the editor has opened %s", tab)
		}
	}
}

func TestDevToolsShowsOnlyTheOriginalOfACheckedModule(t *testing.T) {
	site := serve(t, buildPost(t))
	r := inspect(t, site.URL+"/?module=post.wasm")
	line := func(marker string) int { return postLine(t, marker) }
	r.toggleBreakpoint("/post.c", line("calls ship"))
	r.openSidebar()
	r.load("")
	r.page.Wait("!(" + isInjected + ")")
	r.addBreakpoint("watch shipped")
	r.page.Wait(isInjected)
	r.devtools.WaitText(editorText, "post office")
	tabs := r.devtools.Texts(editorTabs)
	stopsForTheWrite := func() {
		t.Helper()
		r.waitPaused("ship", "post.c", line("counts"))
		r.waitScope("price: 34")
		r.sidebar.WaitText("body", "shipped changed from 0 to 2")
	}

	r.load("")
	r.run(1)
	r.waitPaused("run", "post.c", line("calls ship"))
	r.press("Step into")
	r.waitPaused("ship", "post.c", line("first of ship"))
	r.waitScope("distance: 10", "parcel: {zone: 66 'B', weight: 2.5, fragile: 1, priority: 5, count: 2}")
	r.press("Step over")
	r.waitPaused("ship", "post.c", line("calls surcharge"))
	r.press("Resume")
	stopsForTheWrite()
	r.devtools.Screenshot("watchpoint")
	r.press("Step over")
	r.waitPaused("ship", "post.c", line("counts")+1)
	r.press("Step out")
	r.waitPaused("run", "post.c", line("calls ship"))
	r.resume()
	r.waitResults(postOnce)

	r.page.Eval("runInWorker(1)", nil)
	r.waitPaused("run", "post.c", line("calls ship"))
	r.press("Resume")
	stopsForTheWrite()
	r.resume()

	// The first script of this page asks for its instance at once, and breakpoints are off while it does.
	site.handle("/hasty", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `<script>WebAssembly.instantiateStreaming(fetch('post.wasm')).then(({ instance }) => {
			window.run = (rounds) => void setTimeout(() => instance.exports.run(rounds)) })</script>`)
	})
	r.press("Deactivate breakpoints")
	r.load(site.URL + "/hasty")
	r.press("Activate breakpoints")
	r.run(1)
	r.waitPaused("run", "post.c", line("calls ship"))
	r.press("Resume")
	stopsForTheWrite()
	r.resume()

	r.page.Call("Page.navigate", cdp.Params{"url": site.URL + "/?start&bytes&module=compacted.wasm"}, nil)
	r.waitPaused("run", "post.c", line("calls ship"))
	r.press("Resume")
	stopsForTheWrite()
	r.resume()
	r.wantOnlyTabs(tabs)

	r.load(strings.Replace(site.URL, "127.0.0.1", "localhost", 1) + "/?module=post.wasm")
	r.page.Wait("!(" + isInjected + ")")
	// Back on its origin the saved watchpoint returns, before or after the module loads. It works, or a restart is offered.
	r.load(site.URL + "/?module=post.wasm")
	r.page.Wait(isInjected)
	r.sidebar.Wait(`document.querySelector('.ws-offer') || document.body.textContent.includes('on 4 B at')`)
	r.load("")
	r.sourceURL("/post.c")

	// Another DevTools window does not know the twin that is left running.
	r.closeDevTools()
	r.openDevTools()
	r.openSidebar()
	r.sidebar.WaitText(section("banner"), "rewritten for checks", "reload")
}

// A DevTools that lags behind is still taking in the agent for checks when the module is about to start.
func TestFirstStopInACheckedModuleSelectsItsFrame(t *testing.T) {
	site, line := serve(t, buildPost(t)), postLine(t, "calls ship")
	r := inspect(t, site.URL+"/?module=post.wasm")
	r.toggleBreakpoint("/post.c", line)
	r.openSidebar()
	r.addBreakpoint("watch ledger[3]")
	r.page.Wait(isInjected)
	for range 2 {
		keepBusy(r.devtools)
		r.page.Call("Page.navigate", cdp.Params{"url": site.URL + "/?start&module=post.wasm"}, nil)
		r.waitScope("rounds: 1")
		r.waitPaused("run", "post.c", line)
		r.resume()
		r.waitResults(postOnce)
	}

	// The module waits at a breakpoint of ours, which must not turn the user's back on.
	r.press("Deactivate breakpoints")
	r.load("")
	r.waitResults(postOnce)
}

// A link to a download on another origin starts a navigation, and the page stays.
func TestChecksOutlastANavigationThatComesToNothing(t *testing.T) {
	site, asked := serve(t, buildPost(t)), make(chan struct{}, 2)
	site.handle("/nothing", func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusNoContent)
		asked <- struct{}{}
	})
	r := inspect(t, site.URL+"/?module=post.wasm")
	r.sourceURL("/post.c")
	r.openSidebar()
	r.addBreakpoint("watch shipped")
	r.page.Wait(isInjected)
	r.hidden.Eval(`{
		const { sendCommand } = chrome.debugger;
		chrome.debugger.sendCommand = (tab, method, params) => sendCommand(tab, method, params)
			.finally(() => (window.injected ||= method === 'Page.addScriptToEvaluateOnNewDocument'));
	}`, nil)
	for range 2 {
		r.hidden.Eval("window.injected = false", nil)
		r.page.Eval("location = "+browsertest.Quote(strings.Replace(site.URL, "127.0.0.1", "localhost", 1)+"/nothing"), nil)
		<-asked
		r.hidden.Wait("injected")
		r.load("")
		r.run(1)
		r.waitPaused("ship", "post.c", postLine(t, "counts"))
		r.resume()
	}
}

func TestAWatchpointThatComesDuringADownloadOffersARestart(t *testing.T) {
	dir := buildPost(t)
	site, arrive := serve(t, dir), make(chan struct{})
	site.handle("/slow.wasm", func(w http.ResponseWriter, request *http.Request) {
		select {
		case <-arrive:
		case <-request.Context().Done():
		}
		http.ServeFile(w, request, dir+"/post.wasm")
	})
	r := inspect(t, site.URL+"/?module=post.wasm")
	r.toggleBreakpoint("/post.c", postLine(t, "calls ship"))
	r.openSidebar()
	r.page.Call("Page.navigate", cdp.Params{"url": site.URL + "/?module=slow.wasm"}, nil)
	r.page.Wait("location.search.includes('slow') && document.readyState != 'loading'")
	r.addBreakpoint("watch shipped")
	r.page.Wait(isInjected)
	close(arrive)
	r.activate(".ws-offer button", "Restart")
	r.sidebar.WaitText(section("breakpoints"), "on 4 B at")
	r.sidebar.WaitGone(".ws-offer", "")
}

func TestDevToolsStopsAtAUseAfterFree(t *testing.T) {
	const source = `#include <emscripten.h>
#include <stdlib.h>
#include <string.h>
EMSCRIPTEN_KEEPALIVE int run(int rounds) {
  int *cell = malloc(8); // allocates
  memset(cell, 0, 8); // clears
  free(cell); // frees
  return cell[1] + rounds; // reads
}`
	dir := fixture.BuildFiles(t, map[string]string{"cell.c": source}, "emcc -g -sEXPORT_ES6 -sENVIRONMENT=web --no-entry cell.c -o cell.mjs")
	line := func(marker string) int { return fixture.Line(t, source, marker) }
	site := serve(t, dir)
	r := inspect(t, site.URL+"/?module=cell.mjs")
	r.toggleBreakpoint("/cell.c", line("allocates"))
	r.openSidebar()
	r.expand("Heap")
	r.activate(section("heap")+" label", "Check memory")
	tabs := r.devtools.Texts(editorTabs)
	r.page.Eval("window.stale = true", nil)
	r.activate(".ws-offer button", "Restart")
	r.page.Wait("!window.stale")
	r.run(1)
	r.waitPaused("run", "cell.c", line("allocates"))
	r.press("Step into") // The allocator, and the agent within it, are passed over.
	r.waitPaused("run", "cell.c", line("clears"))
	r.press("Resume")
	r.waitPaused("run", "cell.c", line("reads"))
	r.waitScope("rounds: 1")
	r.sidebar.WaitText(section("findings"), "cell.c:5", "cell.c:7")
	r.devtools.Screenshot("use-after-free")
	r.wantOnlyTabs(tabs)
	if frames := strings.Join(r.devtools.Texts(callFrames), " "); strings.Contains(frames, "agent") {
		t.Errorf("the call stack is %s", frames)
	}
	r.checkNoErrors()
}
