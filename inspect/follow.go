package inspect

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"weak"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/symbols"
)

// followTimeout bounds how long a module's start waits for the sources of its breakpoints.
const followTimeout = 10 * time.Second

// BeforeStart is for [debugger.Options.BeforeStart]. It moves each breakpoint to where its statement is
// in a module that has been rebuilt, before any of that module's code runs.
func (m *Model) BeforeStart(ctx context.Context, module *debugger.Module) {
	if found, _ := module.Symbols(); found != nil {
		m.follow(ctx, found, true)
		_ = m.arm(ctx) // Each breakpoint shows its own failure.
	}
}

// loadedSymbols lists the session's modules that can be read. Without a session, it lists those last shown.
func (m *Model) loadedSymbols() (list []*symbols.Module) {
	if session := m.attached(); session != nil {
		for _, module := range session.Modules() {
			found, _ := module.Symbols() // The list of modules gives the reason.
			list = append(list, found)
		}
	} else {
		m.read(func() {
			for _, module := range m.modules {
				list = append(list, module.Symbols)
			}
		})
	}
	return slices.DeleteFunc(list, func(found *symbols.Module) bool { return found == nil })
}

// followLoaded compares the breakpoints with the modules that are loaded already. A move is not saved
// when another tab's change prompts it, since that tab may be running a newer build.
func (m *Model) followLoaded(ctx context.Context, saveMoves bool) {
	for _, module := range m.loadedSymbols() {
		if m.follow(ctx, module, saveMoves) {
			_ = m.arm(ctx) // Each breakpoint shows its own failure.
		}
	}
}

// A finding is what comparing a breakpoint with a module's source showed.
type finding struct {
	SavedBreakpoint
	note        string
	lineChanged bool
}

// follow compares the breakpoints that have not been compared with a module, and reports whether any changed.
func (m *Model) follow(ctx context.Context, module *symbols.Module, saveMoves bool) (changed bool) {
	m.following.Lock()
	defer m.following.Unlock()
	ctx, cancel := context.WithTimeout(ctx, followTimeout)
	defer cancel()
	asked, key := map[*entry]SavedBreakpoint{}, weak.Make(module)
	m.read(func() {
		for _, e := range m.setup.entries {
			if !slices.Contains(e.compared, key) {
				asked[e] = e.SavedBreakpoint
			}
		}
	})
	sources, findings := &sources{module: module, texts: map[string]sourceText{}}, map[*entry]finding{}
	for e, b := range asked {
		if found, ok := sources.compare(ctx, b); ok {
			findings[e] = found
		}
	}
	var notes []string
	m.read(func() {
		change := edit{Automatic: true}
		for _, e := range m.setup.entries {
			if b, ok := asked[e]; !ok || b.Location != e.Location || b.Statement != e.Statement {
				continue
			}
			e.compared = append(slices.DeleteFunc(e.compared, func(p weak.Pointer[symbols.Module]) bool { return p.Value() == nil }), key)
			found, ok := findings[e]
			if !ok {
				continue
			}
			if changed = true; found.note != "" && found.note != e.note {
				notes = append(notes, "breakpoint "+found.Location[strings.LastIndex(found.Location, "/")+1:]+": "+found.note)
			}
			e.take(found, saveMoves || e.Statement == Statement{}, &change)
		}
		if len(change.Add.Breakpoints) > 0 {
			m.save(change)
		}
	})
	for _, note := range notes {
		m.Print("note", note)
	}
	return changed
}

// take applies a finding to an entry. With save, it also adds the new location and statement to an edit for the store.
func (e *entry) take(found finding, save bool, change *edit) {
	e.note, e.lineChanged, e.moved = found.note, found.lineChanged, found.Location
	if save && (found.Location != e.Location || found.Statement != e.Statement) {
		change.Remove.Breakpoints = append(change.Remove.Breakpoints, e.SavedBreakpoint)
		e.Location, e.Statement = found.Location, found.Statement
		change.Add.Breakpoints = append(change.Add.Breakpoints, e.SavedBreakpoint)
	}
}

// sources reads each of a module's files once.
type sources struct {
	module *symbols.Module
	texts  map[string]sourceText
}

// compare finds a breakpoint's statement in the module, or describes it if that has not been done.
// It reports false if the module has nothing to say of the breakpoint.
func (s *sources) compare(ctx context.Context, b SavedBreakpoint) (finding, bool) {
	file, line, isLine := b.SourceLine()
	if !isLine {
		return finding{}, false
	}
	path, err := s.module.MatchSource(file)
	if err != nil {
		return finding{}, false
	}
	old := b.Statement
	if old.Text != "" && old.Build == s.buildAt(path, line) {
		return finding{SavedBreakpoint: b}, true
	}
	source, err := s.module.ReadSource(ctx, path)
	switch {
	case err != nil && old.Text == "":
		return finding{}, false
	case old.Text != "" && (err != nil || source.Changed):
		return finding{b, "the program was rebuilt, and its source is not at hand to show that this line is the same", true}, true
	}
	if s.texts[path] == nil {
		s.texts[path] = newSourceText(source.Text)
	}
	if old.Text == "" {
		b.Statement = s.describe(path, line, source.Changed)
		return finding{SavedBreakpoint: b}, b.Statement.Text != ""
	}
	return s.relocate(b, path), true
}

func (s *sources) relocate(b SavedBreakpoint, path string) finding {
	file, line, _ := b.SourceLine()
	found, sure := s.texts[path].find(b.Statement, func(line int) string { return s.siteAt(path, line).Function })
	if found != 0 && found != line {
		column := strings.TrimPrefix(strings.TrimSpace(b.Location), file+":"+strconv.Itoa(line))
		if b.Location = SpecAt(file, found).Location; strings.HasPrefix(column, ":") && sure {
			b.Location += column
		}
	}
	if !sure {
		return finding{b, "its line has changed: it was set on " + b.Statement.Text, true}
	}
	result := finding{SavedBreakpoint: b}
	if result.Statement = s.describe(path, found, true); found != line {
		result.note = fmt.Sprintf("followed its statement from line %d", line)
	}
	return result
}

func (s *sources) siteAt(path string, line int) symbols.Site {
	if sites, err := s.module.ResolveLine(path, line, 0); err == nil && len(sites) > 0 {
		return sites[0]
	}
	return symbols.Site{}
}

// describe returns the statement at which a breakpoint on a line stops. That is on a later line if this one
// has no code, unless exact is set.
func (s *sources) describe(path string, line int, exact bool) Statement {
	site, shown := s.siteAt(path, line), line
	if !exact && site.Line > 0 {
		shown = site.Line
	}
	st := s.texts[path].describe(shown)
	if st.Text != "" {
		st.Function, st.Build = site.Function, s.buildAt(path, line)
	}
	return st
}

// buildAt is a checksum of which lines of a file have code, and of the function at one of them. It
// tells a rebuild from an edit that has not been built, which not all debug information does.
func (s *sources) buildAt(path string, line int) string {
	data := fmt.Append(nil, s.module.MappedLines(path))
	if site := s.siteAt(path, line); site.Line > 0 {
		if body, ok := s.module.Wasm.BodyAt(site.Offset); ok {
			code, _ := s.module.Wasm.BodyBytes(body) // Without the code, the lines alone still show most rebuilds.
			data = append(data, code...)
		}
	}
	return checksum(data)
}
