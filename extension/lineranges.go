package extension

import (
	"slices"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

// lookup is a question and its answer in RawLocationToSourceLocation.
type lookup struct {
	offset objfile.CodeOffset
	source SourceLocation
}

// SourceLocationToRawLocation returns code for a line. DevTools asks this for three purposes, and does
// not say which:
//
//   - Given a click in the gutter, it asks for the whole line, and moves the breakpoint to the line
//     and column of the first range.
//   - To bind a breakpoint, it asks for that line and column, and stops at the start of every range.
//   - To step, it looks up the current instruction, asks for that line and column, and passes over
//     the ranges that hold the instruction.
//
// So ranges start where a breakpoint belongs, and run on to where the line ends.
func (p *Plugin) SourceLocationToRawLocation(at SourceLocation) []RawRange {
	m := p.module(at.RawModuleID)
	if m == nil || m.sources.pathOf[at.SourceFileURL] == "" {
		return []RawRange{}
	}
	path := m.sources.pathOf[at.SourceFileURL]
	p.mu.Lock()
	last := m.lastLookup
	m.asked[path] = p.clock.Now()
	p.mu.Unlock()
	defer p.noteCall()

	var spans []symbols.Span
	if at.ColumnNumber < 0 {
		spans = wholeLine(m.symbols, path, at.LineNumber+1)
	} else {
		spans = breakpointSpans(m.symbols, path, at.LineNumber+1, at.ColumnNumber+1)
	}
	if p.tab != nil {
		p.noteBreakpoint(m, path, spans)
	}
	p.expectStepFrom(m, at)
	if last.source == at && !slices.ContainsFunc(spans, func(s symbols.Span) bool { return s.Contains(last.offset) }) {
		spans = append(spans, restOfLine(m.symbols, last.offset))
	}
	return m.ranges(spans)
}

// wholeLine returns the code of exactly one line, led by the place for its breakpoint.
func wholeLine(m *symbols.Module, path string, line int) []symbols.Span {
	spans := m.LineSpans(path, line, 0)
	site, ok := m.FirstSite(path, line)
	i := slices.IndexFunc(spans, func(s symbols.Span) bool { return s.Contains(site.Offset) })
	switch {
	case !ok:
		return spans
	case i < 0: // A function's first line, whose breakpoint lies past the prologue.
		return siteSpans(m, path, line, 0)
	}
	return slices.Concat([]symbols.Span{{Start: site.Offset, End: spans[i].End}}, spans[:i], spans[i+1:])
}

// breakpointSpans takes the column that a click in the gutter gives, or one that no longer has code,
// to mean the line: its other copies may start in other columns.
func breakpointSpans(m *symbols.Module, path string, line, column int) []symbols.Span {
	if site, ok := m.FirstSite(path, line); !ok || site.Column == column || len(m.LineSpans(path, line, column)) == 0 {
		column = 0
	}
	if spans := siteSpans(m, path, line, column); len(spans) > 0 {
		return spans
	}
	// Given nothing, DevTools would keep the offset from an earlier build. This one is past all code.
	end := objfile.CodeOffset(m.Wasm.Code().Size())
	return []symbols.Span{{Start: end, End: end}}
}

func siteSpans(m *symbols.Module, path string, line, column int) (spans []symbols.Span) {
	sites, _ := m.ResolveLine(path, line, column) // DevTools has no place for the reason.
	for _, site := range sites {
		spans = append(spans, restOfLine(m, site.Offset))
	}
	return spans
}

func rowAt(m *symbols.Module, offset objfile.CodeOffset) symbols.Line {
	if rows := m.LinesFrom(offset); len(rows) > 0 && rows[0].Contains(offset) {
		return rows[0]
	}
	return symbols.Line{}
}

// restOfLine returns the code from an offset until a statement of another line begins. The optimiser
// moves scraps of other lines in between, and a step is not to stop at those.
func restOfLine(m *symbols.Module, offset objfile.CodeOffset) symbols.Span {
	span, own := symbols.Span{Start: offset, End: offset + 1}, rowAt(m, offset)
	for _, row := range m.LinesFrom(offset) {
		if row.Line != 0 && row.Flags&debuginfo.RowIsStmt != 0 && (row.Line != own.Line || row.File != own.File) {
			break
		}
		span.End = row.End
	}
	return span
}
