package debuginfo

import (
	"strings"

	"github.com/wasmscope/wasmscope/internal/qualified"
)

// query is a possibly qualified name as a person types it.
type query struct {
	text   string
	parts  []string
	rooted bool // it starts with ::
}

func parseQuery(name string) query {
	q := query{text: strings.TrimSpace(name)}
	name, q.rooted = strings.CutPrefix(q.text, "::")
	q.parts = qualified.Parts(name)
	return q
}

func (q query) last() string { return q.parts[len(q.parts)-1] }

func (q query) matches(e Entry) bool {
	left := q.parts
	n := namer{budget: maxNameParts}
	for scope := range e.scopes {
		switch {
		case len(left) > 0 && samePart(left[len(left)-1], n.own(scope)):
			left = left[:len(left)-1]
			if len(left) == 0 && !q.rooted {
				return true
			}
		case len(left) == len(q.parts) || !isTransparent(scope):
			return false
		}
	}
	return len(left) == 0
}

func samePart(typed, name string) bool {
	if typed == name {
		return true
	}
	if !strings.Contains(name, "<") {
		return false
	}
	return typed == qualified.Stem(name) || squeeze(typed) == squeeze(name)
}

// squeeze drops what people leave out of template arguments: spaces, and libc++'s inline namespace.
func squeeze(name string) string {
	for _, noise := range []string{" ", "__1::", "__2::"} {
		name = strings.ReplaceAll(name, noise, "")
	}
	return name
}

// isTransparent reports whether the source can name what is in a scope without naming the scope.
func isTransparent(scope Entry) bool {
	if scope.Tag() == TagEnumerationType {
		return !scope.Flag(AttrEnumClass)
	}
	name := scope.Name()
	return name == "" || scope.Flag(AttrExportSymbols) || strings.HasPrefix(name, "{impl#")
}
