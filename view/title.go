package view

import (
	"strconv"
	"strings"

	"github.com/wasmscope/wasmscope/debugger"
)

// StopTitle says why a thread stopped, such as "Breakpoint 1". The numbers are those by which the user knows the
// stop's breakpoints.
func StopTitle(stop *debugger.Stop, numbers []int) string {
	title := "Paused"
	switch {
	case stop.Checked:
		title = "Memory fault"
	case stop.Reason == debugger.ReasonTrap:
		title = "Trap"
	case len(numbers) > 0:
		if title = "Breakpoint "; stop.Reason == debugger.ReasonWatchpoint {
			title = "Watchpoint "
		}
		for _, n := range numbers {
			title += strconv.Itoa(n) + ", "
		}
		title = strings.TrimSuffix(title, ", ")
	}
	if stop.Description != "" {
		title += " (" + stop.Description + ")"
	}
	return title
}
