package debugger

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/wasmscope/wasmscope/cdp"
)

// The functions here run on the goroutine that reads the connection. They record what happened, in order,
// and leave whatever needs a reply to other goroutines.

func (s *Session) route(event cdp.Event) {
	if t := s.findThread(func(t *Thread) bool { return t.id == event.Session && t.conn == s.conn }); t != nil {
		t.handle(event)
	} else if event.Session == "" && strings.HasPrefix(event.Method, "Target.") {
		s.root.handle(event) // The browser speaks of the tab or a shared worker.
	}
}

func (s *Session) findThread(match func(*Thread) bool) *Thread {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, t := range s.threads {
		if match(t) {
			return t
		}
	}
	return nil
}

// with decodes an event's parameters for a handler, which is not called if they are malformed.
func with[P any](event cdp.Event, handle func(P)) {
	var params P
	if json.Unmarshal(event.Params, &params) == nil {
		handle(params)
	}
}

func (t *Thread) handle(event cdp.Event) {
	s := t.session
	switch event.Method {
	case "Debugger.scriptParsed":
		// Each evaluation, and each test of a condition, is a script too.
		if url := string(event.Param("url")); len(url) > len(`""`) && url != `"`+ownURL+`"` {
			with(event, t.scriptParsed)
		} else {
			t.evaluated.Store(true)
		}
	case "Debugger.paused":
		with(event, t.paused)
	case "Debugger.resumed":
		t.resumed()
	case "Runtime.executionContextsCleared":
		t.contextsCleared()
	case "Runtime.consoleAPICalled":
		with(event, s.consoleCalled)
	case "Runtime.exceptionThrown":
		with(event, t.exceptionThrown)
	case "Runtime.bindingCalled":
		with(event, s.bindingCalled)
	case "Page.frameNavigated":
		with(event, func(p struct{ Frame pageFrame }) { s.frameNavigated(p.Frame) })
	case "Page.javascriptDialogOpening":
		with(event, t.dialogOpened)
	case "Inspector.targetCrashed":
		t.lost(ErrCrashed)
	case "Inspector.detached":
		t.lost(ErrTabClosed)
	case "Target.attachedToTarget":
		with(event, t.targetAttached)
	case "Target.detachedFromTarget":
		with(event, s.targetDetached)
	case "NodeRuntime.waitingForDebugger":
		go t.start(releaseMethod, nil)
	case "NodeRuntime.waitingForDisconnect":
		s.end(ErrFinished)
	case "NodeWorker.attachedToWorker":
		with(event, t.nodeWorkerAttached)
	case "NodeWorker.receivedMessageFromWorker", "NodeWorker.detachedFromWorker":
		with(event, s.nodeWorkerSpoke)
	}
}

func (t *Thread) lost(reason error) {
	if t.Kind == MainThread {
		t.session.end(reason)
	} else {
		t.session.removeThread(t)
	}
}

type pageFrame struct{ ParentID, URL string }

func (s *Session) frameNavigated(frame pageFrame) {
	if frame.ParentID == "" {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.pageURL = frame.URL
	}
}

func (t *Thread) contextsCleared() {
	s := t.session
	t.forgetScripts()
	s.mu.Lock()
	defer s.mu.Unlock()
	t.endPause()
	// V8 ties a step or a request to pause to the page that it was made in. If that never ended in a pause,
	// V8 ignores all breakpoints of the next page, until a pause is asked for there.
	if !s.options.Guest && (t.pausing != notPausing || t.stepped) {
		t.pausing = cmp.Or(t.pausing, pauseUnwanted)
		t.stale = true
		go t.requestPause()
	}
	t.step, t.lastThrow = nil, throw{}
	if t.Kind == MainThread {
		s.exited = false
		s.options.Modules.pageChanged()
		s.events.push(Navigated{})
	}
}

type attachedTarget struct {
	SessionID  cdp.SessionID
	TargetInfo targetInfo
}

func (t *Thread) targetAttached(p attachedTarget) {
	kind := WorkerThread
	if p.SessionID == t.id {
		return
	} else if p.TargetInfo.Type == "iframe" || p.TargetInfo.Type == "page" {
		kind = FrameThread
	}
	child := &Thread{Kind: kind, Name: p.TargetInfo.Title, URL: p.TargetInfo.URL, parent: t, conn: t.conn, id: p.SessionID}
	go t.session.addThread(child).adopt()
}

func (s *Session) targetDetached(p attachedTarget) {
	if t := s.findThread(func(t *Thread) bool { return t.id == p.SessionID }); t != nil {
		t.lost(ErrTabClosed)
	}
}

type nodeWorkerEvent struct {
	SessionID  string
	WorkerInfo struct{ URL string }
	Message    string // absent when the worker has gone
}

func (t *Thread) nodeWorkerAttached(p nodeWorkerEvent) {
	nested := cdp.NewNested(func(message []byte) error {
		t.start("NodeWorker.sendMessageToWorker", cdp.Params{"sessionId": p.SessionID, "message": string(message)})
		return nil
	})
	worker := t.session.addThread(&Thread{
		Kind: WorkerThread, URL: p.WorkerInfo.URL, parent: t, conn: cdp.NewConn(nested), nested: nested, nodeID: p.SessionID,
	})
	worker.conn.Listen(worker.handle)
	go worker.adopt()
}

func (s *Session) nodeWorkerSpoke(p nodeWorkerEvent) {
	worker := s.findThread(func(t *Thread) bool { return t.nested != nil && t.nodeID == p.SessionID })
	switch {
	case worker == nil:
	case p.Message == "":
		s.removeThread(worker)
	default:
		worker.nested.Deliver([]byte(p.Message))
	}
}
