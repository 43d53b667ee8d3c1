//go:build !js

package web

import (
	"fmt"
	"net"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/inspect"
	"github.com/wasmscope/wasmscope/internal/browsertest"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/launch"
)

func (s runningServer) savedFile() string { return s.store.file(s.relay.targets.named.Key) }

func (s runningServer) saved(testing.TB) string {
	text, _ := os.ReadFile(s.savedFile())
	return string(text)
}

// save stores text as an earlier visit would have.
func (s runningServer) save(t testing.TB, text string) {
	t.Helper()
	if err := os.WriteFile(s.savedFile(), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func (s runningServer) breakAt(t testing.TB, location string) {
	t.Helper()
	s.save(t, fmt.Sprintf(`{"version":1,"breakpoints":[{"location":%q}]}`, location))
}

func (s runningServer) waitUntilSaved(t testing.TB, texts ...string) {
	t.Helper()
	browsertest.Until(t, func() error {
		for _, text := range texts {
			if saved := s.saved(t); !strings.Contains(saved, text) {
				return fmt.Errorf("no %s in the saved %s", text, saved)
			}
		}
		return nil
	})
}

const breakpoints = "[data-section=breakpoints] li"

func (p tab) addWatch(expression string) {
	p.t.Helper()
	p.enter("[data-section=watches] input[name=text]", expression)
	p.WaitText(watches, expression)
}

func (p tab) waitBreakpoints(count int, texts ...string) {
	p.t.Helper()
	p.WaitText(breakpoints, texts...)
	p.Wait(fmt.Sprint(browsertest.Find(breakpoints, ""), ".length === ", count))
}

// front switches to the tab, as a click on it would.
func (p tab) front() {
	p.t.Helper()
	p.Call("Page.bringToFront", nil, nil)
}

func TestTabsAndServersKeepEachOthersBreakpoints(t *testing.T) {
	config := target(gameFile(t, "game.mjs"))
	config.SavedFolder = t.TempDir()
	one, other := servePage(t, config), servePage(t, config)
	first := openPage(t, one.URL)
	first.WaitText(console, "final score")
	second := openIn(t, first.browser, other.URL)
	second.WaitText(console, "final score")
	third := openIn(t, first.browser, one.URL)
	third.WaitText(console, "final score")

	for p, name := range map[tab]string{first: "bonus", second: "play", third: "crash"} {
		p.front()
		p.addBreakpoint(name, name)
		p.addWatch(name + "_watch")
	}
	one.waitUntilSaved(t, "bonus_watch", "play_watch", "crash_watch")
	first.front()
	first.reload()
	first.waitBreakpoints(3, "bonus", "play", "crash")
	first.WaitText(watches, "bonus_watch", "play_watch", "crash_watch")

	t.Log("what one removes, a save by another does not bring back")
	first.Hover(breakpoints, "play")
	first.Click(`[aria-label="Remove play"]`, "")
	third.WaitGone(breakpoints, "play")
	second.front()
	second.addBreakpoint("spin", "spin")
	second.waitBreakpoints(3, "bonus", "crash", "spin")
	second.Press("Control+r")
	second.pausedAt("game.c", "BONUS")
}

func TestChangesWhileTheServerIsDownAreKept(t *testing.T) {
	config := target(gameFile(t, "game.mjs"))
	config.SavedFolder = t.TempDir()
	server := servePage(t, config)
	p := openPage(t, server.URL)
	p.WaitText(console, "final score")
	p.addBreakpoint("play", "play")
	server.waitUntilSaved(t, "play")

	server.stop()
	p.addBreakpoint("bonus", "bonus")
	p.addWatch("round * 2")
	p.Hover(breakpoints, "play")
	p.Click(`[aria-label="Remove play"]`, "")
	p.WaitText(banner, "kept in this browser", "--port")
	p.Wait(`Object.values(localStorage).some((text) => text.includes('remove'))`)
	p.Screenshot("page-unsaved")
	p.Call("Page.navigate", cdp.Params{"url": "about:blank"}, nil)

	config.Port = server.listener.Addr().(*net.TCPAddr).Port
	p = openIn(t, p.browser, servePage(t, config).URL)
	p.pausedAt("game.c", "BONUS")
	p.waitBreakpoints(1, "bonus")
	p.WaitText(watches, "round * 2: 2")
	server.waitUntilSaved(t, "bonus", "round * 2")
	p.Wait(`!Object.keys(localStorage).some((key) => key.includes('draft'))`)
}

// testdata/saved/version1.txt is a file that the first release wrote.
func TestTheFirstReleasesFileOpensWholeOnceItIsMended(t *testing.T) {
	whole := string(fixture.Read(t, "testdata/saved/version1.txt"))
	server := servePage(t, target(gameFile(t, "game.mjs")))
	server.save(t, whole[:len(whole)/2])
	p := openPage(t, server.URL)
	p.WaitText(banner, server.savedFile(), "damaged")
	p.WaitText(console, "final score")
	p.addWatch("rounds")
	p.Wait(`Object.values(localStorage).some((text) => text.includes('rounds'))`)
	p.Screenshot("page-damaged")
	if saved := server.saved(t); saved != whole[:len(whole)/2] {
		t.Errorf("the damaged file became %s", saved)
	}

	server.save(t, whole)
	p.WaitGone(banner, "damaged")
	p.waitBreakpoints(5, "match", "if round >= 2", "log round {round}", "hits %4", "gone.c:3")
	p.Wait(`!document.querySelector('[aria-label="Enable match"]').checked`)
	p.Press("Control+r")
	p.pausedAt("game.c", "SCORE")
	p.WaitText(watches, "player->score: 112", "gain + 1: 25", `"é"`, "rounds: 2")
	p.WaitText(console, "round 1")

	before, err := inspect.ParseSaved(whole)
	must(t, err)
	server.waitUntilSaved(t, "rounds", "statement")
	after, err := inspect.ParseSaved(server.saved(t))
	must(t, err)
	if !slices.EqualFunc(before.Breakpoints, after.Breakpoints, func(a, b inspect.SavedBreakpoint) bool { return a.BreakpointSpec == b.BreakpointSpec }) {
		t.Errorf("the breakpoints %v became %v", before.Breakpoints, after.Breakpoints)
	}
}

// copyGame returns a folder with the game, and a function that edits its source with sed and builds it.
func copyGame(t *testing.T, flags string) (string, func(script string)) {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS("testdata/game")))
	rebuild := func(script string) {
		must(t, fixture.Shell(dir, "sed -i '"+script+"' game.c; $CC "+flags+" -nostdlib -Wl,--no-entry,--allow-undefined game.c -o game.wasm", nil))
	}
	rebuild("")
	return dir, rebuild
}

func TestABreakpointFollowsItsStatement(t *testing.T) {
	browser := browsertest.Start(t, launch.ChromeOptions{})
	for program, flags := range map[string]string{"game.html": "-gdwarf-4", "game.mjs": "-gdwarf-5"} {
		dir, rebuild := copyGame(t, flags)
		server := servePage(t, target(dir+"/"+program))
		p := openIn(t, browser, server.URL)
		p.WaitText(console, "final score")
		p.goTo("game.c")
		line := gameLine(t, "game.c", "BONUS")
		restartAt := func(line int, text string) {
			t.Helper()
			p.Press("Control+r")
			p.WaitText(status, fmt.Sprint("game.c:", line))
			p.WaitText(current, text)
			p.WaitText(variables, "round: 1")
			p.waitBreakpoints(1, fmt.Sprint("game.c:", line))
		}
		p.toggleBreakpoint(line)
		server.waitUntilSaved(t, "round * 10")

		t.Log("a statement is put on its line, twice")
		for moved := 1; moved <= 2; moved++ {
			rebuild(`s/^  int extra = /  rounds += 0;\n&/`)
			restartAt(line+moved, "BONUS")
			p.WaitText(breakpoints, fmt.Sprint("followed its statement from line ", line+moved-1))
		}

		t.Log("the source is edited and not built")
		p.Press("F10")
		p.WaitText(current, "return extra")
		must(t, fixture.Shell(dir, `sed -i '1i // A new first line.' game.c`, nil))
		p.Press("Control+r")
		p.WaitText(status, "Paused on breakpoint", fmt.Sprint("game.c:", line+2))

		t.Log("the statement itself is edited, with the page closed")
		rebuild(`s/round \* 10/round * 11/`)
		p.reload()
		p.WaitText(current, "round * 11")
		p.waitBreakpoints(1, fmt.Sprint("game.c:", line+3), "its line has changed", "round * 10")
		p.WaitText(".cm-gutterElement.breakpoint.changed", "")
		p.Screenshot("page-line-changed")
		p.Click(breakpoints+" button", "Keep it here")
		server.waitUntilSaved(t, "round * 11")
		p.WaitGone(breakpoints, "changed")
		server.stop()
	}
}

func TestAnAttachedTabHasAListForEachApp(t *testing.T) {
	one, other, browser := serveFolder(t, gameFile(t, "")), serveFolder(t, gameFile(t, "")), startDebuggee(t)
	game := browser.open(one+"/game.html", "The game")
	p := openPage(t, servePage(t, Config{Launch: launch.Options{Attach: browser.address, Tab: "The game"}}).URL)
	p.WaitText(".file-tree", "")
	p.addBreakpoint("bonus log first app", "first app")
	p.addWatch("first_watch")

	browser.run(game, "location = "+browsertest.Quote(other+"/game.html"))
	p.WaitGone(breakpoints, "")
	p.WaitGone(watches, "")
	p.addBreakpoint("play log second app", "second app")

	t.Log("each list is in place before its app starts")
	browser.run(game, "location = "+browsertest.Quote(one+"/game.html?level=2"))
	p.WaitText(console, "first app")
	p.waitBreakpoints(1, "first app", "4 hits")
	p.WaitText(watches, "first_watch")

	t.Log("an app that changes its own address is the same app when it is reloaded")
	p.addBreakpoint("match", "match")
	browser.run(game, "history.pushState(0, '', '/workers.html'); location.reload()")
	p.WaitText(status, "in match")
	p.waitBreakpoints(2, "first app")
}

func TestNodeProgramsOnOnePortHaveAListEach(t *testing.T) {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS(gameFile(t, ""))))
	must(t, fixture.Shell(dir, "cp game.mjs second.mjs", nil))
	p, port := openPage(t, hostStatically(t).url), "127.0.0.1:0"
	// debug connects to a program, acts, and ends the program.
	debug := func(program string, act func()) {
		printed, node := startScript(t, port, dir+"/"+program)
		defer func() { _, _ = node.Process.Kill(), node.Wait() }()
		port = strings.Split(printed, "/")[2]
		p.reload()
		p.enter("#address", printed)
		act()
	}
	for program, name := range map[string]string{"game.mjs": "bonus", "second.mjs": "play"} {
		debug(program, func() {
			p.WaitText(console, "final score")
			p.addBreakpoint(name, name)
			p.waitBreakpoints(1, name)
			p.Wait(fmt.Sprintf(`Object.entries(localStorage).some(([key, text]) => key.endsWith(%q) && text.includes(%q))`, program, name))
		})
	}
	debug("game.mjs", func() {
		p.WaitText(status, "in bonus")
		p.waitBreakpoints(1, "bonus")
	})
}
