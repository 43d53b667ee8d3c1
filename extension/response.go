package extension

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/objfile"
)

// The attachment sees the headers of a module's response while the page has yet to read and compile the rest. For a
// large module that time is put to use: either the file is the last page's again, and DevTools' breakpoints need no
// wait at start-up, or it is another, and the extension's own download can run beside the page's.

// response is the protocol's Fetch.requestPaused.
type response struct {
	Request            struct{ URL, Method string }
	ResponseStatusCode int
	ResponseHeaders    []struct{ Name, Value string }
}

func (r response) header(name string) string {
	for _, header := range r.ResponseHeaders {
		if strings.EqualFold(header.Name, name) {
			return header.Value
		}
	}
	return ""
}

// date returns a header's time, or the zero time.
func (r response) date(name string) time.Time {
	date, _ := time.Parse(time.RFC1123, r.header(name))
	return date
}

// brings reports whether the response is of the very file that a module was read from.
func (r response) brings(module *debugger.Module) bool {
	found, err := module.Symbols()
	if err != nil || module.URL != r.Request.URL {
		return false
	}
	dates := Dates{Modified: r.date("Last-Modified").UnixMilli(), Sent: r.date("Date").UnixMilli()}
	return dates.prove(found.Wasm.Data)
}

func (t *Tab) noteResponse(params json.RawMessage, pageURL string) {
	const ok = 200
	var r response
	session := t.session()
	if json.Unmarshal(params, &r) != nil || r.Request.Method != "GET" || r.ResponseStatusCode != ok || session == nil {
		return
	}
	url, running := r.Request.URL, session.Modules()
	kept := t.plugin.lastPagesModule(url, running)
	unchanged := kept != nil && r.brings(kept.module)
	if unchanged {
		t.plugin.trustBreakpoints(url, kept.breakpoints)
	}
	_ = session.SkipHold(context.Background(), url, unchanged) // It fails only when the session ends, which is reported.

	size, _ := strconv.ParseInt(r.header("Content-Length"), 10, 64)
	isNew := !unchanged && !slices.ContainsFunc(running, func(m *debugger.Module) bool { return m.URL == url })
	if isNew && size > minSpareSize && size <= maxModuleSize && r.header("Content-Type") == "application/wasm" {
		t.plugin.early.start(t.plugin.accessFor(url, pageURL), t.plugin.clock)
	}
}

// trustBreakpoints keeps those that DevTools had in a build from being taken for an earlier build's. That build
// is about to run again, and may reach one before DevTools has asked about it anew.
func (p *Plugin) trustBreakpoints(url string, offsets []objfile.FileOffset) {
	p.mu.Lock()
	defer p.mu.Unlock()
	maps.DeleteFunc(p.given[url], func(offset objfile.FileOffset, _ bool) bool { return slices.Contains(offsets, offset) })
}
