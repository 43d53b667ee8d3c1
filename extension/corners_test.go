//go:build !js

package extension_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/internal/fixture"
)

func TestBreakpointOnTheFirstInstruction(t *testing.T) {
	site := serve(t, buildPost(t))
	r := inspect(t, site.URL+"/?module=leaf.wasm")
	line := fixture.Line(t, readText(t, "testdata/c/leaf.c"), "only line")
	r.toggleBreakpoint("/leaf.c", line)
	r.openSidebar()
	for _, query := range []string{"", "&bytes"} {
		r.page.Call("Page.navigate", cdp.Params{"url": site.URL + "/?start&module=leaf.wasm" + query}, nil)
		// The sidebar shows a real stop, but not the hold before it.
		r.sidebar.WaitText(treeRows, "rounds: 1")
		r.resume()
		r.waitResults(7)
		r.sidebar.WaitText(section("frame"), "Not paused")
	}
}

func TestThreadsOfAnEmscriptenProgram(t *testing.T) {
	dir := fixture.Build(t, "testdata/threads", "emcc -O0 -g -pthread -sPTHREAD_POOL_SIZE=2 -sEXPORT_ES6 -sENVIRONMENT=web,worker --no-entry crew.c -o crew.mjs")
	r := inspect(t, serve(t, dir).URL+"/?module=crew.mjs")
	line := fixture.Line(t, readText(t, "testdata/threads/crew.c"), "rows")
	r.toggleBreakpoint("/crew.c", line)
	r.openSidebar()
	// Each worker waits in the linker's start function, which has no lines and begins with a block.
	tabs := r.devtools.Texts(editorTabs)
	r.load("")
	r.wantOnlyTabs(tabs)
	r.run(1)
	for seat := 1; seat <= 2; seat++ {
		r.sidebar.WaitText(treeRows, fmt.Sprint("seat: ", seat))
		r.waitScope(fmt.Sprint("seat: ", seat))
		r.press("Step over")
		r.waitPaused("row", "crew.c", line+1)
		r.sidebar.WaitText(treeRows, fmt.Sprint("strokes: ", 10*seat))
		r.press("Resume")
	}
	r.checkNoErrors()
}

// V8 names a large module that was compiled from bytes by its length alone.
func TestModulesOfEqualLengthAreNotConfused(t *testing.T) {
	source := readText(t, "testdata/c/post.c") + `const char ballast[20000] = {1}; __attribute__((export_name("b"))) const char *b(void) { return ballast; }`
	dir := fixture.BuildFiles(t, map[string]string{"aaaa.c": source, "bbbb.c": strings.ReplaceAll(source, "price", "costs")}, `
		for name in aaaa bbbb; do
		  $CC -O0 -g -DBONUS=7 -nostdlib -Wl,--no-entry $name.c -o post.wasm
		  mv post.wasm $name.wasm
		done`)
	r := inspect(t, serve(t, dir).URL+"/?module=aaaa.wasm&bytes")
	r.sourceURL("/aaaa.c")
	r.openSidebar()
	r.page.Eval(`fetch('bbbb.wasm').then((r) => r.arrayBuffer()).then(WebAssembly.instantiate).then(({ instance }) => {
		window.run = (rounds) => void setTimeout(() => instance.exports.run(rounds));
	})`, nil)
	r.sidebar.WaitText(section("banner"), "cannot tell apart")
	r.addBreakpoint(fmt.Sprint("bbbb.c:", postLine(t, "counts")))
	r.run(1)
	r.sidebar.WaitText(treeRows, "costs: 34")
	r.devtools.WaitText(callFrames+".selected", "$ship")
}

func TestWithoutFileAccessSourcesStillComeFromTheServer(t *testing.T) {
	site := serve(t, buildPost(t))
	r := inspect(t, site.URL+"/")
	r.hidden.Eval("chrome.extension.isAllowedFileSchemeAccess = async () => false", nil)
	r.page.Call("Page.navigate", cdp.Params{"url": site.URL + "/?module=served.wasm"}, nil)
	if url := r.sourceURL("/post.c"); url != "wasmscope://source/nowhere/build/post.c" {
		t.Errorf("the source is listed as %s", url)
	}
	r.toggleBreakpoint("/post.c", postLine(t, "counts"))
	r.run(1)
	r.waitPaused("ship", "post.c", postLine(t, "counts"))
	r.devtools.WaitText(editorText, "shipped += parcel.count")
}

func TestSaysWhenAnotherExtensionHasTheModule(t *testing.T) {
	rival, err := filepath.Abs("testdata/rival")
	if err != nil {
		t.Fatal(err)
	}
	site := serve(t, buildPost(t))
	r := startBrowser(t, setup{rival: rival})
	r.openPage(site.URL + "/")
	r.openDevTools()
	r.extensionPage("rival.html").Eval("registered", nil)
	// Whichever loaded first, registering anew after a change of settings puts wasmscope second.
	r.page.Call("Page.navigate", cdp.Params{"url": site.URL + "/?module=external.wasm"}, nil)
	r.sourceURL("/post.c")
	r.hidden.Eval("chrome.storage.local.set({ settings: { pathMaps: [{ from: '/', to: '/moved' }] } })", nil)
	r.hidden.Wait(`new Promise((resolve) => chrome.devtools.inspectedWindow.getResources(resolve))
		.then((all) => all.some(({ url }) => url.startsWith('file:///moved/')))`)

	r.page.Call("Page.navigate", cdp.Params{"url": site.URL + "/?module=post.wasm"}, nil)
	r.openSidebar()
	r.addBreakpoint(fmt.Sprint("post.c:", postLine(t, "counts")))
	r.run(1)
	r.sidebar.WaitText(treeRows, "price: 34")
	r.sidebar.WaitText(section("banner"), "another extension")
}
