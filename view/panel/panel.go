// Package panel draws an [inspect.Model] as HTML, section by section, for the DevTools sidebar and
// the standalone page, and turns what the user does there into calls on the model. It remembers only
// what it last drew, and which form is open. panel.ts is its other half.
package panel

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	g "maragu.dev/gomponents"

	"github.com/wasmscope/wasmscope/inspect"
)

// A Section is a part of the panel. The shell, which is the page or the DevTools pane, shows it in the
// element whose data-section attribute names it.
type Section string

// The sections. None has a title or a border: those are the shell's.
const (
	FrameSection       Section = "frame"    // the paused function and its source line
	FindingsSection    Section = "findings" // why the program stopped, its leaks, or that it needs a restart
	VariablesSection   Section = "variables"
	BytesSection       Section = "bytes" // the byte map of the selected value
	WatchesSection     Section = "watches"
	BreakpointsSection Section = "breakpoints"
	TypesSection       Section = "types"
	ModulesSection     Section = "modules"
	StackSection       Section = "stack"
	ThreadsSection     Section = "threads"
	MemorySection      Section = "memory"
	ConsoleSection     Section = "console"
	EvaluateSection    Section = "evaluate" // a field for the console, where the shell has none of its own
	HoverSection       Section = "hover"
	HeapSection        Section = "heap" // the switches for checks, and the live blocks
)

// A painter draws one section, from some parts of the model.
type painter struct {
	parts inspect.Parts
	paint func(*page) g.Node
}

var painters = map[Section]painter{
	FrameSection:       {inspect.Selection | inspect.Source, (*page).frameHTML},
	VariablesSection:   {inspect.Variables | inspect.Breakpoints, (*page).variablesHTML},
	FindingsSection:    {inspect.Selection | inspect.Breakpoints | inspect.Heap, (*page).findingsHTML},
	HeapSection:        {inspect.Breakpoints | inspect.Heap, (*page).heapHTML},
	BytesSection:       {inspect.Bytes, (*page).bytesHTML},
	WatchesSection:     {inspect.Watches | inspect.Breakpoints, (*page).watchesHTML},
	BreakpointsSection: {inspect.Breakpoints, (*page).breakpointsHTML},
	TypesSection:       {inspect.Types, (*page).typesHTML},
	ModulesSection:     {inspect.Modules, (*page).modulesHTML},
	StackSection:       {inspect.Selection, (*page).stackHTML},
	ThreadsSection:     {inspect.Threads, (*page).threadsHTML},
	MemorySection:      {inspect.Memory, (*page).memoryHTML},
	ConsoleSection:     {inspect.Console, (*page).consoleHTML},
	EvaluateSection:    {inspect.Console, (*page).evaluateHTML},
	HoverSection:       {inspect.Hover, (*page).hoverHTML},
}

// treeParts are those whose sections have rows of values.
const treeParts = inspect.Variables | inspect.Watches | inspect.Console | inspect.Hover

// settleTime is how long a passing state, such as running during a step, goes unshown. It grows while such changes
// keep coming.
const (
	settleTime    = 60 * time.Millisecond
	maxSettleTime = 4 * settleTime
)

// Hooks are how the panel talks to its shell. Any may be nil.
type Hooks struct {
	// Show gives the HTML of the sections that have changed. Its calls never overlap. It may read the
	// model, but must not change it or call the panel.
	Show func(map[Section]string)
	// Reveal asks for a source line to be opened.
	Reveal func(file string, line int)
	// Open asks for a section that the shell may have hidden to be brought into view.
	Open func(Section)
	// Restart runs the program again from its start.
	Restart func(context.Context) error
}

// An Action is something that the user did, as panel.ts sends it.
type Action struct {
	Action string            `json:"action"`
	ID     string            `json:"id"`
	Fields map[string]string `json:"fields"`
}

func (a Action) field(name string) string { return strings.TrimSpace(a.Fields[name]) }

// A Panel is safe for concurrent use.
type Panel struct {
	model    *inspect.Model
	hooks    Hooks
	sections []Section
	parts    inspect.Parts // the parts of the model that those sections show

	// mu guards the rest. Drawing holds it, and never waits for the program.
	mu    sync.Mutex
	shown map[Section]string
	forms forms

	stale       inspect.Parts // parts that have changed, and are drawn after settling
	settling    time.Duration
	lastSettled time.Time
}

// forms says which editors are open, and what was wrong with the last input.
type forms struct {
	row    string
	rowErr error
	// breakpoint has the ID 0 if it is new.
	breakpoint    *inspect.Breakpoint
	breakpointErr error
	// wholeStack lists every frame of a very deep stack.
	wholeStack bool
	// watchErr is why a watchpoint could not be set, or the checks not be changed.
	watchErr error
	// growthSince names the snapshot of the heap that the last one is compared with, if any.
	growthSince string
	// openStack is the ID of the allocating stack whose calls are all listed.
	openStack string
}

// A page is the state from which the sections are drawn at one moment.
type page struct {
	inspect.State
	forms      forms
	hasMemory  bool // the memory section is shown
	canRestart bool
}

// New returns a panel that draws the given sections whenever the model changes them.
func New(model *inspect.Model, hooks Hooks, sections ...Section) *Panel {
	p := &Panel{model: model, hooks: hooks, sections: sections, shown: map[Section]string{}}
	for _, section := range sections {
		p.parts |= painters[section].parts
	}
	model.Observe(p.parts|inspect.Selection, p.follow)
	return p
}

// Refresh shows every section again, for a page that has just loaded.
func (p *Panel) Refresh() { p.update(p.parts, func() { clear(p.shown) }) }

func (p *Panel) follow(change inspect.Change) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if change.Parts&inspect.Selection != 0 {
		p.forms.row, p.forms.rowErr, p.forms.watchErr = "", nil, nil
		if p.forms.breakpoint == nil {
			p.forms.breakpointErr = nil
		}
		p.forms.wholeStack = p.forms.wholeStack && !change.Passing
	}
	if !change.Passing {
		p.draw(change.Parts)
		return
	}
	if p.stale == 0 {
		// Under a flood of messages, drawing them would take the time that the program needs.
		if time.Since(p.lastSettled) > settleTime/4 {
			p.settling = 0
		}
		p.settling = min(p.settling+settleTime, maxSettleTime)
		time.AfterFunc(p.settling, func() {
			p.mu.Lock()
			defer p.mu.Unlock()
			p.draw(p.stale)
			p.stale, p.lastSettled = 0, time.Now()
		})
	}
	p.stale |= change.Parts
}

// update changes the panel's own state, and draws the sections that show some parts.
func (p *Panel) update(parts inspect.Parts, change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
	p.draw(parts)
}

func (p *Panel) draw(parts inspect.Parts) {
	page := &page{State: p.model.State(), forms: p.forms, hasMemory: slices.Contains(p.sections, MemorySection), canRestart: p.hooks.Restart != nil}
	changed := map[Section]string{}
	for _, section := range p.sections {
		if painters[section].parts&parts == 0 {
			continue
		}
		html := g.Group{painters[section].paint(page)}.String()
		if old, ok := p.shown[section]; !ok || old != html {
			p.shown[section], changed[section] = html, html
		}
	}
	if len(changed) > 0 && p.hooks.Show != nil {
		p.hooks.Show(changed)
	}
}
