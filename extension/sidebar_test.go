//go:build !js

package extension_test

import (
	"fmt"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/examples"
	"github.com/wasmscope/wasmscope/internal/browsertest"
	"github.com/wasmscope/wasmscope/internal/fixture"
)

// With WASMSCOPE_SCREENSHOTS set, this also takes docs/images/sidebar.png.
func TestSidebarShowsAStructPassedByValue(t *testing.T) {
	r := startBrowser(t, setup{size: [2]int{1130, 1090}, devtools: map[string]string{
		"sources-panel-navigator-split-view-state": `{"vertical":{"size":0,"showMode":"OnlyMain"}}`,
		"sources-panel-split-view-state":           `{"vertical":{"size":500}}`,
	}})
	site := serve(t, "../examples")
	r.openPage(site.URL + "/")
	r.openDevTools()
	folder, err := filepath.Abs("../examples")
	if err != nil {
		t.Fatal(err)
	}
	r.hidden.Eval("chrome.storage.local.set({ settings: { pathMaps: [{ from: '/examples', to: "+browsertest.Quote(folder)+" }] } })", nil)
	r.page.Call("Page.navigate", cdp.Params{"url": site.URL + "/" + examples.Page}, nil)
	line := fixture.Line(t, readText(t, "../examples/src/potions.c"), "till += cost")
	r.openSidebar()
	r.sidebar.WaitText(section("frame"), "Not paused")
	r.devtools.Screenshot("not-paused")
	r.toggleBreakpoint("/potions.c", line)
	r.page.Eval("setTimeout(() => document.getElementById('run').click())", nil)

	r.sidebar.WaitText(section("frame"), "sell", "potions.c:"+strconv.Itoa(line), "till += cost;")
	r.sidebar.WaitText(treeRows, "by value", "19 B + 4 bits padding", `"Featherfoot"`, "bottles: 2", "cost: 85")
	r.sidebar.WaitText(section("bytes")+" .ws-run", "grade", "price")
	r.sidebar.WaitText(section("bytes") + " .ws-padding")

	for _, pane := range []string{"Breakpoints", "Scope", "Call Stack"} {
		r.devtools.Eval(browsertest.Find(paneTitles, pane)+"[0].click()", nil)
	}
	r.devtools.WaitGone(callFrames, "")
	r.devtools.Screenshot("sidebar")
	r.checkNoErrors()
}

func TestSidebarFollowsFramesAndEdits(t *testing.T) {
	r := inspect(t, serve(t, buildPost(t)).URL+"/?module=post.wasm")
	r.toggleBreakpoint("/post.c", postLine(t, "last hop"))
	r.run(2)
	r.waitPaused("relay", "post.c", postLine(t, "last hop"))
	r.openSidebar()
	r.sidebar.WaitText(treeRows, "hops: 0")

	// Three frames stand at the same instruction.
	for _, hops := range []int{2, 1, 3} {
		r.devtools.Click(fmt.Sprintf("%s:nth-child(%d of %[1]s)", callFrames, hops+1), "")
		r.sidebar.WaitText(treeRows, fmt.Sprint("hops: ", hops), fmt.Sprint("here: ", 11*hops))
	}
	r.sidebar.Mouse(r.sidebar.Centre(treeRows, "here: 33"), "left", 2)
	r.sidebar.Wait("document.activeElement.matches('input')")
	r.sidebar.Type("1033")
	r.sidebar.Press("Enter")
	r.sidebar.WaitText(treeRows, "here: 1033")
	r.devtools.Click(callFrames, "(anonymous)")
	r.sidebar.WaitText(section("variables"), "JavaScript")

	r.expand("Watch")
	r.sidebar.Fill(section("watches")+" input", "parcel.count * 100")
	r.sidebar.Press("Enter")
	r.addBreakpoint(fmt.Sprintf("post.c:%d if parcel.count == 3", postLine(t, "counts")))
	r.addBreakpoint(fmt.Sprintf("post.c:%d log costs {price}", postLine(t, "returns price")))
	r.press("Resume")
	r.waitPaused("ship", "post.c", postLine(t, "counts"))
	r.sidebar.WaitText(treeRows, "price: 47", "parcel.count * 100: 300")
	r.sidebar.WaitText(".ws-entry", "costs 34")

	r.press("Step over")
	r.waitPaused("ship", "post.c", postLine(t, "ledger[249] ="))
	r.devtools.Screenshot("conditions")
	r.resume()
	r.waitResults(postTwice + 1000)
	r.sidebar.WaitText(section("frame"), "Not paused")
	r.sidebar.WaitGone(treeRows, "price: 47")
	r.sidebar.WaitText(".ws-entry", "costs 47")
	r.sidebar.WaitText(section("breakpoints"), "2 hits")

	r.expand("Types")
	r.sidebar.Fill(section("types")+" input", "parc")
	r.sidebar.WaitText(section("types"), "12 B + 4 bits", "priority")
	r.expand("Modules")
	r.sidebar.WaitText(section("modules"), "post.wasm", "debug info")
	r.devtools.Screenshot("running")

	// A new DevTools window has the condition, with the sidebar still closed, in time for start-up.
	r.toggleBreakpoint("/post.c", postLine(t, "last hop"))
	r.closeDevTools()
	r.openDevTools()
	r.waitAttached(r.hidden, true)
	r.sourceURL("/post.c")
	r.openSidebar()
	r.expand("Conditions")
	r.sidebar.WaitText(section("breakpoints"), "parcel.count == 3")
	r.run(2)
	r.waitPaused("ship", "post.c", postLine(t, "counts"))
	r.sidebar.WaitText(treeRows, "price: 47")
	r.checkNoErrors()
}

func (r *rig) addBreakpoint(text string) {
	r.t.Helper()
	r.expand("Conditions")
	listed := "document.querySelectorAll('" + section("breakpoints") + " [type=checkbox]').length"
	var before int
	r.sidebar.Eval(listed, &before)
	r.sidebar.Fill(section("breakpoints")+" input[name=text]", text)
	r.sidebar.Press("Enter")
	r.sidebar.Wait(fmt.Sprint(listed, " > ", before))
}

func TestSidebarDebugsAStrippedCompactedModule(t *testing.T) {
	dir := buildPost(t)
	site := serve(t, dir)
	r := inspect(t, site.URL+"/?module=bare-compacted.wasm")
	r.openSidebar()
	r.expand("Modules")
	r.sidebar.WaitText(section("modules"), "bare-compacted.wasm", "no debug info")
	r.devtools.Screenshot("stripped")
	r.sidebar.ChooseFiles("input[type=file]", dir+"/post.debug.wasm")
	r.sidebar.WaitGone(section("modules"), "no debug info")
	r.addBreakpoint(fmt.Sprintf("post.c:%d", postLine(t, "counts")))
	r.run(1)
	r.sidebar.WaitText(section("frame"), "ship", "shipped += parcel.count;")
	r.sidebar.WaitText(treeRows, "price: 34", "12 B + 4 bits padding")
	r.resume()

	// This is what "Add DWARF debug info" in the disassembly's menu does.
	r.page.Call("Page.navigate", cdp.Params{"url": site.URL + "/?module=stripped.wasm"}, nil)
	r.sidebar.WaitText(section("modules"), "stripped.wasm")
	r.devtools.Wait(`Promise.all([import('./core/sdk/sdk.js'), import('./models/bindings/bindings.js')]).then(([SDK, Bindings]) => {
		const [model] = SDK.TargetManager.TargetManager.instance().models(SDK.DebuggerModel.DebuggerModel);
		const script = model.scripts().find((script) => script.sourceURL.endsWith('/stripped.wasm'));
		Bindings.DebuggerWorkspaceBinding.DebuggerWorkspaceBinding.instance().pluginManager.setDebugInfoURL(script, 'post.debug.wasm');
		return true;
	})`)
	r.sourceURL("/post.c")
	r.run(1)
	r.waitPaused("ship", "post.c", postLine(t, "counts"))
	r.waitScope("price: 34")
	r.checkNoErrors()
}
