// Package panel is the inspector that the DevTools sidebar and the standalone page both show.
// A shell tells it what the program does and passes on the user's actions; the panel keeps the
// state and answers with HTML, section by section. panel.ts is its other half.
package panel

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	g "maragu.dev/gomponents"

	"github.com/wasmscope/wasmscope/debugger"
)

// A Section is a part of the panel that a shell can mount, in an element with that data-section.
type Section string

// The sections. None has a title or a border: those are the shell's.
const (
	FrameSection       Section = "frame" // the paused function and its source line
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
	HoverSection       Section = "hover"
)

// liveSections are those that change when the program stops or moves on.
var liveSections = []Section{
	FrameSection, VariablesSection, BytesSection, WatchesSection, BreakpointsSection,
	StackSection, ThreadsSection, MemorySection, ConsoleSection, HoverSection,
}

// settleTime is how long a passing state, such as running during a step, goes unshown.
const settleTime = 60 * time.Millisecond

// Hooks are how the panel talks to its shell. Any may be nil. They are called one at a time, in
// order, and may call the panel.
type Hooks struct {
	// Show gives the HTML of the sections that have changed.
	Show func(map[Section]string)
	// Reveal asks for a source line to be opened.
	Reveal func(file string, line int)
	// Save gives the watches and breakpoints after the user has changed them.
	Save func(Saved)
	// Selected says that a frame is now the one shown.
	Selected func(thread string, frame int)
	// Edited says that the user has written to the program's memory.
	Edited func()
	// Open asks for a section that the shell may have hidden to be brought into view.
	Open func(Section)
}

// An Action is something that the user did, as panel.ts sends it.
type Action struct {
	Action string            `json:"action"`
	ID     string            `json:"id"`
	Fields map[string]string `json:"fields"`
}

func (a Action) field(name string) string { return strings.TrimSpace(a.Fields[name]) }

// A Panel is safe for concurrent use. Its methods block while they read the program.
type Panel struct {
	hooks    Hooks
	sections []Section

	// changingBreakpoints is held, without mu, while a session binds them.
	changingBreakpoints sync.Mutex

	mu         sync.Mutex
	shown      map[Section]string
	stale      []Section
	settling   bool
	outbox     []func()
	delivering bool

	session     *debugger.Session
	readOnly    bool // what is stored must not be overwritten
	pause       pauseState
	trees       treeState
	variables   []*node
	watches     []*watch
	bytes       bytesState
	memory      memoryState
	console     consoleState
	hover       *node
	breakpoints breakpointsState
	modules     []*moduleState
	types       typesState
	source      sourceState
}

// New returns a panel that renders the given sections.
func New(hooks Hooks, sections ...Section) *Panel {
	return &Panel{hooks: hooks, sections: sections, shown: map[Section]string{}, trees: newTreeState()}
}

// Refresh shows every section again, for a page that has just loaded.
func (p *Panel) Refresh() {
	p.update(p.sections, func() { clear(p.shown) })
}

// Do carries out an action. One that no longer applies is ignored.
func (p *Panel) Do(ctx context.Context, a Action) {
	subject, verb, _ := strings.Cut(a.Action, ".")
	switch subject {
	case "breakpoint":
		p.doBreakpoint(ctx, verb, a)
	case "stack":
		p.doStack(ctx, verb, a)
	case "value":
		p.update(liveSections, func() { p.doValue(verb, a) })
	case "watch":
		p.update(liveSections, func() { p.doWatch(verb, a) })
	case "bytes":
		p.update([]Section{BytesSection}, func() { p.doBytes(a) })
	case "memory":
		p.update([]Section{MemorySection}, func() { p.doMemory(verb, a) })
	case "types":
		p.update([]Section{TypesSection}, func() { p.doTypes(verb, a) })
	case "module":
		p.update([]Section{ModulesSection}, func() { p.examine(a.ID) })
	}
}

func (p *Panel) has(section Section) bool { return slices.Contains(p.sections, section) }

func (p *Panel) render(section Section) g.Node {
	renderer := map[Section]func() g.Node{
		FrameSection: p.frameHTML, VariablesSection: p.variablesHTML, BytesSection: p.bytesHTML,
		WatchesSection: p.watchesHTML, BreakpointsSection: p.breakpointsHTML, TypesSection: p.typesHTML,
		ModulesSection: p.modulesHTML, StackSection: p.stackHTML, ThreadsSection: p.threadsHTML,
		MemorySection: p.memoryHTML, ConsoleSection: p.consoleHTML, HoverSection: p.hoverHTML,
	}[section]
	if renderer == nil {
		return nil
	}
	return renderer()
}

// update makes a change under the lock, and then shows what it did to the given sections.
func (p *Panel) update(sections []Section, change func()) {
	defer p.deliver()
	p.mu.Lock()
	defer p.mu.Unlock()
	queued := len(p.outbox)
	change()
	changed := map[Section]string{}
	for _, section := range p.sections {
		if !slices.Contains(sections, section) {
			continue
		}
		html := g.Group{p.render(section)}.String()
		if old, ok := p.shown[section]; !ok || old != html {
			p.shown[section], changed[section] = html, html
		}
	}
	if len(changed) > 0 && p.hooks.Show != nil {
		// The other hooks may be slow, so they wait for the repaint.
		p.outbox = slices.Insert(p.outbox, queued, func() { p.hooks.Show(changed) })
	}
}

// updateSoon is update for a change that is likely to be followed by another at once.
func (p *Panel) updateSoon(sections []Section, change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
	for _, section := range sections {
		if !slices.Contains(p.stale, section) {
			p.stale = append(p.stale, section)
		}
	}
	if p.settling {
		return
	}
	p.settling = true
	time.AfterFunc(settleTime, func() {
		p.mu.Lock()
		stale := p.stale
		p.stale, p.settling = nil, false
		p.mu.Unlock()
		p.update(stale, func() {})
	})
}

// deliver calls the queued hooks, unless another call is already doing so.
func (p *Panel) deliver() {
	p.mu.Lock()
	if p.delivering {
		p.mu.Unlock()
		return
	}
	for p.delivering = true; len(p.outbox) > 0; {
		calls := p.outbox
		p.outbox = nil
		p.mu.Unlock()
		for _, call := range calls {
			call()
		}
		p.mu.Lock()
	}
	p.delivering = false
	p.mu.Unlock()
}

// later queues a hook's call for when the lock is released.
func (p *Panel) later(call func()) { p.outbox = append(p.outbox, call) }
