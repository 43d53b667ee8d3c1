package symbols

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/sourcemap"
)

// ErrOnlySourceMap is why a module with a source map and no DWARF has no variables.
var ErrOnlySourceMap = errors.New("variables and types need DWARF, and this module has only a source map; " +
	"compile and link C or C++ with -g, besides or instead of -gsource-map")

// lineTable ties addresses to lines. DWARF has one, and so does a source map.
type lineTable interface {
	Files() []*debuginfo.File
	LinesIn(debuginfo.Range) iter.Seq[debuginfo.Line]
	LinesOf(file *debuginfo.File, number int) []debuginfo.Line
	LineNumbers(*debuginfo.File) []int
}

const mapRemedy = "use the .map file that was written together with this module, or build both again"

// chooseLines takes the lines of the DWARF, or failing that those of a source map.
func (m *Module) chooseLines(ctx context.Context) {
	if m.NoLines = m.NoInfo; m.Info != nil && m.Wasm.Code().Size() > 0 && m.Info.IsWiped() {
		m.NoLines = fmt.Errorf("%w; %s", ErrWiped, m.staleDWARFRemedy())
	}
	reference := m.Wasm.SourceMapURL()
	var missing error
	if m.NoLines != nil && m.Map == nil && reference != "" && !m.options.DWARFOnly {
		missing = m.findMap(ctx, reference)
	}
	if errors.Is(m.NoInfo, ErrNoDebugInfo) && reference != "" {
		if m.NoInfo, m.NoLines = ErrOnlySourceMap, ErrOnlySourceMap; missing != nil {
			m.NoLines = missing
		}
	}
	switch {
	case m.Map != nil:
		m.lines, m.code, m.NoLines = m.Map, sameCode{}, nil
	case m.NoLines == nil:
		m.lines = m.Info
	}
}

// findMap seeks the source map that the module refers to. If one is there but does not fit, the
// error is the reason, not a list of places.
func (m *Module) findMap(ctx context.Context, reference string) error {
	var refusal error
	err := m.useReferenced(ctx, "source map", reference, func(location string, data objfile.Data) error {
		err := m.useMap(location, data)
		if err != nil && refusal == nil {
			refusal = fmt.Errorf("the source map %s is refused: %w", DisplayURL(location), err)
		}
		return err
	})
	if err != nil && refusal != nil {
		return refusal
	}
	return err
}

// useMap makes a file the module's source map, if it fits the code.
func (m *Module) useMap(mapURL string, data objfile.Data) error {
	text, err := data.All()
	if err != nil {
		return err
	}
	// The names in a map that has been moved may lead nowhere, so they stay relative and are searched for.
	reference := m.Wasm.SourceMapURL()
	inPlace := mapURL == ResolveURL(m.URL, reference) || mapURL == ResolveURL(m.options.PageURL, reference)
	table, err := sourcemap.Read(text, m.Wasm, func(name string) string {
		if location := beside(mapURL, name); inPlace && location != "" && !debuginfo.IsAbsolutePath(name) {
			return DisplayURL(location)
		}
		return DisplayURL(name)
	})
	if err != nil {
		return fmt.Errorf("%w; %s", err, mapRemedy)
	}
	m.Map, m.MapURL, m.mapWritten = table, mapURL, data.Modified()
	return nil
}

// mapFrames is Frames for a module with a source map, which does not know of inlined calls.
func (m *Module) mapFrames(offset objfile.CodeOffset) []Frame {
	for line := range m.Map.LinesIn(debuginfo.Range{Low: debuginfo.Address(offset), High: debuginfo.Address(offset) + 1}) {
		return []Frame{{File: m.Path(line.File), Line: line.Line, Column: line.Column}}
	}
	return nil
}

// functionAt returns the function that DWARF describes at an address of the line table, or nil.
func (m *Module) functionAt(address debuginfo.Address) *debuginfo.Function {
	if m.Map != nil {
		return nil
	}
	return m.Info.FunctionAt(address)
}
