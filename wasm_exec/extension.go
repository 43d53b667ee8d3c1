//go:build js && !noextension

package main

import (
	"context"
	"encoding/json"
	"sync"

	"github.com/wasmscope/wasmscope/extension"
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
		Paused:      func(paused bool) { emit("extension.paused", paused) },
		RenewPlugin: func() { emit("extension.renewPlugin", nil) },
		Save: func(origin string, site extension.Site) {
			emit("extension.save", map[string]any{"origin": origin, "site": site})
		},
	})
})

type configuration struct {
	extension.Environment
	Origin string          `json:"origin"`
	Site   json.RawMessage `json:"site"`
}

type chosenFile struct {
	Module string      `json:"module"`
	File   sharedBytes `json:"file"`
}

func init() {
	handle("extension.configure", func(ctx context.Context, c configuration) (none, error) {
		inspected().Configure(ctx, c.Environment, c.Origin, c.Site)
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
