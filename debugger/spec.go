package debugger

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/wasmscope/wasmscope/dwarfeval/expr"
)

// BreakpointSpec is a breakpoint as its user asks for it. It names source, not code, so it outlasts reloads
// and rebuilds. Users' browsers store its JSON, whose members must therefore keep their meaning.
type BreakpointSpec struct {
	// Location is "file.c:12", "file.c:12:5", a function's name, or an offset in the module such as "0x1a4".
	Location string `json:"location"`
	// Condition is an expression in the source language. A hit counts only when it is true.
	Condition string `json:"condition,omitempty"`
	// Hits picks which hits act: "5" the fifth, ">=5" or ">4" from the fifth on, "<=5" or "<6" the first
	// five, "%5" every fifth. The default is all.
	Hits string `json:"hits,omitempty"`
	// Log makes a logpoint, which reports this message, with each {expression} filled in, and does not stop.
	Log      string `json:"log,omitempty"`
	Disabled bool   `json:"disabled,omitempty"`
	// In is the function whose variables a watchpoint's expression names. Without it, the watchpoint is
	// placed as soon as its expression has an address.
	In string `json:"in,omitempty"`
}

// ParseBreakpoint reads "LOCATION [hits COUNT] [if CONDITION] [log MESSAGE]". The location may be in double quotes.
func ParseBreakpoint(text string) (BreakpointSpec, error) {
	var spec BreakpointSpec
	path, rest := cutPath(strings.TrimSpace(text))
	for _, clause := range []struct {
		keyword string
		value   *string
	}{{"log", &spec.Log}, {"if", &spec.Condition}, {"hits", &spec.Hits}} {
		var found bool
		if rest, *clause.value, found = cutKeyword(rest, clause.keyword); found && *clause.value == "" {
			return spec, fmt.Errorf("breakpoint %q: nothing follows %q", text, clause.keyword)
		}
	}
	spec.Location = path + rest
	if quoted := spec.Location; len(quoted) > 2 && quoted[0] == '"' && strings.IndexByte(quoted[1:], '"') == len(quoted)-2 {
		spec.Location = quoted[1 : len(quoted)-1]
	}
	return spec, spec.Check()
}

// cutPath splits text before the line number of a leading path, so that a word in a folder's name is not taken
// for a keyword. Without a folder the text could as well be a function's name and a message, and is left whole.
func cutPath(text string) (path, rest string) {
	for i := range len(text) {
		switch c := text[i]; {
		case strings.IndexByte(`"{?=<>`, c) >= 0:
			return "", text
		case c == ':' && i+1 < len(text) && '0' <= text[i+1] && text[i+1] <= '9':
			folder := strings.LastIndexAny(text[:i], `/\`)
			if folder < 0 || !strings.Contains(text[folder:i], ".") {
				return "", text
			}
			return text[:i], text[i:]
		}
	}
	return "", text
}

// cutKeyword splits text at the first use of a word that follows an operand and is outside quotes. So in
// "f if log > 1" the word log is a variable.
func cutKeyword(text, keyword string) (before, after string, found bool) {
	var quote byte
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quote != 0 && c == '\\':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case (c == '"' || c == '\'') && strings.IndexByte(text[i+1:], c) >= 0:
			quote = c
		case c == ' ' || c == '\t':
			before = strings.TrimSpace(text[:i])
			after, found = strings.CutPrefix(text[i+1:], keyword)
			if found && (after == "" || strings.ContainsAny(after[:1], " \t(")) && (keyword != "log" || endsOperand(before)) {
				return before, strings.TrimSpace(after), true
			}
		}
	}
	return text, "", false
}

func endsOperand(text string) bool {
	if _, condition, found := cutKeyword(text, "if"); found {
		return condition != "" && !strings.ContainsAny(condition[len(condition)-1:], "+-*/%&|^!~<>=?:,([.")
	}
	return true
}

// SourceLine returns the file and line that the location names, if it names one.
func (spec BreakpointSpec) SourceLine() (file string, line int, ok bool) {
	file, line, _, ok = cutPosition(strings.TrimSpace(spec.Location))
	return file, line, ok
}

// cutPosition reads "file:line" or "file:line:column".
func cutPosition(location string) (file string, line, column int, ok bool) {
	if file, line, ok = cutNumber(location); !ok {
		return "", 0, 0, false
	}
	if before, number, hasColumn := cutNumber(file); hasColumn {
		return before, number, line, true
	}
	return file, line, 0, true
}

func cutNumber(text string) (before string, number int, ok bool) {
	colon := strings.LastIndexByte(text, ':')
	n, err := strconv.ParseUint(strings.TrimSpace(text[colon+1:]), 10, 31)
	if colon < 1 || err != nil {
		return text, 0, false
	}
	return text[:colon], int(n), true
}

// Check says what is wrong with the breakpoint's form, which needs no session to tell.
func (spec BreakpointSpec) Check() error {
	if strings.TrimSpace(spec.Location) == "" {
		return errors.New("a breakpoint needs a location: file.c:12, a function's name or a 0x offset")
	}
	if strings.TrimSpace(spec.Condition) != "" {
		if err := expr.CheckCondition(spec.Condition); err != nil {
			return fmt.Errorf("cannot use the condition %s: %w", spec.Condition, err)
		}
	}
	_, err := parseHits(spec.Hits)
	return err
}

// parseHits returns the test that a hit's number, from 1, must pass.
func parseHits(text string) (func(hit int) bool, error) {
	if text = strings.TrimSpace(text); text == "" {
		return func(int) bool { return true }, nil
	}
	digits := strings.TrimLeft(text, "<>=%")
	n, err := strconv.Atoi(strings.TrimSpace(digits))
	if operator := text[:len(text)-len(digits)]; err == nil && (n > 0 || n == 0 && operator == ">") {
		switch operator {
		case "", "=", "==":
			return func(hit int) bool { return hit == n }, nil
		case ">":
			return func(hit int) bool { return hit > n }, nil
		case ">=":
			return func(hit int) bool { return hit >= n }, nil
		case "<":
			return func(hit int) bool { return hit < n }, nil
		case "<=":
			return func(hit int) bool { return hit <= n }, nil
		case "%":
			return func(hit int) bool { return hit%n == 0 }, nil
		}
	}
	return nil, fmt.Errorf("%q is not a hit count: write 5, >=5, <=5 or %%5", text)
}
