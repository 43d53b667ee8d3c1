package v8

import (
	"regexp"
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/internal/warmup"
)

const (
	// javaScriptEnding matches the end of a URL that is surely not a module's, in Go and in JavaScript.
	javaScriptEnding = `(\.[cm]?[jt]sx?|\.html?|/)([?#].*)?$`
	maxLearnedURLs   = 200
)

var endsAsJavaScript = warmup.Regexp(javaScriptEnding)

// ignoreJavaScript is for a guest. V8 does not hold a script that this client ignores, which spares DevTools a
// pause for each one. And it steps through only what every client ignores, which leaves that choice to DevTools.
func (t *thread) ignoreJavaScript() {
	p := t.program
	p.mu.Lock()
	patterns := append([]string{`^(?!wasm:)(?!.*\.wasm).*` + javaScriptEnding}, p.javaScriptURLs...)
	p.mu.Unlock()
	t.start("Debugger.setBlackboxPatterns", cdp.Params{"patterns": patterns, "skipAnonymous": true})
}

// learnJavaScript notes a script whose URL does not show what it is, such as a route's or a dev server's.
func (t *thread) learnJavaScript(url string) {
	if !t.program.options.Guest || !strings.HasPrefix(url, "http") || endsAsJavaScript().MatchString(url) {
		return
	}
	url, _, _ = strings.Cut(url, "?")
	url, _, _ = strings.Cut(url, "#")
	p, pattern := t.program, "^"+regexp.QuoteMeta(url)+"([?#].*)?$"
	p.mu.Lock()
	isNew := len(p.javaScriptURLs) < maxLearnedURLs && !slices.Contains(p.javaScriptURLs, pattern)
	if isNew {
		p.javaScriptURLs = append(p.javaScriptURLs, pattern)
	}
	p.mu.Unlock()
	if isNew {
		go t.ignoreJavaScript()
	}
}

// insistOnBreakpoints is for a guest. V8 honours all clients' breakpoints if any client has them active. So a
// guest has them active only while a motion needs them, and otherwise DevTools' switch rules its breakpoints too.
func (t *thread) insistOnBreakpoints(insist bool) {
	if t.program.options.Guest && t.yielding.Swap(!insist) == insist {
		t.start("Debugger.setBreakpointsActive", cdp.Params{"active": insist})
	}
}
