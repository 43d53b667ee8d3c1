//go:build !js

package extension_test

import (
	"net/http"
	"strings"
	"testing"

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
		const customSection = 0
		filler := objfile.AppendVector([]byte{customSection}, append(objfile.AppendVector(nil, []byte("filler")), make([]byte, padding)...))
		site.handle("/post.wasm", func(w http.ResponseWriter, request *http.Request) {
			body, etag := old, etags[0]
			if !strings.HasPrefix(request.Referer(), site.URL) {
				body, etag = rebuilt, etags[1]
			}
			w.Header().Set("Content-Type", "application/wasm")
			w.Header().Set("ETag", etag)
			_, _ = w.Write(append(body[:len(body):len(body)], filler...))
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
