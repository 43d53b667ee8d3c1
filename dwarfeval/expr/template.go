package expr

import (
	"errors"
	"strings"

	"github.com/wasmscope/wasmscope/dwarfeval"
)

// Interpolate fills in a logpoint's message, such as "x is {x}". Doubled braces stand for
// themselves. An expression that fails leaves its error in its place.
func Interpolate(frame *dwarfeval.Frame, template string) string {
	return fill(template, func(expression string) string { return describe(frame, expression) })
}

// Resolves reports whether a frame knows every name in an expression.
func Resolves(frame *dwarfeval.Frame, expression string) bool {
	_, err := Read(frame, expression)
	return !errors.Is(err, dwarfeval.ErrNotFound)
}

// Failures returns why a condition and the expressions of a message cannot be read. Either may be empty.
func Failures(frame *dwarfeval.Frame, condition, template string) (failures []error) {
	try := func(expression string) string {
		if _, err := Read(frame, expression); err != nil {
			failures = append(failures, err)
		}
		return ""
	}
	if fill(template, try); strings.TrimSpace(condition) != "" {
		try(condition)
	}
	return failures
}

// fill replaces each expression of a message, in order.
func fill(template string, show func(expression string) string) string {
	var message strings.Builder
	for template != "" {
		switch end := closingBrace(template); {
		case strings.HasPrefix(template, "{{"), strings.HasPrefix(template, "}}"):
			message.WriteByte(template[0])
			template = template[2:]
		case end > 1:
			message.WriteString(show(template[1:end]))
			template = template[end+1:]
		default:
			message.WriteByte(template[0])
			template = template[1:]
		}
	}
	return message.String()
}

// closingBrace finds the end of the expression that text starts with, or returns 0.
// A brace within a string or character literal does not count.
func closingBrace(text string) int {
	if text[0] != '{' {
		return 0
	}
	var quote byte
	for i := 1; i < min(len(text), maxLength); i++ {
		switch c := text[i]; {
		case quote != 0 && c == '\\':
			i++
		case quote != 0 && c == quote:
			quote = 0
		case quote != 0:
		case c == '"' || c == '\'':
			quote = c
		case c == '}':
			return i
		}
	}
	return max(0, strings.IndexByte(text, '}'))
}

// withoutFormat drops what is a habit from Rust's format strings.
func withoutFormat(expression string) string { return strings.TrimSuffix(expression, ":?") }

func describe(frame *dwarfeval.Frame, expression string) string {
	expression = withoutFormat(expression)
	value, err := Read(frame, expression)
	var shown dwarfeval.Snapshot
	if err != nil {
		shown.Error = err.Error()
	} else {
		shown = value.Snapshot(dwarfeval.SnapshotOptions{})
	}
	if shown.Error != "" {
		shown.Error = strings.TrimSpace(expression) + ": " + shown.Error
	}
	return shown.Marked()
}
