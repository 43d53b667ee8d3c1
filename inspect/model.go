// Package inspect is what a person who debugs is looking at: the selected thread and frame, the
// variables and how far they are expanded, watches, saved breakpoints, the console and memory.
// Every face drives one [Model] and draws its [State]. Nothing here knows of HTML or terminals.
package inspect

import (
	"slices"
	"sync"
	"time"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/dwarfeval"
)

// Parts is a set of the things that a face can show.
type Parts uint

// The parts.
const (
	Selection Parts = 1 << iota // the thread, its stack and the selected frame
	Source                      // the selected frame's line of source
	Variables
	Watches
	Bytes // the byte map of the selected value
	Memory
	Console
	Hover
	Breakpoints // and watchpoints, and the checks
	Threads
	Modules
	Types
	Heap
	// Saving is reported when [Model.Unsaved] may have changed.
	Saving
	// Writes is reported when the user may have written to the program's memory.
	Writes

	valueParts = Variables | Watches | Bytes | Memory | Console | Hover
	pauseParts = Selection | Source | Breakpoints | Threads | valueParts
)

// A Change says which parts of the state may be different now.
type Change struct {
	Parts
	// Passing says that another change is likely to follow at once, so drawing may wait a moment.
	Passing bool
}

// Options configures a model.
type Options struct {
	// Linger is how long a stop stays selected once it is over, so that a step does not flicker.
	Linger time.Duration
}

// A Model is safe for concurrent use. Methods that read the program block while they do, but hold
// no lock that another part of the model needs, so nothing delays [Model.Continue].
type Model struct {
	options Options
	rows    preferences

	// arming is held while the session's breakpoints are brought in line with the list.
	arming sync.Mutex
	// following is held while breakpoints are compared with a module's sources.
	following sync.Mutex

	// mu guards the rest. It is never held while the program or the store is asked.
	mu        sync.Mutex
	observers []observer
	session   *debugger.Session
	stopAll   bool
	selected  *selection       // nil unless paused
	stepping  *debugger.Thread // the thread whose step the user is waiting for
	shown     *reading         // the values on show, which lag behind selected while they are read
	history   *history
	focus     focus
	source    *sourceFile
	console   console
	setup     setup
	keeper    *keeper // nil if nothing is saved
	modules   []*module
	types     typeSearch
	heap      *HeapView
}

type observer struct {
	parts  Parts
	notify func(Change)
}

// New returns a model with no session and no breakpoints.
func New(options Options) *Model {
	return &Model{options: options, shown: new(reading), history: new(history), heap: new(HeapView)}
}

// Observe calls notify after each change to any of the parts, on the goroutine that made it. It may
// call [Model.State], but must leave changing the model to another goroutine. Parts that nobody
// observes are not read from the program.
func (m *Model) Observe(parts Parts, notify func(Change)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.observers = append(m.observers, observer{parts, notify})
}

func (m *Model) isObserved(parts Parts) (observed bool) {
	m.read(func() {
		observed = slices.ContainsFunc(m.observers, func(o observer) bool { return o.parts&parts != 0 })
	})
	return observed
}

func (m *Model) notify(change Change) {
	var observers []observer
	m.read(func() { observers = m.observers })
	for _, o := range observers {
		if parts := o.parts & change.Parts; parts != 0 {
			o.notify(Change{parts, change.Passing})
		}
	}
}

// read runs a function under the lock. Unlike change, it tells no observer, even if the function writes.
func (m *Model) read(look func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	look()
}

// change runs a function under the lock, and then tells the observers of some parts.
func (m *Model) change(parts Parts, edit func()) {
	m.read(edit)
	m.notify(Change{Parts: parts})
}

// State is the model at one moment, as plain data that must not be changed.
type State struct {
	// Stop is nil if the program runs, or if the frames do not come from a session.
	Stop *debugger.Stop
	// Frames is empty unless the program is paused. Frame is the index of the selected one.
	Frames []Frame
	Frame  int
	// NoScope is why the selected frame has no variables, such as [ErrNotPaused].
	NoScope error
	Source  SourceLine
	Threads []Thread

	Variables []Row
	// Watches has the rows of each watch in turn. The name of its first row is its expression.
	Watches []Row
	Hover   []Row
	// Row is the ID of the selected row, in any of the trees.
	Row string
	// Format is that of the rows that have none of their own.
	Format dwarfeval.Format
	Bytes  BytePage
	Memory MemoryPage
	Cell   Cell

	Console []Entry
	// Dropped counts the entries that the console has let go of since it was last cleared.
	Dropped int

	Breakpoints []Breakpoint
	Checks      Checks
	Heap        HeapView

	Modules []ModuleState
	Types   TypeList
}

// State returns what there is to show. It never waits for the program.
func (m *Model) State() State {
	m.mu.Lock()
	defer m.mu.Unlock()
	r := m.shown
	s := State{
		Stop: r.stop, Frames: r.frames, Frame: r.index, Source: m.sourceLine(), Threads: m.threads(),
		Variables: r.variables.rows(), Hover: r.hover.rows(), Row: m.focus.row, Format: m.rows.commonFormat(),
		Bytes: m.focus.bytes, Memory: m.focus.memory, Console: m.console.list(), Dropped: m.console.dropped,
		Breakpoints: m.breakpoints(), Modules: m.moduleStates(), Types: m.types.list(),
		Cell: r.cell, Checks: m.checks(), Heap: *m.heap,
	}
	_, s.NoScope = r.variablesScope()
	for _, expression := range m.setup.watches {
		s.Watches = append(s.Watches, r.watchRows(expression)...)
	}
	return s
}
