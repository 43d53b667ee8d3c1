//go:build !js

package extension_test

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/internal/browsertest"
	"github.com/wasmscope/wasmscope/internal/fixture"
)

// These tests show that DevTools' own controls work as they would without the extension.

func buildTraps(t testing.TB) string {
	return fixture.Build(t, "testdata/traps", "$CC -O0 -g -nostdlib -Wl,--no-entry traps.c -o traps.wasm")
}

func trapsLine(t testing.TB, marker string) int {
	return fixture.Line(t, readText(t, "testdata/traps/traps.c"), marker)
}

const uncaughtBox = ".pause-on-uncaught-exceptions input"

// load goes to a page, or reloads for an empty URL, and waits until its module has started.
func (r *rig) load(url string) {
	r.t.Helper()
	r.page.Eval("window.stale = true", nil)
	if url == "" {
		r.reload()
	} else {
		r.page.Call("Page.navigate", cdp.Params{"url": url}, nil)
	}
	r.page.Wait("!window.stale && window.run")
}

func TestPauseOnUncaughtExceptionsSurvivesNavigation(t *testing.T) {
	site := serve(t, buildTraps(t))
	page := site.URL + "/?start&module=traps.wasm"
	site.handle("/moved", http.RedirectHandler(page, http.StatusFound).ServeHTTP)
	r := inspect(t, page)
	r.toggleBreakpoint("/traps.c", trapsLine(t, "never"))
	r.devtools.Click(uncaughtBox, "")
	r.hidden.Eval(`chrome.debugger.onEvent.addListener((_, method) => announced += method === 'Page.frameStartedNavigating')`, nil)
	for i, url := range []string{"", "", site.URL + "/moved", strings.Replace(page, "127.0.0.1", "localhost", 1)} {
		r.hidden.Eval("window.announced = 0", nil)
		if i == 1 {
			keepBusy(r.serviceWorker()) // The page must wait until that has replaced the attachment.
		}
		r.load(url)
		// Each attachment is told of a navigation once, so this counts them.
		var attachments int
		if r.hidden.Eval("announced", &attachments); attachments > 2 {
			t.Errorf("going to %q took %d attachments", url, attachments)
		}
		r.run(2)
		r.waitPaused("divide", "traps.c", trapsLine(t, "divides"))
		r.waitScope("b: 0")
		r.resume()
	}

	// A navigation that comes to nothing leaves the old page, and the pane's breakpoints in it.
	r.openSidebar()
	r.addBreakpoint("divide if b == 2")
	site.handle("/nothing", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	r.page.Eval("location = '/nothing'", nil)
	r.page.Eval("window.timer = setInterval(() => run(1), 200)", nil)
	r.waitPaused("divide", "traps.c", trapsLine(t, "divides"))
	r.checkNoErrors()
}

func TestThePaneNamesTheFlagThatKeepsTheTabAlive(t *testing.T) {
	const flag = "--disable-features=WebAssemblyTrapHandler"
	r := startBrowser(t, setup{flags: []string{"--disable-features=Translate"}}) // This replaces the launcher's list.
	r.openPage(serve(t, buildTraps(t)).URL + "/?module=traps.wasm")
	r.openDevTools()
	r.openSidebar()
	r.sidebar.WaitText("#traps", "Pause on uncaught exceptions", flag)
	r.sidebar.WaitText(section("attachment"), "Attached")
	r.devtools.Click(uncaughtBox, "")
	r.run(3)
	r.sidebar.WaitText(section("banner"), "The tab crashed", flag)
}

func TestDeactivateBreakpointsCoversThePanesToo(t *testing.T) {
	r := inspect(t, serve(t, buildPost(t)).URL+"/?start&module=post.wasm")
	r.toggleBreakpoint("/post.c", postLine(t, "calls ship"))
	r.openSidebar()
	r.addBreakpoint(fmt.Sprintf("post.c:%d if price > 0", postLine(t, "counts")))
	r.run(1)
	r.waitPaused("run", "post.c", postLine(t, "calls ship"))

	// Steps still work, though the extension finishes them with breakpoints.
	r.press("Deactivate breakpoints")
	r.press("Step into")
	r.waitPaused("ship", "post.c", postLine(t, "first of ship"))
	r.press("Step over")
	r.waitPaused("ship", "post.c", postLine(t, "calls surcharge"))
	r.resume()
	r.waitResults(postOnce, postOnce)
	r.load("")
	r.page.Eval("runInWorker(1)", nil)
	r.waitResults(postOnce, postOnce)

	r.press("Activate breakpoints")
	r.run(1)
	r.waitPaused("run", "post.c", postLine(t, "calls ship"))
	r.press("Resume")
	r.waitPaused("ship", "post.c", postLine(t, "counts"))
	r.checkNoErrors()
}

func TestTheWaitAtStartUpLeavesTheEditorAlone(t *testing.T) {
	for _, build := range []struct{ dir, query, file string }{
		{buildLibrary(t), "library.mjs", "library.cpp"},
		{buildPost(t), "post.wasm&bytes&start", "post.c"},
	} {
		site := serve(t, build.dir)
		r := inspect(t, site.URL+"/?module="+build.query)
		r.toggleBreakpoint("/"+build.file, map[string]int{"library.cpp": 16, "post.c": postLine(t, "counts")}[build.file])
		r.press("Deactivate breakpoints")
		r.hidden.Eval("chrome.devtools.panels.openResource("+browsertest.Quote(site.URL+"/host.js")+", 0)", nil)
		r.devtools.WaitText(editorText, "URLSearchParams")
		before := r.devtools.Texts(editorTabs)
		for range 2 {
			r.load("")
			r.sourceURL("/" + build.file)
			r.devtools.WaitGone(callFrames, "")
			r.devtools.WaitText(editorText, "URLSearchParams")
			r.wantOnlyTabs(before)
		}
		r.checkNoErrors()
	}
}

// waitWhilePaused is like the page's Wait, but awaits no promise, which a paused page would never settle.
func (r *rig) waitWhilePaused(expression string) {
	r.t.Helper()
	browsertest.Until(r.t, func() error {
		var reply struct{ Result struct{ Value any } }
		if r.page.Call("Runtime.evaluate", cdp.Params{"expression": expression}, &reply); reply.Result.Value != true {
			return fmt.Errorf("never true: %s", expression)
		}
		return nil
	})
}

func TestReloadingFromAPauseInAnAnimationLoop(t *testing.T) {
	r := inspect(t, serve(t, buildPost(t)).URL+"/?animate&module=post.wasm")
	line := postLine(t, "counts")
	r.toggleBreakpoint("/post.c", line)
	r.waitPaused("ship", "post.c", line)

	// Both of these make V8 skip DevTools' pauses for a while, but not the extension's.
	r.hidden.Eval("chrome.devtools.inspectedWindow.reload()", nil)
	r.waitWhilePaused("performance.getEntriesByType('navigation')[0].type === 'reload'")
	r.waitPaused("ship", "post.c", line)
	r.waitScope("price: 34")
	time.Sleep(time.Second) // As long as it takes to open the button's menu.
	r.devtools.Eval(`import('./panels/sources/sources.js').then((S) => S.SourcesPanel.SourcesPanel.instance().longResume())`, nil)
	r.waitWhilePaused("results.length > 0")
	r.waitPaused("ship", "post.c", line)
	r.checkNoErrors()
}

// A source's new text makes DevTools remove its breakpoints and set them again.
func TestAModuleWaitsForTheTextOfASourceWithBreakpoints(t *testing.T) {
	site := serve(t, buildEditedPost(t))
	r := inspect(t, site.URL+"/?module=post.wasm&start")
	r.toggleBreakpoint("/post.c", postLine(t, "counts"))
	var served atomic.Bool
	site.handle("/post.c", func(w http.ResponseWriter, request *http.Request) {
		time.Sleep(1500 * time.Millisecond)
		served.Store(true)
		http.ServeFile(w, request, "testdata/c/post.c")
	})
	r.reload()
	r.waitPaused("ship", "post.c", postLine(t, "counts"))
	if !served.Load() {
		t.Error("the module started first")
	}
}

func TestThePaneShowsItsConditionsForTheEditorsFile(t *testing.T) {
	site := serve(t, buildPost(t))
	r := inspect(t, site.URL+"/?module=post.wasm")
	line := strconv.Itoa(postLine(t, "counts"))
	r.openSidebar()
	r.openSource("/post.c", 1)
	r.devtools.Click(".cm-line", "// counts")
	r.activate(section("editor")+" button", "Add a condition on line "+line)
	r.sidebar.Fill(section("breakpoints")+" input[name=condition]", "parcel.count == 3")
	r.sidebar.Press("Enter")
	r.sidebar.WaitText(section("editor")+" [aria-current=true]", line, "if parcel.count == 3")

	r.devtools.Click(".cm-line", "// last hop")
	r.sidebar.WaitGone(section("editor")+" [aria-current=true]", "")
	r.activate(section("editor")+" li button", line)
	r.sidebar.WaitText(section("editor"), "Edit the one on line "+line)
	r.run(2)
	r.waitPaused("ship", "post.c", postLine(t, "counts"))
	r.waitScope("price: 47")
	r.devtools.Screenshot("editor-conditions")
	r.hidden.Eval("chrome.devtools.panels.openResource("+browsertest.Quote(site.URL+"/host.js")+", 0)", nil)
	r.sidebar.WaitGone(section("editor"), "post.c")
	r.checkNoErrors()
}

func TestThePaneStaysInViewUnderALongCallStack(t *testing.T) {
	r := startBrowser(t, setup{size: [2]int{1200, 700}})
	r.openPage(serve(t, buildPost(t)).URL + "/?animate&module=post.wasm")
	r.openDevTools()
	r.openSidebar()
	r.page.Wait("results.length > 40")
	r.toggleBreakpoint("/post.c", postLine(t, "counts"))
	r.waitPaused("ship", "post.c", postLine(t, "counts"))
	r.devtools.Wait(browsertest.Find(callFrames, "") + ".length > 30")
	r.sidebar.WaitText(treeRows, "price: 34")
	r.sidebar.Wait(`new Promise((seen) => new IntersectionObserver(([entry]) => seen(entry.isIntersecting))
		.observe(` + browsertest.Find(treeRows, "price: 34") + `[0]))`)
	r.devtools.Screenshot("in-view")

	// As a tab in the drawer, it shows beside Scope and Call Stack.
	r.devtools.Eval(`import('./ui/legacy/legacy.js').then((UI) => {
		const id = UI.InspectorView.InspectorView.instance().tabbedPane.tabIds().find((id) => id.endsWith('wasmscope'));
		UI.ViewManager.ViewManager.instance().moveView(id, 'drawer-view', { shouldSelectTab: true, overrideSaving: false });
	})`, nil)
	r.extensionPage("sidebar.html?tab").WaitText(treeRows, "price: 34")
	r.waitPaused("ship", "post.c", postLine(t, "counts"))
	r.devtools.Screenshot("in-drawer")
	r.checkNoErrors()
}
