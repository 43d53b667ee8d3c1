package dwarfeval

import (
	"cmp"
	"strings"
)

// A Mark says that a value is not simply the variable's present one. Every face takes its words from here.
type Mark struct {
	// Name is one word, for a badge.
	Name string
	// Reason completes the name, for a tooltip or a line of text.
	Reason string
}

// String gives the mark as it follows a value: "(recovered: as on entry)".
func (m Mark) String() string { return "(" + m.Name + ": " + m.Reason + ")" }

// Marks lists what must be shown beside the value.
func (s Snapshot) Marks() (marks []Mark) {
	if s.Recovered {
		marks = append(marks, Mark{"recovered", "as on entry"})
	}
	if s.Uncertain {
		marks = append(marks, Mark{"uncertain", cmp.Or(s.Doubt, "may be stale")})
	}
	return marks
}

// Marked gives the value's text followed by its marks, or else its error in angle brackets.
func (s Snapshot) Marked() string {
	if s.Error != "" {
		return "<" + s.Error + ">"
	}
	words := []string{s.Value}
	for _, mark := range s.Marks() {
		words = append(words, mark.String())
	}
	return strings.Join(words, " ")
}
