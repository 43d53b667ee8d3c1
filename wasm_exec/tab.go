//go:build js && !noextension

package main

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/extension"
	"github.com/wasmscope/wasmscope/objfile"
)

// tab is a cdp.Transport to the inspected tab. A worker has no chrome.debugger, so
// extension/ts/attachment.ts relays for it.
type tab struct{ *inbox }

// attached is the latest attachment; an extension can have only one to a tab.
var attached = tab{newInbox()}

func init() {
	methods["tab.receive"] = func(_ context.Context, message []byte) (any, error) {
		attached.put(message)
		return none(nil), nil
	}
	handle("tab.receiveAll", effect(func(messages []json.RawMessage) {
		for _, message := range messages {
			attached.put(message)
		}
	}))
	handle("tab.detached", func(_ context.Context, reason string) (none, error) {
		if reason == "canceled_by_user" {
			attached.end(extension.ErrCancelled)
		}
		attached.end(errors.New(reason))
		return nil, nil
	})
}

func attachToTab(ctx context.Context) (cdp.Transport, error) {
	t := tab{newInbox()}
	attached = t
	if err := ask(ctx, "tab.attach", nil, new(none)); err != nil {
		return nil, errors.Join(err, t.Close())
	}
	return t, nil
}

func scriptBytes(ctx context.Context, session cdp.SessionID, scriptID string) (objfile.Data, error) {
	var bytes sharedBytes
	// Waiting on, whatever becomes of the script, means that the handle is always released.
	params := cdp.Params{"sessionId": session, "scriptId": scriptID}
	if err := ask(context.WithoutCancel(ctx), "tab.scriptBytes", params, &bytes); err != nil {
		return objfile.Data{}, err
	}
	defer emit("tab.release", bytes)
	return bytes.data()
}

// Send implements cdp.Transport.
func (t tab) Send(message []byte) error {
	if t.err == nil {
		emitJSON("tab.send", message)
	}
	return t.err
}

// Close implements cdp.Transport.
func (t tab) Close() error {
	t.end(cdp.ErrClosed)
	if attached == t {
		emit("tab.detach", nil)
	}
	return nil
}
