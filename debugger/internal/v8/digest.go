package v8

import (
	"context"
	_ "embed" // for the digest's script
	"errors"
	"time"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/debugger/internal/backend"
)

//go:embed digest.js
var digestScript string

// Digest needs a paused frame, since nothing else leads from a script to its module. Runtime.queryObjects could
// find modules on the heap, but it crashes the tab when it meets a worker that is starting one.
func (f *frame) Digest(ctx context.Context) (digest string, err error) {
	module := f.scope("module")
	if module == nil {
		return "", errors.New("V8 shows nothing of this frame")
	}
	err = f.pause.evaluate(ctx, "Runtime.callFunctionOn", cdp.Params{
		"objectId": module.Object.ObjectID, "functionDeclaration": f.pause.thread.program.own(digestScript),
		"arguments": []cdp.Params{{"value": backend.DigestedSections}},
	}, &digest)
	return digest, err
}

func (sc *script) Started(ctx context.Context) (time.Time, error) {
	t := sc.thread
	t.mu.Lock()
	held := t.pause != nil && t.pause.cause.Holding
	t.mu.Unlock()
	if held {
		return time.Time{}, errors.New("a script is held, so nothing can be evaluated")
	}
	var reply evaluation
	var milliseconds float64
	params := cdp.Params{"expression": t.program.own("performance.timeOrigin"), "returnByValue": true, "silent": true, "disableBreaks": true}
	err := t.call(ctx, "Runtime.evaluate", params, &reply)
	if err == nil {
		err = reply.decode(&milliseconds)
	}
	return time.UnixMilli(int64(milliseconds)), err
}
