package symbols_test

import (
	"net/url"
	"testing"

	"github.com/wasmscope/wasmscope/symbols"
)

func TestSameOrigin(t *testing.T) {
	const page = "https://app.test/dir/index.html"
	for other, want := range map[string]bool{
		"https://APP.test/a.wasm?b#c":  true,
		"https://user@app.test":        true,
		"http://app.test/":             false,
		"https://app.test:8443/":       false,
		"https://app.test@other.test/": false,
		"https://app.test.other.test/": false,
		"blob:https://app.test/1":      false,
	} {
		if got := symbols.SameOrigin(page, other); got != want {
			t.Errorf("%s: %t", other, got)
		}
	}
	for _, opaque := range []string{"", "file:///a", "wasm://wasm/1"} {
		if symbols.SameOrigin(opaque, opaque) {
			t.Errorf("%q has an origin", opaque)
		}
	}
}

func TestFileURLEscapesAsPackageURLDoes(t *testing.T) {
	for r := range rune(300) {
		path := "/src/a" + string(r) + "b.c"
		if got, want := symbols.FileURL(path), (&url.URL{Scheme: "file", Path: path}).String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
