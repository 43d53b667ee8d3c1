package view

import "strings"

// maxRepeated is the length up to which an error is short enough to give again in full.
const maxRepeated = 40

// Reasons remembers which reasons have been given in one list of values, so that each is given once.
// The zero value has given none.
type Reasons struct{ given map[string]bool }

// IsNew reports whether a reason has yet to be given, and counts it as given.
func (r *Reasons) IsNew(reason string) bool {
	if r.given[reason] {
		return false
	}
	if r.given == nil {
		r.given = map[string]bool{}
	}
	r.given[reason] = true
	return true
}

// Failure returns why a value cannot be had: in full the first time, and then only its first clause.
func (r *Reasons) Failure(text string) string {
	if r.IsNew(text) || len(text) <= maxRepeated {
		return text
	}
	for _, separator := range []string{": ", "; ", " ("} {
		text, _, _ = strings.Cut(text, separator)
	}
	return text + ", as above"
}
