package debugger

import (
	"context"
	"encoding/hex"
	"strings"
	"time"

	"github.com/wasmscope/wasmscope/debugger/internal/backend"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

// This file decides where a script's module comes from: the cache, a URL, or the backend. A URL may serve another
// build by now, even one of the same size. So a module from there is only presumed to be the one that runs, until
// the first pause in it. Its digest is then compared with one that is computed in the page, before anything is shown.

const (
	// maxTransferred is the size up to which a module is simply taken from the backend, at some 30 MB a second.
	maxTransferred = 16 << 20
	// busyPatience is how long to wait for a thread that answers questions only when it is idle or paused.
	busyPatience = 2 * time.Second
)

// open returns the script's module, with one more user.
func (sc *script) open() (*Module, error) {
	s := sc.thread.session
	cache := s.options.Modules
	sure := false
	known := cache.acquire(func(m *Module) bool {
		if !sc.fits(m.wasm) {
			return false
		}
		// Reading a large module once for each worker would take minutes.
		sure = sc.BuildID != "" || m.URL == sc.URL && sc.pageGot(m.data)
		return sure || sc.mayPresume(m.wasm) && m.URL == sc.URL && cache.seenOnThisPage(m)
	})
	if known != nil {
		sc.presumed.Store(!sure)
		return known.await(sc.ctx)
	}
	s.events.push(Loading{sc.URL, sc.Size})
	data, ok := sc.fetch()
	if !ok {
		data.Free()
		var err error
		if data, err = sc.engine.Bytes(sc.ctx); err != nil {
			return nil, err
		}
	}
	return cache.open(sc.ctx, data, sc.URL, sc.PageURL, sc.startTime())
}

func (sc *script) pageGot(file objfile.Data) bool {
	ask := sc.thread.session.options.PageGot
	return ask != nil && sc.Size > maxTransferred && !sc.mustTransfer && sc.fetchable() && ask(sc.ctx, sc.URL, file)
}

// mayPresume reports whether a module that fits the script may stand for it until their digests can be compared.
// A digest covers only DWARF, so it will not do for a module without any, or for one whose code is to be rewritten.
func (sc *script) mayPresume(wasm *objfile.Wasm) bool {
	return sc.Size > maxTransferred && !sc.mustTransfer && !sc.wantedOnLoad.Any() && wasm.Custom(".debug_info").Size() > 0
}

// fetch returns the file at the script's URL, if that is known or may be presumed to be the module that runs.
func (sc *script) fetch() (objfile.Data, bool) {
	options, url := sc.thread.session.options, sc.sourceURL()
	served := options.Target.Served && symbols.SameOrigin(sc.URL, options.Target.URL)
	if url == "" || sc.mustTransfer || !served && sc.BuildID == "" && sc.Size <= maxTransferred {
		return objfile.Data{}, false
	}
	data, err := options.Modules.fetch(sc.ctx, url, sc.PageURL)
	if err != nil {
		return data, false
	}
	switch wasm, err := objfile.OpenWasm(data); {
	case err != nil || !sc.fits(wasm):
		return data, false
	case sc.BuildID != "" || served && options.Modules.predatesPage(data) || sc.pageGot(data):
		return data, true
	default:
		sc.presumed.Store(sc.mayPresume(wasm))
		return data, sc.presumed.Load()
	}
}

// confirmed returns the module that surely runs, or nil if the script or the context ends first. The frame is one
// of the script's in a pause, or nil, in which case a presumed module can only be replaced.
func (sc *script) confirmed(ctx context.Context, frame backend.Frame) *Module {
	module := sc.await(ctx)
	if module == nil || !sc.presumed.Load() {
		return module
	}
	if frame != nil && module.wasm != nil {
		go module.digest() // Both sides work at once.
		running, err := frame.Digest(ctx)
		if ctx.Err() != nil {
			return nil
		}
		if err == nil && running == module.digest() {
			sc.running.CompareAndSwap(nil, &runningCode{})
			sc.presumed.Store(false)
			_ = sc.arm(ctx) // Its breakpoints get their filters. A failure means that the thread has gone.
			return module
		}
	}
	if exact := sc.replace(); exact != nil {
		return exact.await(ctx)
	}
	return nil
}

// pauseToConfirm makes a held script pause at its first instruction, if its breakpoints may be another build's.
func (p *pause) pauseToConfirm(sc *script) {
	if top := p.topInWasm(); top != nil && sc.presumed.Load() && len(p.thread.session.Breakpoints()) > 0 {
		if first, ok := top.module.code.Load().flow.Breakable(top.Offset); ok {
			sc.setOpening(p.ctx, []objfile.CodeOffset{first})
		}
	}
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
