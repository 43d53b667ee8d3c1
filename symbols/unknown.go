package symbols

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/agnivade/levenshtein"
	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/internal/qualified"
)

// UnknownError reports that a module has no file, function or type of some name. Another module may.
type UnknownError struct {
	Kind string // "source file", "function" or "type"
	Name string
	near func() []string
}

func (e *UnknownError) Error() string {
	message := fmt.Sprintf("no %s is named %s", e.Kind, e.Name)
	if near := e.near(); len(near) > 0 {
		message += "; did you mean " + strings.Join(near, ", ") + "?"
	}
	return message
}

// unknown defers the search for near names, which only matters if no module has the name.
func unknown(kind, name string, known iter.Seq[string], lastPart func(string) string) error {
	return &UnknownError{kind, name, sync.OnceValue(func() []string { return Near(name, known, lastPart) })}
}

// Near returns the few known names that a mistyped one may mean, likeliest first. Only their last parts count.
func Near(name string, known iter.Seq[string], lastPart func(string) string) (near []string) {
	const most = 3
	typed := strings.ToLower(lastPart(name))
	limit := min(1+len(typed)/4, len(typed)/2)
	distances := map[string]int{}
	for candidate := range known {
		part := strings.ToLower(lastPart(candidate))
		if _, seen := distances[candidate]; seen || max(len(part)-len(typed), len(typed)-len(part)) > limit {
			continue
		}
		if distances[candidate] = levenshtein.ComputeDistance(typed, part); distances[candidate] <= limit {
			near = append(near, candidate)
		}
	}
	slices.SortStableFunc(near, func(a, b string) int { return cmp.Or(distances[a]-distances[b], len(a)-len(b), cmp.Compare(a, b)) })
	return near[:min(len(near), most)]
}

// TypeNames lists the name of each type of each unit, without scopes and template arguments.
func (m *Module) TypeNames(yield func(string) bool) {
	if m.Info == nil {
		return
	}
	for _, u := range m.Info.AllUnits() {
		for e := range u.Named(debuginfo.NameType) {
			if stem := qualified.Stem(e.Name()); stem != "" && !yield(stem) {
				return
			}
		}
	}
}

// UnknownType returns the error for a name that no type of the module has, with near matches.
func (m *Module) UnknownType(name string) error {
	return unknown("type", name, m.TypeNames, func(name string) string {
		stem := qualified.Stem(qualified.Last(name))
		return stem[strings.LastIndex(stem, " ")+1:]
	})
}
