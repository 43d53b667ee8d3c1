package v8

import (
	"context"
	"fmt"
	"strings"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/debugger/internal/backend"
	"github.com/wasmscope/wasmscope/instrument"
	"github.com/wasmscope/wasmscope/objfile"
)

// maxScriptSource is the size beyond which Chrome's WebSocket answers a request for a module's bytes with silence.
const maxScriptSource = 190 << 20

type scriptParsed struct {
	ScriptID, URL, ScriptLanguage, BuildID string
	CodeOffset                             objfile.FileOffset
	StartLine, StartColumn                 int // of a script within a page
	Length                                 int64
}

// script implements [backend.Script].
type script struct {
	thread *thread
	id     string
	info   backend.ScriptInfo

	// These are set for a twin.
	original *script
	offsets  *instrument.Offsets

	// The thread's mutex guards these.
	wanted map[objfile.CodeOffset]backend.Filter // replaced whole
	twins  []*script

	// These are used only within the thread's inTurn.
	armed        map[objfile.CodeOffset]armedSite
	tallied      map[objfile.CodeOffset]bool // the sites whose conditions have labels
	stopDraining context.CancelFunc
	reportsHits  bool // the thread has been given the binding for that
}

func (t *thread) scriptParsed(e scriptParsed) {
	info := backend.ScriptInfo{URL: e.URL, PageURL: t.program.currentPageURL(), BuildID: e.BuildID, Size: e.Length, CodeStart: e.CodeOffset}
	var added *script
	foreignTwin := false
	t.mu.Lock()
	if e.URL == agentURL && len(t.javaScript)+len(t.scripts) == 0 {
		t.checks.agentRanFirst = true
	}
	info.MayEscapeChecks = t.program.options.Guest && !t.checks.agentRanFirst
	switch sc := t.scripts[e.ScriptID]; {
	case e.ScriptLanguage != "WebAssembly":
		t.javaScript[e.ScriptID] = e
		if e.URL == agentURL || e.URL == haltURL {
			t.checks.scripts = append(t.checks.scripts, e.ScriptID)
		}
	case instrument.IsHaltModule(e.URL):
		t.javaScript[e.ScriptID] = scriptParsed{URL: haltURL} // It stands for the script of that name.
	case instrument.IsHookModule(e.URL):
		foreignTwin = len(t.checks.agents) == 0
	case sc == nil:
		sc = &script{thread: t, id: e.ScriptID, info: info, armed: map[objfile.CodeOffset]armedSite{}, tallied: map[objfile.CodeOffset]bool{}}
		t.inTurn(sc.removeLeftBreakpoints)
		if t.scripts[e.ScriptID] = sc; !t.adoptTwin(sc) {
			added, t.checks.lastParsed = sc, sc
		}
	case sc.original == nil:
		t.checks.lastParsed = sc
	}
	t.mu.Unlock()
	switch {
	case foreignTwin:
		t.emit(backend.Noticed{Text: foreignTwinNotice})
	case added != nil:
		t.emit(backend.ScriptLoaded{Script: added})
	case e.ScriptLanguage != "WebAssembly":
		t.learnJavaScript(e.URL)
	}
}

// worthCollecting is the size of a page's modules from which freeing them is worth a collection.
const worthCollecting = 4 << 20

// forgetScripts needs the thread's mutex.
func (t *thread) forgetScripts() {
	var size int64
	for _, sc := range t.scripts {
		sc.wanted, size = nil, size+sc.info.Size
		t.inTurn(sc.leaveBreakpoints)
	}
	// V8 sees no reason to collect the modules of a page that has gone. Each restart would leave two more copies
	// of their bytes in the tab, and grow slower.
	if size >= worthCollecting && !t.program.options.Guest {
		t.inTurn(func() error {
			t.start("HeapProfiler.collectGarbage", nil)
			return nil
		})
	}
	clear(t.scripts)
	clear(t.javaScript)
	t.forgetChecks()
}

func (sc *script) Info() backend.ScriptInfo { return sc.info }

// Bytes is the one place where a module is taken from V8.
func (sc *script) Bytes(ctx context.Context) (objfile.Data, error) {
	t, options := sc.thread, sc.thread.program.options
	if sc.info.Size > maxScriptSource && !options.Piped {
		return objfile.Data{}, fmt.Errorf("at %d MB it is too large to get from the browser, and no URL gives the same bytes: "+
			"load it with WebAssembly.instantiateStreaming, or move its DWARF to a side file", sc.info.Size>>20)
	}
	if options.ScriptBytes != nil {
		return options.ScriptBytes(ctx, t.id, sc.id)
	}
	var reply struct{ Bytecode []byte }
	err := t.call(ctx, "Debugger.getScriptSource", cdp.Params{"scriptId": sc.id}, &reply)
	return objfile.FromBytes(reply.Bytecode), err
}

func (t *thread) Source(ctx context.Context, scriptID string) (string, error) {
	t.mu.Lock()
	parsed := t.javaScript[scriptID]
	t.mu.Unlock()
	var reply struct{ ScriptSource string }
	err := t.call(ctx, "Debugger.getScriptSource", cdp.Params{"scriptId": scriptID}, &reply)
	// The lines of a script element count from the start of its page.
	margin := strings.Repeat("\n", max(0, parsed.StartLine)) + strings.Repeat(" ", max(0, parsed.StartColumn))
	return margin + reply.ScriptSource, err
}
