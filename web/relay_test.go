//go:build !js

package web

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/gorilla/websocket"
	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/internal/browsertest"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/launch"
	"github.com/wasmscope/wasmscope/web/page"
)

// socket is a connection to the relay, as the page makes it.
type socket struct{ *websocket.Conn }

func dialFrom(ctx context.Context, origin, address string) (socket, error) {
	conn, response, err := websocket.DefaultDialer.DialContext(ctx, address, http.Header{"Origin": {origin}})
	if response != nil {
		_ = response.Body.Close()
	}
	return socket{conn}, err
}

func (s socket) Send(message []byte) error { return s.WriteMessage(websocket.TextMessage, message) }

func (s socket) Receive() ([]byte, error) {
	_, message, err := s.ReadMessage()
	return message, err
}

func (s runningServer) relayURL(id string) string {
	return "ws" + strings.TrimPrefix(s.URL, "http") + "relay?target=" + url.QueryEscape(id)
}

func (s runningServer) dial(t *testing.T, id string) (socket, page.Greeting) {
	t.Helper()
	conn, err := dialFrom(t.Context(), s.origin(), s.relayURL(id))
	must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	var greeting page.Greeting
	must(t, conn.ReadJSON(&greeting))
	return conn, greeting
}

// farewell reads to the connection's end.
func (s socket) farewell() string {
	var last page.Farewell
	for s.ReadJSON(&last) == nil {
	}
	return last.Reason
}

func isRefusal(err error) bool {
	refusal, ok := errors.AsType[*cdp.Error](err)
	return ok && strings.Contains(refusal.Message, "wasmscope relays only")
}

// waitUntilGone waits until nothing serves a launched page, which is closed after its browser.
func waitUntilGone(t *testing.T, target debugger.Target) {
	t.Helper()
	address, _ := url.Parse(target.URL)
	browsertest.Until(t, func() error {
		conn, err := net.Dial("tcp", address.Host)
		if err != nil {
			return nil
		}
		return errors.Join(errors.New("the target still runs"), conn.Close())
	})
}

func TestRelayKeepsToALaunchedTarget(t *testing.T) {
	server := serve(t, target(gameFile(t, "game.html")))
	for _, origin := range []string{"", "null", serve(t, Config{}).origin()} {
		if _, err := dialFrom(t.Context(), origin, server.relayURL("program")); !errors.Is(err, websocket.ErrBadHandshake) {
			t.Errorf("from the origin %q: %v", origin, err)
		}
	}
	socket, greeting := server.dial(t, "program")
	conn, launched := cdp.NewConn(socket), greeting.Description
	var tab struct{ SessionID cdp.SessionID }
	must(t, conn.Call(t.Context(), "", "Target.attachToTarget", cdp.Params{"targetId": launched.TabID, "flatten": true}, &tab))
	must(t, conn.Call(t.Context(), tab.SessionID, "Page.navigate", cdp.Params{"url": launched.URL}, nil))

	private := pathURL(t, t.TempDir())
	for _, session := range []cdp.SessionID{"", tab.SessionID} {
		for method, params := range map[string]cdp.Params{
			"Page.navigate": {"url": private, "URL": launched.URL}, "Target.createTarget": {"url": "about:blank"},
			"Target.attachToTarget": {"targetId": "another"}, "Target.attachToBrowserTarget": nil, "Target.getTargets": nil,
			"Storage.getCookies": nil, "Browser.getVersion": nil, "DOM.getDocument": nil,
		} {
			if err := conn.Call(t.Context(), session, method, params, nil); !isRefusal(err) {
				t.Errorf("%s in session %q: %v", method, session, err)
			}
		}
	}

	// The debugged page is on another origin, and gets nothing even if it has learnt the token.
	var result struct{ Result struct{ Value string } }
	must(t, conn.Call(t.Context(), tab.SessionID, "Runtime.evaluate", cdp.Params{"awaitPromise": true, "expression": fmt.Sprintf(`Promise.all([
		fetch(location.href).then(() => 'own'),
		fetch(%[1]q).then(() => 'read', () => 'refused'),
		fetch(%[1]q, { mode: 'no-cors' }).then(() => 'read', () => 'refused'),
		new Promise((done) => Object.assign(new WebSocket(%[2]q), { onopen: () => done('open'), onerror: () => done('refused') })),
	]).then(String)`, server.URL+"server.json", server.relayURL("program"))}, &result))
	if result.Result.Value != "own,refused,refused,refused" {
		t.Errorf("the debugged page got %q", result.Result.Value)
	}

	must(t, conn.Close())
	waitUntilGone(t, launched)
}

func TestRelayKeepsToTheChosenTab(t *testing.T) {
	site, browser := serveFolder(t, gameFile(t, "")), startDebuggee(t)
	address, chosen, other := browser.address, browser.open(site+"/game.html", "game.html"), browser.open(site+"/rules.h", "rules.h")
	server := serve(t, Config{Launch: launch.Options{Attach: address, Tab: "game.html"}})

	var offered []page.Target
	must(t, json.Unmarshal([]byte(get(t, server.URL+"targets").body), &offered))
	if len(offered) != 1 || offered[0].ID != chosen {
		t.Errorf("it offers %+v", offered)
	}
	for _, id := range []string{other, "ws://" + address + "/devtools/page/" + other, ""} {
		if _, greeting := server.dial(t, id); !strings.Contains(greeting.Error, "no such target") {
			t.Errorf("%q: %+v", id, greeting)
		}
	}
	socket, _ := server.dial(t, chosen)
	conn := cdp.NewConn(socket)
	must(t, conn.Call(t.Context(), "", "Runtime.enable", nil, nil))
	for method, params := range map[string]cdp.Params{"Target.attachToTarget": {"targetId": other}, "Page.navigate": {"url": ""}} {
		if err := conn.Call(t.Context(), "", method, params, nil); !isRefusal(err) {
			t.Errorf("%s: %v", method, err)
		}
	}
	if got := server.read(t, "fetch", site+"/rules.h"); !strings.Contains(got.body, "doubled") {
		t.Errorf("a source on the tab's origin: %+v", got)
	}
}

// A command that the debugger learns to send must not be refused only when it runs in the page.
func TestRelayPassesWhatTheDebuggerSends(t *testing.T) {
	sent := regexp.MustCompile(`\.(?:start|call|leave)\([^"\n]*"(\w+\.\w+)"`)
	found := 0
	for _, name := range filesUnder(t, "../debugger") {
		if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			continue
		}
		for _, match := range sent.FindAllStringSubmatch(string(fixture.Read(t, "../debugger", name)), -1) {
			c := command{Method: match[1], Params: map[string]json.RawMessage{"url": []byte(`"own"`)}}
			if found++; !c.staysWithin(debugger.Target{URL: "own"}) {
				t.Errorf("%s sends %s", name, c.Method)
			}
		}
	}
	if found == 0 {
		t.Error("no commands were found")
	}
}

func TestANewConnectionTakesOverAndStoppingLeavesNothing(t *testing.T) {
	server := serve(t, Config{})
	first, firstGreeting := server.dial(t, "example")
	second, secondGreeting := server.dial(t, "example")
	if reason := first.farewell(); reason != errReplaced.Reason {
		t.Errorf("the first connection was told %q", reason)
	}
	waitUntilGone(t, firstGreeting.Description)

	server.stop()
	if reason := second.farewell(); reason != "" {
		t.Errorf("the second was told %q, and would not try again", reason)
	}
	waitUntilGone(t, secondGreeting.Description)
	if _, err := os.Stat(server.relay.targets.example); !os.IsNotExist(err) {
		t.Errorf("the example's folder: %v", err)
	}
}

func TestAMessageThatIsNoCommandEndsTheConnection(t *testing.T) {
	server := serve(t, Config{})
	socket, greeting := server.dial(t, "example")
	must(t, socket.Send([]byte(`{"id": "one"`)))
	socket.farewell()
	waitUntilGone(t, greeting.Description)
}
