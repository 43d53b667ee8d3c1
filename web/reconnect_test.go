//go:build !js

package web

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/internal/browsertest"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/launch"
)

func (p tab) reload() {
	p.t.Helper()
	p.Eval("globalThis.stale = true", nil)
	p.Call("Page.reload", nil, nil)
	p.Wait("!globalThis.stale")
}

// cut drops the page's connection, as a network would.
func (s runningServer) cut() {
	s.relay.mu.Lock()
	defer s.relay.mu.Unlock()
	s.relay.end(errors.New("cut"))
}

func TestBreakpointsAndWatchesSurviveReloads(t *testing.T) {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS(gameFile(t, ""))))
	build := "$CC -g -nostdlib -Wl,--no-entry,--allow-undefined game.c -o game.wasm"
	must(t, fixture.Shell(dir, build, nil))
	config := target(dir + "/game.html")
	config.SavedFolder = t.TempDir()
	server := servePage(t, config)

	p := openPage(t, server.URL)
	p.WaitText(console, "final score")
	p.addBreakpoint(fmt.Sprintf("game.c:%d if round == 2", gameLine(t, "game.c", "SCORE")), "round == 2")
	p.enter("[data-section=watches] input", "gain + 1")
	server.waitUntilSaved(t, `{"version":1,"watches":["gain + 1"]`)
	p.reload()
	p.pausedAt("game.c", "SCORE")
	p.WaitText(watches, "gain + 1: 25")

	// The program is rebuilt and reloaded.
	must(t, fixture.Shell(dir, "sed -i 's/round \\* 10/round * 50/' game.c; "+build, nil))
	p.Press("Control+r")
	p.WaitText(watches, "gain + 1: 105")
	p.WaitText(".cm-line", "round * 50")

	// The connection drops during the pause, and comes back by itself.
	p.Press("F10")
	p.WaitText(current, "return gain")
	server.cut()
	p.pausedAt("game.c", "SCORE")
	p.WaitGone(banner, "")

	// The server stops, and another starts on its port. What is changed meanwhile is not lost.
	server.stop()
	p.WaitText(banner, "server does not answer", "Reconnecting")
	p.WaitText(status, "Disconnected")
	p.WaitGone(current, "")
	p.Screenshot("page-disconnected")
	p.enter("[data-section=watches] input", "gain + 2")
	p.WaitText(banner, "kept in this browser")
	config.Port = server.listener.Addr().(*net.TCPAddr).Port
	server = servePage(t, config)
	p.WaitText(banner, "was started again", "open the one that it printed")
	p.WaitGone(banner, "Reconnecting")
	p.enter("[data-section=watches] input", "gain + 3")
	p.WaitText(watches, "gain + 3")
	p.Wait(`Object.values(localStorage).some((drafts) => drafts.includes('gain + 3'))`)
	p.Screenshot("page-new-server")
	p.reload()
	p.WaitText("body", "Open the whole address", "printed last")
	p.Call("Page.navigate", cdp.Params{"url": server.URL}, nil)
	p.WaitText(watches, "gain + 1: 105", "gain + 2: 106", "gain + 3: 107")
	server.waitUntilSaved(t, "gain + 3")

	// A second tab takes over, and the first does not fight for it.
	second := openIn(t, p.browser, server.URL)
	second.pausedAt("game.c", "SCORE")
	p.WaitText(banner, "another tab", "Start again")
}

func TestANewerSavedFormatIsLeftAlone(t *testing.T) {
	const newer = `{"version":99,"breakpoints":{"shape":"unknown"}}`
	server := servePage(t, target(gameFile(t, "game.html")))
	server.save(t, newer)
	p := openPage(t, server.URL)
	p.WaitText(banner, "newer wasmscope")
	p.WaitText(console, "final score")
	p.addBreakpoint("bonus", "bonus")
	p.Press("Control+r")
	p.pausedAt("game.c", "BONUS")
	if saved := server.saved(t); saved != newer {
		t.Errorf("it became %s", saved)
	}
}

func TestAttachPickATabAndLeaveItRunning(t *testing.T) {
	site, browser := serveFolder(t, gameFile(t, "")), startDebuggee(t)
	game := browser.open(site+"/game.html", "The game")
	server := servePage(t, Config{Launch: launch.Options{Attach: browser.address}})
	p := openPage(t, server.URL)
	p.WaitText(".card", "about:blank", "The game")
	p.Screenshot("page-tabs")
	p.Click(".card", "The game")
	p.goTo("game.c")
	p.addBreakpoint("bonus", "bonus")
	p.WaitText(".cm-gutterElement.breakpoint:not(.inactive)", "")
	browser.run(game, "document.title = 'scored ' + game.match(1)")
	p.pausedAt("game.c", "BONUS")

	// The relay dies during the pause: the tab must not stay frozen.
	server.cut()
	browsertest.Until(t, func() error {
		_, err := launch.FindTab(t.Context(), browser.address, "scored 112")
		return err
	})
	p.WaitText(status, "Running")

	// A tab that is closed and opened again is found by its address.
	browser.run(game, "window.close()")
	p.WaitText(banner, "has been closed", "connects when it is open again")
	browser.open(site+"/game.html", "The game")
	p.WaitGone(banner, "")
	p.Press("Control+r")
	p.pausedAt("game.c", "BONUS")
}

// killAt ends the launched browser, or the server, once reach has returned.
func killAt(t *testing.T, config Config, reach func(tab)) {
	browser := browsertest.Start(t, launch.ChromeOptions{})
	for _, victim := range []string{"browser", "server"} {
		server := servePage(t, config)
		server.breakAt(t, "spin")
		launched := server.relay.targets.ready
		p := openIn(t, browser, server.URL)
		reach(p)
		if victim == "server" {
			server.stop()
			p.WaitText(banner, "server does not answer")
		} else {
			process, err := os.FindProcess(launched.Chrome.PID())
			must(t, err)
			must(t, process.Kill())
			p.WaitText(banner, "closed, or has crashed", "Start again")
			p.Screenshot("page-killed")
		}
		p.WaitGone(current, "")
		p.WaitGone(".progress progress", "")
		<-launched.Done()
		if victim == "browser" {
			p.Click(banner+" button", "Start again")
			p.WaitGone(banner, "")
			p.WaitText(threads, "main")
			server.stop()
		}
	}
}

func TestKilledDuringAPause(t *testing.T) {
	killAt(t, target(gameFile(t, "spin.html")), func(p tab) { p.pausedAt("game.c", "SPIN") })
}

func TestKilledDuringAStep(t *testing.T) {
	killAt(t, target(gameFile(t, "spin.html")), func(p tab) {
		p.pausedAt("game.c", "SPIN")
		p.Click("[data-section=breakpoints] input[type=checkbox]", "")
		p.WaitText(".cm-gutterElement.inactive", "")
		p.Press("Shift+F11") // It never returns.
		p.WaitText(status, "Stepping")
	})
}

func TestKilledDuringALoad(t *testing.T) {
	asked := make(chan struct{}, 10)
	stalling := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		asked <- struct{}{}
		<-r.Context().Done()
	}))
	t.Cleanup(stalling.Close)
	config := target(gameFile(t, "game.html"))
	config.Search.Debug = []string{stalling.URL + "/game.debug.wasm"}
	killAt(t, config, func(p tab) {
		p.WaitText(".progress", "game.wasm")
		<-asked
	})
}
