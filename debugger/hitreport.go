package debugger

import (
	"slices"
	"strconv"
	"strings"

	"github.com/wasmscope/wasmscope/debugger/internal/backend"
	"github.com/wasmscope/wasmscope/dwarfeval/expr"
	"github.com/wasmscope/wasmscope/objfile"
)

// A pause costs twenty times as much as a filter that V8 runs in place. So where a hit is only counted, or logs only
// numbers, the filter reports it and the program goes on. A hit count also needs an [allowance].

// report describes what a site's filter sends in place of a pause.
type report struct {
	expr.Report
	breakpoint *breakpoint
	spec       BreakpointSpec
	acts       func(hit int) bool
	position   Position
}

// addReports gives a report to each site of a new binding whose hits can do without a pause.
func (s *Session) addReports(bound *binding, b *breakpoint, spec BreakpointSpec) {
	acts, err := parseHits(spec.Hits)
	if err != nil || bound.code.problem() != nil {
		return
	}
	for _, place := range bound.places {
		at := bound.sites[place.Offset]
		if at.throws || strings.TrimSpace(spec.Condition) != "" && !at.filter.IsExact() {
			continue
		}
		r := &report{expr.Report{Key: int(s.lastReport.Add(1)), When: at.filter}, b, spec, acts, place.Position}
		if asyncify := bound.code.flow.Asyncify(); asyncify != nil {
			r.When = r.When.WhileZero(asyncify.State) // It is not zero while Asyncify unwinds or rewinds.
		}
		if spec.Log != "" {
			if frame, err := bound.code.program.Frame(place.Offset, at.inlineIndex, nil); err == nil {
				r.Message = expr.CompileMessage(frame, spec.Log)
			}
		}
		if r.Message == nil && strings.TrimSpace(spec.Hits) != "" {
			r.Allowance = s.allowanceKey(b)
		}
		if r.Message != nil || r.Allowance != 0 {
			at.report = r
			bound.sites[place.Offset] = at
		}
	}
}

// siteFilters collects what is wanted at the instructions of a script.
type siteFilters map[objfile.CodeOffset]*siteFilter

type siteFilter struct {
	pauses  bool
	filters []expr.Filter
	reports []expr.Report
}

// add notes a site. One that has neither a filter nor a report always pauses.
func (all siteFilters) add(offset objfile.CodeOffset, at site) {
	if all[offset] == nil {
		all[offset] = &siteFilter{}
	}
	switch f := all[offset]; {
	case at.report != nil:
		f.reports = append(f.reports, at.report.Report)
	case at.filter != "":
		f.filters = append(f.filters, at.filter)
	default:
		f.pauses = true
	}
}

func (all siteFilters) forBackend() map[objfile.CodeOffset]backend.Filter {
	wanted := make(map[objfile.CodeOffset]backend.Filter, len(all))
	for offset, f := range all {
		var test expr.Function
		tally := ""
		switch {
		case f.pauses:
		case len(f.reports) == 1 && f.reports[0].When == "" && f.reports[0].Message == nil:
			test, tally = expr.Spending(f.filters, f.reports[0].Allowance, backend.Allowances), strconv.Itoa(f.reports[0].Key)
		case slices.ContainsFunc(f.reports, func(r expr.Report) bool { return r.Message != nil }):
			test = expr.Reporting(f.filters, f.reports, backend.SendMessages, backend.Allowances)
		case len(f.reports) > 0:
			test = expr.Reporting(f.filters, f.reports, backend.SendHits, backend.Allowances)
		default:
			test = expr.AnyOf(f.filters...)
		}
		wanted[offset] = backend.Filter{Text: test.Text, Arguments: test.Arguments, Tally: tally}
	}
	return wanted
}

// hitsReported counts and logs the hits that a filter has reported. The page can call the same function, so lines
// that make no sense are dropped.
func (t *Thread) hitsReported(text string) {
	s := t.session
	for line := range strings.Lines(text) {
		first, numbers, _ := strings.Cut(strings.TrimSpace(line), " ")
		key, _ := strconv.Atoi(first)
		s.mu.Lock()
		r, count := t.reports[key], 0
		if r != nil && !s.exited && r.isCurrent() {
			r.breakpoint.hits++
			count = r.breakpoint.hits
		}
		s.mu.Unlock()
		if count > 0 && r.Message != nil && r.acts(count) {
			if message, ok := r.Message.Text(strings.Fields(numbers)); ok {
				s.events.push(Logged{r.breakpoint.id, t, r.position, message})
			}
		}
	}
}

// isCurrent reports whether the breakpoint is unedited since the report was made. It needs the session's mutex.
func (r *report) isCurrent() bool {
	now := r.breakpoint.spec
	now.Disabled = r.spec.Disabled
	return now == r.spec
}
