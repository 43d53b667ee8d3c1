//go:build !js

package panel

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/inspect"
	"github.com/wasmscope/wasmscope/internal/browsertest"
	"github.com/wasmscope/wasmscope/internal/pausetest"
	"github.com/wasmscope/wasmscope/launch"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

// A rig is a panel in this process, shown 300 px wide in a real browser.
type rig struct {
	*browsertest.Page
	t     *testing.T
	model *inspect.Model
	panel *Panel
	// session is the one that the hook restarts.
	session atomic.Pointer[debugger.Session]

	mu    sync.Mutex
	saved string
	calls []string // of the other hooks
	// debugged is the module that a chosen debug file is for.
	debugged []byte
}

func newRig(t *testing.T, sections ...Section) *rig {
	t.Helper()
	r := &rig{t: t}
	shown := make(chan map[Section]string, 1024)
	note := func(format string, args ...any) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.calls = append(r.calls, fmt.Sprintf(format, args...))
	}
	r.model = inspect.New(inspect.Options{})
	r.model.Observe(inspect.Writes, func(inspect.Change) { note("edited") })
	if err := r.model.Keep(t.Context(), inspect.Storage{Store: r}); err != nil {
		t.Fatal(err)
	}
	r.panel = New(r.model, Hooks{
		Show:    func(sections map[Section]string) { shown <- sections },
		Reveal:  func(file string, line int) { note("reveal %s:%d", filepath.Base(file), line) },
		Open:    func(section Section) { note("open %s", section) },
		Restart: func(ctx context.Context) error { return r.session.Load().Restart(ctx) },
	}, sections...)

	server := httptest.NewServer(r.handler(sections, shown))
	t.Cleanup(server.Close)
	r.panel.Refresh()
	r.Page = browsertest.Start(t, launch.ChromeOptions{}).NewTab(server.URL)
	r.Resize(300, 1000, 2)
	r.Wait(`document.querySelector('[data-section] *')`)
	t.Cleanup(func() {
		if problems := r.Problems(); len(problems) > 0 {
			t.Errorf("the page reported %q", problems)
		}
	})
	return r
}

// Update makes the rig the model's store.
func (r *rig) Update(_ context.Context, change func(string) (string, error)) (err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.saved, err = change(r.saved)
	return err
}

func (r *rig) handler(sections []Section, shown <-chan map[Section]string) http.Handler {
	bundle := r.t.TempDir()
	if log, err := exec.Command("../../node_modules/.bin/esbuild", "testdata/host.ts", "--bundle", "--outdir="+bundle).CombinedOutput(); err != nil {
		r.t.Fatalf("bundling (has npm ci run?): %v\n%s", err, log)
	}
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServer(http.Dir(bundle)))
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `<!doctype html><meta charset=utf-8><meta name=color-scheme content="light dark"><link rel=icon href=data:,>`+
			`<link rel=stylesheet href=host.css><script type=module src=host.js></script><body style="margin:0;background:var(--ws-bg)">`)
		for _, section := range sections {
			_, _ = fmt.Fprintf(w, `<details class=ws-pane open><summary>%s</summary><div data-section=%[1]s></div></details>`, section)
		}
	})
	mux.HandleFunc("/do", func(_ http.ResponseWriter, request *http.Request) {
		var action Action
		if err := json.NewDecoder(request.Body).Decode(&action); err == nil {
			r.panel.Do(r.t.Context(), action)
		}
	})
	mux.HandleFunc("/debug-file", func(_ http.ResponseWriter, request *http.Request) {
		file, _ := io.ReadAll(request.Body)
		r.mu.Lock()
		data := objfile.FromBytes(r.debugged)
		r.mu.Unlock()
		module, err := symbols.Open(r.t.Context(), data, symbols.Options{DebugData: objfile.FromBytes(file)})
		r.model.SetModules([]inspect.Module{{ID: request.FormValue("id"), Name: "chosen.wasm", Symbols: module, Err: err}})
	})
	mux.HandleFunc("/sections", func(w http.ResponseWriter, request *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		for {
			select {
			case sections := <-shown:
				data, _ := json.Marshal(sections)
				_, _ = fmt.Fprintf(w, "data: %s\n\n", data)
				_ = http.NewResponseController(w).Flush()
			case <-request.Context().Done():
				return
			}
		}
	})
	return mux
}

// start runs a program to its first stop, and shows that.
func (r *rig) start(target string, breakpoints ...string) *pausetest.Run {
	r.t.Helper()
	run := pausetest.Start(r.t, target, breakpoints...)
	if err := r.model.Attach(run.Context, run.Session); err != nil {
		r.t.Fatal(err)
	}
	r.show(run.Next())
	var modules []inspect.Module
	for _, m := range run.Session.Modules() {
		module, err := m.Symbols()
		modules = append(modules, inspect.Module{ID: m.URL, Name: filepath.Base(target), Symbols: module, Err: err})
	}
	r.model.SetModules(modules)
	return run
}

func (r *rig) show(stop *debugger.Stop) { r.model.SelectStop(r.t.Context(), stop, stop.Focus) }

func in(section Section, selector string) string {
	return fmt.Sprintf(`[data-section="%s"] %s`, section, selector)
}

// enter types into a field and submits it.
func (r *rig) enter(selector, text string) {
	r.t.Helper()
	r.Fill(selector, text)
	r.Press("Enter")
}

func (r *rig) waitFocus(text string) {
	r.t.Helper()
	r.Wait(`document.activeElement.textContent.startsWith(` + browsertest.Quote(text) + `)`)
}

// waitExactly waits until the matching elements have just these texts.
func (r *rig) waitExactly(selector string, want ...string) {
	r.t.Helper()
	browsertest.Until(r.t, func() error {
		if got := r.Texts(selector); !slices.Equal(got, want) {
			return fmt.Errorf("%s shows %q, want %q", selector, got, want)
		}
		return nil
	})
}

func (r *rig) waitCall(call string) {
	r.t.Helper()
	browsertest.Until(r.t, func() error {
		r.mu.Lock()
		defer r.mu.Unlock()
		if !slices.Contains(r.calls, call) {
			return fmt.Errorf("the hooks got %q, and not %q", r.calls, call)
		}
		return nil
	})
}

func (r *rig) waitSaved(want string) {
	r.t.Helper()
	browsertest.Until(r.t, func() error {
		r.mu.Lock()
		defer r.mu.Unlock()
		saved, _ := inspect.ParseSaved(r.saved)
		for i := range saved.Breakpoints {
			saved.Breakpoints[i].Statement = inspect.Statement{}
		}
		var got strings.Builder
		encoder := json.NewEncoder(&got)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(saved); err != nil || strings.TrimSpace(got.String()) != want {
			return fmt.Errorf("saved %s, want %s", &got, want)
		}
		return nil
	})
}

// look checks that nothing sticks out of the pane, and takes screenshots if they are asked for.
func (r *rig) look(name string) {
	r.t.Helper()
	r.Wait(`document.documentElement.scrollWidth <= innerWidth`)
	for _, scheme := range []string{"dark", "light"} {
		r.SetColorScheme(scheme)
		r.Screenshot("panel-" + name + "-" + scheme)
	}
}
