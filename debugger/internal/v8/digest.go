package v8

import (
	"context"
	_ "embed" // for the digest's script
	"slices"
	"time"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/debugger/internal/backend"
)

//go:embed digest.js
var digestScript string

// evaluateUnseen evaluates an expression in the script's realm, without a pause or a report of an exception.
func (sc *script) evaluateUnseen(ctx context.Context, expression string, params cdp.Params, reply any) error {
	params["expression"], params["silent"], params["disableBreaks"] = sc.thread.program.own(expression), true, true
	if sc.realm != 0 {
		params["contextId"] = sc.realm
	}
	return sc.thread.call(ctx, "Runtime.evaluate", params, reply)
}

// Digests cannot tell which module on the heap is the script's, so it gives up if another script has the same size.
func (sc *script) Digests(ctx context.Context) []string {
	digests, err := sc.digestsInRealm(ctx)
	if err != nil || sc.hasLookAlike() {
		return nil
	}
	return slices.DeleteFunc(digests, func(digest string) bool { return digest == "" })
}

func (sc *script) hasLookAlike() bool {
	t := sc.thread
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, other := range t.scripts {
		if other != sc && other.info.Size == sc.info.Size {
			return true
		}
	}
	return false
}

// digestsInRealm finds the modules on the heap, because V8 leads from a script to its module only in a paused frame.
func (sc *script) digestsInRealm(ctx context.Context) (digests []string, err error) {
	t, group := sc.thread, "wasmscope-digest-"+sc.id
	defer func() { t.start("Runtime.releaseObjectGroup", cdp.Params{"objectGroup": group}) }()
	var found struct{ Result, Objects struct{ ObjectID string } }
	if err := sc.evaluateUnseen(ctx, "WebAssembly.Module.prototype", cdp.Params{"objectGroup": group}, &found); err != nil {
		return nil, err
	}
	if err := t.call(ctx, "Runtime.queryObjects", cdp.Params{"prototypeObjectId": found.Result.ObjectID, "objectGroup": group}, &found); err != nil {
		return nil, err
	}
	var reply evaluation
	if err := t.call(ctx, "Runtime.callFunctionOn", cdp.Params{
		"objectId": found.Objects.ObjectID, "functionDeclaration": t.program.own(digestScript),
		"arguments": []cdp.Params{{"value": backend.DigestedSections}}, "returnByValue": true, "silent": true,
	}, &reply); err != nil {
		return nil, err
	}
	err = reply.decode(&digests)
	return digests, err
}

func (sc *script) Started(ctx context.Context) (time.Time, error) {
	var reply evaluation
	var milliseconds float64
	err := sc.evaluateUnseen(ctx, "performance.timeOrigin", cdp.Params{"returnByValue": true}, &reply)
	if err == nil {
		err = reply.decode(&milliseconds)
	}
	return time.UnixMilli(int64(milliseconds)), err
}
