//go:build js && !noextension

package main

import (
	"context"
	"sync"
	"time"

	"github.com/wasmscope/wasmscope/extension"
	"github.com/wasmscope/wasmscope/inspect"
	"github.com/wasmscope/wasmscope/view/panel"
)

// inspected serves extension/ts/devtools.ts. In Node it is never made.
var inspected = sync.OnceValue(func() *extension.Tab {
	return extension.NewTab(plugin, extension.Browser{
		Attach:      attachToTab,
		ScriptBytes: scriptBytes,
		Received:    received,
		Dates: func(ctx context.Context, url string) (dates extension.Dates) {
			_ = ask(ctx, "extension.dates", url, &dates) // A failure leaves them unknown.
			return dates
		},
		PageStarted: func(ctx context.Context) (started time.Time) {
			var milliseconds float64
			if err := ask(ctx, "extension.pageStarted", nil, &milliseconds); err == nil && milliseconds > 0 {
				started = time.UnixMilli(int64(milliseconds))
			}
			return started
		},
		Show:   func(sections map[panel.Section]string) { emit("extension.show", sections) },
		Reveal: func(at extension.SourceLocation) { emit("extension.reveal", at) },
		CatchUp: func(ctx context.Context) {
			_ = ask(ctx, "extension.catchUp", nil, new(none)) // It fails only when ctx ends.
		},
		NotePause:   func(stage string) { emit("extension.pause", stage) },
		RenewPlugin: func() { emit("extension.renewPlugin", nil) },
		SwapSite: func(ctx context.Context, origin, expected, next string) (result inspect.Swapped, err error) {
			err = ask(ctx, "extension.swapSite", map[string]string{"origin": origin, "expected": expected, "next": next}, &result)
			return result, err
		},
	})
})

func received(ctx context.Context, url string) (result extension.Received, err error) {
	var reply struct {
		Version string      `json:"version"`
		Body    sharedBytes `json:"body"`
	}
	// Waiting on, whatever becomes of the module, means that the handle is always released.
	if err = ask(context.WithoutCancel(ctx), "extension.received", url, &reply); err == nil && reply.Body != 0 {
		defer emit("tab.release", reply.Body)
		result.Body, err = reply.Body.data()
	}
	result.Version = reply.Version
	return result, err
}

type configuration struct {
	extension.Environment
	Origin string `json:"origin"`
}

type chosenFile struct {
	Module string      `json:"module"`
	File   sharedBytes `json:"file"`
}

func init() {
	handle("extension.configure", func(ctx context.Context, c configuration) (none, error) {
		inspected().Configure(ctx, c.Environment, c.Origin)
		return nil, nil
	})
	handle("extension.siteChanged", func(ctx context.Context, origin string) (none, error) {
		inspected().SiteChanged(ctx, origin)
		return nil, nil
	})
	handle("extension.agentLost", func(context.Context, none) (none, error) {
		inspected().RestoreAgent()
		return nil, nil
	})
	handle("extension.openSidebar", func(ctx context.Context, hasWasm bool) (none, error) {
		inspected().OpenSidebar(ctx, hasWasm)
		return nil, nil
	})
	handle("extension.act", func(ctx context.Context, action panel.Action) (none, error) {
		inspected().Act(ctx, action)
		return nil, nil
	})
	handle("extension.followCursor", func(ctx context.Context, at extension.SourceLocation) (none, error) {
		inspected().FollowCursor(ctx, at)
		return nil, nil
	})
	handle("extension.chooseDebugFile", func(ctx context.Context, chosen chosenFile) (none, error) {
		file, err := chosen.File.data()
		if err == nil {
			inspected().ChooseDebugFile(ctx, chosen.Module, file)
		}
		return nil, err
	})
}
