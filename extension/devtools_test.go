//go:build !js

package extension_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/internal/browsertest"
	"github.com/wasmscope/wasmscope/internal/fixture"
)

func TestDevToolsDebugsC(t *testing.T) {
	r := inspect(t, serve(t, buildPost(t)).URL+"/?module=post.wasm")
	line := func(marker string) int { return postLine(t, marker) }

	r.toggleBreakpoint("/post.c", line("calls ship"))
	grey := r.devtools.Texts(gutter + ".cm-nonBreakableLine")
	if !slices.Contains(grey, strconv.Itoa(line("int shipped"))) || slices.Contains(grey, strconv.Itoa(line("counts"))) {
		t.Errorf("the lines without code are %v", grey)
	}
	r.run(1)
	r.waitPaused("run", "post.c", line("calls ship"))

	// Each step moves a whole line, and one into a function passes its prologue.
	r.press("Step into")
	r.waitPaused("ship", "post.c", line("first of ship"))
	r.waitScope("distance: 10", "parcel: {zone: 66 'B', weight: 2.5, fragile: 1, priority: 5, count: 2}")
	r.devtools.Click(scopeRows+" .name", "parcel")
	r.waitScope("weight: 2.5", "[[Padding]]: 12 B + 4 bits padding at 1–7, 16.4–17, 20–23")
	r.press("Step over")
	r.waitPaused("ship", "post.c", line("calls surcharge"))
	r.press("Step into")
	r.waitPaused("surcharge", "post.c", line("in surcharge"))
	r.waitScope("base: 27")
	r.devtools.Screenshot("inlined")
	r.devtools.Click(callFrames, "ship")
	r.waitScope("price: 27")
	r.press("Step out")
	r.waitPaused("ship", "post.c", line("calls surcharge"))
	r.press("Step over")
	r.waitPaused("ship", "post.c", line("counts"))

	r.devtools.Eval(browsertest.Find(paneTitles, "Watch")+"[0].click()", nil)
	r.devtools.Click(`[aria-label="Add watch expression"]`, "")
	r.devtools.WaitText(".watch-expression-editing")
	r.devtools.Type("parcel.priority + 100")
	r.devtools.Press("Enter")
	r.devtools.WaitText(".watch-expression-title", "105")
	r.devtools.Hover(editorText+" .token-variable", "distance")
	r.devtools.WaitText(".cm-evaluatedExpression", "distance")
	r.devtools.Eval(browsertest.Find(scopeRows, "parcel : {")+"[0].querySelector('devtools-icon').click()", nil)
	r.devtools.WaitText(".byte-cell.highlight-area", "42")
	r.devtools.Screenshot("memory")

	r.console("parcel.count * distance + price", "54")
	r.console("price / 0", "zero")
	r.devtools.Screenshot("console")
	r.resume()
	r.waitResults(postOnce)
	r.checkNoErrors()
}

func TestDevToolsTakesEveryKindOfBuild(t *testing.T) {
	site := serve(t, buildPost(t))
	r := inspect(t, site.URL+"/")
	line := postLine(t, "counts")
	for i, query := range []string{"external.wasm", "split.wasm", "compacted.wasm", "post.wasm&bytes", "compacted.wasm&bytes"} {
		t.Log(query)
		// From the second on, the breakpoint has to find its line in another build before that starts.
		r.page.Call("Page.navigate", cdp.Params{"url": site.URL + "/?start&module=" + query}, nil)
		if i == 0 {
			r.waitResults(postOnce)
			r.toggleBreakpoint("/post.c", line)
			r.reload()
		}
		r.waitPaused("ship", "post.c", line)
		r.waitScope("price: 34", "parcel: {zone: 66 'B', weight: 2.5, fragile: 1, priority: 5, count: 2}")
		r.resume()
		r.waitResults(postOnce)
	}

	r.page.Eval("runInWorker(1)", nil)
	r.waitPaused("ship", "post.c", line)
	r.waitScope("price: 34")
	r.resume()
	r.waitResults(postOnce, postOnce)
	r.checkNoErrors()
}

func TestBreakpointsFollowARebuild(t *testing.T) {
	site := serve(t, buildEditedPost(t))
	r := inspect(t, site.URL+"/?module=post.wasm&start")
	line := postLine(t, "returns price")
	r.toggleBreakpoint("/post.c", line)

	// The same line at another offset, where the old offset lies in code that runs earlier.
	site.rebuild(buildEditedPost(t, "ledger[249] = price;", "ledger[1] = ledger[2] = ledger[3] = ledger[4] = price += 1000;"))
	r.reload()
	r.waitPaused("ship", "post.c", line)
	r.waitScope("price: 1034")
	r.devtools.WaitText(editorText, "price += 1000")
	r.resume()
	r.waitResults(postOnce + 1000)

	// Now no code comes from that line or a later one, though some is still at the old offset.
	site.rebuild(buildEditedPost(t, "int ship(", "#line 1\nint ship(", "int relay(", "#line 1\nint relay(",
		"__attribute__((export", "#line 1\n__attribute__((export", "ledger[249] =", "ledger[1] = ledger[2] = ledger[3] = ledger[4] = ledger[5] ="))
	r.reload()
	r.waitResults(postOnce)

	// Now the file has another name, so DevTools keeps the last offset without asking.
	site.rebuild(buildEditedPost(t))
	r.reload()
	r.waitPaused("ship", "post.c", line)
	r.resume()
	site.rebuild(buildEditedPost(t, "// A post", "#line 1 \"office.c\"\n//"))
	r.reload()
	r.sourceURL("/office.c")
	r.waitResults(postOnce)
	r.checkNoErrors()
}

func TestSourcesComeFromTheServerOrSayWhereTheyWereSought(t *testing.T) {
	dir := buildPost(t)
	site := serve(t, dir)
	r := inspect(t, site.URL+"/?module=served.wasm")
	r.toggleBreakpoint("/nowhere/build/post.c", postLine(t, "counts"))
	r.devtools.WaitText(editorText, "shipped += parcel.count")
	r.run(1)
	r.waitPaused("ship", "post.c", postLine(t, "counts"))
	r.devtools.Screenshot("served")
	r.resume()

	r.page.Call("Page.navigate", cdp.Params{"url": site.URL + "/?module=unserved.wasm"}, nil)
	r.openSource("/secret.c", 1)
	r.devtools.WaitText(editorText, "wasmscope cannot find /nowhere/build/secret.c", site.URL+"/build/secret.c")
	r.devtools.Screenshot("source-missing")

	options := r.openOptions()
	options.Fill("#path-maps", "/nowhere/build")
	options.WaitText("#path-maps-error", "write FROM=TO")
	options.Screenshot("options-error")
	options.Fill("#path-maps", ` /nowhere/build = "`+filepath.Join(dir, "private")+`"`+"\r\n")
	options.WaitText("#status", "Saved")
	r.openSource("/private/secret.c", 1)
	r.devtools.WaitText(editorText, "shipped += parcel.count")
	r.checkNoErrors()
}

func TestTheLastOfManySourcesOnAServerOpensAtOnce(t *testing.T) {
	files := map[string]string{}
	for i := range 80 {
		files[fmt.Sprintf("part%02d.c", i)] = fmt.Sprintf("int part%d(void) { return %[1]d; } // the text of part %[1]d\n", i)
	}
	dir := fixture.BuildFiles(t, files,
		"clang-22 --target=wasm32 -nostdlib -Wl,--no-entry,--export-all -g -fdebug-compilation-dir=/nowhere part*.c -o parts.wasm")
	r := inspect(t, serve(t, dir).URL+"/?module=parts.wasm")
	for _, part := range []int{79, 60} {
		r.openSource(fmt.Sprintf("/part%d.c", part), 1)
		r.devtools.WaitText(editorText, fmt.Sprint("the text of part ", part))
	}
}

func TestMissingDebugFilesAreReported(t *testing.T) {
	dir := buildPost(t)
	site := serve(t, dir)
	r := inspect(t, site.URL+"/?module=halved.wasm")
	r.toggleBreakpoint("/post.c", postLine(t, "counts"))
	r.run(1)
	r.devtools.WaitText(".infobar", "is incomplete")
	r.devtools.Wait(browsertest.Find(".infobar", "") + "[0].textContent.includes('halved.dwo')")
	r.devtools.Screenshot("missing-dwo")
	r.resume()

	r.page.Call("Page.navigate", cdp.Params{"url": site.URL + "/?module=lost.wasm"}, nil)
	r.openSidebar()
	r.expand("Modules")
	r.sidebar.WaitText(section("modules"), "lost.wasm", "no debug info", site.URL+"/lost.debug.wasm")
	r.devtools.Screenshot("missing-debug-file")

	r.sidebar.ChooseFiles("input[type=file]", filepath.Join(buildEditedPost(t, "ledger[249] = price;", ""), "post.wasm"))
	r.sidebar.WaitText(section("banner"), "refused")
	r.sidebar.ChooseFiles("input[type=file]", filepath.Join(dir, "post.debug.wasm"))
	r.sidebar.WaitGone(section("modules"), "no debug info")
	r.openSource("/post.c", 1)
	r.devtools.WaitText(gutter + ".cm-breakpoint:not(.cm-breakpoint-unbound)")
	r.run(1)
	r.waitPaused("ship", "post.c", postLine(t, "counts"))
	r.waitScope("price: 34")
	r.checkNoErrors()
}

func TestDevToolsDebugsEmscriptenCpp(t *testing.T) {
	r := inspect(t, serve(t, buildLibrary(t)).URL+"/?module=library.mjs")
	line := func(marker string) int { return fixture.Line(t, readText(t, "testdata/cpp/library.cpp"), marker) }
	r.toggleBreakpoint("/library.cpp", line("indexes"))
	r.run(1)
	r.waitPaused("library::rate", "library.cpp", line("indexes"))
	r.waitScope(`book: {lent: true, title: "The Left Hand of Darkness", ratings: [3, 1, 4]}`, `shelves: {2: "cellar"}`)

	// The line calls std::vector's operator[], which is on the skip list.
	r.press("Step into")
	r.waitPaused("library::rate", "library.cpp", line("sums"))
	r.waitScope("sum: 3")
	if tabs := r.devtools.Texts(editorTabs); slices.Contains(tabs, "vector") || slices.Contains(tabs, "vector.h") {
		t.Errorf("the step opened a library's file: %q", tabs)
	}
	r.openSidebar()
	r.sidebar.Click(treeRows, "book")
	r.sidebar.WaitText(treeRows, "3 B padding", `"The Left Hand of Darkness"`)
	r.console("book.ratings[2] + sum", "7")
	r.devtools.Screenshot("cpp")

	options := r.openOptions()
	options.Click("#skip-libraries", "")
	options.WaitText("#status", "Saved")
	r.hidden.Wait(`chrome.storage.local.get('settings').then(({ settings }) => !settings.skipLibraries)`)
	r.press("Step into")
	r.devtools.WaitText(callFrames+".selected", "::back")
	r.checkNoErrors()
}

func TestDevToolsDebugsRust(t *testing.T) {
	r := startBrowser(t, setup{devtools: map[string]string{
		"ui-theme": `"dark"`, "sources-panel-split-view-state": `{"vertical":{"size":300}}`,
	}})
	r.openPage(serve(t, buildBank(t)).URL + "/?module=bank.wasm")
	r.openDevTools()
	line := fixture.Line(t, readText(t, "testdata/rust/bank.rs"), "adds up")
	r.toggleBreakpoint("/bank.rs", line)
	r.run(2)
	r.waitPaused("bank::balance", "bank.rs", line)
	r.waitScope("sum: 12", "fee: 2")
	r.devtools.Click(scopeRows+" .name", "account")
	r.waitScope(`owner: "Zoë"`, "history: [5, -2, 9]", "limit: Some(201)", "[[Padding]]: 3 B padding")
	r.openSidebar()
	r.sidebar.WaitText(treeRows, "sum", "Zoë")
	r.sidebar.Wait("getComputedStyle(document.documentElement).colorScheme === 'dark'")
	r.sidebar.Wait("innerWidth <= 300 && document.documentElement.scrollWidth <= innerWidth")
	r.devtools.Screenshot("rust-dark-narrow")
	r.console("account.history[1] as u8", "254")
	r.checkNoErrors()
}
