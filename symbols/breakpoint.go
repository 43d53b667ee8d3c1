package symbols

import (
	"cmp"
	"fmt"
	"slices"
	"sort"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/objfile"
)

// Site is an instruction to stop at for a breakpoint.
type Site struct {
	Offset objfile.CodeOffset
	// Frame is the call that the breakpoint means. For a line that only calls an inlined
	// function, that is not the innermost at Offset: it is Frames(Offset)[Depth].
	Frame
	Depth int
}

// ResolveLine returns where to stop for a line, in every inlined and instantiated copy. The
// file may be any unambiguous suffix of a path, and the column 0. A line without code moves to
// the next that has some, and a function's first line moves past its prologue; the sites say
// where they are. A module without that file gives an UnknownError.
func (m *Module) ResolveLine(file string, line, column int) ([]Site, error) {
	path, err := m.MatchSource(file)
	if err != nil {
		return nil, err
	}
	mapped := m.MappedLines(path)
	if len(mapped) == 0 {
		return nil, fmt.Errorf("%s has no code in this module: it holds only declarations, or the linker removed what was unused", path)
	}
	// A call that was inlined whole leaves no rows of its own, so look in its neighbours' functions.
	next, hasRows := slices.BinarySearch(mapped, line)
	neighbours := mapped[max(next-1, 0):min(next+1, len(mapped))]
	if sites := m.placeLine(path, line, column, neighbours); len(sites) > 0 {
		return sites, nil
	}
	if removed := m.removedAround(path, line, neighbours[0]); removed.Exists() && !hasRows {
		return nil, fmt.Errorf("%s:%d is in or just after %s, which has no code: nothing uses it, so the linker removed it", path, line, removed.QualifiedName())
	}
	for _, number := range mapped[next:] {
		if sites := m.placeLine(path, number, 0, []int{number}); len(sites) > 0 {
			return sites, nil
		}
	}
	return nil, fmt.Errorf("%s has no code at or after line %d; its last line with code is %d", path, line, mapped[len(mapped)-1])
}

// FirstSite is ResolveLine for only the first function that has code from exactly that line of one
// of Sources. It stays quick for a line in a header that has thousands of copies.
func (m *Module) FirstSite(path string, line int) (Site, bool) {
	own := m.codeOf(path, line)
	for i, first := range own {
		span, mapped := m.Span(first.Range)
		body, inBody := m.Wasm.BodyAt(span.Start)
		if !mapped || !inBody {
			continue
		}
		_, last, err := m.code.Expanded(body.End - 1)
		own = own[i:]
		own = own[:sort.Search(len(own), func(j int) bool { return own[j].Low > last })]
		if sites := m.place(m.copiesOf(own, true)); err == nil && len(sites) > 0 {
			return sites[0], true
		}
		break
	}
	return Site{}, false
}

// placeLine places a breakpoint on exactly one line.
func (m *Module) placeLine(path string, line, column int, neighbours []int) []Site {
	copies := m.copiesOf(atColumn(m.codeOf(path, line), column), column == 0)
	for _, neighbour := range neighbours {
		m.addInlinedCalls(copies, m.codeOf(path, neighbour), path, line)
	}
	return m.place(copies)
}

// removedAround returns the removed function that starts last before a line, if no code lies
// between the two. Moving on from there would stop in an unrelated function. Near is the last
// line with code before it, or else the first after.
func (m *Module) removedAround(path string, line, near int) (found debuginfo.Entry) {
	if m.Map != nil {
		return found
	}
	u := m.Info.UnitAt(m.codeOf(path, near)[0].Low)
	if u == nil {
		return found
	}
	after := near
	if near >= line {
		after = 0
	}
	for _, e := range u.RemovedFunctions() {
		if at := e.Declared(); at.Line > after && at.Line <= line && m.Path(at.File) == path {
			found, after = e, at.Line
		}
	}
	return found
}

// atColumn keeps the code from the first column with any at or after the one asked for, or
// else from the last column.
func atColumn(lines []debuginfo.Line, column int) []debuginfo.Line {
	if column == 0 || len(lines) == 0 {
		return lines
	}
	byColumn := func(a, b debuginfo.Line) int { return cmp.Compare(a.Column, b.Column) }
	best := slices.MaxFunc(lines, byColumn).Column
	for _, line := range lines {
		if line.Column >= column {
			best = min(best, line.Column)
		}
	}
	return slices.DeleteFunc(slices.Clone(lines), func(line debuginfo.Line) bool { return line.Column != best })
}

// codeCopy is one function or inlined call; call is nil where DWARF has only lines.
type codeCopy struct {
	body objfile.Body
	call *debuginfo.Scope
}

func (m *Module) copiesOf(lines []debuginfo.Line, preferStatements bool) map[codeCopy][]Span {
	copies := map[codeCopy][]Span{}
	hasStatement := map[codeCopy]bool{}
	for _, line := range lines {
		span, ok := m.Span(line.Range)
		body, inBody := m.Wasm.BodyAt(span.Start)
		if !ok || !inBody {
			continue
		}
		key := codeCopy{body: body}
		if f := m.functionAt(line.Low); f != nil {
			key.call = f.CallAt(line.Low)
		}
		// Code apart from the line's statements can run without it: hoisted, or the glue between branches.
		switch kept := copies[key]; {
		case preferStatements && line.Flags&debuginfo.RowIsStmt != 0 && !hasStatement[key]:
			hasStatement[key], copies[key] = true, []Span{span}
		case !hasStatement[key] || line.Flags&debuginfo.RowIsStmt != 0 || kept[len(kept)-1].End == span.Start:
			copies[key] = append(kept, span)
		}
	}
	return copies
}

func (m *Module) addInlinedCalls(copies map[codeCopy][]Span, neighbours []debuginfo.Line, path string, line int) {
	seen := map[*debuginfo.Function]bool{nil: true}
	inlined := map[codeCopy][]Span{}
	for _, neighbour := range neighbours {
		f := m.functionAt(neighbour.Low)
		if seen[f] {
			continue
		}
		seen[f] = true
		for _, call := range f.Calls()[1:] {
			if site := call.Entry.CallSite(); site.Line == line && m.Path(site.File) == path {
				m.addCall(inlined, call, call.Parent.Call())
			}
		}
	}
	for key, spans := range inlined {
		if copies[key] == nil {
			copies[key] = spans
		}
	}
}

// addCall adds the code of a function or inlined call to the copy that owner stands for.
func (m *Module) addCall(copies map[codeCopy][]Span, call, owner *debuginfo.Scope) {
	if spans := m.ScopeSpans(call); len(spans) > 0 {
		if body, ok := m.Wasm.BodyAt(spans[0].Start); ok {
			key := codeCopy{body, owner}
			copies[key] = append(copies[key], spans...)
		}
	}
}

// place picks the instructions at which control enters each copy.
func (m *Module) place(copies map[codeCopy][]Span) (sites []Site) {
	for key, spans := range copies {
		spans = mergeSpans(spans)
		prologueEnd, _ := m.PrologueEnd(key.body.Start)
		isInlined := key.call != nil && key.call.Parent != nil
		if spans[0].Start < prologueEnd && !isInlined {
			spans = []Span{{prologueEnd, key.body.End}}
		}
		for _, offset := range m.entrances(key.body, spans) {
			sites = append(sites, m.site(offset, key.call))
		}
	}
	slices.SortStableFunc(sites, func(a, b Site) int { return cmp.Or(cmp.Compare(a.Offset, b.Offset), a.Depth-b.Depth) })
	return slices.CompactFunc(sites, func(a, b Site) bool { return a.Offset == b.Offset })
}

func (m *Module) site(offset objfile.CodeOffset, call *debuginfo.Scope) Site {
	frames := m.Frames(offset)
	if len(frames) == 0 {
		return Site{Offset: offset}
	}
	depth := max(0, slices.IndexFunc(frames, func(f Frame) bool { return f.Scope != nil && f.Scope.Call() == call }))
	return Site{offset, frames[depth], depth}
}
