// Package diagnose explains modules to people: what can be debugged and how to mend what cannot,
// and what a pasted stack trace means.
package diagnose

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/symbols"
)

// Severity says how much a finding matters.
type Severity string

// The severities, from the least.
const (
	OK      Severity = "ok"
	Note    Severity = "note"    // nothing is lost, but something could be better
	Warning Severity = "warning" // part of the program cannot be debugged
	Error   Severity = "error"   // none of it can be debugged at source level
)

// Finding is one fact about a module. Message holds text from the module, so it must be escaped
// before it is shown.
type Finding struct {
	Severity Severity `json:"severity"`
	Topic    string   `json:"topic"`
	Message  string   `json:"message"`
	Remedy   string   `json:"remedy,omitempty"` // the flag or step that mends it
}

// The topics of findings.
const (
	TopicProducers = "producers"
	TopicDWARF     = "DWARF"
	TopicSourceMap = "source map"
	TopicCode      = "code"
	TopicNames     = "names"
	TopicLines     = "lines"
	TopicVariables = "variables"
	TopicSideFiles = "side files"
	TopicSources   = "sources"
	TopicDamage    = "damage"
)

// Glance returns the problems that are known without reading more of the module.
func Glance(m *symbols.Module) []Finding {
	var findings []Finding
	if m.Map != nil {
		return onlyMapped(m)
	} else if m.Info == nil {
		return append(findings, withoutDWARF(m))
	}
	if m.NoLines != nil {
		findings = append(findings, fromError(Error, TopicDamage, m.NoLines))
	}
	if m.Refused != nil {
		findings = append(findings, fromError(Warning, TopicSideFiles, m.Refused))
	}
	if mapping, _ := m.Mapping(); mapping == symbols.MappingRecovered {
		findings = append(findings, recovered())
	}
	return append(findings, problems(m)...)
}

// Examine reads all of a module's debug information and says what it finds, good and bad.
func Examine(ctx context.Context, m *symbols.Module) []Finding {
	findings := producers(m)
	if _, err := m.Wasm.Interface(); err != nil {
		findings = append(findings, Finding{Warning, TopicDamage, err.Error() + ", so functions may lack names and variables",
			"build the module again, without experimental WebAssembly features"})
	}
	if m.Map != nil {
		return slices.Concat(findings, mapLines(m), Glance(m), names(m), sources(ctx, m))
	} else if m.Info == nil {
		return slices.Concat(findings, Glance(m), names(m))
	}
	if m.NoLines != nil {
		return slices.Concat(findings, []Finding{dwarfKind(m)}, Glance(m))
	}
	if m.Wasm.Code().Size() == 0 {
		return append(findings, dwarfKind(m), Finding{
			Note, TopicCode, "there is none: this is a debug file, which can be judged only beside its module",
			"open the module, and for this file, " + m.Advice().DebugFile,
		})
	}
	counts := survey(ctx, m)
	if err := stillReadable(m); err != nil {
		return []Finding{fromError(Error, TopicDamage, err)} // The counts would blame the build.
	}
	findings = append(findings, dwarfKind(m), codeForm(ctx, m))
	if m.Refused != nil {
		findings = append(findings, fromError(Warning, TopicSideFiles, m.Refused))
	}
	findings = slices.Concat(findings, names(m), counts.lineFindings(m), counts.variableFindings(), renumberedLocals(m),
		sources(ctx, m), problems(m))
	if !slices.ContainsFunc(findings, func(f Finding) bool { return f.Topic == TopicDamage }) {
		findings = append(findings, Finding{Severity: OK, Topic: TopicDamage, Message: "none found"})
	}
	return findings
}

// stillReadable fails for a file that has been rebuilt under a browser, which then refuses all of it.
func stillReadable(m *symbols.Module) error {
	_, err := m.Wasm.Data.UpTo(0, 1)
	if err == nil && m.DebugWasm != nil {
		_, err = m.DebugWasm.Data.UpTo(0, 1)
	}
	return err
}

// fromError splits an error of the form "cause; remedy".
func fromError(severity Severity, topic string, err error) Finding {
	f := Finding{Severity: severity, Topic: topic, Message: err.Error()}
	if i := strings.LastIndex(f.Message, "; "); i >= 0 {
		f.Message, f.Remedy = f.Message[:i], f.Message[i+len("; "):]
	}
	return f
}

// some lists the first few of many things.
func some(items []string) string {
	const shown = 3
	if len(items) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:shown], ", "), len(items)-shown)
	}
	return strings.Join(items, ", ")
}

// share rounds down, so that 100% means all.
func share(part, whole int, things string) string {
	return fmt.Sprintf("%d of %d %s (%d%%)", part, whole, things, 100*part/max(whole, 1))
}
