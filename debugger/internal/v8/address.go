package v8

import (
	"context"
	"strings"

	"github.com/wasmscope/wasmscope/cdp"
)

// mainScript gives the URL of Node's main script as its own list of targets does.
const mainScript = `process.argv?.[1] ? "file://" + process.argv[1] : ""`

// Address implements [backend.Program].
func (p *Program) Address(ctx context.Context) (url, from string) {
	if p.options.Node {
		if !p.root.runsOwnCode() {
			return "", ""
		}
		var reply evaluation
		if p.root.call(ctx, "Runtime.evaluate", cdp.Params{"expression": mainScript, "silent": true}, &reply) == nil {
			_ = reply.decode(&url) // It throws when it interrupts Node at a point where no JavaScript may run.
		}
		return url, ""
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.pageURL, p.leftURL
}

// runsOwnCode reports whether Node has loaded any of the program. Evaluating before then can kill it.
func (t *thread) runsOwnCode() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, parsed := range t.javaScript {
		if strings.HasPrefix(parsed.URL, "file:") {
			return true
		}
	}
	return false
}

// navigatedWithinDocument notes that a page has changed its own URL.
func (p *Program) navigatedWithinDocument(e struct{ FrameID, URL string }) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if e.FrameID == p.mainFrame.ID {
		p.mainFrame.URL = e.URL
	}
}
