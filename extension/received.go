package extension

import (
	"context"
	"errors"
	"slices"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

// A module's URL may serve another build by now. This file makes sure that DevTools gets values only from the
// build that the page runs: by the attachment's word or, without one, by DevTools' network log.

var errUnproven = errors.New("it may have been rebuilt since the page loaded it: reload the page, or choose Attach in the wasmscope pane")

// Received is a response that the page got. It is empty if DevTools was not open then.
type Received struct {
	// Version is as in [symbols.Response].
	Version string
	// Body is empty if it was too large for DevTools to keep.
	Body objfile.Data
}

// Dates are in milliseconds since 1970, and 0 where they are not known.
type Dates struct {
	// Modified is the Last-Modified of all the responses that the page got, and Sent is the earliest of their Dates.
	Modified, Sent int64
	// PageBegan is set if DevTools was opened too late to see those, but none came from a cache.
	PageBegan int64
}

// prove reports whether the page got this very file. HTTP's dates go by whole seconds, so they show nothing about
// a file that was sent within the second in which it was written.
func (d Dates) prove(file objfile.Data) bool {
	const second = 1000
	modified := file.Modified().UnixMilli()
	return !file.Modified().IsZero() && (d.Modified == modified && d.Sent >= modified+second || d.PageBegan >= modified+second)
}

// pageGot is debugger.Options.PageGot.
func (t *Tab) pageGot(ctx context.Context, url string, file objfile.Data) bool {
	if file.Modified().IsZero() {
		return false
	}
	dates := t.browser.Dates(ctx, url)
	if !isLocalURL(url) {
		dates.PageBegan = 0 // Only a server on this computer has the page's clock.
	}
	return dates.prove(file)
}

// fetchRunning returns the module that the page got from a URL.
func (p *Plugin) fetchRunning(ctx context.Context, url string, a access) (objfile.Data, error) {
	if p.tab == nil || symbols.Origin(url) == "" {
		return a.Fetch(ctx, url)
	}
	received, err := p.tab.browser.Received(ctx, url)
	switch {
	case err != nil, received.Body.Size() > 0:
		return received.Body, err
	case received.Version == "":
		return objfile.Data{}, errUnproven
	}
	get := a.download(a.sendsCookies(url), a.progress)
	return symbols.Download(ctx, url, func(ctx context.Context, url, byteRange string) (symbols.Response, error) {
		response, err := get(ctx, url, byteRange)
		if err == nil && response.Version != received.Version {
			err = errUnproven
		}
		return response, err
	})
}

// isNewerThanPage is the only check of a debug file that stands in for a module whose bytes DevTools keeps back.
func (t *Tab) isNewerThanPage(ctx context.Context, file objfile.Data) bool {
	started := t.browser.PageStarted(ctx)
	return !started.IsZero() && file.Modified().After(started)
}

// presumes reports whether the attachment has given the plugin a module that it has not checked yet.
func (t *Tab) presumes(ctx context.Context, m *rawModule) bool {
	session := t.session()
	return session != nil && slices.Contains(session.Modules(), m.module) && session.ConfirmedModule(ctx, m.url) != m.module
}

// confirmedModule waits at a pause for that check, and returns the module to read values with, or nil.
func (p *Plugin) confirmedModule(m *rawModule) *debugger.Module {
	if !m.presumed.Load() {
		return m.module
	}
	var module *debugger.Module
	ctx, session := context.Background(), p.tab.session()
	p.tab.devTools().AwaitConfirmation(ctx, func() bool {
		if session == nil || session != p.tab.session() {
			return true
		}
		module = session.ConfirmedModule(ctx, m.url)
		return module != nil
	})
	m.presumed.Store(module != m.module)
	return module
}

// correctPresumed puts the build that runs in the place of the one that was presumed. That is found out at a
// pause, whose Scope pane would lose its variables if DevTools were made to hand the module over again.
func (t *Tab) correctPresumed(old *rawModule) bool {
	session := t.session()
	if session == nil {
		return false
	}
	m := newRawModule(old.id, old.url)
	if m.module = session.AcquireModule(context.Background(), old.url); m.module == nil {
		return false
	}
	m.symbols, _ = m.module.Symbols()
	t.plugin.mu.Lock()
	m.sources, m.asked, m.breakpoints = old.sources, old.asked, old.breakpoints // DevTools still has these.
	t.plugin.mu.Unlock()
	close(m.ready)
	t.plugin.replaceModule(m.id, m, false)
	return true
}

// reloadPresumed follows the end of the attachment, which can no longer check the modules that it gave.
func (t *Tab) reloadPresumed() {
	if loaded, _ := t.plugin.loadedModules(); slices.ContainsFunc(loaded, func(m *rawModule) bool { return m.presumed.Load() }) {
		t.browser.RenewPlugin()
	}
}
