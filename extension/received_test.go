//go:build !js

package extension_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/wasmscope/wasmscope/internal/browsertest"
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

// The breakpoint is in code that runs at once, and each build has it at another offset.
func TestALargeModuleWaitsAtStartUpOnlyAfterARebuild(t *testing.T) {
	site := serve(t, "testdata/c")
	var rest sync.RWMutex // held while the page may not have the module's body
	var requests atomic.Int32
	publish := func(hour int, edits ...string) {
		module := padded(fixture.Read(t, buildEditedPost(t, edits...), "post.wasm"), 17<<20)
		site.handle("/post.wasm", func(w http.ResponseWriter, _ *http.Request) {
			requests.Add(1)
			w.Header().Set("Content-Type", "application/wasm")
			w.Header().Set("Content-Length", strconv.Itoa(len(module)))
			w.Header().Set("Last-Modified", time.Date(2020, 1, 1, hour, 0, 0, 0, time.UTC).Format(http.TimeFormat))
			_ = http.NewResponseController(w).Flush()
			rest.RLock()
			defer rest.RUnlock()
			_, _ = w.Write(module)
		})
	}
	publish(0)
	r := inspect(t, site.URL+"/?module=post.wasm&start")
	line := postLine(t, "returns price")
	r.toggleBreakpoint("/post.c", line)
	r.hidden.Eval(`chrome.debugger.onEvent.addListener((_, method, params) => window.holds += params.reason === 'instrumentation');
		const send = chrome.debugger.sendCommand.bind(chrome.debugger);
		chrome.debugger.sendCommand = (...args) => send(...args).finally(() => window.exempt ||= /post/.test(args[2]?.patterns))`, nil)

	for hour, price := range []string{"34", "34", "1034", "1034", "34"} {
		wantHolds, wantRequests := 0, int32(1)
		if hour == 2 || hour == 4 {
			wantHolds, wantRequests = 1, 2
			publish(hour, "ledger[249] = price;", map[int]string{2: "ledger[1] = ledger[2] = price += 1000;", 4: "ledger[1] = price;"}[hour])
		}
		r.hidden.Eval("window.holds = 0; window.exempt = false", nil)
		requests.Store(0)
		if hour == 1 || hour == 4 {
			keepBusy(r.devtools) // The response then comes before DevTools has let go of the last page's module.
		}
		func() {
			rest.Lock()
			defer rest.Unlock()
			if r.reload(); wantHolds == 0 {
				r.hidden.Wait("exempt")
			}
			browsertest.Until(t, func() error {
				if got := requests.Load(); got != wantRequests {
					return fmt.Errorf("reload %d made %d requests before the page had the module", hour, got)
				}
				return nil
			})
		}()
		r.waitPaused("ship", "post.c", line)
		r.waitScope("price: " + price)
		var holds int
		if r.hidden.Eval("holds", &holds); holds != wantHolds || requests.Load() != wantRequests {
			t.Errorf("reload %d took %d holds and %d requests", hour, holds, requests.Load())
		}
		r.resume()
		r.page.Wait("window.run")
	}
	r.checkNoErrors()
}

// padded adds a custom section of zeros to a module.
func padded(module []byte, size int) []byte {
	const customSection = 0
	return slices.Concat(module, objfile.AppendVector([]byte{customSection}, append(objfile.AppendVector(nil, []byte("filler")), make([]byte, size)...)))
}
