package inspect

import (
	"cmp"
	"slices"
	"weak"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/symbols"
)

// setup is the one list of the user's breakpoints and watches. A session only mirrors it.
type setup struct {
	watches []string
	entries []*entry
	lastID  int
	// checks are the user's choice, and givenChecks what the session was last told.
	checks, givenChecks debugger.Checks
	// armed lists the session's IDs of the breakpoints that it was given. It may still have some that the user has removed.
	armed    []int
	counting bool // a goroutine watches the hit counts
}

// An entry is a breakpoint in the list.
type entry struct {
	id int
	SavedBreakpoint
	// moved is the location in the build that runs here, if the saved one is for another build.
	moved string
	// note tells the user that the breakpoint has followed its statement or, if lineChanged is set, that it could not.
	note        string
	lineChanged bool
	compared    []weak.Pointer[symbols.Module] // the modules in whose sources its statement has been sought

	sessionID int                     // 0 until the session has it
	given     debugger.BreakpointSpec // what the session was last given
	refusal   error
	// frame is where the user has just asked for a watchpoint. It is dropped once the session has been told.
	frame *debugger.Frame
}

// spec is what the session should have.
func (e *entry) spec() debugger.BreakpointSpec {
	spec := e.BreakpointSpec
	spec.Location = cmp.Or(e.moved, spec.Location)
	return spec
}

// set changes the entry, and forgets what was known of its line if the location or the statement differs.
func (e *entry) set(saved SavedBreakpoint) {
	if saved.Location != e.Location || saved.Statement != e.Statement {
		e.moved, e.note, e.lineChanged, e.compared = "", "", false, nil
	}
	e.SavedBreakpoint = saved
}

func (s *setup) saved() Saved {
	saved := Saved{Watches: s.watches, Checks: s.checks}
	for _, e := range s.entries {
		saved.Breakpoints = append(saved.Breakpoints, e.SavedBreakpoint)
	}
	return saved
}

func (s *setup) find(id int) *entry {
	if i := slices.IndexFunc(s.entries, func(e *entry) bool { return e.id == id }); i >= 0 {
		return s.entries[i]
	}
	return nil
}

func (s *setup) newEntry(saved SavedBreakpoint) *entry {
	s.lastID++
	return &entry{id: s.lastID, SavedBreakpoint: saved}
}

// become replaces the list, and reports whether that changed it. A breakpoint that is still there,
// even if edited or moved, keeps its ID.
func (s *setup) become(saved Saved) bool {
	saved, s.checks = edit{}.applyTo(saved), saved.Checks
	if now := s.saved(); slices.Equal(now.Watches, saved.Watches) && slices.Equal(now.Breakpoints, saved.Breakpoints) {
		return false
	}
	old, entries := slices.Clone(s.entries), make([]*entry, len(saved.Breakpoints))
	for _, isSame := range []func(a, b SavedBreakpoint) bool{
		func(a, b SavedBreakpoint) bool {
			return a.BreakpointSpec == b.BreakpointSpec && a.Statement.Text == b.Statement.Text
		},
		func(a, b SavedBreakpoint) bool { return a.Statement.Text != "" && a.Statement.Text == b.Statement.Text },
		func(a, b SavedBreakpoint) bool { return a.Location == b.Location },
	} {
		for i, b := range saved.Breakpoints {
			if j := slices.IndexFunc(old, func(e *entry) bool { return isSame(e.SavedBreakpoint, b) }); entries[i] == nil && j >= 0 {
				entries[i] = old[j]
				entries[i].set(b)
				old = slices.Delete(old, j, j+1)
			}
		}
	}
	for i, b := range saved.Breakpoints {
		if entries[i] == nil {
			entries[i] = s.newEntry(b)
		}
	}
	s.watches, s.entries = saved.Watches, entries
	return true
}
