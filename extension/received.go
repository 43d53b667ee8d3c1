package extension

import (
	"context"
	"errors"

	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

// Without the attachment, a module cannot be read from the browser, and its URL may serve another build by now.
// This file shows by other means which bytes the page runs.

var errUnproven = errors.New("it may have been rebuilt since the page loaded it: reload the page, or choose Attach in the wasmscope pane")

// Received is a response that the page got. It is empty if DevTools was not open then.
type Received struct {
	// Version is as in [symbols.Response].
	Version string
	// Body is empty if it was too large for DevTools to keep.
	Body objfile.Data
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
