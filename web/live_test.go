//go:build !js

package web

import (
	"fmt"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/internal/browsertest"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/symbols"
)

// The screenshot named "page" is docs/images/page.png.
func TestExampleIsOneClickAway(t *testing.T) {
	p := openPage(t, servePage(t, Config{}).OneTimeURL)
	p.WaitText(".card", "Try the example")
	p.Screenshot("page-start")
	p.Click(".card", "Try the example")
	p.WaitText(status, "Paused on breakpoint", "sell at potions.c:34")
	p.WaitText(current, "till += cost")
	p.WaitText(variables, "by value", "19 B + 4 bits padding", "cost: 85")
	p.WaitText("[data-section=bytes] .ws-padding", "")
	p.WaitText(stack, "main")
	p.waitValues("cost = 85")

	p.enter("[data-section=watches] input", "potion.price * bottles + till")
	p.WaitText(watches, "180")
	p.enter("#prompt", "shelf[1].name")
	p.WaitText(console, `"Lionheart"`)
	p.Resize(1400, 780, 1.5)
	p.Screenshot("page")
	p.SetColorScheme("dark")
	p.Screenshot("page-dark")

	p.toggleBreakpoint(34)
	p.WaitGone(".cm-gutterElement.breakpoint", "")
	p.Press("F8")
	p.WaitText(console, "The till holds", "exited with status 0")
	p.WaitText(status, "Exited")
	p.Screenshot("page-exited")
	p.toggleBreakpoint(42)
	p.WaitText(".cm-gutterElement.breakpoint", "42")
	p.Press("F8")
	p.WaitText(status, "main at potions.c:42")
	p.reload()
	p.WaitText(status, "main at potions.c:42")
	p.wantNoProblems()
}

func (p tab) waitValues(text string) {
	p.t.Helper()
	p.Wait(fmt.Sprintf(`[...document.querySelectorAll('[data-values]')].some((line) => line.dataset.values.includes(%q))`, text))
}

// hover rests the pointer on a word of the line that holds a marker.
func (p tab) hover(marker, word string) {
	p.t.Helper()
	var at browsertest.Point
	p.Eval(fmt.Sprintf(`(() => {
		const walker = document.createTreeWalker(%s[0], NodeFilter.SHOW_TEXT), range = new Range();
		while (walker.nextNode() && !walker.currentNode.data.includes(%[2]q));
		range.setStart(walker.currentNode, walker.currentNode.data.indexOf(%[2]q));
		range.setEnd(walker.currentNode, range.startOffset + 1);
		const box = range.getBoundingClientRect();
		return { x: box.right, y: box.y + box.height / 2 };
	})()`, browsertest.Find(".cm-line", marker), word), &at)
	p.Mouse(at, "none", 0)
}

func TestDebugAPage(t *testing.T) {
	p := openPage(t, servePage(t, target(gameFile(t, "game.html"))).URL)
	p.WaitText(console, "final score 220")
	p.WaitText(status, "Running")
	p.Screenshot("page-running")

	// The file tree, the gutter, and a restart that the breakpoint survives.
	p.Click(".file-tree [role=treeitem]", "game.c")
	p.WaitText(".cm-line .tok-keyword", "return")
	p.toggleBreakpoint(gameLine(t, "game.c", "PLAY"))
	p.WaitText(".cm-gutterElement.breakpoint:not(.inactive)", "")
	p.Press("Control+r")
	p.pausedAt("game.c", "PLAY")
	p.WaitText(stack, "play", "match", "kickOff")

	// Steps, through an inlined call and a real one.
	p.Press("F11")
	p.WaitText(activeTab, "rules.h")
	p.Press("F10")
	p.pausedAt("rules.h", "DOUBLED")
	p.WaitText(stack, "doubled", "inlined")
	p.WaitText(variables, "twice: 2")
	p.Press("Shift+F11")
	p.WaitText(status, "in play")
	p.Mouse(p.gutter(gameLine(t, "game.c", "BONUS")), "left", 1)
	p.WaitText("[data-section=breakpoints]", fmt.Sprint("game.c:", gameLine(t, "game.c", "BONUS")))
	p.Press("F8")
	p.pausedAt("game.c", "BONUS")
	p.toggleBreakpoint(gameLine(t, "game.c", "BONUS"))

	// Other frames, JavaScript too.
	p.Click(stack, "kickOff")
	p.WaitText(activeTab, "game.js")
	p.WaitText(".cm-line.current.caller", "game.match(")
	p.Screenshot("page-javascript")
	p.Click(stack, "bonus")
	p.pausedAt("game.c", "BONUS")
	p.goTo(fmt.Sprint(":", gameLine(t, "game.c", "SCORE")))
	p.Wait(`document.activeElement.matches('.cm-content')`)
	p.Press("Control+F10")
	p.pausedAt("game.c", "SCORE")

	// Values beside the line and on hover, but never another function's.
	p.waitValues("gain = 12")
	p.hover("SCORE", "score")
	p.WaitText("#hover", "player->score", "100")
	p.Screenshot("page-hover")
	p.Press("Escape")
	p.WaitGone("#hover", "")
	p.hover("SCORE", "gain")
	p.WaitText("#hover", "gain: 12")
	p.hover("BONUS", "round")
	p.WaitGone("#hover", "")

	// An edit, in the tree or through the console, shows everywhere.
	p.Mouse(p.Centre(variables, "gain"), "left", 2)
	p.enter("[data-section=variables] input", "77")
	p.waitValues("gain = 77")
	p.enter("[data-section=watches] input", "*player")
	p.enter("#prompt", "gain = 1000")
	p.WaitText(variables, "gain: 1000")
	p.waitValues("gain = 1000")
	p.Click(watches, "*player")
	p.WaitText("[data-section=bytes]", "initial", "lives")
	p.tool("Memory")
	p.WaitText("[data-section=memory]", "initial", "score")
	p.Screenshot("page-memory")

	p.tool("Instructions")
	p.WaitText(".instructions tr[aria-current]", "local.get")
	p.WaitText(".instructions tr", "player->score += gain;")
	before := p.Texts(".instructions tr[aria-current]")[0]
	p.Press("F9")
	p.WaitGone(".instructions tr[aria-current]", before)
	p.Screenshot("page-instructions")

	// A condition and a logpoint, set in the gutter.
	p.tool("Console")
	p.Mouse(p.gutter(gameLine(t, "game.c", "PLAY")), "right", 1)
	p.WaitText("[data-section=breakpoints] form", "Condition")
	p.Screenshot("page-condition")
	p.enter("[data-section=breakpoints] input[name=condition]", "round == 4")
	p.WaitText(".cm-gutterElement.conditional", "")
	p.Mouse(p.gutter(gameLine(t, "game.c", "BONUS")), "right", 1)
	p.enter("[data-section=breakpoints] input[name=log]", "bonus for {round}")
	p.WaitText(".cm-gutterElement.logpoint", "")
	p.Press("F8")
	p.pausedAt("game.c", "PLAY")
	p.WaitText(variables, "round: 4")
	p.WaitText(console, "bonus for 2", "bonus for 3")
	p.Screenshot("page-logpoint")
	p.Click("[aria-label=Continue]", "")
	p.WaitText(console, "final score 1208")
	p.WaitGone(current, "")

	// Search by function, and the sheet of keys.
	p.Press("Control+Shift+o")
	p.Type("bns")
	p.WaitText(matches, "bonus")
	p.Screenshot("page-palette")
	p.Press("Enter")
	p.WaitText(".cm-activeLine", "static int bonus")
	p.Click(status, "")
	p.Press("Control+f")
	p.Type("divisor")
	p.Press("End", "Enter")
	p.WaitText(".cm-activeLine", "int crash")
	p.Screenshot("page-find")
	p.Click("#show-keys", "")
	p.WaitText("#keys", "Step over", "F10")
	p.Screenshot("page-keys")
	p.wantNoProblems()
}

func TestPauseAndInlineScript(t *testing.T) {
	p := openPage(t, servePage(t, target(gameFile(t, "spin.html"))).URL)
	p.WaitText(console, "spinning")
	p.Click("[aria-label=Pause]", "")
	p.WaitText(status, "Paused")
	if strings.Contains(p.Texts(status)[0], "spin.html") { // The pause came before the call.
		p.Press("F11")
	}
	p.WaitText(stack, "spin")
	p.Click(stack, "spin.html")
	p.WaitText(current, "INLINE")
}

func TestThreads(t *testing.T) {
	p := openPage(t, servePage(t, target(gameFile(t, "workers.html"))).URL)
	p.WaitText(console, "final score 136")
	p.addBreakpoint(fmt.Sprint("game.c:", gameLine(t, "game.c", "REPORT")), "game.c")
	p.Press("Control+r")
	p.pausedAt("game.c", "REPORT")
	p.Wait(browsertest.Find(threads, "paused") + ".length === 2")
	p.Screenshot("page-threads")

	// When one goes on, the other shows.
	p.Press("F8")
	p.Wait(browsertest.Find(threads, "paused") + ".length === 1")
	p.WaitText(threads+"[aria-selected=true]", "paused")
	p.pausedAt("game.c", "REPORT")
	p.WaitText(variables, "count: 2")

	p.Click(".options input", "")
	p.Press("Control+r")
	p.WaitText(threads, "main paus")
}

func TestNodeTrapAndRestart(t *testing.T) {
	p := openPage(t, servePage(t, target(gameFile(t, "game.mjs"), "crash")).URL)
	p.WaitText(status, "Paused on trap", "divide by zero")
	p.pausedAt("game.c", "CRASH")
	p.WaitText(variables, "divisor: 0")
	p.WaitText(console, "final score 220")
	p.Screenshot("page-trap")
	p.toggleBreakpoint(gameLine(t, "game.c", "REPORT"))
	p.WaitText(".cm-gutterElement.breakpoint", "")
	p.Click("[aria-label=Restart]", "")
	p.pausedAt("game.c", "REPORT")
}

func TestCompactedBuildShowsBothOffsets(t *testing.T) {
	config := target(gameFile(t, "compacted/game.html"))
	config.Search = symbols.Search{Debug: []string{pathURL(t, gameFile(t, "game.wasm"))}, Folders: []string{folderURL(t, "testdata/game")}}
	p := openPage(t, servePage(t, config).URL)
	p.WaitText(console, "final score")
	p.addBreakpoint(fmt.Sprint("game.c:", gameLine(t, "game.c", "REPORT")), "game.c")
	p.Press("Control+r")
	p.pausedAt("game.c", "REPORT")
	p.tool("Instructions")
	p.WaitText(".instructions th", "Compacted", "Expanded")
	p.WaitText(".instructions tr[aria-current]", "report(player.score)")
	p.Screenshot("page-compacted")

	// LLVM must find the same line at the expanded offset, and another at the compacted one.
	cells := p.Texts(".instructions tr[aria-current] td")
	lineAt := func(offset string) string {
		var out strings.Builder
		must(t, fixture.Shell(gameFile(t, ""), "llvm-symbolizer-22 --obj game.wasm "+offset, &out))
		return out.String()
	}
	want := fmt.Sprintf("game.c:%d:", gameLine(t, "game.c", "REPORT"))
	if !strings.Contains(lineAt(cells[2]), want) || strings.Contains(lineAt(cells[1]), want) {
		t.Errorf("the row %q does not have %s at its expanded offset alone", cells, want)
	}
}

func TestSplitDWARFServedAndDropped(t *testing.T) {
	dir := fixture.Build(t, "testdata/game", `
		$CC -g -gdwarf-5 -gsplit-dwarf -c game.c
		wasm-ld-22 --no-entry --allow-undefined game.o -o game.debug.wasm
		llvm-dwp-22 game.dwo -o game.debug.wasm.dwp
		rm game.dwo
		llvm-strip-22 --strip-debug game.debug.wasm -o game.wasm
		printf '\0\x24\x13external_debug_info\x0fgame.debug.wasm' >> game.wasm`)
	server := servePage(t, target(serveFolder(t, dir)+"/game.html"))
	server.breakAt(t, fmt.Sprint("game.c:", gameLine(t, "game.c", "REPORT")))
	p := openPage(t, server.URL)
	p.pausedAt("game.c", "REPORT")
	p.WaitText(variables, "score: 220")

	p.Click(".target", "")
	p.WaitText(".dropzone", "")
	p.ChooseFiles(chooser, dir+"/game.debug.wasm.dwp", dir+"/game.wasm", dir+"/game.debug.wasm")
	p.WaitText(types, "Player")
	p.WaitText(".target", "game.wasm")
	p.WaitGone(stack, "")
}

func TestRustAndCppAreHighlighted(t *testing.T) {
	dir := fixture.BuildFiles(t, map[string]string{
		"lib.rs":   "#[no_mangle]\npub fn area(side: i32) -> i32 {\n    let sides = vec![side, side];\n    sides[0] * sides[1]\n}\n",
		"main.cpp": "namespace app {\ntemplate <class T> T same(T x) { return x; }\n}\nint main() { return app::same(0); }\n",
	}, "rustc -g --target wasm32-unknown-unknown --crate-type cdylib lib.rs -o lib.wasm; $CXX -g main.cpp -o main.wasm")

	config := target(dir + "/lib.wasm")
	config.Launch.Invoke, config.Launch.InvokeArgs = "area", []string{"6"}
	p := openPage(t, servePage(t, config).URL)
	p.WaitText(console, "36")
	p.goTo("@area")
	p.WaitText(".tok-keyword", "fn", "let")
	p.toggleBreakpoint(4)
	p.WaitText(".cm-gutterElement.breakpoint:not(.inactive)", "4")
	p.Press("F8")
	p.WaitText(variables, "sides: [6, 6]")
	p.Screenshot("page-rust")

	// A program that has a main function opens there.
	p = openIn(t, p.browser, servePage(t, target(dir+"/main.wasm")).URL)
	p.WaitText(".tok-keyword", "template", "namespace")
}
