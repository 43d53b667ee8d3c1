package page

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/inspect"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
	"github.com/wasmscope/wasmscope/view/panel"
)

// sections are those of the panel that index.html has a place for.
var sections = []panel.Section{
	panel.StackSection, panel.ThreadsSection, panel.BreakpointsSection, panel.WatchesSection, panel.VariablesSection,
	panel.BytesSection, panel.ConsoleSection, panel.MemorySection, panel.TypesSection, panel.ModulesSection, panel.HoverSection,
	panel.FindingsSection, panel.HeapSection,
}

// workspace is one target, or one set of dropped files, with all that is open in it. Choosing
// another starts a new workspace, so that nothing of the old one can show.
type workspace struct {
	page   *Page
	ctx    context.Context
	end    context.CancelFunc
	target *choice // nil for dropped files
	model  *inspect.Model
	panel  *panel.Panel
	cache  *debugger.Cache

	// These are held while something is worked out from the model's or the modules' present state,
	// so that an older result cannot overwrite a newer one.
	following sync.Mutex
	dropping  sync.Mutex

	// The page's mutex guards the rest.
	title      string
	tool       string
	link       link
	hangUp     func()
	loading    tasks
	dropped    map[string]objfile.Data // by URL
	sources    []droppedSource
	debugNames map[string]string   // of the debug files that were dropped, by module URL
	packages   map[string][]string // the URLs of the dropped .dwp files that fit, by module URL
	modules    []*module
	tree       fileTree
	documents  documents
	place      place
	stopping   bool // while a new stop is being read
	query      string
}

// open replaces the workspace with a new one.
func (p *Page) open(target *choice) *workspace {
	w := &workspace{page: p, target: target, tool: "types", hangUp: func() {}, dropped: map[string]objfile.Data{}}
	w.debugNames, w.packages = map[string]string{}, map[string][]string{}
	if target != nil {
		w.title, w.tool = target.Title, "console"
	}
	w.ctx, w.end = context.WithCancel(p.ctx)
	w.cache = debugger.NewCache(symbols.Options{})
	w.cache.SetOptionsFor(w.symbolOptions)
	w.tree.setFiles(nil)
	w.model = inspect.New(inspect.Options{Linger: resumeGrace})
	w.panel = panel.New(w.model, w.hooks(), sections...)
	w.model.Observe(inspect.Selection|inspect.Threads|inspect.Breakpoints|inspect.Saving|inspect.Writes, w.observe)
	p.change(func() {
		if p.work != nil {
			p.work.end()
		}
		p.work, p.picker.open, p.problem = w, false, ""
		p.screen.setRegion("instructions", renderInstructions(place{}, nil))
	})
	w.panel.Refresh()
	w.symbolize()
	return w
}

func (p *Page) debug(target choice) { go p.open(&target).stayConnected() }

// hooks get their own goroutine if they may wait.
func (w *workspace) hooks() panel.Hooks {
	return panel.Hooks{
		Show:    w.showSections,
		Reveal:  func(file string, line int) { go w.openFile(file, line) },
		Open:    func(section panel.Section) { go w.showTool(string(section)) },
		Restart: func(context.Context) error { return w.restart() },
	}
}

// observe keeps the page's own regions in step with the model.
func (w *workspace) observe(change inspect.Change) {
	if change.Parts&inspect.Selection != 0 {
		go w.followSelection()
	}
	if change.Parts&inspect.Writes != 0 {
		go w.refreshValues()
	}
	w.showSections(nil)
}

// showSections holds a new stop's sections back for its source line, so that both are one repaint.
func (w *workspace) showSections(html map[panel.Section]string) {
	held := false
	w.page.read(func() {
		if held = w.stopping; w.page.work == w && html != nil {
			w.page.screen.setSections(html)
		}
	})
	if !held {
		w.page.change(func() {})
	}
}

// show draws on the screen, unless another workspace has taken it.
func (w *workspace) show(draw func(*screen)) {
	w.page.change(func() {
		if w.page.work == w {
			draw(&w.page.screen)
		}
	})
}

func (w *workspace) mode() mode {
	switch {
	case w.target != nil:
		return modeDebug
	case len(w.documents.open) > 0:
		return modeInspect
	}
	return modeTools
}

// address makes a reload come back to a relayed target. A typed address is left out: a link must not
// make the page connect anywhere.
func (w *workspace) address() string {
	if named := w.page.server.Target; w.target == nil || w.target.direct || named != nil && named.ID == w.target.ID {
		return "."
	}
	return "#" + w.target.ID
}

// note reports damage in a module, which may be met while the model is reading it. It is no damage that a module
// was closed while work on it was still going on.
func (w *workspace) note(err error) {
	if !errors.Is(err, fs.ErrClosed) {
		go w.model.Print("note", err.Error())
	}
}

func (w *workspace) do(c Command) error {
	switch c.Name {
	case "resume":
		return w.resumeOrPause()
	case "step-over", "step-into", "step-out", "step-instruction":
		return w.model.Step(w.ctx, debugger.StepKind(strings.TrimPrefix(c.Name, "step-")))
	case "run-to":
		return w.runTo(c.Line)
	case "restart":
		return w.restart()
	case "stop-all":
		w.model.SetStopAll(!w.model.StopsAll())
	case "continue-all":
		return w.model.ContinueAll(w.ctx)
	case "sync":
		_ = w.model.Sync() // The banner shows a failure.
	case "caller":
		w.selectFrame(1)
	case "callee":
		w.selectFrame(-1)
	case "toggle-breakpoint":
		return w.toggleBreakpoint(c.Line)
	case "edit-breakpoint":
		return w.editBreakpoint(c.Line)
	case "clear-console":
		w.model.ClearConsole()
	case "evaluate":
		w.evaluate(c.Text)
	default:
		return w.navigate(c)
	}
	return nil
}

// navigate carries out the commands that leave the program alone.
func (w *workspace) navigate(c Command) error {
	switch c.Name {
	case "open":
		w.openFile(c.Text, c.Line)
	case "close":
		w.closeFile(c.Text)
	case "toggle-folder":
		w.page.change(func() { w.tree.toggle(c.Text) })
	case "search":
		w.search(c.Text)
	case "tool":
		w.showTool(c.Text)
	case "instructions":
		w.scrollInstructions(c.Line)
	case "trace":
		w.page.change(func() { w.page.trace = c.Text })
		w.symbolize()
	default:
		return fmt.Errorf("there is no command %q", c.Name)
	}
	return nil
}

func (w *workspace) showTool(name string) {
	w.page.change(func() {
		if slices.ContainsFunc(tools, func(t tool) bool { return t.name == name }) {
			w.tool = name
		}
	})
	w.showInstructions()
}

func (w *workspace) evaluate(expression string) {
	if w.showTool("console"); strings.TrimSpace(expression) != "" {
		w.model.Evaluate(expression)
	}
}
