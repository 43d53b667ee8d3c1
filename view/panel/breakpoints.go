package panel

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/wasmscope/wasmscope/debugger"
)

// breakpointsState mirrors the session's breakpoints, and stands in for them while there is none.
type breakpointsState struct {
	list    []debugger.Breakpoint
	lastID  int
	editing *debugger.Breakpoint // with ID 0 if it is new
	err     error
}

func (s *breakpointsState) find(id int) int {
	return slices.IndexFunc(s.list, func(b debugger.Breakpoint) bool { return b.ID == id })
}

// put changes a breakpoint that no session has, or adds one.
func (s *breakpointsState) put(id int, spec debugger.BreakpointSpec) {
	if i := s.find(id); i >= 0 {
		s.list[i].BreakpointSpec = spec
		return
	}
	s.lastID++
	s.list = append(s.list, debugger.Breakpoint{ID: s.lastID, BreakpointSpec: spec})
}

func (s *breakpointsState) specs() (specs []debugger.BreakpointSpec) {
	for _, b := range s.list {
		specs = append(specs, b.BreakpointSpec)
	}
	return specs
}

// SetSession gives the panel's breakpoints to a session, and lists its threads. With nil it
// keeps them for the next one.
func (p *Panel) SetSession(ctx context.Context, session *debugger.Session) {
	p.changingBreakpoints.Lock()
	defer p.changingBreakpoints.Unlock()
	var specs []debugger.BreakpointSpec
	p.update(liveSections, func() {
		specs = p.breakpoints.specs()
		p.session, p.breakpoints.list, p.breakpoints.editing = nil, nil, nil
		for _, spec := range specs {
			p.breakpoints.put(0, spec)
		}
		if p.pause.stop != nil {
			p.leaveStop()
		}
	})
	if session != nil {
		p.pushBreakpoints(ctx, session, specs, false)
	}
}

// pushBreakpoints adds those that the session lacks, and makes it the panel's session.
func (p *Panel) pushBreakpoints(ctx context.Context, session *debugger.Session, specs []debugger.BreakpointSpec, dropOthers bool) {
	var failures []error
	for _, b := range session.Breakpoints() {
		if dropOthers && !slices.Contains(specs, b.BreakpointSpec) {
			failures = append(failures, session.RemoveBreakpoint(ctx, b.ID))
		}
	}
	for _, spec := range specs {
		if !slices.Contains(session.BreakpointSpecs(), spec) {
			_, err := session.AddBreakpoint(ctx, spec)
			failures = append(failures, err)
		}
	}
	p.update(liveSections, func() {
		p.session, p.breakpoints.err = session, cmp.Or(errors.Join(failures...), p.breakpoints.err)
		p.syncBreakpoints()
	})
}

// Sync shows the session's breakpoints and threads as they are now.
func (p *Panel) Sync() {
	p.update([]Section{BreakpointsSection, ThreadsSection}, p.syncBreakpoints)
}

func (p *Panel) syncBreakpoints() {
	if p.session != nil {
		p.breakpoints.list = p.session.Breakpoints()
	}
}

// Breakpoints lists the breakpoints, also while there is no session.
func (p *Panel) Breakpoints() []debugger.Breakpoint {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.syncBreakpoints()
	return slices.Clone(p.breakpoints.list)
}

// Line returns the source line at which a breakpoint is shown: where it is bound, or else where
// it was asked for. The line is 0 if there is none.
func Line(b debugger.Breakpoint) (file string, line int) {
	if len(b.Places) > 0 {
		return b.Places[0].File, b.Places[0].Line
	}
	file, line, _ = b.SourceLine()
	return file, line
}

// breakpointAt returns the breakpoint that is shown at a line of a file, or was asked for there.
func (p *Panel) breakpointAt(file string, line int) (debugger.Breakpoint, bool) {
	isHere := func(path string, number int) bool {
		return number == line && (path == file || strings.HasSuffix(file, "/"+path))
	}
	for _, b := range p.Breakpoints() {
		if askedFile, askedLine, _ := b.SourceLine(); isHere(Line(b)) || isHere(askedFile, askedLine) {
			return b, true
		}
	}
	return debugger.Breakpoint{}, false
}

// ToggleBreakpoint removes the breakpoint at a line, or adds one.
func (p *Panel) ToggleBreakpoint(ctx context.Context, file string, line int) error {
	if b, ok := p.breakpointAt(file, line); ok {
		return p.RemoveBreakpoint(ctx, b.ID)
	}
	return p.SetBreakpoint(ctx, specAt(file, line))
}

// EditBreakpoint opens the form for the breakpoint at a line. If there is none, saving the form adds it.
func (p *Panel) EditBreakpoint(file string, line int) {
	b, ok := p.breakpointAt(file, line)
	if !ok {
		b.BreakpointSpec = specAt(file, line)
	}
	p.openEditor(&b)
}

func (p *Panel) openEditor(b *debugger.Breakpoint) {
	p.update([]Section{BreakpointsSection}, func() { p.breakpoints.editing, p.breakpoints.err = b, nil })
}

func specAt(file string, line int) debugger.BreakpointSpec {
	return debugger.BreakpointSpec{Location: file + ":" + strconv.Itoa(line)}
}

// SetBreakpoint adds a breakpoint, in place of one with the same location.
func (p *Panel) SetBreakpoint(ctx context.Context, spec debugger.BreakpointSpec) error {
	id := 0
	for _, b := range p.Breakpoints() {
		if b.Location == spec.Location {
			id = b.ID
		}
	}
	return p.putBreakpoint(ctx, id, spec)
}

// putBreakpoint changes the breakpoint with an ID, or for 0 adds one.
func (p *Panel) putBreakpoint(ctx context.Context, id int, spec debugger.BreakpointSpec) error {
	if err := spec.Check(); err != nil {
		return p.failBreakpoint(err)
	}
	return p.changeBreakpoints(func() { p.breakpoints.put(id, spec) }, func(session *debugger.Session) (err error) {
		if id == 0 {
			_, err = session.AddBreakpoint(ctx, spec)
		} else {
			_, err = session.UpdateBreakpoint(ctx, id, spec)
		}
		return err
	})
}

// RemoveBreakpoint removes the breakpoint with an ID.
func (p *Panel) RemoveBreakpoint(ctx context.Context, id int) error {
	return p.changeBreakpoints(func() {
		p.breakpoints.list = slices.DeleteFunc(p.breakpoints.list, func(b debugger.Breakpoint) bool { return b.ID == id })
	}, func(session *debugger.Session) error { return session.RemoveBreakpoint(ctx, id) })
}

// changeBreakpoints makes one change, to the session if there is one and else to the list.
func (p *Panel) changeBreakpoints(detached func(), attached func(*debugger.Session) error) (err error) {
	p.changingBreakpoints.Lock()
	p.mu.Lock()
	session := p.session
	if session == nil {
		detached()
	}
	p.mu.Unlock()
	if session != nil {
		err = attached(session)
	}
	// A shell may answer Save by attaching, which changes the breakpoints again.
	p.changingBreakpoints.Unlock()
	p.update([]Section{BreakpointsSection}, func() {
		if p.breakpoints.err = err; err == nil {
			p.breakpoints.editing = nil
		}
		p.syncBreakpoints()
		p.save()
	})
	return err
}

func (p *Panel) failBreakpoint(err error) error {
	p.update([]Section{BreakpointsSection}, func() { p.breakpoints.err = err })
	return err
}

// doBreakpoint drops errors, because the section shows them.
func (p *Panel) doBreakpoint(ctx context.Context, verb string, a Action) {
	if verb == "add" {
		if spec, err := debugger.ParseBreakpoint(a.field("text")); err == nil {
			_ = p.putBreakpoint(ctx, 0, spec)
		} else if a.field("text") != "" {
			_ = p.failBreakpoint(err)
		}
		return
	}
	// The ID 0 is that of a new breakpoint in the editor.
	list := append(p.Breakpoints(), debugger.Breakpoint{})
	i := slices.IndexFunc(list, func(b debugger.Breakpoint) bool { return strconv.Itoa(b.ID) == a.ID })
	if i < 0 {
		return
	}
	switch b := list[i]; verb {
	case "enable":
		b.Disabled = !b.Disabled
		_ = p.putBreakpoint(ctx, b.ID, b.BreakpointSpec)
	case "set":
		_ = p.putBreakpoint(ctx, b.ID, debugger.BreakpointSpec{
			Location: a.field("location"), Condition: a.field("condition"), Hits: a.field("hits"), Log: a.field("log"), Disabled: b.Disabled,
		})
	case "remove":
		_ = p.RemoveBreakpoint(ctx, b.ID)
	case "edit":
		p.openEditor(&b)
	case "cancel":
		p.openEditor(nil)
	case "reveal":
		p.update(nil, func() { p.reveal(Line(b)) })
	}
}
