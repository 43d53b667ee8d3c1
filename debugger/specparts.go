package debugger

import "strings"

// Check says what is wrong with a breakpoint's form, which needs no session to tell.
func (spec BreakpointSpec) Check() error { return spec.check() }

// SourceLine returns the file and line that the location names, if it names one.
func (spec BreakpointSpec) SourceLine() (file string, line int, ok bool) {
	if file, line, ok = cutNumber(strings.TrimSpace(spec.Location)); !ok {
		return "", 0, false
	}
	if before, number, hasColumn := cutNumber(file); hasColumn {
		return before, number, true
	}
	return file, line, true
}
