package debugger

import (
	"context"
	"encoding/hex"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/wasmscope/wasmscope/debugger/internal/backend"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

// This file decides where a script's module comes from: the cache, a URL, or the backend. A URL may serve
// another build by now, even one of the same size, so its bytes count only once they are shown to be those that run.

const (
	// maxTransferred is the size up to which a module is simply taken from the backend, at some 30 MB a second.
	// A larger one is digested where it runs, and compared with the file at its URL.
	maxTransferred = 16 << 20
	// busyPatience is how long to wait for a thread that answers questions only when it is idle or paused.
	busyPatience = 2 * time.Second
	// digestRate is the bytes a second that even a slow computer digests.
	digestRate = 100 << 20
)

// open returns the script's module, with one more user.
func (sc *script) open() (*Module, error) {
	s := sc.thread.session
	cache := s.options.Modules
	digests := sync.OnceValue(sc.digests)
	known := cache.acquire(func(m *Module) bool {
		// Reading a large module once for each worker would take minutes.
		return sc.fits(m.wasm) && (sc.BuildID != "" || cache.seenOnThisPage(m) && len(digests()) > 0 && slices.Contains(digests(), m.digest()))
	})
	if known != nil {
		return known.await(sc.ctx)
	}
	s.events.push(Loading{sc.URL, sc.Size})
	data, ok := sc.fetchIfRunning(digests)
	if !ok {
		var err error
		if data, err = sc.engine.Bytes(sc.ctx); err != nil {
			return nil, err
		}
	}
	return cache.open(sc.ctx, data, sc.URL, sc.PageURL, sc.startTime())
}

// digests returns none for a module that is small enough to transfer, or whose thread stays busy.
func (sc *script) digests() []string {
	if sc.Size <= maxTransferred {
		return nil
	}
	ctx, cancel := context.WithTimeout(sc.ctx, busyPatience+time.Duration(sc.Size/digestRate)*time.Second)
	defer cancel()
	return sc.engine.Digests(ctx)
}

// startTime returns a function that says when the script's program began, or else when the script was first seen.
func (sc *script) startTime() func() time.Time {
	seen := time.Now()
	return func() time.Time {
		ctx, cancel := context.WithTimeout(sc.ctx, busyPatience)
		defer cancel()
		if started, err := sc.engine.Started(ctx); err == nil {
			return started
		}
		return seen
	}
}

func (sc *script) fetchable() bool { return strings.HasPrefix(sc.URL, "http") }

// sourceURL returns the URL that should give the script's bytes, or "".
func (sc *script) sourceURL() string {
	if sc.fetchable() {
		return sc.URL
	}
	return sc.thread.session.options.Target.ModuleURL
}

// fits reports whether a module agrees with all that the backend says of the script.
func (sc *script) fits(wasm *objfile.Wasm) bool {
	_, hasCode := wasm.Section(objfile.SectionCode)
	return wasm.Data.Size() == sc.Size && (!hasCode || wasm.FileOffset(0) == sc.CodeStart) &&
		(sc.BuildID == "" || strings.EqualFold(sc.BuildID, hex.EncodeToString(wasm.BuildID())))
}

// fetchIfRunning returns the file at the script's URL, if that can be shown to be the module that runs.
func (sc *script) fetchIfRunning(digests func() []string) (objfile.Data, bool) {
	options, url := sc.thread.session.options, sc.sourceURL()
	served := options.Target.Served && symbols.SameOrigin(sc.URL, options.Target.URL)
	if url == "" || !served && sc.BuildID == "" && sc.Size <= maxTransferred {
		return objfile.Data{}, false
	}
	if !served && sc.BuildID == "" {
		go digests() // The page works while the file arrives.
	}
	data, err := options.Modules.fetch(sc.ctx, url, sc.PageURL)
	if err != nil {
		return data, false
	}
	wasm, err := objfile.OpenWasm(data)
	if err != nil || !sc.fits(wasm) {
		return data, false
	}
	return data, sc.BuildID != "" || served && options.Modules.predatesPage(data) ||
		len(digests()) > 0 && slices.Contains(digests(), backend.Digest(wasm))
}
