package inspect

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/wasmscope/wasmscope/debugger"
)

// Breakpoint is a breakpoint at one moment. Its ID is the model's, which outlasts sessions.
type Breakpoint struct {
	debugger.Breakpoint
	// LineChanged says that its statement was not found after a rebuild. Note then explains.
	LineChanged bool
	// Followed says that it has moved with its statement to another line, which Note tells too.
	Followed bool
}

// Line returns the source line at which a breakpoint is shown: where it is bound, or else where
// it was asked for. The line is 0 if there is none.
func (b Breakpoint) Line() (file string, line int) {
	if len(b.Places) > 0 {
		return b.Places[0].File, b.Places[0].Line
	}
	file, line, _ = b.SourceLine()
	return file, line
}

// Breakpoints lists the breakpoints, also while there is no session.
func (m *Model) Breakpoints() (list []Breakpoint) {
	m.read(func() { list = m.breakpoints() })
	return list
}

func (m *Model) breakpoints() (list []Breakpoint) {
	var bound []debugger.Breakpoint
	if m.session != nil {
		bound = m.session.Breakpoints()
	}
	for _, e := range m.setup.entries {
		b := Breakpoint{LineChanged: e.lineChanged, Followed: e.note != "" && !e.lineChanged}
		if i := slices.IndexFunc(bound, func(b debugger.Breakpoint) bool { return b.ID == e.sessionID }); i >= 0 {
			b.Breakpoint = bound[i]
		}
		if b.ID, b.BreakpointSpec, b.Note = e.id, e.spec(), cmp.Or(e.note, b.Note); e.refusal != nil {
			b.Problem = e.refusal.Error()
		}
		list = append(list, b)
	}
	return list
}

// isSameFile compares two paths, of which the user may have typed only the end, such as "main.c".
func isSameFile(a, b string) bool {
	return a == b || strings.HasSuffix(a, "/"+b) || strings.HasSuffix(b, "/"+a)
}

// BreakpointsAt lists the breakpoints that are shown at a line of a file.
func (m *Model) BreakpointsAt(file string, line int) []Breakpoint {
	return slices.DeleteFunc(m.Breakpoints(), func(b Breakpoint) bool {
		shownFile, shownLine := b.Line()
		return shownLine != line || !isSameFile(shownFile, file)
	})
}

// SpecAt returns a plain breakpoint for a line of a file.
func SpecAt(file string, line int) debugger.BreakpointSpec {
	return debugger.BreakpointSpec{Location: file + ":" + strconv.Itoa(line)}
}

// ToggleBreakpoint removes the breakpoints that are shown at a line, or else adds one.
func (m *Model) ToggleBreakpoint(ctx context.Context, file string, line int) error {
	shown := m.BreakpointsAt(file, line)
	if len(shown) == 0 {
		_, err := m.AddBreakpoint(ctx, SpecAt(file, line))
		return err
	}
	var failures []error
	for _, b := range shown {
		failures = append(failures, m.RemoveBreakpoint(ctx, b.ID))
	}
	return errors.Join(failures...)
}

// AddBreakpoint adds a breakpoint and returns its ID. A place has only one: if there is one already,
// that is enabled and given the new one's condition, hit count and message, where it has them.
// A watchpoint's expression is read in the selected frame, if there is one.
func (m *Model) AddBreakpoint(ctx context.Context, spec debugger.BreakpointSpec) (id int, err error) {
	frame, err := m.checkNew(&spec)
	if err != nil {
		return 0, err
	}
	if twin, found := m.twinOf(Breakpoint{Breakpoint: debugger.Breakpoint{BreakpointSpec: spec}}); found {
		return twin.ID, m.mergeInto(ctx, twin, spec, frame)
	}
	if id, err = m.putBreakpoint(ctx, 0, spec, frame); err != nil {
		return id, err
	}
	// Only binding shows that a function's name, say, means the same place as a line. The older one stays,
	// so that two which are added at once do not remove each other.
	list := m.Breakpoints()
	if i := slices.IndexFunc(list, func(b Breakpoint) bool { return b.ID == id }); i >= 0 {
		if twin, found := m.twinOf(list[i]); found && twin.ID < id {
			return twin.ID, errors.Join(m.mergeInto(ctx, twin, spec, frame), m.RemoveBreakpoint(ctx, id))
		}
	}
	return id, nil
}

func (m *Model) mergeInto(ctx context.Context, twin Breakpoint, spec debugger.BreakpointSpec, frame *debugger.Frame) error {
	_, err := m.putBreakpoint(ctx, twin.ID, debugger.BreakpointSpec{
		Location: twin.Location, In: twin.In, Condition: cmp.Or(spec.Condition, twin.Condition), Hits: cmp.Or(spec.Hits, twin.Hits),
		Log: cmp.Or(spec.Log, twin.Log), Disabled: spec.Disabled,
	}, frame)
	return err
}

// checkNew checks a breakpoint for a new location. It ties a watchpoint to the selected frame, if there
// is one, and returns that frame.
func (m *Model) checkNew(spec *debugger.BreakpointSpec) (frame *debugger.Frame, err error) {
	if err := spec.Check(); err != nil || !spec.IsWatchpoint() {
		return nil, err
	}
	if frame = m.selectedFrame(); frame != nil {
		*spec, err = frame.ScopeWatchpoint(*spec)
	}
	return frame, err
}

// twinOf finds another breakpoint with the same place.
func (m *Model) twinOf(b Breakpoint) (Breakpoint, bool) {
	file, line, isLine := m.codeLine(b.BreakpointSpec)
	for _, other := range m.Breakpoints() {
		if other.ID == b.ID {
			continue
		}
		if other.Location == b.Location && other.In == b.In || len(b.Places) > 0 && slices.Equal(b.Places, other.Places) {
			return other, true
		}
		if otherFile, otherLine, ok := m.codeLine(other.BreakpointSpec); isLine && ok && line == otherLine && isSameFile(file, otherFile) {
			return other, true
		}
	}
	return Breakpoint{}, false
}

// codeLine returns where a breakpoint on a whole line really stops, which is a later line if its own has
// no code. It asks the modules that were last loaded, and so works without a session.
func (m *Model) codeLine(spec debugger.BreakpointSpec) (file string, line int, ok bool) {
	if file, line, ok = spec.SourceLine(); !ok || spec.Location != SpecAt(file, line).Location {
		return "", 0, false
	}
	for _, module := range m.loadedSymbols() {
		if sites, err := module.ResolveLine(file, line, 0); err == nil && len(sites) > 0 {
			return sites[0].File, sites[0].Line, true
		}
	}
	return file, line, true
}

// ChangeBreakpoint changes the breakpoint with an ID.
func (m *Model) ChangeBreakpoint(ctx context.Context, id int, spec debugger.BreakpointSpec) (err error) {
	var frame *debugger.Frame
	list := m.Breakpoints()
	if i := slices.IndexFunc(list, func(b Breakpoint) bool { return b.ID == id }); i >= 0 && list[i].Location == spec.Location {
		spec.In, err = list[i].In, spec.Check()
	} else {
		frame, err = m.checkNew(&spec)
	}
	if err == nil {
		_, err = m.putBreakpoint(ctx, id, spec, frame)
	}
	return err
}

var errNoBreakpoint = errors.New("there is no such breakpoint")

// putBreakpoint changes the breakpoint with an ID, or for 0 adds one. A watchpoint is placed anew in the frame, unless that is nil.
func (m *Model) putBreakpoint(ctx context.Context, id int, spec debugger.BreakpointSpec, frame *debugger.Frame) (_ int, err error) {
	m.read(func() {
		next, change := SavedBreakpoint{BreakpointSpec: spec}, edit{}
		e := m.setup.find(id)
		switch {
		case e != nil:
			change.Remove.Breakpoints = []SavedBreakpoint{e.SavedBreakpoint}
			// Saving a breakpoint whose line has changed accepts the new line. Switching it off does not.
			if spec.Location == e.spec().Location && (!e.lineChanged || spec.Disabled != e.Disabled) {
				next.Location, next.Statement = e.Location, e.Statement
			}
			e.set(next)
		case id == 0:
			e = m.setup.newEntry(next)
			id, m.setup.entries = e.id, append(m.setup.entries, e)
		default:
			err = errNoBreakpoint
			return
		}
		e.frame, change.Add.Breakpoints = frame, []SavedBreakpoint{next}
		m.save(change)
	})
	if err != nil {
		return 0, err
	}
	err = m.arm(ctx)
	go m.followLoaded(context.WithoutCancel(ctx), true)
	return id, err
}

// RemoveBreakpoint removes the breakpoint with an ID.
func (m *Model) RemoveBreakpoint(ctx context.Context, id int) error {
	var removed *entry
	m.read(func() {
		if removed = m.setup.find(id); removed != nil {
			m.setup.entries = slices.DeleteFunc(m.setup.entries, func(e *entry) bool { return e == removed })
			m.save(edit{Remove: Saved{Breakpoints: []SavedBreakpoint{removed.SavedBreakpoint}}})
		}
	})
	if removed == nil {
		return errNoBreakpoint
	}
	return m.arm(ctx)
}
