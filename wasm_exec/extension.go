//go:build js && !noextension

package main

import (
	"context"
	"sync"

	"github.com/wasmscope/wasmscope/extension"
	"github.com/wasmscope/wasmscope/inspect"
	"github.com/wasmscope/wasmscope/view/panel"
)

// inspected serves extension/ts/devtools.ts. In Node it is never made.
var inspected = sync.OnceValue(func() *extension.Tab {
	return extension.NewTab(plugin, extension.Browser{
		Attach:      attachToTab,
		ScriptBytes: scriptBytes,
		Show:        func(sections map[panel.Section]string) { emit("extension.show", sections) },
		Reveal:      func(at extension.SourceLocation) { emit("extension.reveal", at) },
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
