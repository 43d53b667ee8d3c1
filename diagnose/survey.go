package diagnose

import (
	"context"
	"fmt"
	"slices"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

// counts is how much of a module its DWARF describes.
type counts struct {
	bodies        int
	withLines     map[int]bool // by the body's ordinal
	withVariables map[int]bool
	// The rest covers only the user's own units.
	own                ownCounts
	linesOnly, damaged []string // unit names
}

// maxDepth bounds the nesting of entries that is followed.
const maxDepth = 1000

type ownCounts struct{ units, variables, located int }

type unitCounts struct {
	withLines, withVariables []int
	variables, located       int
	isOwn, linesOnly         bool
	badRanges                int
}

func survey(ctx context.Context, m *symbols.Module) *counts {
	bodies, _ := m.Wasm.Bodies()
	c := &counts{bodies: len(bodies), withLines: map[int]bool{}, withVariables: map[int]bool{}}
	own := map[string]bool{}
	for _, path := range m.OwnSources() {
		own[path] = true
	}
	units := m.Info.Units()
	found := make([]unitCounts, len(units))
	debuginfo.Parallel(len(units), func(i int) {
		if ctx.Err() == nil {
			found[i] = surveyUnit(m, units[i], own)
		}
	})
	for i, u := range found {
		for _, ordinal := range u.withLines {
			c.withLines[ordinal] = true
		}
		for _, ordinal := range u.withVariables {
			c.withVariables[ordinal] = true
		}
		if u.badRanges > 0 {
			c.damaged = append(c.damaged, units[i].Name())
		}
		if u.isOwn {
			c.own = ownCounts{c.own.units + 1, c.own.variables + u.variables, c.own.located + u.located}
			if u.linesOnly {
				c.linesOnly = append(c.linesOnly, units[i].Name())
			}
		}
	}
	return c
}

func surveyUnit(m *symbols.Module, u *debuginfo.Unit, own map[string]bool) (c unitCounts) {
	for _, sequence := range u.Lines().Sequences() {
		if body, ok := bodyOf(m, sequence.Range); ok {
			c.withLines = append(c.withLines, body.Ordinal)
		}
	}
	c.isOwn = len(c.withLines) > 0 && slices.ContainsFunc(u.Files(), func(file *debuginfo.File) bool { return own[m.Path(file)] })
	takesArguments := false
	for _, f := range u.Functions() {
		located := c.located
		c.countVariables(f.Entry, f.Ranges[0], 0)
		if body, ok := bodyOf(m, f.Ranges[0]); ok {
			signature, _ := m.Wasm.Signature(m.Wasm.FunctionIndex(body))
			takesArguments = takesArguments || len(signature.Params) > 0
			if c.located > located {
				c.withVariables = append(c.withVariables, body.Ordinal)
			}
		}
	}
	if c.variables == 0 && u.IsComplete() && u.Language() != debuginfo.LanguageOther {
		// Given only line tables, clang describes no function's place, and rustc no function's parameters.
		placed, typed := describes(u.Root(), 0)
		c.linesOnly = !typed && (!placed || takesArguments)
	}
	return c
}

// describes reports whether any function under an entry has its place in the source, and whether
// any function or variable has a type. Those that the linker removed count too.
func describes(scope debuginfo.Entry, depth int) (placed, typed bool) {
	for e := range scope.Children() {
		switch e.Tag() {
		case debuginfo.TagVariable, debuginfo.TagFormalParameter:
			return placed, true
		case debuginfo.TagSubprogram:
			if placed = placed || e.Declared().Line > 0; e.Attr(debuginfo.AttrType).Exists() {
				return placed, true
			}
		}
		if depth < maxDepth {
			placedWithin, typedWithin := describes(e, depth+1)
			if placed = placed || placedWithin; typedWithin {
				return placed, true
			}
		}
	}
	return placed, false
}

func bodyOf(m *symbols.Module, r debuginfo.Range) (objfile.Body, bool) {
	offset, _, ok := m.Offsets(r.Low)
	body, inBody := m.Wasm.BodyAt(offset)
	return body, ok && inBody
}

// countVariables also reads each list, so that damage to one is met.
func (c *unitCounts) countVariables(scope debuginfo.Entry, function debuginfo.Range, depth int) {
	for e := range scope.Children() {
		switch e.Tag() {
		case debuginfo.TagVariable, debuginfo.TagFormalParameter:
			c.variables++
			if locations, _ := e.Locations(debuginfo.AttrLocation); len(locations) > 0 || e.Attr(debuginfo.AttrConstValue).Exists() {
				c.located++
			}
		case debuginfo.TagLexicalBlock, debuginfo.TagInlinedSubroutine:
			if slices.ContainsFunc(e.Ranges(), func(r debuginfo.Range) bool { return r.Low < function.Low || r.High > function.High }) {
				c.badRanges++
			}
			if depth < maxDepth {
				c.countVariables(e, function, depth+1)
			}
		}
	}
}

func (c *counts) lineFindings(m *symbols.Module) (findings []Finding) {
	const compileAll = "pass -g when compiling each file, not only when linking"
	f := Finding{Severity: OK, Topic: TopicLines, Message: share(len(c.withLines), c.bodies, "functions") + " have lines"}
	var without []string
	hasMain := true
	bodies, _ := m.Wasm.Bodies()
	for _, body := range bodies {
		if c.withLines[body.Ordinal] {
			continue
		}
		name := m.BodyName(body)
		if name == "main" || name == "__main_argc_argv" || name == "__original_main" {
			hasMain = false
		}
		if name != "" && name[0] != '_' {
			without = append(without, name)
		}
	}
	// Even a complete build has a few functions that the linker or a library supplied without DWARF.
	switch {
	case c.own.units == 0 && (!hasMain || len(c.withLines) == 0 || len(m.OwnSources()) == 0):
		f.Severity, f.Remedy = Warning, compileAll
		f.Message += ", but only the toolchain's libraries: the program itself was compiled without -g"
	case len(c.withLines)*10 < c.bodies*9:
		f.Severity, f.Remedy = Note, "if those are yours, "+compileAll
	}
	if f.Severity != OK && len(without) > 0 {
		f.Message += "; without: " + some(without)
	}
	findings = append(append(findings, f), rewrittenLines(m)...)
	if len(c.damaged) > 0 {
		findings = append(findings, Finding{Note, TopicDamage,
			"some blocks or inlined calls have ranges outside their functions, which are clipped or dropped, in " + some(c.damaged),
			"wasm-opt and Asyncify leave such ranges; debug a build that they have not run on"})
	}
	return findings
}

func (c *counts) variableFindings() []Finding {
	f := Finding{Severity: OK, Topic: TopicVariables, Message: share(len(c.withVariables), c.bodies, "functions") + " have variables"}
	switch {
	case len(c.linesOnly) > 0:
		f.Severity, f.Remedy = Warning, "compile with -g instead of -gline-tables-only or -g1 (Cargo: debug = true)"
		f.Message += "; these units have line tables only: " + some(c.linesOnly)
	case c.own.located*10 < c.own.variables*9:
		f.Severity, f.Remedy = Note, "compile the files that you debug with -O0 (Cargo: opt-level = 0)"
		f.Message += fmt.Sprintf("; the optimiser left %s without a location", share(c.own.variables-c.own.located, c.own.variables, "variables"))
	}
	return []Finding{f}
}
