package expr

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/internal/qualified"
)

// Summaries are the user's own one-line texts for types. A nil pointer has none.
type Summaries struct {
	rules []summaryRule // the last comes first
	found sync.Map      // a type's name to its *summaryRule, which may be nil
}

type summaryRule struct{ typeName, template string }

// ParseSummaries reads rules such as "Vec2=({x}, {y})": a type, and a message as a logpoint has it. Of two
// rules for one type, the later counts. Blank ones are ignored. The result is usable even with an error: a bad
// expression then shows its error in its place.
func ParseSummaries(texts []string) (s *Summaries, err error) {
	var rules []summaryRule
	for _, text := range slices.Backward(texts) {
		if strings.TrimSpace(text) == "" {
			continue
		}
		typeName, template, _ := strings.Cut(text, "=")
		typeName, template = strings.TrimSpace(typeName), strings.TrimSpace(template)
		if typeName == "" || template == "" || strings.Contains(typeName, "{") || strings.ContainsAny(template, "\r\n") {
			err = fmt.Errorf("a summary is TYPE=TEXT on one line, such as Vec2=({x}, {y}), which %q is not", text)
			continue
		}
		fill(template, func(expression string) string {
			if problem := CheckCondition(withoutFormat(expression)); problem != nil {
				err = fmt.Errorf("the summary of %s: %w", typeName, problem)
			}
			return ""
		})
		rules = append(rules, summaryRule{comparableTypeName(typeName), template})
	}
	if len(rules) > 0 {
		s = &Summaries{rules: rules}
	}
	return s, err
}

// comparableTypeName evens out C's tags, spaces, and the dots of Zig's paths.
func comparableTypeName(name string) string {
	for _, keyword := range []string{"struct ", "class ", "union ", "enum "} {
		name = strings.TrimPrefix(name, keyword)
	}
	return strings.NewReplacer(" ", "", ".", "::").Replace(name)
}

// For is a [dwarfeval.Summariser]. A type takes the rule of its first name that has one, through any typedefs.
func (s *Summaries) For(t *debuginfo.Type) func(*dwarfeval.Frame) string {
	for i := 0; s != nil && i < maxIndirections; i, t = i+1, t.Elem() {
		switch t.Kind {
		case debuginfo.KindTypedef, debuginfo.KindStruct, debuginfo.KindUnion, debuginfo.KindEnum, debuginfo.KindBase:
			if rule := s.ruleFor(t.Name()); rule != nil {
				return func(members *dwarfeval.Frame) string { return Interpolate(members, rule.template) }
			}
		default:
		}
		if t == t.Unaliased() {
			break
		}
	}
	return nil
}

// ruleFor takes any end of a qualified name, and a template's name for all its instances.
func (s *Summaries) ruleFor(name string) *summaryRule {
	if known, ok := s.found.Load(name); ok {
		return known.(*summaryRule)
	}
	var rule *summaryRule
	// Rust and Zig name their slices, pointers and optionals after the target, with a sign in front.
	if shown := comparableTypeName(dwarfeval.SourceName(name)); strings.IndexAny(shown, "&*[?(") != 0 {
		for _, form := range []string{qualified.WithoutArguments(shown), shown} {
			if i := slices.IndexFunc(s.rules, func(r summaryRule) bool { return qualified.EndsIn(form, r.typeName) }); i >= 0 {
				rule = &s.rules[i]
			}
		}
	}
	s.found.Store(name, rule)
	return rule
}
