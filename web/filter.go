//go:build !js

package web

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/debugger"
)

// command is a message from the page to the target. It is passed on as it was decoded, never as it
// came, so that what was checked is what the browser reads.
type command struct {
	ID        int64                      `json:"id"`
	SessionID string                     `json:"sessionId,omitempty"`
	Method    string                     `json:"method"`
	Params    map[string]json.RawMessage `json:"params,omitempty"`
}

// What a debugger needs. The rest of the protocol reaches other tabs, cookies and the disk.
var (
	allowedDomains = []string{"Debugger", "Runtime", "NodeWorker", "NodeRuntime"}
	allowedMethods = []string{
		"HeapProfiler.collectGarbage", "Inspector.enable", "Page.enable", "Page.getFrameTree", "Page.handleJavaScriptDialog", "Page.reload",
		"Page.addScriptToEvaluateOnNewDocument", "Page.removeScriptToEvaluateOnNewDocument", "Target.setAutoAttach",
	}
)

func (c command) param(name string) (text string) {
	_ = json.Unmarshal(c.Params[name], &text) // Anything but a string matches nothing.
	return text
}

// staysWithin reports whether a command touches only the given target, with its frames and workers.
func (c command) staysWithin(target debugger.Target) bool {
	if toBrowser := target.TabID != "" && c.SessionID == ""; toBrowser {
		// Shared workers belong to the browser, which is all ours only if we launched it.
		return c.Method == "Target.attachToTarget" && c.param("targetId") == target.TabID ||
			c.Method == "Target.setAutoAttach" && target.Launched
	}
	if c.Method == "Page.navigate" {
		return target.URL != "" && c.param("url") == target.URL
	}
	domain, _, _ := strings.Cut(c.Method, ".")
	return slices.Contains(allowedDomains, domain) || slices.Contains(allowedMethods, c.Method)
}

// refusal is the protocol's error reply.
func (c command) refusal() any {
	const serverError = -32000
	return map[string]any{
		"id": c.ID, "sessionId": c.SessionID,
		"error": map[string]any{"code": serverError, "message": "wasmscope relays only the debugging of its own target"},
	}
}
