//go:build !js

package web

import (
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/symbols"
	"github.com/wasmscope/wasmscope/web/page"
)

type answer struct {
	status int
	header http.Header
	body   string
}

// request takes headers as names and values in turn, and follows no redirect.
func request(t testing.TB, method, address, body string, headers ...string) answer {
	t.Helper()
	r, err := http.NewRequest(method, address, strings.NewReader(body))
	must(t, err)
	for i := 0; i < len(headers); i += 2 {
		if r.Header.Set(headers[i], headers[i+1]); headers[i] == "Host" {
			r.Host = headers[i+1]
		}
	}
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(r)
	must(t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	must(t, err)
	return answer{response.StatusCode, response.Header, string(text)}
}

func get(t testing.TB, address string, headers ...string) answer {
	t.Helper()
	return request(t, http.MethodGet, address, "", headers...)
}

func (s runningServer) address() *url.URL {
	address, _ := url.Parse(s.URL)
	return address
}

func (s runningServer) origin() string { return symbols.Origin(s.URL) }

var everyRoute = []string{"", "index.html", "server.json", "targets", "relay", "file", "list", "fetch", "saved"}

func TestListensOnLoopbackOnly(t *testing.T) {
	if address := serve(t, Config{}).listener.Addr().(*net.TCPAddr); !address.IP.IsLoopback() {
		t.Errorf("it listens on %v", address)
	}
}

func TestEveryRouteNeedsThisRunsToken(t *testing.T) {
	server, other := serve(t, Config{}), serve(t, Config{})
	if got := get(t, server.URL); got.body != "the page" {
		t.Fatalf("with the token: %+v", got)
	}
	token := strings.Trim(server.address().Path, "/")
	if len(token) < 26 {
		t.Errorf("the token %q is short", token)
	}
	for _, prefix := range []string{"/", other.address().Path, "/" + token[:len(token)-1] + "/", "/" + token + "x/", "/x/../" + token + "/"} {
		for _, route := range everyRoute {
			if got := get(t, server.origin()+prefix+route); got.status != http.StatusForbidden || strings.Contains(got.body, token) {
				t.Errorf("%s%s: %+v", prefix, route, got)
			}
		}
	}
	if got := get(t, strings.TrimSuffix(server.URL, "/")); got.header.Get("Location") != server.address().Path {
		t.Errorf("an address pasted without its last slash: %+v", got)
	}
}

func TestHostAndOriginAreChecked(t *testing.T) {
	server, debugged := serve(t, Config{}), serve(t, Config{})
	port := server.address().Port()
	for _, headers := range [][]string{
		{"Host", "rebound.invalid:" + port},
		{"Host", "localhost.invalid:" + port},
		{"Host", debugged.address().Host},
		{"Origin", debugged.origin()},
		{"Origin", "null"},
		{"Origin", "https://" + server.address().Host},
		{"Sec-Fetch-Site", "same-site"},
		{"Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "iframe"},
		{"Sec-Fetch-Site", "same-site", "Sec-Fetch-Dest", "document"},
	} {
		for _, route := range everyRoute {
			if got := get(t, server.URL+route, headers...); got.status != http.StatusForbidden {
				t.Errorf("%q with %q: %+v", route, headers, got)
			}
		}
	}
	clicked := []string{"Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "document", "Sec-Fetch-User", "?1"}
	for _, headers := range [][]string{{"Host", "localhost:" + port}, {"Origin", server.origin()}, {"Sec-Fetch-Site", "none"}, clicked} {
		if got := get(t, server.URL, headers...); got.status != http.StatusOK {
			t.Errorf("with %q: %+v", headers, got)
		}
	}
	if got := get(t, server.URL+"server.json", clicked...); got.status != http.StatusForbidden {
		t.Errorf("a link to anything but the page: %+v", got)
	}
}

func TestTheTokenCannotLeak(t *testing.T) {
	header := get(t, serve(t, Config{}).URL).header
	if header.Get("Referrer-Policy") != "no-referrer" || header.Get("Set-Cookie") != "" || header.Get("Access-Control-Allow-Origin") != "" ||
		!strings.Contains(header.Get("Content-Security-Policy"), "frame-ancestors 'none'") {
		t.Errorf("the page's headers are %v", header)
	}
}

func TestTheAddressOnACommandLineWorksOnce(t *testing.T) {
	server := serve(t, Config{})
	if got := get(t, server.OneTimeURL); got.header.Get("Location") != server.address().Path {
		t.Errorf("the first time: %+v", got)
	}
	if got := get(t, server.OneTimeURL); got.status != http.StatusForbidden {
		t.Errorf("the second time: %+v", got)
	}
}

func TestATakenPortIsAnError(t *testing.T) {
	port := serve(t, Config{}).listener.Addr().(*net.TCPAddr).Port
	if _, err := Listen(t.Context(), Config{Port: port}); err == nil || !strings.Contains(err.Error(), "--port") {
		t.Errorf("got %v", err)
	}
}

func TestSavedStateStaysInItsFolder(t *testing.T) {
	parent := t.TempDir()
	server := serve(t, Config{SavedFolder: parent + "/saved"})
	swap := func(expected, next string) string {
		body, _ := json.Marshal(page.SwapRequest{Key: "../escaped", Expected: expected, Next: next})
		return request(t, http.MethodPost, server.URL+"saved", string(body)).body
	}
	swap("", "kept")
	swap("kept", strings.Repeat("x", maxSwapBytes))
	swap("something else", "overwritten")
	if got := swap("", ""); !strings.Contains(got, `"held":"kept"`) {
		t.Errorf("after saving: %s", got)
	}
	if files := filesUnder(t, parent); len(files) != 2 || !strings.HasPrefix(files[0], "saved/") || files[1] != "saved/lock" {
		t.Errorf("it wrote %q", files)
	}
}
