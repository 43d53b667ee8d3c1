//go:build !js

package extension_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/internal/browsertest"
)

// anotherWindow opens a second tab in the same browser, with DevTools and its pane.
func (r *rig) anotherWindow(url string) *rig {
	before, other := r.browser.Targets(), &rig{t: r.t, browser: r.browser}
	newPage := func(name string) *browsertest.Page {
		page := r.browser.Attach(func(target browsertest.Target) bool {
			isOld := slices.ContainsFunc(before, func(old browsertest.Target) bool { return old.ID == target.ID })
			return !isOld && strings.HasSuffix(target.URL, "/"+name)
		})
		page.Wait("location.protocol === 'chrome-extension:' && document.readyState === 'complete'")
		return page
	}
	other.openPage(url)
	var opened browsertest.Target
	r.browser.Call("Target.openDevTools", cdp.Params{"targetId": other.page.ID, "panelId": "sources"}, &opened)
	other.devtools = r.browser.Attach(func(target browsertest.Target) bool { return target.ID == opened.ID })
	other.hidden = newPage("devtools.html")
	other.devtools.WaitText(paneTitles, "wasmscope")
	other.devtools.Eval(browsertest.Find(paneTitles+"[aria-expanded=false]", "wasmscope")+"[0]?.click()", nil)
	other.sidebar = newPage("sidebar.html")
	other.sidebar.WaitText(section("attachment"), "ttach")
	return other
}

// testdata/saved holds what the first release stored for a site, and as its options.
func TestWindowsShareWhatTheFirstReleaseSaved(t *testing.T) {
	site := serve(t, buildEditedPost(t))
	first := inspect(t, serve(t, buildEditedPost(t)).URL+"/")
	key := browsertest.Quote("site " + site.URL)
	first.hidden.Eval("chrome.storage.local.set({ "+key+": "+readText(t, "testdata/saved/version1.txt")+" })", nil)
	first.page.Call("Page.navigate", cdp.Params{"url": site.URL + "/?module=post.wasm"}, nil)
	first.sourceURL("/post.c")
	first.openSidebar()
	first.expand("Watch")
	first.expand("Conditions")
	first.sidebar.WaitText(section("breakpoints"), "relay", "if parcel.count == 3", "log ships {parcel.count}")
	first.run(2)
	first.sidebar.WaitText(treeRows, "parcel.count * 100: 300")
	first.sidebar.WaitText(".ws-entry", "ships 2")

	t.Log("a value is copied from the pane")
	first.sidebar.Eval(`addEventListener('copy', (event) => { globalThis.copied = event.clipboardData.getData('text/plain'); })`, nil)
	first.sidebar.Mouse(first.sidebar.Centre(treeRows+"[aria-level='2']", "count: 3"), "right", 1)
	first.sidebar.Click(`[aria-label="Copy the expression"]`, "")
	first.sidebar.Wait(`globalThis.copied === 'parcel.count'`)
	first.devtools.Screenshot("details")
	first.resume()

	t.Log("each of two windows adds a breakpoint, and both have all")
	second := first.anotherWindow(site.URL + "/?module=post.wasm")
	line := postLine(t, "counts")
	second.expand("Conditions")
	second.sidebar.WaitText(section("breakpoints"), "log ships") // Until then the field may move.
	second.sidebar.WaitGone(section("breakpoints"), "Not bound")
	second.addBreakpoint("weigh log second window")
	first.sidebar.WaitText(section("breakpoints"), "second window") // Until then the field may move.
	first.addBreakpoint(fmt.Sprintf("post.c:%d log counting {price}", line))
	for _, r := range []*rig{first, second} {
		r.sidebar.WaitText(section("breakpoints"), "relay", "parcel.count == 3", "ships {", "second window", "counting {")
	}
	first.hidden.Wait("chrome.storage.local.get(" + key + `).then(JSON.stringify).then((text) =>
		['parcel.count * 100', 'second window', 'shipped += parcel.count', '"disabled":true', '"armed":true'].every((part) => text.includes(part)))`)

	t.Log("after a rebuild, the breakpoint follows its statement before the module starts")
	site.rebuild(buildEditedPost(t, "// A post", "\n\n\n// A post"))
	first.page.Call("Page.navigate", cdp.Params{"url": site.URL + "/?module=post.wasm&start"}, nil)
	first.sidebar.WaitText(section("breakpoints")+" li", fmt.Sprintf("post.c:%d 1 hit", line+3), "followed its statement")
	first.sidebar.WaitText(".ws-entry", "counting 34")
	first.checkNoErrors()

	t.Log("the first release's options open whole, and saving one keeps the rest")
	stored := readText(t, "testdata/saved/options1.txt")
	first.hidden.Eval("chrome.storage.local.set({ settings: "+stored+" })", nil)
	options := first.openOptions()
	options.Wait(`[...document.querySelectorAll('#path-maps, #debug-locations, #skip')].map((field) => field.value).join('|') ===
		'/build/src=/home/zoë/my game/src|/srv/symbols\nhttps://builds.test/app/|*/third_party/*\nold_*'`)
	options.Click("#skip-libraries:not(:checked)", "")
	options.Wait("chrome.storage.local.get('settings').then(({ settings }) => Object.entries(" + strings.Replace(stored, "false", "true", 1) +
		").every(([name, value]) => JSON.stringify(settings[name]) === JSON.stringify(value)))")
}
