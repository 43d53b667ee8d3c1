package symbols

import (
	"cmp"
	"slices"
	"sort"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/objfile"
)

// Span is the running code from Start up to, but not including, End.
type Span struct{ Start, End objfile.CodeOffset }

// Contains reports whether the span holds an offset.
func (s Span) Contains(offset objfile.CodeOffset) bool { return s.Start <= offset && offset < s.End }

// Line is a span of code that comes from one place in the source. Its Line may be 0.
type Line struct {
	Span
	File         string
	Line, Column int
	Flags        debuginfo.RowFlags
}

// Span returns the running code that surely lies in a range of DWARF addresses.
func (m *Module) Span(r debuginfo.Range) (Span, bool) {
	_, start, hasStart := m.code.Running(r.Low)
	end, _, hasEnd := m.code.Running(r.High)
	return Span{start, end}, hasStart && hasEnd && start < end && start >= 0 && int64(start) < m.Wasm.Code().Size()
}

// ScopeSpans returns the code of a function, inlined call or block, in order.
func (m *Module) ScopeSpans(scope *debuginfo.Scope) []Span {
	return mergeSpans(m.appendScopeSpans(nil, scope))
}

// CalleeSpans returns the code of the calls that are inlined into a function or inlined call.
func (m *Module) CalleeSpans(call *debuginfo.Scope) []Span {
	var spans []Span
	var visit func(*debuginfo.Scope)
	visit = func(scope *debuginfo.Scope) {
		for _, child := range scope.Children {
			if child.IsCall() {
				spans = m.appendScopeSpans(spans, child)
			} else {
				visit(child)
			}
		}
	}
	visit(call)
	return mergeSpans(spans)
}

// appendScopeSpans includes the children, whose ranges can outlive a damaged parent's.
func (m *Module) appendScopeSpans(spans []Span, scope *debuginfo.Scope) []Span {
	for _, r := range scope.Ranges {
		if span, ok := m.Span(r); ok {
			spans = append(spans, span)
		}
	}
	if scope.Parent != nil {
		for _, child := range scope.Children {
			spans = m.appendScopeSpans(spans, child)
		}
	}
	return spans
}

func mergeSpans(spans []Span) []Span {
	slices.SortStableFunc(spans, func(a, b Span) int { return cmp.Compare(a.Start, b.Start) })
	merged := spans[:0]
	for _, span := range spans {
		if last := len(merged) - 1; last >= 0 && span.Start <= merged[last].End {
			merged[last].End = max(merged[last].End, span.End)
		} else {
			merged = append(merged, span)
		}
	}
	return merged
}

// BodyLines returns the lines of the function that holds an offset, in order. Code that no
// line is known for lies in the gaps.
func (m *Module) BodyLines(offset objfile.CodeOffset) []Line {
	body, ok := m.Wasm.BodyAt(offset)
	if !ok || m.lines == nil {
		return nil
	}
	return m.bodyLines.get(body.Ordinal, func() (lines []Line) {
		low, _, startErr := m.code.Expanded(body.Start)
		_, high, endErr := m.code.Expanded(body.End - 1)
		if startErr != nil || endErr != nil {
			return nil
		}
		for line := range m.lines.LinesIn(debuginfo.Range{Low: low, High: high + 1}) {
			if span, ok := m.Span(debuginfo.Range{Low: max(line.Low, low), High: min(line.High, high+1)}); ok {
				lines = append(lines, Line{span, m.Path(line.File), line.Line, line.Column, line.Flags})
			}
		}
		slices.SortStableFunc(lines, func(a, b Line) int { return cmp.Compare(a.Start, b.Start) })
		return lines
	})
}

// LinesFrom returns a function's lines, from the one that holds an offset or else follows it.
func (m *Module) LinesFrom(offset objfile.CodeOffset) []Line {
	lines := m.BodyLines(offset)
	return lines[sort.Search(len(lines), func(i int) bool { return lines[i].End > offset }):]
}

type sourceLine struct {
	path   string
	number int
}

// codeOf returns the code from a line of a source file, by address.
func (m *Module) codeOf(path string, number int) []debuginfo.Line {
	return m.lineCode.get(sourceLine{path, number}, func() (lines []debuginfo.Line) {
		for _, file := range m.sources().files[path] {
			lines = append(lines, m.lines.LinesOf(file, number)...)
		}
		slices.SortStableFunc(lines, func(a, b debuginfo.Line) int { return cmp.Compare(a.Low, b.Low) })
		return lines
	})
}

// MappedLines lists the lines of a source file, one of Sources, that have code. The caller
// must not change the result.
func (m *Module) MappedLines(path string) []int {
	return m.mappedLines.get(path, func() (numbers []int) {
		for _, file := range m.sources().files[path] {
			numbers = append(numbers, m.lines.LineNumbers(file)...)
		}
		slices.Sort(numbers)
		return slices.Compact(numbers)
	})
}

// LineSpans returns all code of exactly one line of a source file, in order. A column other
// than 0 keeps only the code from that column.
func (m *Module) LineSpans(path string, line, column int) []Span {
	var spans []Span
	for _, l := range m.codeOf(path, line) {
		if column != 0 && l.Column != column {
			continue
		}
		if span, ok := m.Span(l.Range); ok {
			spans = append(spans, span)
		}
	}
	return mergeSpans(spans)
}
