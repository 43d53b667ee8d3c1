//go:build !js

package web

import (
	"context"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/examples"
	"github.com/wasmscope/wasmscope/launch"
	"github.com/wasmscope/wasmscope/symbols"
	"github.com/wasmscope/wasmscope/web/page"
)

var (
	errNoListener = errors.New("the browser has been closed")
	errNoTarget   = errors.New("there is no such target; if it was a tab, that has been closed")
)

// targets is what the user let the page debug: one program, or the tabs of one browser.
type targets struct {
	options launch.Options
	ownURL  string
	program *page.Target // nil with Attach
	named   *page.Target // the one that the user chose, if any
	file    string       // URL of the program, if it is a local file
	example string       // the temporary folder that holds it

	// ready is a first launch, which showed that the options work and awaits the first connection.
	ready *launch.Target
}

func openTargets(ctx context.Context, options launch.Options, ownURL string) (*targets, error) {
	t := &targets{options: options, ownURL: ownURL}
	var err error
	switch {
	case options.Attach != "":
		err = t.openTabs(ctx)
	case options.Target != "":
		err = t.openProgram(ctx)
	default:
		err = t.openExample()
	}
	if err != nil {
		t.close()
	}
	return t, err
}

func (t *targets) openProgram(ctx context.Context) error {
	url, err := symbols.PathURL(t.options.Target)
	if err != nil {
		return err
	}
	title := url
	if path, isLocal := symbols.LocalPath(url); isLocal {
		t.file, title = url, filepath.Base(path)
	}
	t.program = &page.Target{ID: "program", Title: title, Detail: symbols.DisplayURL(url), Key: url}
	t.named = t.program
	t.ready, err = launch.Start(ctx, t.options)
	return err
}

func (t *targets) openExample() (err error) {
	if t.example, err = os.MkdirTemp("", "wasmscope-example-"); err != nil {
		return err
	}
	t.options.Target = filepath.Join(t.example, examples.Module)
	t.program = &page.Target{
		ID: "example", Title: examples.Module, Key: "example", Breakpoint: examples.Breakpoint,
		Detail: "A small C program, paused where it passes a struct by value.",
	}
	if t.file, err = symbols.PathURL(t.options.Target); err != nil {
		return err
	}
	return os.CopyFS(t.example, examples.Files)
}

// openTabs names a tab if the user chose one, or if there is no choice to make.
func (t *targets) openTabs(ctx context.Context) error {
	if t.options.Tab != "" {
		tab, err := launch.FindTab(ctx, t.options.Attach, t.options.Tab)
		t.named = new(page.TargetOf(tab))
		return err
	}
	tabs, err := t.list(ctx)
	if len(tabs) == 1 {
		t.named = &tabs[0]
	}
	return err
}

// folders lists the URL of the folder that holds the program, if it is local.
func (t *targets) folders() []string {
	if t.file == "" {
		return nil
	}
	return []string{t.file[:strings.LastIndex(t.file, "/")+1]}
}

func (t *targets) list(ctx context.Context) (list []page.Target, err error) {
	if t.program != nil {
		return []page.Target{*t.program}, nil
	}
	tabs, err := launch.ListTabs(ctx, t.options.Attach)
	for _, tab := range tabs {
		target := page.TargetOf(tab)
		chosen := t.options.Tab == "" || target.ID == t.named.ID || target.Key == t.named.Key
		if chosen && !strings.HasPrefix(tab.URL, t.ownURL) { // A page cannot debug itself.
			list = append(list, target)
		}
	}
	return list, err
}

// find also knows a target by its key, since a browser or Node that starts again gives new IDs.
func (t *targets) find(ctx context.Context, id, key string) (page.Target, error) {
	list, err := t.list(ctx)
	if err != nil {
		return page.Target{}, errNoListener
	}
	if i := slices.IndexFunc(list, func(target page.Target) bool { return target.ID == id }); i >= 0 {
		return list[i], nil
	}
	if list = slices.DeleteFunc(list, func(target page.Target) bool { return target.Key != key }); len(list) == 1 {
		return list[0], nil
	}
	return page.Target{}, errNoTarget
}

func (t *targets) serveList(w http.ResponseWriter, r *http.Request) {
	list, err := t.list(r.Context())
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	sendJSON(w, list)
}

// start launches a target afresh, or finds it to attach to. Calls must not overlap.
func (t *targets) start(ctx context.Context, target page.Target) (*launch.Target, error) {
	if started := t.ready; started != nil {
		t.ready = nil
		return started, nil
	}
	options := t.options
	if options.Attach != "" {
		options.Tab = target.ID
	}
	return launch.Start(ctx, options)
}

func (t *targets) close() {
	if t.ready != nil {
		t.ready.Close()
	}
	if t.example != "" {
		_ = os.RemoveAll(t.example) // It is in the temporary folder, which the system clears too.
	}
}
