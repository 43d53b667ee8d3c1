//go:build !js

package web

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/internal/browsertest"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/launch"
)

func TestTheChosenTabSurvivesAReloadAndCanBeLetGo(t *testing.T) {
	site, browser := serveFolder(t, gameFile(t, "")), startDebuggee(t)
	server := servePage(t, Config{Launch: launch.Options{Attach: browser.address}})
	game := browser.open(site+"/game.html", "The game") // The server has found only the blank tab.
	p := openPage(t, server.URL)
	p.WaitText(".target", "about:blank")
	p.Click(".target", "")
	p.Click(".card", "The game")
	p.WaitText(".file-tree", "game.c")
	p.reload()
	p.WaitText(".target", "The game")
	p.WaitText(".file-tree", "game.c")

	p.addBreakpoint("bonus", "bonus")
	p.goTo("game.c")
	p.WaitText(".cm-gutterElement.breakpoint:not(.inactive)", "")
	browser.run(game, "document.title = 'scored ' + game.match(1)")
	p.pausedAt("game.c", "BONUS")
	p.Click(".target", "")
	p.WaitText("#connection", "The game", "Paused", "run on")
	p.Screenshot("page-connection")
	p.Click("#connection button", "Disconnect")
	p.WaitGone("#connection", "")
	browsertest.Until(t, func() error {
		_, err := launch.FindTab(t.Context(), browser.address, "scored 112")
		return err
	})
	p.WaitGone(banner, "")
}

// startNode starts the game as a user would, and returns the address that Node prints.
func startNode(t testing.TB, hostAndPort string) (address string, node *exec.Cmd) {
	return startScript(t, hostAndPort, gameFile(t, "game.mjs"))
}

func startScript(t testing.TB, hostAndPort, script string) (address string, node *exec.Cmd) {
	node = exec.CommandContext(t.Context(), "node", "--inspect-brk="+hostAndPort, script)
	messages, err := node.StderrPipe()
	must(t, err)
	must(t, node.Start())
	t.Cleanup(func() { _ = node.Wait() })
	printed, err := bufio.NewReader(messages).ReadString('\n')
	must(t, err)
	go func() { _, _ = io.Copy(io.Discard, messages) }()
	return strings.TrimSpace(printed), node
}

func TestTheAttachedNodeEndsAndStartsAgain(t *testing.T) {
	printed, node := startNode(t, "127.0.0.1:0")
	address := strings.Split(printed, "/")[2]
	config := Config{Launch: launch.Options{Attach: address}}
	config.Search.Folders = []string{folderURL(t, gameFile(t, ""))}
	server := servePage(t, config)
	server.breakAt(t, fmt.Sprint("game.c:", gameLine(t, "game.c", "REPORT")))
	p := openPage(t, server.URL)
	p.pausedAt("game.c", "REPORT")
	p.Press("Control+r")
	p.WaitText(banner, "did not start this Node")
	p.WaitGone(console, "restarted")
	p.Click(banner+" button", "Dismiss")

	for _, end := range []func(){func() { p.Press("F8") }, func() { must(t, node.Process.Kill()) }} {
		end()
		_ = node.Wait()
		p.WaitText(status, "Ended")
		p.WaitText(banner, "The Node process has ended")
		p.WaitGone(banner, "dial")
		p.Screenshot("page-node-ended")
		_, node = startNode(t, address)
		p.pausedAt("game.c", "REPORT")
		p.WaitGone(banner, "")
		p.WaitText(console, "has started again")
	}
}

func TestAnAppInTheStaticSitesFolderIsListed(t *testing.T) {
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServer(http.Dir(browsertest.Bundle(t, "web"))))
	mux.Handle("/app/", http.StripPrefix("/app/", http.FileServer(http.Dir(gameFile(t, "")))))
	site := httptest.NewServer(mux)
	t.Cleanup(site.Close)
	browser := startDebuggee(t, "--remote-allow-origins="+site.URL)
	browser.open(site.URL+"/app/game.html", "The game")
	browser.open(site.URL+"/?itself", "wasmscope")
	p := openPage(t, site.URL+"/")
	p.enter("#address", browser.WebSocketURL)
	p.WaitText("#connect .card", "The game")
	p.WaitGone("#connect .card", "itself")
}

func TestAnIdlePageSaysSoAndOffersARestart(t *testing.T) {
	dir := fixture.BuildFiles(t, map[string]string{
		"main.c": "#include <stdio.h>\nint main(void) {\n  puts(\"all done\");\n  return 0;\n}\n",
	}, "emcc -g main.c -o main.html")
	p := openPage(t, servePage(t, target(dir+"/main.html")).URL)
	p.WaitText(console, "all done")
	p.toggleBreakpoint(3)
	p.WaitText(".cm-gutterElement.breakpoint:not(.inactive)", "3")
	p.Press("F8")
	p.WaitText(status, "Idle", "No code is running")
	p.Screenshot("page-idle")
	p.Click(status+" button", "Restart")
	p.WaitText(status, "Paused on breakpoint", "main.c:3")
}

func TestADoubleClickOnTheExample(t *testing.T) {
	p := openPage(t, servePage(t, Config{}).URL)
	p.WaitText(".card", "Try the example")
	p.Eval("for (const click of [1, 2]) document.querySelector('.card').click()", nil)
	p.WaitText(status, "Paused on breakpoint")
	if problems := p.Texts(banner); len(problems) > 0 {
		t.Errorf("the page says %q", problems)
	}
}
