// Package v8 is the backend for a live Chrome or Node, over the DevTools protocol. Everything that is the
// protocol, or a quirk of V8, stays in here.
package v8

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/debugger/internal/backend"
	"github.com/wasmscope/wasmscope/objfile"
)

// Options describes the other end of a connection. Package debugger's Target and Options explain the members.
type Options struct {
	TabID, URL                             string
	Launched, Headless, Node, Guest, Piped bool
	// Binding names the function through which a host of ours reports. It is empty if there is no host.
	Binding     string
	OutputMark  string
	ScriptBytes func(ctx context.Context, session cdp.SessionID, scriptID string) (objfile.Data, error)
	// BeforeUnseen, if set, is waited for before a thread leaves a pause in WebAssembly that only checks needed.
	BeforeUnseen func(context.Context)
}

// Program implements [backend.Program].
type Program struct {
	ctx         context.Context
	conn        *cdp.Conn
	options     Options
	listen      func(backend.Thread, backend.Event)
	root        *thread
	restarting  chan struct{} // holds a token during a restart
	node        *nodeProcess
	checks      programChecks
	hitsBinding string

	mu      sync.Mutex
	threads []*thread
	dormant map[cdp.SessionID]*thread // workers that Chrome has stopped and may start again
	pageURL string
	// mainFrame has the URL that the page has given itself since. leftURL is that of the page before.
	mainFrame pageFrame
	leftURL   string
	// javaScriptURLs are patterns for the scripts that a guest has seen to be JavaScript.
	javaScriptURLs []string
}

// New takes over a connection. All the program's threads end with the context.
func New(ctx context.Context, conn *cdp.Conn, options Options) *Program {
	return &Program{
		ctx: ctx, conn: conn, options: options, pageURL: options.URL, node: newNodeProcess(),
		hitsBinding: newHitsBinding(), restarting: make(chan struct{}, 1), dormant: map[cdp.SessionID]*thread{},
	}
}

// Attach implements [backend.Program].
func (p *Program) Attach(ctx context.Context, listen func(backend.Thread, backend.Event)) error {
	p.listen = listen
	var attached struct{ SessionID cdp.SessionID }
	if p.options.TabID != "" {
		params := cdp.Params{"targetId": p.options.TabID, "flatten": true}
		if err := p.conn.Call(ctx, "", "Target.attachToTarget", params, &attached); err != nil {
			return err
		}
	}
	p.root = p.addThread(&thread{ThreadStarted: backend.ThreadStarted{Kind: backend.Main}, conn: p.conn, id: attached.SessionID})
	p.conn.Listen(p.route)
	go p.watchConnection()
	if err := p.learnPageURL(ctx); err != nil {
		return err
	}
	p.root.announce()
	if p.options.TabID != "" && p.options.Launched {
		// Shared workers belong to no tab, so only the browser reports them.
		params := autoAttachParams(true)
		params["filter"] = []cdp.Params{{"type": "shared_worker"}}
		p.conn.Start("", "Target.setAutoAttach", params)
	}
	return p.root.awaitEnabled(ctx)
}

func (p *Program) watchConnection() {
	select {
	case <-p.conn.Done():
		p.root.emit(backend.Ended{Why: p.conn.Err()})
	case <-p.ctx.Done():
	}
	<-p.ctx.Done() // The listener may need the thread's scripts, to report what it last did.
	p.removeThread(p.root)
}

func (p *Program) learnPageURL(ctx context.Context) error {
	if p.options.URL != "" || p.options.Node {
		return nil
	}
	var reply struct{ FrameTree struct{ Frame pageFrame } }
	err := p.root.call(ctx, "Page.getFrameTree", nil, &reply)
	if _, refused := errors.AsType[*cdp.Error](err); refused {
		return nil // Node or a worker, connected to directly.
	}
	p.frameNavigated(reply.FrameTree.Frame)
	return err
}

type pageFrame struct{ ID, ParentID, URL string }

func (p *Program) frameNavigated(frame pageFrame) {
	if frame.ParentID == "" {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.pageURL, p.mainFrame, p.leftURL = frame.URL, frame, p.mainFrame.URL
	}
}

func (p *Program) currentPageURL() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.pageURL
}

// Close implements [backend.Program]. A busy page learns only later that its client has left. If it held a script
// meanwhile, it would wait forever, so the holds are removed first, by a call that interrupts it.
func (p *Program) Close() {
	const sendPatience = time.Second // A peer that reads nothing must not keep the connection open.
	defer time.AfterFunc(sendPatience, func() { _ = p.conn.Close() }).Stop()
	p.mu.Lock()
	threads := slices.Clone(p.threads)
	p.mu.Unlock()
	for _, t := range threads {
		t.removeHold()
	}
	_ = p.conn.Close()
}

func (p *Program) findThread(match func(*thread) bool) *thread {
	p.mu.Lock()
	defer p.mu.Unlock()
	if i := slices.IndexFunc(p.threads, match); i >= 0 {
		return p.threads[i]
	}
	return nil
}

// TargetInfo is the protocol's description of a tab, a frame or a worker.
type TargetInfo struct{ TargetID, Type, Title, URL string }

// Tabs lists the pages of a browser-level connection.
func Tabs(ctx context.Context, conn *cdp.Conn) ([]TargetInfo, error) {
	var reply struct{ TargetInfos []TargetInfo }
	err := conn.Call(ctx, "", "Target.getTargets", nil, &reply)
	return slices.DeleteFunc(reply.TargetInfos, func(info TargetInfo) bool { return info.Type != "page" }), err
}

// Conn returns the connection, and the main thread's session on it.
func (p *Program) Conn() (*cdp.Conn, cdp.SessionID) { return p.conn, p.root.id }
