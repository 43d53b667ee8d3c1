package v8

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/debugger/internal/backend"
	"github.com/wasmscope/wasmscope/instrument"
)

// The functions here run on the goroutine that reads the connection. They record what happened, in order,
// and leave whatever needs a reply to other goroutines.

func (p *Program) route(event cdp.Event) {
	switch t := p.findThread(func(t *thread) bool { return t.id == event.Session && t.conn == p.conn }); {
	case t != nil:
		t.handle(event)
	case event.Method == "Inspector.targetReloadedAfterCrash":
		p.revive(event.Session)
	case event.Session == "" && strings.HasPrefix(event.Method, "Target."):
		p.root.handle(event) // The browser speaks of the tab or a shared worker.
	}
}

// with decodes an event's parameters for a handler, which is not called if they are malformed.
func with[P any](event cdp.Event, handle func(P)) {
	var params P
	if json.Unmarshal(event.Params, &params) == nil {
		handle(params)
	}
}

func (t *thread) handle(event cdp.Event) {
	p := t.program
	switch event.Method {
	case "Debugger.scriptParsed":
		// Each evaluation, and each test of a condition, is a script too.
		switch url := string(event.Param("url")); {
		case strings.HasPrefix(url, `"`+ownURL):
			t.noteEvaluation(strings.TrimPrefix(url, `"`+ownURL+"/"))
		case len(url) <= len(`""`):
			t.noteEvaluation(string(event.Param("buildId")))
		default:
			with(event, t.scriptParsed)
		}
	case "Debugger.paused":
		with(event, t.paused)
	case "Debugger.resumed":
		t.resumed()
	case "Runtime.executionContextsCleared":
		t.contextsCleared()
	case "Runtime.consoleAPICalled":
		with(event, t.consoleCalled)
	case "Runtime.exceptionThrown":
		with(event, t.exceptionThrown)
	case "Runtime.bindingCalled":
		with(event, t.bindingCalled)
	case "Page.frameNavigated":
		with(event, func(e struct{ Frame pageFrame }) { p.frameNavigated(e.Frame) })
	case "Page.navigatedWithinDocument":
		with(event, p.navigatedWithinDocument)
	case "Page.javascriptDialogOpening":
		with(event, t.dialogOpened)
	case "Inspector.targetCrashed":
		t.crashed()
	case "Inspector.detached":
		t.lost(backend.ErrTabClosed)
	case "Target.attachedToTarget":
		with(event, t.targetAttached)
	case "Target.detachedFromTarget":
		with(event, p.targetDetached)
	case "NodeRuntime.waitingForDebugger":
		p.node.waited.Store(true)
		go t.start(releaseMethod, nil)
	case "NodeRuntime.waitingForDisconnect":
		t.closeTally(nil)
		go t.nodeFinished()
	case "Runtime.executionContextDestroyed":
		t.closeTally(nil)
		with(event, t.contextDestroyed)
	case "NodeWorker.attachedToWorker":
		with(event, t.nodeWorkerAttached)
	case "NodeWorker.receivedMessageFromWorker", "NodeWorker.detachedFromWorker":
		with(event, p.nodeWorkerSpoke)
	}
}

func (t *thread) lost(reason error) {
	if t.Kind == backend.Main {
		t.emit(backend.Ended{Why: reason})
	} else {
		t.program.removeThread(t)
	}
}

// crashed handles a target's crash, which is also how Chrome reports that it has stopped an idle service worker. The
// protocol session stays open, and when the worker starts again it waits there for its debugger.
func (t *thread) crashed() {
	p := t.program
	p.mu.Lock()
	p.dormant[t.id] = t
	p.mu.Unlock()
	t.lost(backend.ErrCrashed)
}

func (p *Program) revive(session cdp.SessionID) {
	if old := p.takeDormant(session); old != nil && old.Kind != backend.Main {
		p.addThread(&thread{ThreadStarted: old.ThreadStarted, parent: old.parent, conn: old.conn, id: old.id, revived: true}).announce()
	}
}

func (p *Program) takeDormant(session cdp.SessionID) *thread {
	p.mu.Lock()
	defer p.mu.Unlock()
	t := p.dormant[session]
	delete(p.dormant, session)
	return t
}

func (t *thread) contextsCleared() {
	t.closeTally(nil)
	t.forgetTally()
	t.mu.Lock()
	t.forgetScripts()
	t.endPause()
	stale := t.owed.pageLeft(t.program.options.Guest)
	t.mu.Unlock()
	t.emit(backend.PageLeft{})
	if stale {
		go t.unstick()
	}
}

type attachedTarget struct {
	SessionID  cdp.SessionID
	TargetInfo TargetInfo
}

func (t *thread) targetAttached(e attachedTarget) {
	if e.SessionID == t.id {
		return
	}
	started := backend.ThreadStarted{Kind: backend.Worker, Title: e.TargetInfo.Title, URL: e.TargetInfo.URL}
	if e.TargetInfo.Type == "iframe" || e.TargetInfo.Type == "page" {
		started.Kind = backend.Iframe
	}
	t.program.addThread(&thread{ThreadStarted: started, parent: t, conn: t.conn, id: e.SessionID}).announce()
}

func (p *Program) targetDetached(e attachedTarget) {
	p.takeDormant(e.SessionID)
	if t := p.findThread(func(t *thread) bool { return t.id == e.SessionID }); t != nil {
		t.lost(backend.ErrTabClosed)
	}
}

type nodeWorkerEvent struct {
	SessionID  string
	WorkerInfo struct{ URL string }
	Message    string // absent when the worker has gone
}

func (t *thread) nodeWorkerAttached(e nodeWorkerEvent) {
	nested := cdp.NewNested(func(message []byte) error {
		t.start("NodeWorker.sendMessageToWorker", cdp.Params{"sessionId": e.SessionID, "message": string(message)})
		return nil
	})
	worker := t.program.addThread(&thread{
		ThreadStarted: backend.ThreadStarted{Kind: backend.Worker, URL: e.WorkerInfo.URL},
		parent:        t, conn: cdp.NewConn(nested), nested: nested, nodeID: e.SessionID,
	})
	worker.conn.Listen(worker.handle)
	worker.announce()
}

func (p *Program) nodeWorkerSpoke(e nodeWorkerEvent) {
	worker := p.findThread(func(t *thread) bool { return t.nested != nil && t.nodeID == e.SessionID })
	switch {
	case worker == nil:
	case e.Message == "":
		p.removeThread(worker)
	default:
		worker.nested.Deliver([]byte(e.Message))
	}
}

func (t *thread) bindingCalled(e struct{ Name, Payload string }) {
	switch e.Name {
	case t.program.options.Binding:
		if !t.program.options.Node { // There the launcher reports, at any moment.
			t.closeTally(nil)
		}
		t.emit(backend.Reported{Payload: e.Payload})
	case t.program.hitsBinding:
		t.emit(backend.HitsReported{Text: e.Payload})
	case instrument.StackBinding:
		t.program.checks.stacks.Record(e.Payload)
	}
}

// dialogOpened dismisses an alert or a prompt in a browser without a window, where it would block the page for good.
// Emscripten reads standard input with one.
func (t *thread) dialogOpened(e struct{ Type, Message string }) {
	if t.program.options.Headless {
		t.emit(backend.Noticed{Text: fmt.Sprintf("dismissed the page's %s: %s", e.Type, e.Message)})
		go t.start("Page.handleJavaScriptDialog", cdp.Params{"accept": e.Type == "beforeunload"})
	}
}
