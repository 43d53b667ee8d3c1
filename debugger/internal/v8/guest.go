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

// ignoreJavaScript makes V8 ignore JavaScript for a guest, so that it holds only modules. DevTools would otherwise see
// a pause at the start of each script. Steps are not affected, since V8 skips only what every client ignores.
func (t *thread) ignoreJavaScript() {
	p := t.program
	p.mu.Lock()
	patterns := append([]string{`^(?!wasm:)(?!.*\.wasm).*` + javaScriptEnding}, p.javaScriptURLs...)
	p.mu.Unlock()
	t.mu.Lock()
	if url := t.settings.Unheld; url != "" {
		patterns = append(patterns, "^"+regexp.QuoteMeta(url)+"$")
	}
	t.mu.Unlock()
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

// insistOnBreakpoints switches a guest's breakpoints on or off. V8 honours every client's breakpoints if any client has
// them on. So a guest has them on only while a step needs them, and otherwise DevTools' switch decides for both.
func (t *thread) insistOnBreakpoints(insist bool) {
	if t.program.options.Guest && t.yielding.Swap(!insist) == insist {
		t.start("Debugger.setBreakpointsActive", cdp.Params{"active": insist})
	}
}
