//go:build !js

package extension_test

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/extension"
	model "github.com/wasmscope/wasmscope/inspect"
	"github.com/wasmscope/wasmscope/internal/browsertest"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/launch"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
	"github.com/wasmscope/wasmscope/view/panel"
)

// The race detector cannot see into a browser, so here the core runs in the test, attached to a real tab. DevTools'
// questions, the user's actions and the program's events all come at once.
func TestTabRunsNatively(t *testing.T) {
	ctx, dir := t.Context(), buildLoop(t)
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	chrome, err := launch.StartChrome(ctx, launch.ChromeOptions{Port: true})
	must(err)
	t.Cleanup(chrome.Close)
	address, err := url.Parse(chrome.WebSocketURL)
	must(err)
	target, err := launch.Start(ctx, launch.Options{Attach: address.Host})
	must(err)
	transport, err := target.Dial(ctx)
	must(err)
	devTools, site := cdp.NewConn(transport), serve(t, dir).URL
	must(devTools.Call(ctx, "", "Page.navigate", cdp.Params{"url": site + "/?module=loop.wasm"}, nil))
	must(devTools.Call(ctx, "", "Debugger.enable", nil, nil))

	var shown sync.Map
	lacks := func(section panel.Section, text string) error {
		if html, _ := shown.Load(section); !strings.Contains(fmt.Sprint(html), text) {
			return fmt.Errorf("%s lacks %q: %v", section, text, html)
		}
		return nil
	}
	run := func(count int) {
		must(devTools.Call(ctx, "", "Runtime.evaluate", cdp.Params{"expression": fmt.Sprintf("window.run?.(%d)", count)}, nil))
	}
	plugin := extension.NewPlugin(func(bool, func(int64, int64)) symbols.Getter {
		return func(context.Context, string, string) (symbols.Response, error) {
			return symbols.Response{}, errors.ErrUnsupported
		}
	}, extension.Reader{})
	var stored atomic.Value
	stored.Store("")
	tab := extension.NewTab(plugin, extension.Browser{
		Attach: target.Dial, PageStarted: func(context.Context) time.Time { return time.Time{} },
		CatchUp: func(context.Context) {}, NotePause: func(string) {}, RenewPlugin: func() {}, Reveal: func(extension.SourceLocation) {},
		SwapSite: func(_ context.Context, _, expected, next string) (model.Swapped, error) {
			return model.Swapped{Done: stored.CompareAndSwap(expected, next), Held: fmt.Sprint(stored.Load())}, nil
		},
		Show: func(sections map[panel.Section]string) {
			for section, html := range sections {
				shown.Store(section, html)
			}
		},
	})
	act := func(action, text string) {
		tab.Act(ctx, panel.Action{Action: action, Fields: map[string]string{"text": text}})
	}
	tab.Configure(ctx, extension.Environment{PageURL: site}, site)
	raw := extension.RawModule{ID: "1", URL: site + "/loop.wasm", Code: objfile.FromBytes(fixture.Read(t, dir, "loop.wasm"))}
	_, err = plugin.AddRawModule(ctx, raw) // The module is held until the plugin has it.
	must(err)
	tab.OpenSidebar(ctx, true)
	act("breakpoint.add", "visit log at {i}.")
	act("breakpoint.add", "done log done {count}.")
	browsertest.Until(t, func() error { run(0); return lacks(panel.ConsoleSection, "done 0.") })

	var group sync.WaitGroup
	group.Go(func() {
		for i := range 20 {
			act("watch.add", fmt.Sprint("total + ", i))
		}
	})
	raw.ID = "again"
	group.Go(func() {
		for range 20 {
			if _, err := plugin.AddRawModule(ctx, raw); err != nil {
				t.Error(err)
			}
			// At a function's first instruction the plugin would wait to see whether the module is held there.
			plugin.RawLocationToSourceLocation(extension.RawLocation{RawModuleID: raw.ID, CodeOffset: 30})
			plugin.RemoveRawModule(raw.ID)
		}
	})
	run(300)
	group.Wait()
	browsertest.Until(t, func() error {
		return errors.Join(lacks(panel.ConsoleSection, "at 0."), lacks(panel.ConsoleSection, "done 300."), lacks(panel.WatchesSection, "total + 19"))
	})
}
