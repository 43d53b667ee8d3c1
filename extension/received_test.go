//go:build !js

package extension_test

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/objfile"
)

func TestDetachedExtensionReadsTheBuildThatThePageGot(t *testing.T) {
	running := buildEditedPost(t)
	site := serve(t, running)
	r := inspect(t, site.URL+"/?module=post.wasm")
	r.toggleBreakpoint("/post.c", postLine(t, "counts"))
	r.openSidebar()
	r.sidebar.WaitText(section("attachment"), "Attached")
	r.activate("[data-action=detach]", "Detach")
	r.waitAttached(r.hidden, false)

	// The module is rebuilt between the page's request and the extension's, which has no referrer.
	old, rebuilt := fixture.Read(t, running, "post.wasm"), fixture.Read(t, buildEditedPost(t, "price", "other"), "post.wasm")
	reloadWith := func(padding int, etags ...string) {
		site.handle("/post.wasm", func(w http.ResponseWriter, request *http.Request) {
			body, etag := old, etags[0]
			if !strings.HasPrefix(request.Referer(), site.URL) {
				body, etag = rebuilt, etags[1]
			}
			w.Header().Set("Content-Type", "application/wasm")
			w.Header().Set("ETag", etag)
			_, _ = w.Write(padded(body, padding))
		})
		r.reload()
	}
	reloadWith(0, "", "")
	r.devtools.WaitText(gutter + ".cm-breakpoint:not(.cm-breakpoint-unbound)")
	r.run(1)
	r.waitScope("price: 34")
	r.resume()

	// DevTools does not keep a body of this size.
	reloadWith(60<<20, `"old"`, `"new"`)
	r.sidebar.WaitText(section("banner"), "may have been rebuilt")
	r.activate("[data-action=attach]", "Attach")
	r.sidebar.WaitGone(section("banner"), "may have been rebuilt")
	r.page.Wait("window.run")
	// DevTools gives no sign once it has set its breakpoint anew.
	r.page.Eval("setInterval(() => run(1), 200)", nil)
	r.waitScope("price: 34")
}

// Both builds have the same size and code, and are too large to be simply taken from the page.
func TestALargeModuleIsKeptOverAReloadOnlyIfItsFileIsTheSame(t *testing.T) {
	dir, hour := t.TempDir(), 0
	publish := func(variable string) {
		path := filepath.Join(dir, "post.wasm")
		must(t, os.WriteFile(path, padded(fixture.Read(t, buildEditedPost(t, "price", variable), "post.wasm"), 17<<20), 0o600))
		hour++
		must(t, os.Chtimes(path, time.Time{}, time.Date(2020, 1, 1, hour, 0, 0, 0, time.UTC)))
	}
	publish("price")
	must(t, os.WriteFile(filepath.Join(dir, "post.c"), fixture.Read(t, "testdata/c/post.c"), 0o600))
	site := serve(t, dir)
	r := inspect(t, site.URL+"/?module=post.wasm")
	r.toggleBreakpoint("/post.c", postLine(t, "counts"))
	for _, variable := range []string{"price", "other"} {
		if variable != "price" {
			publish(variable)
		}
		r.load("")
		r.run(1)
		r.waitScope(variable + ": 34")
		r.resume()
	}
	r.checkNoErrors()
}

// padded adds a custom section of zeros to a module.
func padded(module []byte, size int) []byte {
	const customSection = 0
	return slices.Concat(module, objfile.AppendVector([]byte{customSection}, append(objfile.AppendVector(nil, []byte("filler")), make([]byte, size)...)))
}
