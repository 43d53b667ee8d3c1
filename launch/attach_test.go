//go:build !js

package launch

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/objfile"
)

func TestTabIsChosenByIDOrText(t *testing.T) {
	listing := `[
		{"id": "A", "type": "page", "title": "Game", "url": "http://localhost/game", "webSocketDebuggerUrl": "ws://other.test:1/devtools/page/A"},
		{"id": "B", "type": "page", "title": "Editor", "url": "http://localhost/game/editor"},
		{"id": "C", "type": "page", "title": "DevTools", "url": "devtools://devtools/game"},
		{"id": "D", "type": "worker", "url": "http://localhost/game/worker.js"}]`
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, listing) }))
	defer server.Close()
	address := server.Listener.Addr().String()
	for choice, want := range map[string]string{
		"B": "B", "EDITOR": "B", "http://localhost/game": "A",
		"": "there are several tabs", "game": "there are several tabs", "worker": "no tab matches",
	} {
		tab, err := FindTab(t.Context(), server.URL+"/", choice)
		if tab.ID != want && (err == nil || !strings.HasPrefix(err.Error(), want) || !strings.Contains(err.Error(), "/game/editor")) {
			t.Errorf("%q gave %q, %v", choice, tab.ID, err)
		}
	}
	if found, _ := findTarget(t.Context(), address, "A"); found.socketURL(address) != "ws://"+address+"/devtools/page/A" {
		t.Errorf("the socket is %s", found.socketURL(address))
	}
	listing = "<html>"
	if _, err := ListTabs(t.Context(), address); err == nil || !strings.Contains(err.Error(), "--remote-debugging-port") {
		t.Errorf("a web server gave %v", err)
	}
}

func TestInvokeArgumentsAreChecked(t *testing.T) {
	for _, test := range []struct {
		valueType  objfile.ValueType
		text, want string
	}{
		{objfile.I32, "-2147483648", "-2147483648"},
		{objfile.I32, "0xffffffff", "4294967295"},
		{objfile.I32, "010", "10"},
		{objfile.I32, "-2147483649", ""},
		{objfile.I32, "4294967296", ""},
		{objfile.I64, "18446744073709551615", "18446744073709551615"},
		{objfile.F64, "-inf", "-Infinity"},
		{objfile.F32, "1e-3", "0.001"},
		{objfile.F32, "one", ""},
		{objfile.V128, "1", ""},
	} {
		if got, ok := parseValue(test.valueType, test.text); ok != (test.want != "") || ok && got != test.want {
			t.Errorf("%v %s gave %q, %v", test.valueType, test.text, got, ok)
		}
	}
}
