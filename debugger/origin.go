package debugger

import (
	"encoding/hex"
	"strings"

	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

// This file decides where a script's module comes from: the cache, a URL, or the backend.

// maxAlwaysExact is the size up to which a module's bytes are taken from the backend even where its URL could
// be fetched. Only that copy is sure to be what runs, but it arrives at some 30 MB a second.
const maxAlwaysExact = 16 << 20

// open returns the script's module, with one more user.
func (sc *script) open() (*Module, error) {
	s := sc.thread.session
	cache := s.options.Modules
	known := cache.acquire(func(m *Module) bool {
		// Reading a large module once for each worker would take minutes.
		return sc.fits(m.wasm) && (sc.BuildID != "" || sc.Size > maxAlwaysExact && sc.fetchable() && m.URL == sc.URL && cache.seenOnThisPage(m))
	})
	if known != nil {
		return known.await(sc.ctx)
	}
	s.events.push(Loading{sc.URL, sc.Size})
	data, err := sc.bytes()
	if err != nil {
		return nil, err
	}
	return cache.Open(sc.ctx, data, sc.URL, sc.PageURL)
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

func (sc *script) bytes() (objfile.Data, error) {
	s := sc.thread.session
	target := s.options.Target
	served := target.Served && symbols.SameOrigin(sc.URL, target.URL)
	if url := sc.sourceURL(); url != "" && (served || sc.BuildID != "" || sc.Size > maxAlwaysExact) {
		if data, err := s.options.Modules.fetch(sc.ctx, url, sc.PageURL); err == nil {
			if wasm, err := objfile.OpenWasm(data); err == nil && sc.fits(wasm) {
				return data, nil
			}
		}
	}
	return sc.engine.Bytes(sc.ctx)
}
