package extension

import (
	"context"
	"errors"
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/wasmscope/wasmscope/symbols"
)

func TestWhatAModuleMayFetch(t *testing.T) {
	const local, remote = "http://localhost:8000/", "https://shop.example/"
	settings := Settings{
		DebugLocations: []string{"/home/me/symbols/", `C:\builds`},
		PathMaps:       []symbols.PathMap{{From: "/build", To: "file:///home/me/my%20game"}},
	}
	for _, test := range []struct {
		page, module, url string
		cookies           bool
		refusal           error
	}{
		{page: remote, module: remote + "a.wasm", url: remote + "a.debug.wasm", cookies: true},
		{page: remote, module: remote + "a.wasm", url: "https://bank.example/pay"},
		{page: remote, module: remote + "a.wasm", url: "https://shop.example:444/"},
		{page: remote, module: remote + "a.wasm", url: "http://shop.example/"},
		{page: remote, module: remote + "a.wasm", url: "https://shop.example@bank.example/"},
		{page: remote, module: "https://ads.example/a.wasm", url: remote + "checkout"},
		{page: remote, module: "https://bank.example/a.wasm", url: "https://bank.example/pay"},
		{page: remote, module: "wasm://wasm/1234", url: remote + "checkout"},
		{page: "about:blank", module: "about:blank", url: "about:blank", refusal: errScheme},
		{page: local, module: local + "a.wasm", url: "chrome://settings", refusal: errScheme},

		{page: local, module: local + "a.wasm", url: "file:///etc/x"},
		{page: "http://[::1]:80/", module: "wasm://wasm/1234", url: "file:///etc/x"},
		{page: "file:///a.html", module: "file:///a.wasm", url: "file:///etc/x"},
		{page: local, module: remote + "a.wasm", url: "file:///etc/x", refusal: errRemotePage},
		{page: "http://localhost.example/", module: "wasm://wasm/1", url: "file:///etc/x", refusal: errRemotePage},
		{page: "http://notlocalhost/", module: "wasm://wasm/1", url: "file:///etc/x", refusal: errRemotePage},
		{page: remote, module: local + "a.wasm", url: "file:///etc/x", refusal: errRemotePage},
		{page: remote, module: remote, url: "file:///home/me/symbols/a.wasm"},
		{page: remote, module: remote, url: "file:///home/me/my%20game/main.c"},
		{page: remote, module: remote, url: "file:///C:/builds/a.wasm"},
		{page: remote, module: remote, url: "file:///home/me/symbols2/a.wasm", refusal: errRemotePage},
		{page: remote, module: remote, url: "file:///home/me/symbols/%2e%2e/.ssh/id", refusal: errOddPath},
		{page: remote, module: remote, url: `file:///C:/builds/x%5C..%5C..%5Cid`, refusal: errOddPath},
		{page: local, module: local, url: "file://server/share/x", refusal: errOddPath},
		{page: local, module: local, url: "file:////server/share/x", refusal: errOddPath},
	} {
		fetched, sentCookies := false, false
		a := access{Environment: Environment{test.page, true, settings}, moduleURL: test.module}
		a.download = func(cookies bool, _ func(int64, int64)) symbols.Getter {
			return func(context.Context, string, string) (symbols.Response, error) {
				fetched, sentCookies = true, cookies
				return symbols.Response{Status: 200}, nil
			}
		}
		_, err := a.Fetch(t.Context(), test.url)
		if !errors.Is(err, test.refusal) || fetched != (test.refusal == nil) || sentCookies != test.cookies {
			t.Errorf("%+v: fetched %v, cookies %v, error %v", test, fetched, sentCookies, err)
		}
	}
}

// DevTools fetches a web URL with the user's cookies, and Windows logs in to a network share.
func TestNoSourcePathMakesDevToolsUseTheNetwork(t *testing.T) {
	parts := []string{"http:", "https:", "file:", "HTTP:", "/", "//", `\`, `\\`, "host", "C:", "..", "a b", "@", "?", "#", "%", "\n"}
	rapid.Check(t, func(t *rapid.T) {
		path := strings.Join(rapid.SliceOfN(rapid.SampledFrom(parts), 1, 7).Draw(t, "path"), "")
		location := sourceURL(path, rapid.Bool().Draw(t, "asFile"))
		parsed, err := url.Parse(location)
		if err != nil {
			t.Fatal(err)
		}
		local := parsed.Scheme == "file" && parsed.Host == "" && !strings.HasPrefix(strings.ReplaceAll(parsed.Path, `\`, "/"), "//")
		if !local && parsed.Scheme != "wasmscope" {
			t.Fatalf("%q is listed as %s", path, location)
		}
	})
}
